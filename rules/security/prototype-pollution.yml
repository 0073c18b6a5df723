id: prototype-pollution
severity: block
cwe: CWE-1321
title: Input from outside chooses both keys of a nested write
why: With `__proto__` as the first key, the write changes every object in the process.
reports: >-
  `table[first][second] = value` where both keys are untrusted, also through a variable, `Object.assign`, a loop that walks a path, or a merge
  that calls itself.
leaves: >-
  A single key from input, a `Map`, an object made by `Object.create(null)`, keys that are numbers or allow-listed, and files that name
  `__proto__` themselves. The merges of lodash and its peers refuse that key.
fix: >-
  Keep such data in a `Map`, or refuse the keys `__proto__`, `constructor` and `prototype`.
examples:
  - file: src/settings.js
    bad: |
      const settings = {};
      app.post("/settings", (req, res) => {
        settings[req.body.section][req.body.key] = req.body.value;
        res.end();
      });
    good: |
      const settings = new Map();
      app.post("/settings", (req, res) => {
        settings.get(req.body.section)?.set(req.body.key, req.body.value);
        res.end();
      });
