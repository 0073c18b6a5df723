id: open-redirect
severity: block
cwe: CWE-601
title: Input from outside decides where a redirect leads
why: A link to your site can then land its victim on a look-alike, with any token that the redirect carries.
reports: An untrusted value that decides the origin of a server's redirect, a `Location` header or the page's `location`.
leaves: A fixed path prefix, an allow-list, a check of the parsed origin, and a framework's own URL check.
fix: >-
  Resolve the target against your own origin and use it only when the origin is still yours, or choose it from a list. A check
  for a leading `/` is not enough, since `//host` has one.
examples:
  - file: src/login.js
    bad: |
      app.post("/login", (req, res) => res.redirect(req.query.next));
    good: |
      const PAGES = ["/home", "/settings"];
      app.post("/login", (req, res) => res.redirect(PAGES.includes(req.query.next) ? req.query.next : "/home"));
danger: redirect
blocks: untrusted
sinks:
  js:
    - call:
        - "{$response,$response.*,$context,$context.response,Astro,Response,next/server.NextResponse}.redirect"
        - "{next/navigation,@sveltejs/kit,@remix-run/*,react-router,react-router-dom}.{redirect,permanentRedirect}"
        - "{location,document.location}.{assign,replace}"
      pick: redirect-target
      label: a redirect
    - {
        call: ["next/{navigation,router}.useRouter().{push,replace}"],
        pick: redirect-target,
        label: a redirect,
        needs: useRouter,
      }
    - { call: ["*.sendRedirect"], arg: [1], label: a redirect }
    - {
        assign: ["{window,document}.location", "{location,document.location}.href"],
        label: a redirect,
        needs: "location(?:\\.href)?\\s*=[^=]",
      }
    - {
        call: ["$response{,.*}.{setHeader,header,set}"],
        arg: [1],
        when: sets-location,
        label: a redirect,
        needs: '["'']location["'']',
      }
    - { key: [Location, location], when: location-header, label: a redirect, needs: "\\b30[12378]\\b" }
  py:
    - call:
        - "{flask,quart,bottle,werkzeug.utils,django.shortcuts,$response}.redirect"
        - "*.{HttpResponseRedirect,HttpResponsePermanentRedirect,RedirectResponse,HTTPFound,HTTPSeeOther}"
      arg: [0, url, location, to]
      label: a redirect
