id: insecure-random
severity: block
cwe: CWE-338
title: A secret is made by a predictable random generator
why: A few outputs reveal the generator's state, and with it every other token that it makes.
reports: >-
  `Math.random` or Python's `random` making a token, password, one-time code, session id or key, as told by its name. Go's
  `math/rand` and Java's `Random` count too.
leaves: Jitter, sampling, games, React keys, DOM ids and `random.SystemRandom`.
fix: >-
  Use `crypto.randomUUID`, `crypto.randomBytes` or `crypto.randomInt`; in Python, the `secrets` module. Go has `crypto/rand`,
  and Java `SecureRandom`.
examples:
  - file: src/reset.js
    bad: |
      export const newResetToken = () => Math.random().toString(36).slice(2);
    good: |
      export const newResetToken = () => crypto.randomUUID();
