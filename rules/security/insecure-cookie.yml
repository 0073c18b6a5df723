id: insecure-cookie
severity: block
cwe: CWE-1004
title: Scripts can read a session cookie
why: One injected script can then steal the session and use it from anywhere.
reports: A session or auth cookie, as told by its name, without `HttpOnly`, by its options or by the library's default.
leaves: Preference and CSRF cookies, clearing a cookie, libraries that default to `HttpOnly`, and options made in another file.
fix: Set the cookie on the server with `httpOnly` on, and with `secure` and `sameSite` too.
examples:
  - file: src/login.js
    bad: |
      export const signIn = (res, id) => res.cookie("session", id);
    good: |
      export const signIn = (res, id) => res.cookie("session", id, { httpOnly: true, secure: true, sameSite: "lax" });
sinks:
  js:
    - { call: ["*.{cookie,setCookie,setSignedCookie}", cookie.serialize], check: readable-cookie }
    - { call: ["*.{cookies,cookies(),cookieStore}.set", js-cookie.set], check: readable-cookie, needs: cookie }
    - { assign: [document.cookie], key: [Set-Cookie, set-cookie], check: readable-cookie-text }
    - { call: ["*.{setHeader,header,set,append}"], check: readable-cookie-text, needs: set-cookie }
    - {
        key: [httpOnly],
        equals: [false],
        when: in-session-options,
        needs: session,
        message: &off "`HttpOnly` is turned off for the session cookie",
      }
  py:
    - { call: ["*.{set_cookie,set_signed_cookie}"], check: readable-cookie }
    - key: ["{SESSION,REMEMBER}_COOKIE_HTTPONLY"]
      assign: ["*.{SESSION,REMEMBER}_COOKIE_HTTPONLY"]
      equals: [false]
      message: *off
  go:
    - { key: [Name], check: readable-cookie-struct, needs: 'Cookie\{' }
    - { call: [$gin.SetCookie], check: readable-cookie-by-position }
    - { key: [HttpOnly], assign: ["*.Options.HttpOnly"], equals: [false], when: in-session-store, message: *off }
  java:
    - { call: [Cookie, ResponseCookie.from], check: readable-cookie-object }
