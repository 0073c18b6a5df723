id: secret-in-client-bundle
severity: block
cwe: CWE-200
title: A secret is shipped to the browser
why: Any visitor can read it in the page's scripts.
reports: >-
  A secret under a public prefix (`NEXT_PUBLIC_`, `VITE_`, `REACT_APP_`, `EXPO_PUBLIC_`, `NUXT_PUBLIC_`, `PUBLIC_`, `GATSBY_`,
  `VUE_APP_`), in code or an env file; `dangerouslyAllowBrowser: true`; a secret, or the whole environment, in a bundler's
  `define`, Next's `env` or Nuxt's public config.
leaves: >-
  Keys that are meant to be public (Stripe and Clerk publishable, Supabase anon, Firebase web, PostHog, Maps, captcha site keys,
  Sentry DSN), and names such as `VITE_API_KEY` that do not say whose key it is.
fix: >-
  Move the call that needs the secret into a server route, read the variable there under a name with no public prefix, and have
  the browser call that route. Renaming the variable while the browser still gets its value fixes nothing.
examples:
  - file: src/ask.ts
    bad: |
      const client = new OpenAI({ apiKey: import.meta.env.VITE_OPENAI_API_KEY });
    good: |
      const response = await fetch("/api/ask", { method: "POST", body: question });
sinks:
  js:
    - key: [dangerouslyAllowBrowser]
      equals: [true]
      message: "`dangerouslyAllowBrowser` runs the SDK in the browser, where any visitor can read its key"
    - { key: [define, publicRuntimeConfig, public], check: secret-in-define, needs: "\\benv\\b" }
    - { key: [env], check: secret-in-define, needs: "export default|module\\.exports" }
    - { call: ["*.{DefinePlugin,EnvironmentPlugin}", "@rollup/plugin-replace"], check: secret-in-define }
