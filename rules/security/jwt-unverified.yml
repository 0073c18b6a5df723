id: jwt-unverified
severity: block
cwe: CWE-347
title: A JSON Web Token is trusted without being verified
why: Anyone can write a token with any claims, and so be any user.
reports: The `none` algorithm, signature or expiry checks turned off, and a request's token that a server decodes and never verifies.
leaves: Decoding for display in a browser, and decoding to choose a key before verifying.
fix: Call the library's verify function with your key and a fixed list of algorithms, and read the claims from its result.
examples:
  - file: src/me.js
    bad: |
      import jwt from "jsonwebtoken";
      app.get("/me", (req, res) => res.json(jwt.decode(req.cookies.token)));
    good: |
      import jwt from "jsonwebtoken";
      app.get("/me", (req, res) => res.json(jwt.verify(req.cookies.token, key, { algorithms: ["HS256"] })));
danger: data
blocks: untrusted
sinks:
  js:
    - call: ["{jsonwebtoken,hono/jwt,jose.UnsecuredJWT,jws}.decode", "{jwt-decode,jwt-decode.jwtDecode,jose.decodeJwt}"]
      when: never-verified
      label: a token decoder with no verification
    - {
        call: ["*.split"],
        pick: token-split-by-hand,
        label: &hand a token decoder with no verification,
        needs: &split "atob|base64",
      }
    - {
        key: [algorithm, algorithms, alg],
        when: names-none,
        needs: &none '["'']none["'']',
        message: &unsigned "the `none` algorithm accepts a token with no signature",
      }
    - { key: [ignoreExpiration], equals: [true], message: &expiry an expired token is accepted }
  py:
    - { call: ["*.jwt.get_unverified_claims"], when: never-verified, label: *hand }
    - { call: ["*.split"], pick: token-split-by-hand, label: *hand, needs: *split }
    - { key: [algorithm, algorithms], when: names-none, needs: *none, message: *unsigned }
    - {
        key: [verify_signature],
        equals: [false],
        when: never-verified,
        message: &signature "the token's signature is not checked",
      }
    - { call: ["*.jwt.decode"], option: verify, equals: [false], when: never-verified, message: *signature }
    - { key: [verify_exp], equals: [false], message: *expiry }
  go:
    - { call: ["*.ParseUnverified"], when: never-verified, label: *hand }
    - { call: [jwt.WithoutClaimsValidation], message: *expiry }
    - { call: ["jwt.{Parse,ParseWithClaims}"], when: admits-unsigned, message: *unsigned, needs: UnsafeAllowNone }
  java:
    - { call: [JWT.decode, SignedJWT.parse, JWTParser.parse], when: never-verified, label: *hand }
    - { call: ["Jwts.*.{parseClaimsJwt,parseUnsecuredClaims}", Algorithm.none], message: *unsigned }
