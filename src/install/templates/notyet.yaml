# yaml-language-server: $schema=./notyet.schema.json
#
# notyet's config. Every key is optional. The hooks use it as it stood at your last prompt.

# Blocks in a row without progress, and blocks in one turn, before the turn is handed over to you.
# attempts: 3
# maxBlocks: 100

# Whether a new `verify-ignore: reason` comment waives a finding. Each one is reported to you.
# agentMayIgnore: true

# Files that are not checked.
# ignore: ["vendor/**"]

# A rule's severity: block, disclose, warn or "off". `notyet rules` lists the rules.
# rules:
#   unsafe-html-sink: warn

# Seconds that a stop spends on finding changed lines whose bugs no test would notice. 0 turns that off.
# mutation: { budget: 15 }

# security:
#   sanitizers: [cleanHtml]   # your own functions whose result is safe
#   auth: { guards: [requireUser], public: ["app/api/health/**"] }   # every new route needs a guard

# Folders of your own rules, in ast-grep's YAML. `notyet rules test` runs their cases.
# ruleDirs: [.claude/notyet/rules]
