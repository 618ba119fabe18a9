<schema name="paragraphs" version="1.6">
  <uniqueKey>id</uniqueKey>
  <fieldType name="string" class="solr.StrField"/>
  <fieldType name="english" class="solr.TextField">
    <analyzer>
      <tokenizer name="standard"/>
      <filter name="lowercase"/>
      <filter name="stop"/>
      <filter name="asciiFolding"/>
      <filter name="porterStem"/>
    </analyzer>
  </fieldType>
  <field name="id" type="string"/>
  <!-- Offsets in the postings are Solr's fastest way to highlight. -->
  <field name="text" type="english" storeOffsetsWithPositions="true"/>
  <field name="heading" type="english"/>
  <field name="upper" type="english"/>
  <field name="title" type="english"/>
  <field name="division" type="string" stored="false"/>
  <field name="part" type="string"/>
  <dynamicField name="*" type="string" indexed="false"/>
</schema>
