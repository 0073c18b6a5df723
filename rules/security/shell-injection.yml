id: shell-injection
severity: block
cwe: CWE-78
title: A value that is not constant or quoted is part of a shell command
why: A `;` or `$(…)` in that value runs any command as the program's user.
reports: >-
  A dynamic value in `exec`, `execSync`, `shell: true`, `sh -c`, `os.system`, `os.popen`, `subprocess.getoutput` or `shell=True`.
leaves: >-
  Argument arrays, values quoted with `shlex.quote` or shell-quote, `RegExp.exec`, `db.exec`, and the escaping tagged templates
  of zx, execa and Bun.
fix: >-
  Run the program with no shell and give it an array of arguments: `execFile("git", ["log", name])`, or
  `subprocess.run(["git", "log", name])`. Put `--` before a value that could begin with a dash.
examples:
  - file: src/log.js
    bad: |
      import { execSync } from "node:child_process";
      export const log = (file) => execSync(`git log -- ${file}`);
    good: |
      import { execFileSync } from "node:child_process";
      export const log = (file) => execFileSync("git", ["log", "--", file]);
danger: shell
blocks: dynamic
sinks:
  js:
    - { call: ["child_process.{exec,execSync}", shelljs.exec], label: a shell }
    - call:
        - child_process.{spawn,spawnSync,execFile,execFileSync}
        - "{cross-spawn,cross-spawn.sync,execa,execa.execa,execa.execaSync,execa.execaCommand,execa.execaCommandSync}"
        - "{Bun.spawn,Bun.spawnSync,bun.spawn,bun.spawnSync,Deno.Command}"
      pick: shell-text
      label: a shell
  py:
    - call: ["os.{system,popen}", "subprocess.{getoutput,getstatusoutput}", "asyncio*.create_subprocess_shell", "*.exec_command"]
      arg: [0, cmd, command]
      label: a shell
    - call: ["subprocess.{run,call,check_call,check_output,Popen}", "asyncio*.create_subprocess_exec"]
      pick: shell-text
      label: a shell
