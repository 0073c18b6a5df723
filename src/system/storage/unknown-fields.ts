import * as v from "valibot";

/**
 * Builds of different ages share one repository, so a record's fields that this one does not know
 * must survive a rewrite. They stay out of the type, where they would hide a misspelt name.
 */
export function extensibleObject<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.ObjectSchema<Entries, undefined> {
  return v.looseObject(entries) as unknown as v.ObjectSchema<Entries, undefined>;
}

export function unknownFields(schema: { entries: v.ObjectEntries }, record: object = {}): object {
  const isUnknown = ([name]: [string, unknown]): boolean => !Object.hasOwn(schema.entries, name);
  return Object.fromEntries(Object.entries(record).filter(isUnknown));
}
