id: hardcoded-secret
severity: block
cwe: CWE-798
title: A secret is written into a file that git tracks
why: Everyone who can read the repository, now or later, can use it.
reports: >-
  In any text file, comments and tests included: a provider's key or token, a private key, a URL with a real password, and a
  random-looking literal given to a secret's name.
leaves: >-
  Placeholders, documented example keys, publishable keys, hashes, lockfile checksums, UUIDs, words, URLs with throwaway
  passwords, and git-ignored files.
fix: >-
  Read the value from an environment variable, on the server, and fail when it is unset. Keep the real one in a git-ignored file
  such as .env, and tell the user to rotate it. In a test, use a plain placeholder such as "test-key".
