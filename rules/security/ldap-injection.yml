id: ldap-injection
severity: block
cwe: CWE-90
title: Input from outside becomes part of an LDAP filter
why: With `*` or `)`, the sender matches any entry or adds conditions of its own.
reports: >-
  An untrusted value in the filter or the base of a search with ldapjs, ldapts, ldap3 or python-ldap. The same holds for
  go-ldap, JNDI and Spring LDAP.
leaves: >-
  Values passed through `escape_filter_chars`, `filter_format`, `ldap-escape` or the like, and filters that are built as
  objects.
fix: >-
  Escape each value with the library's own function, or build the filter as an object.
examples:
  - file: people.py
    bad: |
      import ldap3
      from flask import request
      def find(connection):
          connection.search("dc=example", f"(uid={request.args['uid']})")
    good: |
      from ldap3.utils.conv import escape_filter_chars
      from flask import request
      def find(connection):
          connection.search("dc=example", f"(uid={escape_filter_chars(request.args['uid'])})")
danger: ldap
blocks: untrusted
sinks:
  js:
    - { call: ["*.{search,searchPaginated}"], pick: ldap-query, label: an LDAP search, needs: ldap }
    - call: ["{activedirectory,activedirectory2}().{find,findUsers,findGroups}"]
      label: an LDAP search
  py:
    - call: ["*.{search,search_s,search_st,search_ext,search_ext_s,paged_search}"]
      pick: ldap-query
      label: an LDAP search
      needs: ldap
  go:
    - { call: [ldap.NewSearchRequest], arg: [6], label: an LDAP search }
  java:
    - call: ["*{Dir,Ldap}Context().search", "LdapTemplate().{search,searchForObject,authenticate}"]
      pick: first-two
      label: an LDAP search
      needs: naming|ldap
