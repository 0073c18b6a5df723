id: xpath-injection
severity: block
cwe: CWE-643
title: Input from outside becomes part of an XPath expression
why: With a quote, the sender rewrites the test and reads any part of the document.
reports: >-
  An untrusted value in the expression given to lxml, elementpath, ElementTree's `find` family, `xpath`, fontoxpath, libxmljs or
  `document.evaluate`. The same holds for xmlquery in Go and `javax.xml.xpath`.
leaves: >-
  XPath variables, numbers, allow-listed values, and text whose quotes are refused or replaced.
fix: >-
  Keep the expression constant and pass the value as a variable, as in `tree.xpath("//user[@name=$name]", name=name)`.
examples:
  - file: users.py
    bad: |
      from flask import request
      from lxml import etree
      def find(tree):
          return tree.xpath(f"//user[@name='{request.args['name']}']")
    good: |
      from flask import request
      from lxml import etree
      def find(tree):
          return tree.xpath("//user[@name=$name]", name=request.args["name"])
danger: xpath
blocks: untrusted
sinks:
  js:
    - call:
        - xpath.{select,select1,evaluate,parse}
        - "{*.document.evaluate,xpath.useNamespaces(),fontoxpath.evaluateXPath{,ToNodes,ToString,ToFirstNode,ToBoolean}}"
        - "{libxmljs,libxmljs2}*.{find,get}"
      label: an XPath expression
  py:
    - { call: ["*.xpath", "lxml.etree.{XPath,ETXPath}", elementpath.Selector], label: an XPath expression }
    - { call: ["elementpath.{select,iter_select}"], arg: [1, path], label: an XPath expression }
    - { call: ["{lxml,xml.etree,defusedxml}*.{find,findall,findtext,iterfind}"], label: an XPath expression }
  go:
    - { call: ["{xmlquery,htmlquery}.{Find,FindOne,Query,QueryAll}"], arg: [1], label: an XPath expression }
    - { call: ["{xpath,xmlpath}.{Compile,MustCompile}"], label: an XPath expression }
  java:
    - {
        call: ["{XPath(),*.newXPath()}.{compile,evaluate,evaluateExpression}", "*.{selectNodes,selectSingleNode}"],
        label: an XPath expression,
      }
