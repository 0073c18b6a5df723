apps:
  tool:
    flows:
      counts:
        - exec: node cli.mjs count
          stdin: "a b"
          expect: { stdout: "2" }
      explains itself:
        - exec: node cli.mjs
          expect: { exit: 2, stderr: usage }
