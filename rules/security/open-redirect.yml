id: open-redirect
severity: block
cwe: CWE-601
title: Input from outside decides where a redirect or a link leads
why: >-
  A link to your site can then land its victim on a look-alike, with any token that the redirect carries. In a page, a
  `javascript:` URL runs as script.
reports: >-
  An untrusted value that decides the origin of a server's redirect, a `Location` header, the page's `location`, Next.js's
  router or a script's `src`, or that begins the URL of a link, a frame, a form or `window.open`.
leaves: >-
  A fixed path prefix, an allow-list, a check of the parsed origin, a framework's own URL check, a link whose scheme is
  checked, images, and `navigate`, `goto` and the like in the routers of React, Vue, Svelte and Angular.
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
    - { call: ["next/router.{push,replace}"], pick: redirect-target, label: a redirect, needs: next/router }
    - { call: ["*.navigateTo"], when: allows-external, label: a redirect, needs: '\bexternal\b' }
    - { call: ["$response{,.*}.location"], label: a redirect, needs: '\.location\(' }
    - { call: [$context.set, $context.header], arg: [1], when: sets-location, label: a redirect, needs: '["'']location["'']' }
    - { call: ["@nestjs/common.Redirect"], pick: decorated-results, path: [url], label: a redirect }
    - { call: [open], pick: link-address, label: window.open, needs: '\bwindow\.open\((?!\s*["''`][^$])' }
    - { call: ["*.{bypassSecurityTrustUrl,bypassSecurityTrustResourceUrl}"], pick: link-address }
    - key: [href, to]
      pick: jsx-address
      label: a link
      needs: '<(?:a|area|base|\w*Link)\s(?:[^<]{0,400}?\s)?(?:href|to)=\{(?!\s*["''`][^$])'
    - key: [src, action, formAction]
      pick: jsx-address
      label: the URL of a frame, a script or a form
      needs: '<(?:i?frame|embed|script)\s[^<]{0,400}?src=\{|<form\s[^<]{0,400}?action=\{|formAction=\{'
    - { assign: ["*.href"], pick: assigned-address, label: a link, needs: '\.href\s*=(?!=|\s*["''`][^$])' }
    - assign: ["*.{src,action,formAction}"]
      pick: assigned-address
      label: the URL of a frame, a script or a form
      needs: '^(?=[^]*?(?:frame|embed|script["''\w.]|form))[^]*?\.(?:src|action|formAction)\s*=[^=]'
    - call: ["*.{setAttribute,setProperty,attr,prop}"]
      pick: attribute-address
      label: an element's URL
      needs: '["''](?:href|src|action|formaction)["'']\s*,'
    - { call: ["{$,jQuery,jquery}.getScript", importScripts], pick: foreign-address, label: a script's URL }
    - { call: [$template.link], pick: link-address, label: a link, needs: '\$template\.link\((?!\s*["''`][^$])' }
    - { call: [$template.script], pick: foreign-address, label: a script's URL, needs: '\$template\.script\(' }
  py:
    - call:
        - "{flask,quart,bottle,werkzeug.utils,django.shortcuts,$response}.redirect"
        - "*.{HttpResponseRedirect,HttpResponsePermanentRedirect,RedirectResponse,HTTPFound,HTTPSeeOther}"
        - "*.{HTTPMovedPermanently,HTTPTemporaryRedirect,HTTPPermanentRedirect}"
        - "{sanic,sanic.response}.redirect"
      arg: [0, url, location, to]
      label: a redirect
    - {
        call: ["*.{set_header,send_header}"],
        arg: [1],
        when: sets-location,
        label: a redirect,
        needs: &location '["'']location["'']',
      }
    - { assign: ["*.Location"], when: location-header, label: a redirect, needs: *location }
    - { key: [Location], when: location-header, label: a redirect, needs: "\\b30[12378]\\b" }
  go:
    - { call: [net/http.Redirect], arg: [2], label: a redirect }
    - { call: ["{$gin,$echo}.Redirect"], arg: [1], label: a redirect }
    - { call: ["$fiber.{Redirect,Redirect().To}"], label: a redirect }
    - { call: ["*.{Set,Add,Header}"], arg: [1], when: sets-location, label: a redirect, needs: *location }
  java:
    - call: [$response.sendRedirect, RedirectView, "RedirectView().setUrl", "Response.{seeOther,temporaryRedirect}"]
      label: a redirect
    - { call: ["*.{location,setLocation}"], when: answers-with-redirect, label: a redirect, needs: HttpStatus|Response }
    - {
        call: ["*.{setHeader,addHeader,header,set,add}"],
        arg: [1],
        when: sets-location,
        label: a redirect,
        needs: '"location"|\.LOCATION',
      }
    - {
        call: ["{Get,Post,Put,Patch,Delete,Request}Mapping", ModelAndView],
        pick: redirect-views,
        label: a redirect,
        needs: '"redirect:',
      }
