import { regexWith } from "../../../model/regex.ts";
export interface Frame {
  address: string;
  line: number;
  /** Unset for a language or a template that has no source maps. */
  column?: number;
}

const SCRIPT_FRAME = regexWith("g")`
    ((?:https?|file|webpack-internal):\/\/\S+?|(?<=[( ])\/[^:()\n]+?
    |(?<=[( ])[\w.@][^\s:]*\.\w+):(\d+):(\d+)`;
const PYTHON_FRAME = /File "([^"\n]+)", line (\d+)/g;
/**
 * As Pug, EJS, Nunjucks and Django's error page name a template. Their stacks show only the caller.
 */
const TEMPLATE_FRAMES = [
  /(\/[^\s:()]+\.(?:pug|jade|ejs|hbs|handlebars|njk|html)):(\d+)(?![:\d])/g,
  /\((\/[^()\n]+)\) \[Line (\d+)/g,
  /In template (?:<code>)?([^<,\n]+)(?:<\/code>)?, error at line (?:<strong>)?(\d+)/g,
];

function framesLike(pattern: RegExp, text: string): Frame[] {
  return [...text.matchAll(pattern)].map(([, address = "", line, column]) => ({
    address,
    line: Number(line),
    ...(column && { column: Number(column) }),
  }));
}

/** The places that a log or a stack names, the nearest to the error first. */
export function framesIn(text: string): Frame[] {
  return [
    ...TEMPLATE_FRAMES.flatMap((pattern) => framesLike(pattern, text).reverse()),
    ...framesLike(PYTHON_FRAME, text).reverse(),
    ...framesLike(SCRIPT_FRAME, text),
  ];
}
