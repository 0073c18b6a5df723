id: missing-owner-check
severity: warn
cwe: CWE-639
title: A handler reaches a record by its id alone
why: Whoever is signed in can read, change or delete another user's record by guessing its id.
reports: >-
  A handler's query by id with Prisma, Mongoose, Sequelize, Django or SQLAlchemy, where another query of the project filters
  that model by its user, owner or author. It only warns, since a record may be meant for everyone.
leaves: >-
  Handlers that mention the caller, an owner, a role or a permission anywhere; queries outside a handler.
fix: >-
  Add the owner to the filter, as the other queries do, and answer 404 when nothing matches.
examples:
  - file: src/notes.js
    bad: |
      app.get("/notes", async (req, res) => res.json(await db.note.findMany({ where: { userId: req.user.id } })));
      app.get("/notes/:id", async (req, res) => res.json(await db.note.findUnique({ where: { id: req.params.id } })));
    good: |
      app.get("/notes", async (req, res) => res.json(await db.note.findMany({ where: { userId: req.user.id } })));
      app.get("/notes/:id", async (req, res) => res.json(await db.note.findFirst({ where: { id: req.params.id, userId: req.user.id } })));
