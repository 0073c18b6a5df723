id: sql-injection
severity: block
cwe: CWE-89
title: A value is built into SQL text that is then run
why: A quote in that value changes the query, and can read or destroy any data that the connection reaches.
reports: >-
  A dynamic value built into SQL text that is run, on the spot or through a variable; an untrusted value in any text that a
  known driver runs, or in a query builder's raw fragment.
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
    - call:
        - "*.{query,execute,exec,run,all,get,each,prepare,pragma,batch,executeMany,executeMultiple,queryStream}"
        - "*.{one,oneOrNone,many,manyOrNone,any,none,result,multi}"
      pick: query-to-driver
      blocks: untrusted
      label: an SQL query
      needs: '["''](?:(?:node:|bun:|better-)?sqlite3?|pg|pg-promise|mysql2?(?:/promise)?|mariadb|mssql|oracledb|sequelize|typeorm|duckdb|libsql|@(?:libsql|mikro-orm|neondatabase|planetscale)/\w+|@vercel/postgres)["'']|\bdb\.(?:run|all|get|each|one|many|any|none)\w*\('
    - call: ["*.{orHavingRaw,andHavingRaw}", "@mikro-orm/*.raw", kysely.CompiledQuery.raw]
      blocks: untrusted
      label: an SQL query
    - call: ["*.createQueryBuilder*.{orderBy,addOrderBy,groupBy,addGroupBy}"]
      when: given-no-record
      blocks: untrusted
      label: an SQL query
    - call: ["*.createQueryBuilder*.{select,addSelect,andHaving,orHaving}"]
      when: given-built-text
      blocks: untrusted
      label: an SQL query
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
    - { call: ["*.objects*.extra"], arg: [tables], blocks: untrusted, label: an SQL query }
    - call:
        [
          "*.{execute,executemany,executescript,execute_sql,sql,query,prepare,copy,copy_expert,copy_from_query,fetch_all,fetch_one,fetch_val}",
        ]
      pick: query-to-driver
      blocks: untrusted
      label: an SQL query
      needs: '\b(?:import|from) (?:sqlite3|psycopg2?|asyncpg|pymysql|MySQLdb|mysql|aiomysql|aiosqlite|pyodbc|pymssql|oracledb|cx_Oracle|duckdb|peewee|databases)\b'
    - call: [peewee.SQL, "polars.{read_database,read_database_uri}", sqlalchemy.DDL]
      arg: [0, sql, query]
      blocks: untrusted
      label: an SQL query
  go:
    - call: &runs
        - "*.{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,NamedExec,NamedQuery,Prepare,Preparex,PrepareNamed,Get,Select}{,Context}"
        - "*.{Raw,Queue}"
      pick: statement-after-context
      label: an SQL query
      needs: *sql
    - call: *runs
      pick: query-after-context
      blocks: untrusted
      onlyText: true
      label: an SQL query
      needs: &database 'db\b|sql|\btx\b|pool|conn|pgx|gorm|database'
    - call: ["*.{Where,Or,Not,Order,OrderBy,Group,GroupBy,Having,Joins,Join,Table,From,Distinct,Pluck,Expr}"]
      when: on-query-builder
      blocks: untrusted
      onlyText: true
      label: an SQL clause
      needs: *database
    - {
        call: ["*.{First,Last,Take,Find,Delete}"],
        pick: inline-condition,
        blocks: untrusted,
        onlyText: true,
        label: an SQL clause,
        needs: *database,
      }
  java:
    - call:
        - "*.{execute,executeQuery,executeUpdate,executeLargeUpdate,addBatch,prepareStatement,prepareCall,query,update,batchUpdate,sql}"
        - "*.{queryFor{Object,List,Map,RowSet,Stream,Long,Int},create{,Native,SQL,Selection,Mutation}Query,createUpdate,fetch}"
      pick: sql-text
      label: an SQL query
      needs: *sql
    - call:
        - "*.{executeQuery,executeUpdate,executeLargeUpdate,addBatch,prepareStatement,prepareCall}"
        - "*.{queryFor{Object,List,Map,RowSet,Stream,Long,Int},create{,Native,SQL,Selection,Mutation}Query}"
        - "{Statement(),*.createStatement(),*Jdbc{Template,Operations,Client}(),*.jdbcTemplate}.{execute,query,update,batchUpdate,sql}"
      blocks: untrusted
      onlyText: true
      label: an SQL query
    - {
        call: ["DSL.{condition,field,sql,table}", JpaSort.unsafe, Restrictions.sqlRestriction],
        blocks: untrusted,
        onlyText: true,
        label: an SQL clause,
      }
