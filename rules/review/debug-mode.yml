id: debug-mode
severity: warn
title: Debug mode is turned on
why: >-
  Error pages then show code and settings, and some offer a console.
reports: >-
  `debug=True` for Flask or FastAPI, and `DEBUG = True`.
leaves: >-
  A value that comes from the environment, and settings files for development.
fix: >-
  Read the switch from the environment, and default to off.
focus: security
effort: high
cwe: CWE-489
message: "debug mode is on wherever this code runs"
match:
  py:
    any:
      - { kind: assignment, regex: "^(DEBUG|\\w+\\.debug|\\w+\\.config\\[.DEBUG.\\])\\s*=\\s*True$" }
      - {
          kind: keyword_argument,
          regex: "^debug\\s*=\\s*True$",
          inside: { kind: argument_list, follows: { regex: "(\\.run|FastAPI|Starlette)$" } },
        }
