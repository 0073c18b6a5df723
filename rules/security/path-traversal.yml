id: path-traversal
severity: block
cwe: CWE-22
title: Input from outside decides a file's path
why: With `../` or an absolute path, the sender reads or overwrites any file that the program can.
reports: An untrusted value, a model's tool arguments included, in the path of a file that is read, written, sent or removed.
leaves: >-
  Paths cleaned by `basename` or `secure_filename`, an allow-list or a check of the resolved path's prefix; `sendFile` with
  `root`; `send_from_directory`.
fix: >-
  Resolve the path against the base folder and refuse it unless it still starts with that folder and a separator. Where a bare
  file name is enough, take its `basename`.
examples:
  - file: src/files.js
    bad: |
      app.get("/file", (req, res) => res.sendFile(`/srv/files/${req.query.name}`));
    good: |
      app.get("/file", (req, res) => res.sendFile(req.query.name, { root: "/srv/files" }));
danger: path
blocks: untrusted
sinks:
  js:
    - call:
        - fs.{readFile,writeFile,appendFile,unlink,rm,rmdir,mkdir,readdir,open,truncate,remove,outputFile,readJson,writeJson}{,Sync}
        - fs.{createReadStream,createWriteStream}
        - "{Bun.file,Bun.write,Deno.readTextFile,Deno.readFile,Deno.writeTextFile,Deno.writeFile,Deno.open,Deno.remove}"
      label: a file path
    - { call: ["fs.{copyFile,cp,rename,copy,move}{,Sync}"], pick: first-two, label: a file path }
    - { call: ["$response{,.*}.{sendFile,download}"], when: has-no-root, label: a file path }
    - { call: ["$request.files*.mv"], label: a file path, needs: "\\.mv\\(" }
  py:
    - call:
        - "{open,io.open,codecs.open,aiofiles.open,shutil.rmtree,flask.send_file,quart.send_file}"
        - os.{remove,unlink,rmdir,mkdir,makedirs,listdir,scandir,open}
        - "{fastapi,starlette,aiohttp}*.FileResponse"
      arg: [0, file, path, path_or_file]
      when: given-path
      label: a file path
    - { call: ["shutil.{copy,copy2,copyfile,copytree,move}", "os.{rename,replace}"], pick: first-two, label: a file path }
    - { call: [flask.send_from_directory], arg: [0, directory], label: a file path }
    - {
        call: ["*.{read_text,read_bytes,write_text,write_bytes,unlink,open,mkdir,rmdir,iterdir,touch}"],
        pick: path-object,
        label: a file path,
      }
    - { call: ["*.save"], when: saves-to-path, label: a file path, needs: "\\.save\\([^)]" }
