id: xxe
severity: block
cwe: CWE-611
title: XML from outside is parsed with external entities on
why: The document can make the parser read local files and fetch addresses.
reports: >-
  Untrusted XML given to libxmljs with `noent`, to lxml with `resolve_entities=True`, or to a SAX parser with
  `feature_external_ges`. In Java, any parser that its file makes and does not shut to them.
leaves: >-
  Parsers of JavaScript and Python as they come, which no longer load external entities, `defusedxml`, and the project's own files.
fix: >-
  Leave entity resolution off. In Python, parse with `defusedxml`. In Java, turn on the feature `disallow-doctype-decl`.
examples:
  - file: src/import.js
    bad: |
      import libxml from "libxmljs";
      app.post("/import", (req, res) => res.json(libxml.parseXml(req.body, { noent: true }).errors));
    good: |
      import libxml from "libxmljs";
      app.post("/import", (req, res) => res.json(libxml.parseXml(req.body).errors));
danger: data
blocks: untrusted
sinks:
  js:
    - call: ["{libxmljs,libxmljs2}*.{parseXml,parseXmlString,parseXmlAsync,fromXml}"]
      when: replaces-entities
      label: a parser that loads external entities
  py:
    - call: ["*.{fromstring,parse,parseString,XML,iterparse,feed}"]
      pick: openly-parsed-xml
      label: a parser that loads external entities
      needs: resolve_entities|setFeature
  java:
    - call:
        - "{DocumentBuilder(),*.newDocumentBuilder(),SAXParser(),*.newSAXParser(),XMLReader(),*.getXMLReader()}.parse"
        - "{*.createXML{Stream,Event}Reader,SAXBuilder().build,SAXReader().read,Transformer().transform}"
      when: parser-left-open
      label: a parser that loads external entities
      needs: xml|sax
