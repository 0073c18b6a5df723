import type { Condition } from "../rule.ts";

/** js-yaml builds functions only with the full schema of version 3, or with its add-on's types. */
export const hasUnsafeSchema: Condition = ({ call }, program) => {
  const schema = call && program.option(call, "schema");
  if (!schema) return false;
  const isExtended = /\.extend\(/.test(program.resolve(schema).text);
  return (
    program.nameOf(schema).endsWith(".DEFAULT_FULL_SCHEMA") ||
    (isExtended && program.mentions(/js-yaml-js-types/))
  );
};
