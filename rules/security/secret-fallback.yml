id: secret-fallback
severity: block
cwe: CWE-1188
title: A secret has a default value in the code
why: Wherever the variable is unset, the program runs with a secret that every reader of the code knows.
reports: A non-empty literal as the default for a signing key, secret or password that is read from the environment.
leaves: Defaults for ports, hosts and names, an empty default, and test files.
fix: Remove the default and fail at start-up when the variable is unset. Put a value for development into a git-ignored .env.
examples:
  - file: settings.py
    bad: |
      import os
      SECRET_KEY = os.environ.get("SECRET_KEY", "dev")
    good: |
      import os
      SECRET_KEY = os.environ["SECRET_KEY"]
