id: path-traversal
severity: block
cwe: CWE-22
title: Input from outside decides a file's path
why: With `../` or an absolute path, the sender reads or overwrites any file that the program can.
reports: >-
  An untrusted value, a model's tool arguments and the names of an archive's entries included, in the path of a file that is
  read, written, probed, sent or removed, of a module that is loaded, or of a view that is rendered; an uploaded tar archive
  that is extracted with no filter.
leaves: >-
  Paths cleaned by `basename` or `secure_filename`, an allow-list or a check of the resolved path's prefix; `sendFile` with a
  fixed `root`; `send_from_directory`, and a test of existence beside either; an `import()` that a bundler resolves.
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
        - fs.{stat,lstat,statfs,access,readlink,opendir,chmod,lchmod,chown,lchown,utimes,lutimes,mkdtemp,glob}{,Sync}
        - fs.{emptyDir,ensureDir,ensureFile,createFile,mkdirp,mkdirs,outputJson,outputJSON,readJSON,writeJSON}{,Sync}
        - fs.{createReadStream,createWriteStream,openAsBlob,watch,watchFile}
        - jsonfile.{readFile,writeFile}{,Sync}
        - Deno.{stat,lstat,readDir,readLink,mkdir,create,chmod,truncate}
        - "{express.static,serve-static,koa-static,serve-index,chokidar.watch,worker_threads.Worker}"
        - "{Bun.file,Bun.write,Deno.readTextFile,Deno.readFile,Deno.writeTextFile,Deno.writeFile,Deno.open,Deno.remove}"
      label: a file path
    - {
        call: ["fs.{copyFile,cp,rename,copy,move,link,symlink,ensureLink,ensureSymlink}{,Sync}"],
        pick: first-two,
        label: a file path,
      }
    - { call: ["$response{,.*}.{sendFile,download}"], when: has-no-root, label: a file path }
    - { call: ["$request.files*.mv"], label: a file path, needs: "\\.mv\\(" }
    - call:
        - "{rimraf,mkdirp,del,glob,fast-glob,globby,make-dir,write-file-atomic}{,.sync}"
        - "{rimraf.rimraf,mkdirp.mkdirp,glob.glob,fast-glob.glob,globby.globby,make-dir.makeDirectory}{,Sync}"
        - del.{deleteAsync,deleteSync}
      label: a file path
      needs: '["''](?:rimraf|mkdirp|del|glob|fast-glob|globby|make-dir|write-file-atomic)["'']'
    - { call: ["fs.{exists,pathExists}{,Sync}"], when: guards-no-safe-send, label: a file path }
    - { call: ["shelljs.{cat,ls,rm,cp,mv,mkdir,touch,cd,ln}"], arg: all, label: a file path }
    - { call: ["adm-zip().{extractAllTo,addLocalFile,addLocalFolder,writeZip}", "sharp*.toFile"], label: a file path }
    - {
        call: [send, koa-send, koa-send.send],
        arg: [1],
        when: has-no-root,
        label: a file path,
        needs: &send '["''](?:koa-)?send["'']',
      }
    - { call: [send, koa-send, koa-send.send], option: root, label: the root of a file's path, needs: *send }
    - { call: ["$response{,.*}.{sendFile,download}"], option: root, label: the root of a file's path }
    - { call: [$response.file], when: unconfined, label: a file path, needs: '\bh\.file\(' }
    - call: ["$response{,.*}.{render,view}", $context.render]
      label: the name of a view
      needs: '\b(?:res|resp|response|reply|h|ctx)(?:\.\w+\(\w*\))?\.(?:render|view)\((?!\s*["''][^"''\n]*["'']\s*[,)])'
    - call: [require, import]
      when: loads-at-run-time
      label: the path of a module
      needs: '\b(?:require|import)\((?!\s*(?:/\*[^*]*\*/\s*)?["''][^"''\n]*["''],?\s*\))'
  py:
    - call:
        - "{open,io.open,codecs.open,aiofiles.open,shutil.rmtree,flask.send_file,quart.send_file}"
        - os.{remove,unlink,rmdir,mkdir,makedirs,listdir,scandir,open}
        - os.{stat,lstat,access,chmod,chown,utime,walk,readlink,truncate,removedirs,chdir,mkfifo}
        - os.path.{getsize,getmtime,getctime,getatime}
        - "{glob.glob,glob.iglob,shutil.chown,linecache.getline,sqlite3.connect}"
        - aiofiles.os.{remove,stat,mkdir,makedirs,rmdir,listdir}
        - "{fastapi,starlette,aiohttp}*.FileResponse"
      arg: [0, file, path, path_or_file]
      when: given-path
      label: a file path
    - {
        call: ["shutil.{copy,copy2,copyfile,copytree,move}", "os.{rename,renames,replace,link,symlink}"],
        pick: first-two,
        label: a file path,
      }
    - { call: ["os.path.{exists,lexists,isfile,isdir,islink}"], when: guards-no-safe-send, label: a file path }
    - { call: [flask.send_from_directory], arg: [0, directory], label: a file path }
    - {
        call: ["*.{read_text,read_bytes,write_text,write_bytes,unlink,open,mkdir,rmdir,iterdir,touch}"],
        pick: path-object,
        label: a file path,
      }
    - { call: ["*.save"], when: saves-to-path, label: a file path, needs: "\\.save\\([^)]" }
    - call: ["*.{exists,is_file,is_dir,stat,chmod,glob,rglob,rename,symlink_to,hardlink_to,readlink}"]
      pick: plain-path-object
      label: a file path
      needs: '\bpathlib\b|_(?:DIR|ROOT|PATH|FOLDER) / '
    - call:
        - "{tarfile.open,zipfile.ZipFile,gzip.open,bz2.open,lzma.open,PIL.Image.open,cv2.imread}"
        - pandas.{read_csv,read_excel,read_json,read_parquet}
      pick: named-file
      label: a file path
    - { call: ["{zipfile.ZipFile,tarfile.open}().extractall"], arg: [0, path], label: a file path }
    - { call: ["zipfile.ZipFile().write", "tarfile.open().add"], arg: [0, filename, name], label: a file path }
    - { call: [shutil.unpack_archive], arg: [1, extract_dir], label: a file path }
    - { call: [shutil.make_archive], arg: [2, root_dir], label: a file path }
    - { call: ["tarfile.open().extractall"], pick: unfiltered-archive, label: the paths of an archive's members }
    - call:
        - "{flask,quart}.{render_template,stream_template}"
        - "{django.shortcuts.render,django.template.loader.render_to_string,django.template.loader.get_template}"
        - "*.TemplateResponse"
      pick: template-name
      label: the name of a template
      needs: '(?:render|_template|_to_string|TemplateResponse)\((?!\s*(?:request(?:=request)?,\s*)?(?:name=)?["''][^"''\n]*["'']\s*[,)])'
    - { call: [$response.render], label: the name of a template, needs: '^(?=[^]*?tornado)[^]*?self\.render\b' }
  go:
    - call:
        - os.{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll,Stat,Lstat,Chmod,Chown,Truncate,DirFS}
        - io/ioutil.{ReadFile,WriteFile,ReadDir}
        - path/filepath.{Walk,WalkDir,Glob}
        - "{archive/zip.OpenReader,net/http.Dir,{html,text}/template.ParseFiles}"
        - "{$gin.{File,FileAttachment},$echo.{File,Attachment,Inline},$fiber.{SendFile,Download}}"
      label: a file path
    - { call: ["os.{Rename,Link,Symlink}"], pick: first-two, label: a file path }
    - { call: [net/http.ServeFile], arg: [2], when: serves-other-path, label: a file path }
    - { call: [$gin.SaveUploadedFile, $fiber.SaveFile], arg: [1], label: a file path }
  java:
    - call:
        - "{File{Input,Output}Stream,FileReader,FileWriter,RandomAccessFile,ZipFile,FileSystemResource,PathResource,ClassPathResource,FileChannel.open}"
        - Files.{read{String,AllBytes,AllLines},lines,write,writeString,new{Input,Output}Stream,newBuffered{Reader,Writer},newByteChannel}
        - Files.{delete,deleteIfExists,create{File,Directory,Directories},list,walk,newDirectoryStream,exists,size}
        - FileUtils.{readFileTo{String,ByteArray},readLines,write,write{String,ByteArray}ToFile,delete{Directory,Quietly},forceDelete}
        - "{FileSystemUtils.deleteRecursively,UrlResource,$upload.transferTo}"
      label: a file path
    - { call: ["Files.{copy,move}", "FileUtils.{copy,move}{File,Directory}"], pick: copied-paths, label: a file path }
    - call: ["{File(),*.toFile()}.{exists,delete,createNewFile,mkdir,mkdirs,list,listFiles,renameTo}"]
      pick: path-object
      label: a file path
      needs: '\bFile\b|toFile'
