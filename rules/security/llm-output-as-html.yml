id: llm-output-as-html
severity: block
cwe: CWE-79
title: A model's output is treated as HTML
why: Whoever can steer the model, through a prompt or a document that it reads, can run script in the page.
reports: A model's output in any of the sinks of `unsafe-html-sink`, also after a Markdown renderer that passes HTML through.
leaves: The same output set as text, or sanitized after it was rendered.
fix: >-
  Set the reply as text (`textContent`, or a JSX or template child). If it must be formatted, render the Markdown first and
  sanitize the result last, as in `DOMPurify.sanitize(marked.parse(reply))`.
examples:
  - file: src/chat.ts
    bad: |
      const { reply } = await (await fetch("/api/chat")).json();
      bubble.innerHTML = reply;
    good: |
      const { reply } = await (await fetch("/api/chat")).json();
      bubble.textContent = reply;
forModelOutputOf: unsafe-html-sink
