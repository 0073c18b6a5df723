id: ssrf
severity: block
cwe: CWE-918
title: Input from outside decides the host of a server's request
why: The sender can make the server call its internal network, and read cloud credentials or private services.
reports: An untrusted value, a model's tool arguments included, that decides the host of a request made by server code.
leaves: A fixed origin with a variable path or query, a host that is checked against a list, and browser code.
fix: >-
  Fix the origin in code and let the input choose only the path or the query. If the host must vary, parse the URL and compare its
  hostname with a list of allowed ones before the request.
examples:
  - file: src/preview.js
    bad: |
      app.get("/preview", async (req, res) => res.json(await (await fetch(req.query.url)).json()));
    good: |
      app.get("/preview", async (req, res) => res.json(await (await fetch(`https://api.example.com/pages/${req.query.id}`)).json()));
danger: host
blocks: untrusted
sinks:
  js:
    - call:
        - "{fetch,node-fetch,cross-fetch,$fetch,ofetch.ofetch,undici.fetch,undici.request,axios,got,ky}"
        - "{axios,axios.create(),got,got.got,ky,superagent,needle}.{get,post,put,patch,delete,head,request,stream}"
        - "{http,https}.{get,request}"
        - "{puppeteer*,playwright*,*.page}.goto"
      pick: request-address
      when: on-server
      label: the host of a request
  py:
    - call:
        - "{requests,requests.Session(),requests.session(),httpx,httpx.Client(),httpx.AsyncClient(),aiohttp.ClientSession()}.{get,post,put,patch,delete,head}"
        - urllib.request.{urlopen,urlretrieve}
        - http.client.{HTTPConnection,HTTPSConnection}
      arg: [0, url]
      label: the host of a request
    - call:
        [
          "{requests,requests.Session(),httpx,httpx.Client(),httpx.AsyncClient(),aiohttp,aiohttp.ClientSession(),urllib3,urllib3.PoolManager()}.{request,stream}",
        ]
      arg: [1, url]
      label: the host of a request
