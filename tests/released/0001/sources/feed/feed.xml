<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:podcast="https://podcastindex.org/namespace/1.0">
  <channel>
    <title>Orchard Hour</title>
    <description>A year among fruit trees.</description>
    <language>en</language>
    <podcast:person role="host">Wren Tallowby</podcast:person>
    <item>
      <title>Pruning</title>
      <guid isPermaLink="false">orchard-1</guid>
      <pubDate>01 Apr 2024 06:00:00 GMT</pubDate>
      <description>Notes on “Pruning”.</description>
      <enclosure url="http://127.0.0.1:48631/1.mp3" type="audio/mpeg" length="240000"/>
      <podcast:transcript url="http://127.0.0.1:48631/1.vtt" type="text/vtt"/>
      <podcast:chapters url="http://127.0.0.1:48631/1.json" type="application/json+chapters"/>
    </item>
    <item>
      <title>Swarms</title>
      <guid isPermaLink="false">orchard-2</guid>
      <pubDate>02 Apr 2024 06:00:00 GMT</pubDate>
      <description>Notes on “Swarms”.</description>
      <enclosure url="http://127.0.0.1:48631/2.mp3" type="audio/mpeg" length="240000"/>
      <podcast:transcript url="http://127.0.0.1:48631/2.vtt" type="text/vtt"/>
    </item>
    <item>
      <title>Members only</title>
      <guid isPermaLink="false">orchard-3</guid>
      <pubDate>03 Apr 2024 06:00:00 GMT</pubDate>
      <description>Notes on “Members only”.</description>
      <enclosure url="http://127.0.0.1:48631/3.mp3" type="audio/mpeg" length="240000"/>
      <podcast:transcript url="http://127.0.0.1:48631/3.vtt" type="text/vtt"/>
    </item>
    <item>
      <title>Withdrawn</title>
      <guid isPermaLink="false">orchard-4</guid>
      <pubDate>04 Apr 2024 06:00:00 GMT</pubDate>
      <description>Notes on “Withdrawn”.</description>
      <enclosure url="http://127.0.0.1:48631/4.mp3" type="audio/mpeg" length="240000"/>
      <podcast:transcript url="http://127.0.0.1:48631/4.vtt" type="text/vtt"/>
    </item>
    <item>
      <title>Late frost</title>
      <guid isPermaLink="false">orchard-5</guid>
      <pubDate>05 Apr 2024 06:00:00 GMT</pubDate>
      <description>Notes on “Late frost”.</description>
      <enclosure url="http://127.0.0.1:48631/5.mp3" type="audio/mpeg" length="240000"/>
      <podcast:transcript url="http://127.0.0.1:48631/5.vtt" type="text/vtt"/>
    </item>
  </channel>
</rss>
