id: cors-with-credentials
severity: block
cwe: CWE-942
title: Any origin may make requests with the visitor's credentials
why: Any page that a signed-in user opens can call the API as that user and read the answers.
reports: Any origin, or the request's own, allowed together with credentials, in a CORS library's options or in headers.
leaves: A list of origins, an origin that is checked first, and `*` without credentials.
fix: List the origins that may call with credentials, or turn credentials off.
examples:
  - file: src/app.js
    bad: |
      app.use(cors({ origin: true, credentials: true }));
    good: |
      app.use(cors({ origin: ["https://app.example.com"], credentials: true }));
sinks:
  js:
    - {
        key: [credentials],
        equals: [true],
        when: allows-any-origin,
        needs: cors,
        message: &any any origin is allowed together with credentials,
      }
  py:
    - {
        key: [allow_credentials, supports_credentials],
        assign: [CORS_ALLOW_CREDENTIALS],
        equals: [true],
        when: allows-any-origin,
        message: *any,
      }
  go:
    - { key: [AllowCredentials], assign: ["*.AllowCredentials"], equals: [true], when: any-origin-nearby, message: *any }
  java:
    - {
        call: ["*.{allowCredentials,setAllowCredentials}"],
        key: [allowCredentials],
        equals: [true, "true"],
        when: any-origin-nearby,
        message: *any,
      }
