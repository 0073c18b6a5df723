id: mass-assignment
severity: block
cwe: CWE-915
title: A whole request body is written to a record
why: The sender can set any column, such as its own role or the owner.
reports: >-
  A request's body or form, whole or spread, in a create, insert or update of Prisma, Mongoose, MongoDB, Sequelize, TypeORM,
  Knex, Drizzle, Supabase, Django or SQLAlchemy; `Object.assign` or `setattr` that copies it to a loaded record. Taking some
  keys out leaves the rest open, and still counts.
leaves: >-
  Fields that are named one by one or picked, a body that a schema, a form or a route's validator has passed, Sequelize's
  `fields`, and a body that is stored in one column.
fix: >-
  Name the fields that the caller may set, or parse the body with a schema that drops all others.
examples:
  - file: src/me.js
    bad: |
      app.patch("/me", async (req, res) => res.json(await db.user.update({ where: { id: req.user.id }, data: req.body })));
    good: |
      app.patch("/me", async (req, res) => {
        const { name, bio } = req.body;
        res.json(await db.user.update({ where: { id: req.user.id }, data: { name, bio } }));
      });
danger: fields
blocks: untrusted
sinks:
  js:
    - call:
        - "*.{create,createMany,bulkCreate,build,insert,insertOne,insertMany,upsert,save,merge}"
        - "*.{update,updateOne,updateMany,replaceOne,findByIdAndUpdate,findOneAndUpdate,findOneAndReplace}"
      pick: written-record
      confirm: calls-library
      label: a record's fields
      needs: 'prisma|knex|supabase|sequelize|mongo|typeorm|firestore|(?:\bdb|\btr?x|repo|repository|model)\s*\.\w+\(|collection\(|/models?\b|\b(?:req|request)\.(?:body|json)'
    - call: ["*.{set,values,add,patch}"]
      pick: written-record
      confirm: calls-library
      label: a record's fields
      needs: '^(?=[^]*?(?:\b(?:db|tr?x)\s*\.|drizzle|firestore|/models?\b|\b(?:req|request)\.(?:body|json)))[^]*?\.(?:set|values|add|patch)\(\s*(?:await |\{\s*\.\.\.|[\w.]+\s*(?:\)|, \{ merge))'
    - call: [Object.assign]
      pick: assigned-to-record
      label: a record's fields
      needs: '^(?=[^]*?(?:\.find(?:One|By|Unique|First)|\.save\(|req\.user))[^]*?Object\.assign'
  py:
    - call: ["*.{create,acreate,update,update_or_create,get_or_create,values,save,add}"]
      pick: written-record
      confirm: calls-library
      label: a record's fields
      needs: '[(,]\s*\*\*(?!kwargs)|defaults=|\.update\((?:request|data|body|payload)\b'
    - call: ["*.{insert,insert_one,insert_many,upsert,update_one,update_many,replace_one,find_one_and_update}"]
      pick: written-record
      confirm: calls-library
      label: a record's fields
      needs: '_one\b|_many\b|supabase'
    - { call: [setattr], pick: assigned-to-record, label: a record's fields }
