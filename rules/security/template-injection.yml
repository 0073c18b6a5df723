id: template-injection
severity: block
cwe: CWE-1336
title: Input from outside is compiled as a template
why: Most template languages can run code, and all can read what the template is given.
reports: >-
  An untrusted value in the source that EJS, Pug, Handlebars, Nunjucks, lodash, doT, Eta, Twig, Mako, Tornado, Django or a Jinja
  environment compiles. Flask's `render_template_string` and Jinja's `Template` are reported by `dynamic-code-exec`. Go's
  templates, FreeMarker, Velocity, Thymeleaf and Pebble count too.
leaves: >-
  A constant template that is given input as its variables, Jinja's sandbox, and logic-less Mustache and Liquid.
fix: >-
  Keep the template's text constant, and pass the input as a variable.
examples:
  - file: src/mail.js
    bad: |
      import ejs from "ejs";
      app.post("/preview", (req, res) => res.json({ text: ejs.render(`Hi ${req.body.name}`) }));
    good: |
      import ejs from "ejs";
      app.post("/preview", (req, res) => res.json({ text: ejs.render("Hi <%= name %>", { name: req.body.name }) }));
danger: template
blocks: untrusted
sinks:
  js:
    - call:
        - "{ejs,pug,jade,swig}.{render,compile}"
        - "{handlebars,Handlebars,hbs.handlebars,handlebars.create()}.{compile,precompile}"
        - "{nunjucks{,.*}.renderString,nunjucks.{compile,Template},eta{,.*}.renderString,eta.Eta().compile}"
        - "{lodash,lodash-es,underscore,_,dot}.template"
        - "{lodash/template{,.js},lodash.template,dot.compile,squirrelly.render}"
      label: the template compiler
    - { call: ["twig.twig"], option: data, label: the template compiler }
  py:
    - call:
        - "{mako.template,django.template,tornado.template,bottle}.{Template,SimpleTemplate}"
        - "{jinja2.Environment(),django.template*,*.jinja_env,*.templates.env}.from_string"
        - "{chameleon.PageTemplate,flask.stream_template_string}"
      arg: [0, text, source, template_string]
      label: the template compiler
  go:
    - {
        call: ["{html,text}/template.*.Parse", "pongo2.From{String,Bytes}"],
        label: the template compiler,
        needs: template|pongo2,
      }
  java:
    - { call: [Template], arg: [1], label: the template compiler, needs: freemarker }
    - { call: ["Velocity{,Engine()}.evaluate"], arg: [3], label: the template compiler }
    - {
        call: ["*TemplateEngine().process", Handlebars().compileInline, "PebbleEngine*.getLiteralTemplate", Jinjava().render],
        label: the template compiler,
      }
