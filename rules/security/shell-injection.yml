id: shell-injection
severity: block
cwe: CWE-78
title: A value that is not constant or quoted is part of a shell command
why: A `;` or `$(…)` in that value runs any command as the program's user.
reports: >-
  A dynamic value in `exec`, `execSync`, `shell: true`, `sh -c`, `os.system`, `os.popen`, `subprocess.getoutput` or
  `shell=True`; an untrusted value in a command that is run over SSH, or as the program that `spawn`, `fork`, `subprocess` or
  `os.exec*` starts. In Go and Java the same for `exec.Command`, `ProcessBuilder` and `Runtime.exec`, whose lone command line
  and variable names count too.
leaves: >-
  The arguments of a fixed program, values quoted with `shlex.quote` or shell-quote, `RegExp.exec`, `db.exec`, and the
  escaping tagged templates of zx, execa and Bun.
fix: >-
  Run the program with no shell, and pass each value as an argument of its own: with `execFile` in Node, `subprocess.run` and a list
  in Python, `exec.Command` in Go or `ProcessBuilder` in Java. Put `--` before a value that could begin with a dash.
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
    - call:
        - "{child-process-promise,promisify-child-process,ssh2.Client(),ssh2(),ssh2-promise(),sudo-prompt}.exec"
        - node-ssh.NodeSSH().{execCommand,exec}
        - execa.{execaCommand,execaCommandSync,command,commandSync}
      blocks: untrusted
      label: a command line
    - { call: [execa.$, execa.execa], pick: shell-templates, blocks: untrusted, label: a shell, needs: '\bshell\s*:' }
    - call:
        - child_process.{spawn,spawnSync,execFile,execFileSync,fork}
        - "{cross-spawn,cross-spawn.sync,cross-spawn.spawn,node-pty.spawn,nano-spawn,Deno.Command}"
        - execa{,.execa,.execaSync,.execaNode,.sync}
      blocks: untrusted
      label: the name of a program
    - { call: ["{Bun,bun}.{spawn,spawnSync}"], pick: listed-program, blocks: untrusted, label: the name of a program }
  py:
    - call: ["os.{system,popen}", "subprocess.{getoutput,getstatusoutput}", "asyncio*.create_subprocess_shell", "*.exec_command"]
      arg: [0, cmd, command]
      label: a shell
    - call: ["subprocess.{run,call,check_call,check_output,Popen}", "asyncio*.create_subprocess_exec"]
      pick: shell-text
      label: a shell
    - call: ["fabric.Connection().{run,sudo,local}", "asyncssh.connect().run", invoke.run, "pexpect.{run,spawn}"]
      arg: [0, command]
      blocks: untrusted
      label: a command line
    - call: ["subprocess.{run,call,check_call,check_output,Popen}", pty.spawn]
      pick: listed-program
      blocks: untrusted
      label: the name of a program
    - call: ["os.exec{l,le,lp,lpe,v,ve,vp,vpe}", "os.{posix_spawn,posix_spawnp,startfile}"]
      blocks: untrusted
      label: the name of a program
    - { call: ["asyncio*.create_subprocess_exec"], pick: first-word, blocks: untrusted, label: the name of a program }
    - { call: ["os.spawn{l,le,lp,lpe,v,ve,vp,vpe}"], arg: [1], blocks: untrusted, label: the name of a program }
  go:
    - { call: ["os/exec.{Command,CommandContext}"], pick: script-of-command, label: a shell }
    - { call: ["os/exec.{Command,CommandContext}"], pick: program-of-command, blocks: untrusted, label: the name of a program }
    - { call: ["{syscall.Exec,syscall.ForkExec,os.StartProcess}"], blocks: untrusted, label: the name of a program }
    - { call: ["ssh.*().{Run,Start,Output,CombinedOutput}"], blocks: untrusted, label: a command line, needs: ssh }
  java:
    - {
        call: &starts [ProcessBuilder, "ProcessBuilder().command", "Runtime{,.getRuntime}().exec"],
        pick: script-of-command,
        label: a shell,
      }
    - { call: *starts, pick: program-of-command, path: ["0"], blocks: untrusted, label: a command line }
    - {
        call: ["Runtime{,.getRuntime}().exec"],
        pick: whole-variables,
        blocks: untrusted,
        label: the names of a program's variables,
      }
    - { call: [CommandLine.parse, ChannelExec().setCommand], blocks: untrusted, label: a command line }
