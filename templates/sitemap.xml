<?xml version="1.0" encoding="utf-8"?>
{% set whole, item = ("sitemapindex", "sitemap") if is_index else ("urlset", "url") %}
<{{ whole }} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for path in paths %}
<{{ item }}><loc>{{ here.origin }}{{ here.base_path }}{{ path }}</loc></{{ item }}>
{% endfor %}
</{{ whole }}>
