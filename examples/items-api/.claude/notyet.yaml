apps:
  api:
    start: node server.mjs
    flows:
      stores:
        - request: POST /api/items
          json: { name: pen }
          expect: { status: 201, json: { name: pen } }
          save: { id: id }
        - request: GET /api/items/{id}
          expect: { status: 200, contains: pen }
