id: sql-injection
severity: block
cwe: CWE-89
title: A value is built into SQL text that is then run
why: A quote in that value changes the query, and can read or destroy any data that the connection reaches.
reports: A dynamic value built into SQL text that is run, on the spot or through a variable; an untrusted value run as the query.
leaves: >-
  Bound parameters, safe tagged templates, generated lists of placeholders, constant or allow-listed names, and a migration
  file that is run whole.
fix: >-
  Keep the SQL constant and pass each value as a bound parameter. A table, column or direction cannot be bound: look it up in a
  fixed table, or quote it with the driver's identifier function.
examples:
  - file: src/users.js
    bad: |
      export const find = (db, email) => db.query(`SELECT * FROM users WHERE email = '${email}'`);
    good: |
      export const find = (db, email) => db.query("SELECT * FROM users WHERE email = $1", [email]);
danger: sql
blocks: dynamic
sinks:
  js:
    - call:
        [
          "*.{query,execute,exec,run,all,get,each,prepare,one,oneOrNone,many,manyOrNone,any,none,queryObject,queryArray,execAsync,runAsync,getAllAsync,getFirstAsync,executeSql}",
        ]
      pick: sql-text
      label: an SQL query
      needs: &sql "[\"'`(]\\s*select\\s|\\n[ \\t]*select\\s|\\bselect\\s.{0,300}\\bfrom\\b|\\b(?:insert|replace)\\s+(?:or \\w+ )?into\\b|\\bupdate\\s[^;\\n]{0,200}\\s+set\\b|\\bdelete\\s+from\\b|\\b(?:create|drop|alter|truncate)\\s+(?:table|index|schema|database|user|role|view)\\b"
    - call: ["*.{query,execute,exec,prepare}"]
      pick: query-to-database
      blocks: untrusted
      label: an SQL query
      needs: "\\b(?:db|database|pool|conn|connection|pg|mysql2?|sequelize|tx|trx|dataSource)\\b"
    - call:
        ["*.{$queryRawUnsafe,$executeRawUnsafe,whereRaw,orWhereRaw,andWhereRaw,havingRaw,orderByRaw,groupByRaw,joinRaw,fromRaw}"]
      label: an SQL query
    - { call: ["*.{sql,Prisma}.{raw,unsafe}"], when: in-sql-template, isFragment: true, label: an SQL query }
    - call: ["*.{raw,unsafe,literal}"]
      pick: query-to-database
      label: an SQL query
      needs: "\\.(?:raw|unsafe)\\(|sequelize"
    - { call: ["*.{where,andWhere,orWhere,having,orderBy}"], when: given-built-text, label: an SQL query, needs: QueryBuilder }
  py:
    - call:
        [
          "*.{execute,executemany,executescript,exec,fetch,fetchrow,fetchval,fetch_all,fetch_one,query,sql,raw,execute_sql,execute_query}",
        ]
      pick: sql-text
      label: an SQL query
      needs: *sql
    - {
        call: ["*.{execute,executemany,executescript,fetch,fetchrow,fetchval}"],
        pick: query-to-database,
        blocks: untrusted,
        label: an SQL query,
      }
    - call:
        [
          "{sqlalchemy*,sqlmodel,*.db}.{text,literal_column}",
          "*.sql.SQL",
          "*.{RawSQL,exec_driver_sql,objects.raw}",
          "pandas.{read_sql,read_sql_query}",
        ]
      arg: [0, sql]
      label: an SQL query
    - { call: ["*.objects*.extra"], arg: [where, select, order_by], label: an SQL query }
