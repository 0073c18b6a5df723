id: workflow-injection
severity: block
cwe: CWE-78
title: An outsider's text is expanded inside a workflow's script
why: The expression is pasted in before the script runs, so a title or a branch name can run commands with the workflow's secrets.
reports: >-
  In a GitHub workflow or composite action, titles, bodies, commit messages and branch names expanded inside `run` or `script`,
  also by way of `${{ env.NAME }}`.
leaves: The same text passed through `env` and read as a variable, numbers, hashes, and tests of the text that give true or false.
fix: Put the expression under the step's `env`, and read that variable in the script, quoted, as in `"$TITLE"`.
examples:
  - file: .github/workflows/greet.yml
    bad: |
      jobs:
        greet:
          steps:
            - run: echo "${{ github.event.issue.title }}"
    good: |
      jobs:
        greet:
          steps:
            - run: echo "$TITLE"
              env:
                TITLE: ${{ github.event.issue.title }}
