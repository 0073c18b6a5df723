apps:
  db:
    setup: sh postgres.sh initdb --auth trust --username app --no-sync
    start: sh postgres.sh postgres -p {port} -k {dir} -F
    ready: { port: true }
  web:
    needs: [db]
    setup: node migrate.mjs
    start: node server.mjs
    env: { DATABASE_URL: "postgres://app@127.0.0.1:{port:db}/postgres" }
    logins:
      ada:
        - open: /login
        - fill: { label: Name, with: ada }
        - fill: { label: Password, with: open-sesame }
        - click: { role: button, name: Sign in }
    flows:
      lists:
        - as: ada
        - open: /notes
        - see: Buy ink
