<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ site.name[:16] }}</ShortName>
  <Description>Search what was said</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ here.origin }}{{ static }}/logo.svg</Image>
  <Url type="text/html" template="{{ here.origin }}{{ url('/search') }}?q={searchTerms}"/>
</OpenSearchDescription>
