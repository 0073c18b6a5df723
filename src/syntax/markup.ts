import { Parser } from "htmlparser2";
import type { Span } from "../model/finding.ts";

export interface Attribute {
  name: string;
  start: number;
  value: Span;
  text: string;
}

export interface Element extends Span {
  name: string;
  attributes: Attribute[];
  /** What stands between its tags. */
  content: Span;
}

export interface Markup {
  /** In the order in which they open. */
  elements: Element[];
  comments: Span[];
}

/** In a component any tag may close itself; in HTML `<script />` stays open. */
export function readMarkup(text: string, isComponent: boolean): Markup {
  const markup: Markup = { elements: [], comments: [] };
  const open: Element[] = [];
  let attributes: Attribute[] = [];
  const parser: Parser = new Parser(
    {
      onattribute(name, value) {
        const start = text.indexOf(value, parser.startIndex + name.length + 1);
        attributes.push({
          name,
          start: parser.startIndex,
          value: { start, end: start + value.length },
          text: value,
        });
      },
      onopentag(name) {
        const content = { start: parser.endIndex + 1, end: text.length };
        open.push({ name, attributes, start: parser.startIndex, end: text.length, content });
        markup.elements.push(open.at(-1) as Element);
        attributes = [];
      },
      onclosetag(_, isImplied) {
        const element = open.pop();
        if (!element || (isImplied && parser.endIndex >= text.length)) return;
        element.end = parser.endIndex + 1;
        element.content.end = Math.max(element.content.start, parser.startIndex);
      },
      oncomment: () =>
        void markup.comments.push({ start: parser.startIndex, end: parser.endIndex + 1 }),
    },
    { decodeEntities: false, recognizeSelfClosing: isComponent, lowerCaseTags: !isComponent },
  );
  parser.end(text);
  return markup;
}

export function attributeOf({ attributes }: Element, name: string): string | undefined {
  return attributes.find((attribute) => attribute.name === name)?.text;
}
