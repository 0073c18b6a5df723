import assert from "node:assert/strict";
import { test } from "node:test";
import { escapeHtml } from "./html.mjs";

test("escapes markup", () => {
  assert.equal(escapeHtml("<b>"), "&#60;b&#62;");
});
