id: unsafe-html-sink
severity: block
cwe: CWE-79
title: A value that is not constant or cleaned is treated as HTML
why: Markup in that value runs as script, with the visitor's session.
reports: >-
  A dynamic value in `innerHTML`, `outerHTML`, `insertAdjacentHTML`, `document.write`, `srcdoc`, jQuery's `.html()`,
  `dangerouslySetInnerHTML`, `v-html`, `{@html}`, `set:html`, `bypassSecurityTrustHtml`, `Markup` or `mark_safe`; an untrusted
  value in HTML that a server sends, or in jQuery's `$()`, `append` and the like; an untrusted value that a render call gives to
  a template's `|safe`, `autoescape off`, `<%-`, `{{{`, `!=` or `!{}`. In Go, `template.HTML` takes no dynamic value.
leaves: >-
  Constants, numbers, escaped or sanitized values, reading `innerHTML`, a frame that is sandboxed without
  `allow-same-origin` or without scripts, Mermaid's diagrams unless the file loosens `securityLevel`, and JSON-LD whose `<` is escaped; in a template, an
  include, a layout's body, a stored value, and what a helper or an unknown filter gives.
fix: >-
  Escape each value where it goes into the markup, or leave that to the template's normal interpolation. In the DOM, set
  `textContent`. If the value must itself be markup, pass it through a sanitizer such as DOMPurify.
examples:
  - file: src/list.js
    bad: |
      export function show(item, user) {
        item.innerHTML = `Hello, ${user.name}`;
      }
    good: |
      export function show(item, user) {
        item.textContent = `Hello, ${user.name}`;
      }
danger: html
blocks: dynamic
sinks:
  js:
    - { assign: ["*.{innerHTML,outerHTML}"], when: live-element }
    - { assign: ["*.srcdoc"], key: [srcDoc, srcdoc], when: open-frame }
    - { call: ["*.insertAdjacentHTML"], arg: [1] }
    - { call: ["*.{document,contentDocument,doc}.{write,writeln}"], arg: all, label: document.write }
    - {
        call:
          [
            "*.{createContextualFragment,setHTMLUnsafe,bypassSecurityTrustHtml}",
            "lit*.unsafeHTML",
            "{handlebars,Handlebars}.SafeString",
          ],
      }
    - { call: ["*.setAttribute"], arg: [1], when: open-frame, label: srcdoc, needs: srcdoc }
    - { key: [dangerouslySetInnerHTML], path: [__html] }
    - { key: [innerHTML], when: element-property }
    - { call: ["*.html"], when: on-jquery, label: jQuery's html(), needs: "\\.html\\(" }
    - call: ["*.{append,prepend,after,before,replaceWith}", $, jQuery]
      when: jquery-markup
      label: jQuery's HTML parser
      needs: "\\$\\(|jquery"
    - call: ["$response{,.*}.{send,end,write}"]
      blocks: untrusted
      onlyText: true
      when: sends-html
      label: an HTML response
    - { assign: [$context.body], blocks: untrusted, when: sends-html, label: an HTML response, needs: "ctx\\.body" }
    - { call: [$context.html, hono/html.raw], blocks: untrusted, label: an HTML response, needs: "html\\(|hono" }
    - {
        call: [Response, next/server.NextResponse],
        blocks: untrusted,
        when: declares-html,
        label: an HTML response,
        needs: text/html,
      }
    - { call: ["$response{,.*}.type"], pick: returned-html, blocks: untrusted, label: an HTML response, needs: text/html }
    - { call: [$template.vHtml], label: v-html }
    - { call: [$template.atHtml], label: "{@html}" }
    - { call: [$template.setHtml], label: "set:html" }
    - { call: [$template.srcdoc] }
    - { call: ["*.{setProperty,prop}"], pick: markup-property, label: innerHTML, needs: '["''](?:(?:inn|out)erHTML|srcdoc)["'']' }
    - call: ["*.{append,prepend,after,before,replaceWith,wrap,wrapAll,wrapInner}", $, jQuery, jquery]
      pick: jquery-content
      blocks: untrusted
      label: jQuery's HTML parser
      needs: "\\$\\(|jquery"
    - { call: ["{$,jQuery,jquery}.parseHTML", Document.parseHTMLUnsafe, "*.bypassSecurityTrustStyle"], blocks: untrusted }
    - call: [$response.sendRaw, $response.response]
      blocks: untrusted
      when: sends-html
      label: an HTML response
      needs: '\bh\.response\(|sendRaw'
    - call: ["$response{,.*}.{render,view,viewAsync}", $context.render, "{ejs,pug}.renderFile", "nunjucks{,.*}.render"]
      check: raw-outputs
      needs: '\.(?:render|renderFile|view|viewAsync)\([^\n]*,'
  py:
    - call:
        - "{flask,quart}.{render_template,stream_template}"
        - "{django.shortcuts.render,django.template.loader.render_to_string}"
        - "*.TemplateResponse"
        - "*.get_template().render"
      check: raw-outputs
    - { assign: [template_name], check: raw-outputs, needs: get_context_data }
    - { call: ["*.{Markup,mark_safe,SafeString}"], when: marks-new-text }
    - { call: ["*.HTMLResponse"], arg: [0, content], blocks: untrusted, label: an HTML response }
    - call: ["*.{HttpResponse,HttpResponseBadRequest,HttpResponseNotFound,HttpResponseForbidden,make_response}", flask.Response]
      pick: response-body
      onlyText: true
      blocks: untrusted
      when: defaults-to-html
      label: an HTML response
    - call: ["*.Response"]
      arg: [0, content, text, body]
      blocks: untrusted
      when: declares-html
      label: an HTML response
      needs: text/html
    - {
        call: ["*.{route,get,post,put,patch,delete}"],
        pick: returned-pages,
        onlyText: true,
        blocks: untrusted,
        label: an HTML response,
        needs: "@\\w+\\.\\w+\\(",
      }
    - { call: ["streamlit{,.*}.{markdown,write}"], when: allows-html, needs: unsafe_allow_html, label: unsafe_allow_html }
    - { call: [streamlit.components.v1.html] }
    - call: ["$response.{write,finish}"]
      blocks: untrusted
      when: sends-html
      label: an HTML response
      needs: '\bself\.(?:wfile\.)?(?:write|finish)\('
    - { call: ["{sanic,sanic.response}.html"], blocks: untrusted, label: an HTML response }
  go:
    - { call: ["html/template.{HTML,JS,HTMLAttr}", templ.Raw] }
    - call: ["$response.Write", "$gin.Writer.{Write,WriteString}", "$fiber.{Send,SendString}"]
      when: writes-page
      blocks: untrusted
      label: an HTML response
    - {
        call: ["fmt.{Fprint,Fprintf,Fprintln}", io.WriteString],
        pick: printed-to-page,
        blocks: untrusted,
        label: an HTML response,
        needs: Writer,
      }
    - { call: ["$echo.{HTML,HTMLBlob}"], arg: [1], blocks: untrusted, label: an HTML response }
    - {
        call: [$gin.Data, $echo.Blob],
        arg: [2],
        when: declares-html,
        blocks: untrusted,
        label: an HTML response,
        needs: text/html,
      }
    - {
        call: ["text/template.*.{Execute,ExecuteTemplate}"],
        pick: unescaped-template-data,
        blocks: untrusted,
        label: a template that escapes nothing,
        needs: text/template,
      }
  java:
    - call: ["$response.get{Writer,OutputStream}()*.{print,println,printf,format,write,append}"]
      arg: all
      when: writes-page
      blocks: untrusted
      label: an HTML response
      needs: getWriter|getOutputStream
    - {
        call: ["{Get,Post,Put,Patch,Delete,Request}Mapping", GET, POST],
        pick: mapped-pages,
        blocks: untrusted,
        label: an HTML response,
        needs: 'html|"[^"\n]*<\w|"""',
      }
