id: ssrf
severity: block
cwe: CWE-918
title: Input from outside decides the host of a server's request
why: The sender can make the server call its internal network, and read cloud credentials or private services.
reports: >-
  An untrusted value, a model's tool arguments included, that decides the host of a request, a socket, a proxy's target or a
  Next.js rewrite in server code.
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
        - "{http,https,follow-redirects.http,follow-redirects.https}.{get,request}"
        - "*.HttpService(){,.axiosRef}.{get,post,put,patch,delete,head,request}"
        - "{axios,axios.create()}.{options,postForm,putForm,patchForm}"
        - "{got.got,ofetch,ofetch.$fetch,isomorphic-fetch,make-fetch-happen,superagent,superagent.del,needle,http2.connect}"
        - undici.{stream,pipeline,Client,Pool,WebSocket}
        - "{puppeteer*,playwright*,*.page}.goto"
      pick: request-address
      when: on-server
      label: the host of a request
    - call: ["{request,request-promise,request-promise-native}{,.get,.post,.put,.patch,.del,.delete,.head}"]
      pick: request-address
      label: the host of a request
      needs: '["'']request(?:-promise(?:-native)?)?["'']'
    - call: ["{axios,ky,ofetch.ofetch}.create", "{got,ky}.extend"]
      pick: base-address
      when: on-server
      label: the host of a request
    - call: [ws, ws.WebSocket, WebSocket, "socket.io-client{,.io,.connect}", "eventsource{,.EventSource}"]
      pick: request-address
      when: on-server
      label: the host of a socket
      needs: 'new\s+WebSocket\b|["''](?:ws|socket\.io-client|eventsource)["'']'
    - {
        call: ["{net,tls}.connect", net.createConnection, "net.Socket().connect"],
        pick: socket-host,
        label: the host of a socket,
      }
    - call:
        - http-proxy.{createProxyServer,createProxy,createServer}{,().web,().ws}
        - "{http-proxy-middleware.createProxyMiddleware,express-http-proxy}"
      pick: proxy-target
      label: a proxy's target
    - { call: [next/server.NextResponse.rewrite], pick: foreign-address, label: a rewrite }
  py:
    - call:
        - "{requests,requests.Session(),requests.session(),httpx,httpx.Client(),httpx.AsyncClient(),aiohttp.ClientSession()}.{get,post,put,patch,delete,head,options}"
        - urllib.request.{urlopen,urlretrieve}
        - urllib.request.build_opener().open
        - http.client.{HTTPConnection,HTTPSConnection}
        - urllib3.{HTTPConnectionPool,HTTPSConnectionPool,connection_from_url}
        - tornado.httpclient.{AsyncHTTPClient,HTTPClient}().fetch
        - "{aiohttp.ClientSession().ws_connect,websockets.connect,websocket.create_connection,httplib2.Http().request}"
        - "{asyncio.open_connection,ftplib.FTP,smtplib.SMTP,smtplib.SMTP_SSL,playwright*.goto}"
      arg: [0, url, uri, host]
      label: the host of a request
    - call:
        [
          "{requests,requests.Session(),httpx,httpx.Client(),httpx.AsyncClient(),aiohttp,aiohttp.ClientSession(),urllib3,urllib3.PoolManager()}.{request,stream}",
        ]
      arg: [1, url]
      label: the host of a request
    - { call: ["urllib3.PoolManager().urlopen", "requests.Request", httpx.Request], arg: [1, url], label: the host of a request }
    - { call: ["httpx.{Client,AsyncClient}"], arg: [base_url], label: the host of a request }
    - { call: [aiohttp.ClientSession], arg: [0, base_url], label: the host of a request }
    - { call: ["pycurl.Curl().setopt"], arg: [1], when: sets-curl-url, label: the host of a request }
    - call: [socket.create_connection, "socket.socket().{connect,connect_ex}"]
      pick: socket-host
      label: the host of a socket
  go:
    - call:
        - net/http{,.Client(),.DefaultClient}.{Get,Post,PostForm,Head}
        - "{resty.*.R().{Get,Post,Put,Patch,Delete},websocket.DefaultDialer.Dial,net/http/httputil.NewSingleHostReverseProxy}"
      label: the host of a request
      needs: http|client|resty|websocket
    - { call: [net/http.NewRequest], arg: [1], label: the host of a request }
    - { call: [net/http.NewRequestWithContext], arg: [2], label: the host of a request }
    - { call: ["net.{Dial,DialTimeout}", crypto/tls.Dial], arg: [1], label: the host of a socket }
  java:
    - { call: ["{URL(),*.toURL()}.{openConnection,openStream,getContent}"], pick: path-object, label: the host of a request }
    - call:
        - RestTemplate().{getFor{Object,Entity},postFor{Object,Entity,Location},put,delete,exchange,execute}
        - "{HttpRequest.newBuilder,Http{Get,Post,Put,Delete,Head},Jsoup.connect,{Web,Rest}Client.create,Socket}"
        - "{HttpRequest.*.uri,{Web,Rest}Client*.{uri,baseUrl},Request.Builder*.url,*Client*.target}"
      label: the host of a request
      needs: http|rest|web|jsoup|socket|client
