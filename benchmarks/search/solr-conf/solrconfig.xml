<config>
  <luceneMatchVersion>9.12</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <indexConfig><ramBufferSizeMB>256</ramBufferSizeMB></indexConfig>
  <!-- Solr's usual caches, except that of whole results. -->
  <query>
    <filterCache size="512"/>
    <documentCache size="512"/>
    <enableLazyFieldLoading>true</enableLazyFieldLoading>
  </query>
  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="defType">edismax</str>
      <str name="qf">text heading^1.5 upper^0.7 title</str>
      <str name="tie">0.3</str>
      <str name="sow">true</str>
      <str name="fl">*,score</str>
      <int name="rows">20</int>
      <str name="hl">true</str>
      <str name="hl.fl">text</str>
      <str name="hl.fragsize">300</str>
      <str name="echoParams">none</str>
      <str name="indent">false</str>
    </lst>
  </requestHandler>
</config>
