id: nosql-injection
severity: block
cwe: CWE-943
title: An object from a request becomes part of a MongoDB filter
why: With the operator `$ne` in the place of a string, the sender matches any password or any record.
reports: >-
  A request's JSON body, Express's query or parsed input, or a part of one, in the filter of a MongoDB or Mongoose query;
  untrusted text in `$where`.
leaves: >-
  Values that are turned into strings or ids, tested to be strings, parsed by a schema or put under an operator such as `$eq`;
  path parameters, headers and form fields; routes behind a validator; projects that use `express-mongo-sanitize` or
  `sanitizeFilter`.
fix: >-
  Parse the request with a schema, or convert each value with `String()`, or compare it with `{ $eq: value }`. Use query
  operators in the place of `$where`.
examples:
  - file: src/login.js
    bad: |
      import { User } from "./mongoose-models.js";
      app.post("/login", async (req, res) => res.json(await User.findOne({ pin: req.body.pin })));
    good: |
      import { User } from "./mongoose-models.js";
      app.post("/login", async (req, res) => res.json(await User.findOne({ pin: String(req.body.pin) })));
danger: operators
blocks: untrusted
sinks:
  js:
    - call:
        - "*.{findOne,findOneAndUpdate,findOneAndDelete,findOneAndReplace,countDocuments,distinct,aggregate}"
        - "*.{updateOne,updateMany,replaceOne,deleteOne,deleteMany}"
      pick: mongo-filter
      confirm: uses-open-mongo
      label: a MongoDB filter
      needs: '\.(?:\w+One\w*|\w+Many|countDocuments|distinct)\((?!\s*(?:\)|\{\s*(?:where|data)\b))|\.aggregate\(\s*(?:\[|JSON|[\w.]+\s*\))'
    - call: ["*.{find,exists}"]
      pick: mongo-filter
      confirm: uses-open-mongo
      label: a MongoDB filter
      needs: '\.(?:find|exists)\(\s*(?:\{(?!\s*where\b)|JSON|(?:req\.\w+|\w*(?:filter|query|criteria|conditions?|where|body))[\w.]*\s*[,)])'
    - { key: [$where], danger: code, label: "`$where`" }
  py:
    - call:
        - "*.{find_one,find_one_and_update,find_one_and_delete,find_one_and_replace,count_documents,aggregate}"
        - "*.{update_one,update_many,replace_one,delete_one,delete_many}"
      pick: mongo-filter
      confirm: uses-open-mongo
      label: a MongoDB filter
    - call: ["*.find"]
      pick: mongo-filter
      confirm: uses-open-mongo
      label: a MongoDB filter
      needs: 'mongo|\.find\(\s*(?:\{|json|request\.|\w*(?:filter|query|criteria)\w*\s*[,)])'
    - { key: [$where], danger: code, label: "`$where`" }
