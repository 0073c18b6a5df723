id: tls-verification-off
severity: block
cwe: CWE-295
title: TLS certificates are not verified
why: Anyone on the network path can read and change the traffic, credentials included.
reports: >-
  `rejectUnauthorized: false`; `NODE_TLS_REJECT_UNAUTHORIZED=0` in code, scripts, env files and deployment files; `verify=False`
  on an HTTP client; an unverified SSL context. Go's `InsecureSkipVerify`; in Java, a trust manager or a verifier of host names
  that accepts all.
leaves: Test files, prose, and an unrelated option named `verify`.
fix: >-
  Leave verification on and trust the server's authority: pass its certificate as `ca`, in `NODE_EXTRA_CA_CERTS` or as
  `verify="ca.pem"`. Go takes it in `RootCAs`, and Java in a trust store.
examples:
  - file: src/db.js
    bad: |
      export const pool = new Pool({ ssl: { rejectUnauthorized: false } });
    good: |
      export const pool = new Pool({ ssl: { ca: process.env.DATABASE_CA } });
sinks:
  js:
    - {
        key: [rejectUnauthorized, strictSSL],
        assign: ["*.rejectUnauthorized"],
        equals: [false],
        message: &off certificate verification is turned off,
      }
    - key: [NODE_TLS_REJECT_UNAUTHORIZED]
      assign: ["*.NODE_TLS_REJECT_UNAUTHORIZED"]
      equals: ["0", 0]
      message: certificate verification is turned off for the whole process
  py:
    - { key: [verify], assign: ["*.verify"], equals: [false], when: on-http-client, message: *off, needs: "verify[\"']?\\s*[=:]" }
    - { key: [verify_ssl, verify_certs, ssl_verify, validate_certs, validate_cert], equals: [false], message: *off }
    - { key: [ssl], equals: [false], when: on-aiohttp, message: *off, needs: aiohttp }
    - { call: [ssl._create_unverified_context], message: *off }
    - {
        key: [cert_reqs, ssl_cert_reqs],
        assign: ["*.{verify_mode,_create_default_https_context}"],
        when: given-no-verification,
        message: *off,
      }
  go:
    - { key: [InsecureSkipVerify], assign: ["*.InsecureSkipVerify"], equals: [true], when: has-no-own-verifier, message: *off }
