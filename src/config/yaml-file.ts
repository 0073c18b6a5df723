import { closest } from "fastest-levenshtein";
import * as v from "valibot";
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseAllDocuments,
  visit,
  type YAMLError,
} from "yaml";
import { causeOf, Failure } from "../model/failure.ts";

type KeyPath = (string | number)[];

/** A key comes twice when a section is pasted, and the library does not say which. */
function explained({ code, message, pos }: YAMLError, document: Document): string {
  let repeated: unknown;
  if (code === "DUPLICATE_KEY")
    visit(document, {
      Scalar(_, { range, value }) {
        if (range?.[0] === pos[0]) repeated = value;
      },
    });
  return repeated === undefined
    ? message
    : `${message}: \`${repeated}\` is there twice, so put its entries under one`;
}

/** One YAML document of a user's file, which can blame any of its keys by line. */
export class YamlDocument {
  readonly value: unknown;
  readonly path: string;
  private readonly document: Document;
  private readonly lines: LineCounter;

  constructor(path: string, document: Document, lines: LineCounter) {
    this.path = path;
    this.document = document;
    this.lines = lines;
    const [error] = document.errors;
    if (error) {
      const { line } = lines.linePos(error.pos[0]);
      throw new Failure("config", `${path}:${line}: ${explained(error, document)}`);
    }
    try {
      this.value = document.toJS();
    } catch (cause) {
      throw this.failure([], causeOf(cause));
    }
  }

  lineOf(keys: KeyPath): number {
    const parent = this.document.getIn(keys.slice(0, -1), true);
    const key =
      isMap(parent) &&
      parent.items.find((item) => isScalar(item.key) && String(item.key.value) === keys.at(-1))
        ?.key;
    const node = key || this.document.getIn(keys, true);
    if (isNode(node) && node.range) return this.lines.linePos(node.range[0]).line;
    return keys.length > 0 ? this.lineOf(keys.slice(0, -1)) : 1;
  }

  failure(keys: KeyPath, message: string): Failure {
    return new Failure("config", `${this.path}:${this.lineOf(keys)}: ${message}`);
  }

  parse<S extends v.GenericSchema>(schema: S): v.InferOutput<S> {
    // The library would take a list for an object with numbers as keys.
    if (Array.isArray(this.value) && schema.type !== "array")
      throw this.failure([], "the file must be a set of `key: value` lines, not a list");
    const result = v.safeParse(schema, withoutEmptyKeys(this.value ?? {}));
    if (result.success) return result.output;
    const isUnknownKey = (issue: v.BaseIssue<unknown>): boolean =>
      issue.expected === "never" && issue.type !== "never";
    const issue = result.issues.find(isUnknownKey) ?? result.issues[0];
    const keys = (issue.path ?? []).map((step) => step.key as string | number);
    const name = keys.length > 0 ? `\`${keys.join(".")}\`` : "the file";
    if (isUnknownKey(issue)) {
      const nearest = closest(String(keys.at(-1)), keysOf(schema, this.value, keys.slice(0, -1)));
      throw this.failure(keys, `unknown key ${name}; the nearest valid one is \`${nearest}\``);
    }
    throw this.failure(keys, `${name} ${issue.input === undefined ? "is missing" : issue.message}`);
  }
}

/**
 * A section whose lines are all commented out reads as null, and means "not set". In a flow's JSON,
 * null is data.
 */
function withoutEmptyKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmptyKeys);
  if (typeof value !== "object" || value === null) return value;
  const filled = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(
    filled.map(([key, item]) => [key, key === "json" ? item : withoutEmptyKeys(item)]),
  );
}

interface Nested {
  type: string;
  wrapped?: Nested;
  getter?(input: unknown): Nested;
  item?: Nested;
  value?: Nested;
  entries?: Record<string, Nested>;
}

function keysOf(schema: Nested | undefined, value: unknown, [key, ...rest]: KeyPath): string[] {
  const outer = schema?.wrapped ?? schema;
  const inner = outer?.getter?.(value) ?? outer;
  if (key === undefined) return Object.keys(inner?.entries ?? {});
  return keysOf(inner?.entries?.[key] ?? inner?.item ?? inner?.value, Object(value)[key], rest);
}

export function readYaml(path: string, text: string): YamlDocument[] {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, {
    lineCounter,
    prettyErrors: false,
    logLevel: "error",
  });
  return documents
    .map((document) => new YamlDocument(path, document, lineCounter))
    .filter(({ value }) => value !== null);
}
