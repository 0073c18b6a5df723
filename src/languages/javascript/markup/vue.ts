import { isolates } from "../../../syntax/frames.ts";
import type { Attribute, Element } from "../../../syntax/markup.ts";
import { addressSinkOf } from "./addresses.ts";
import type { ScriptBuilder } from "./builder.ts";

const SINKS: Record<string, string> = {
  "v-html": "vHtml",
  ":innerhtml": "vHtml",
  ":srcdoc": "srcdoc",
  "x-html": "vHtml",
};
const LOOP = /^\s*\(?\s*(\{[^}]*\}|\[[^\]]*\]|[\w$]+)[\s\S]*?\s(?:in|of)\s/;

function sinkOf(element: string, { name }: Attribute): string | undefined {
  const short = name.replace(/^v-bind:/, ":").replace(/\..*/, "");
  return (
    SINKS[short] ?? (short.startsWith(":") ? addressSinkOf(element, short.slice(1)) : undefined)
  );
}

export function addVueTemplate(builder: ScriptBuilder, elements: Element[]): void {
  const loopEnds: number[] = [];
  const closeUpTo = (offset: number): void => {
    while ((loopEnds.at(-1) ?? Infinity) <= offset) builder.close(loopEnds.pop() as number);
  };
  for (const { name: element, attributes, start, end } of elements) {
    closeUpTo(start);
    const loop = attributes.find(({ name }) => name === "v-for");
    const head = loop && LOOP.exec(loop.text);
    if (loop && head) {
      builder.loop(head[1] as string, {
        start: loop.value.start + head[0].length,
        end: loop.value.end,
      });
      loopEnds.push(end);
    }
    for (const attribute of attributes.filter(({ text }) => text.trim())) {
      const sink = sinkOf(element, attribute);
      if (
        sink === "srcdoc" &&
        attributes.some(({ name, text }) => name === "sandbox" && isolates(text))
      )
        continue;
      if (sink) builder.sink(sink, attribute.start, attribute.value);
      else if (attribute.name.startsWith("v-model")) builder.input(attribute.value);
      else if (/^(?:@|v-on:)/.test(attribute.name)) builder.handler(attribute.value);
    }
  }
  closeUpTo(Number.MAX_SAFE_INTEGER);
}

export const OPTIONS_EXPORT = /\bexport default(?=\s+(?:defineComponent\(\s*)?\{)/;
/** As long as the words that it replaces. */
export const OPTIONS_VARIABLE = "const $vm_   =";

/** The options API gives the template its computed values and methods by name. */
export function addVueOptions(builder: ScriptBuilder, script: string, elements: Element[]): void {
  const values = elements.flatMap(({ name, attributes }) =>
    attributes.filter((attribute) => sinkOf(name, attribute)),
  );
  const used = new Set(values.flatMap(({ text }) => text.match(/[\w$]+/g) ?? []));
  let section = "";
  for (const [, name = ""] of script.matchAll(/(?:^|[{,])\s*([\w$]+)\s*[(:]/gm)) {
    if (/^(?:computed|methods|data|props|watch|setup|mounted|created)$/.test(name)) section = name;
    else if ((section === "computed" || section === "methods") && used.delete(name))
      builder.add(
        `const ${name} = $vm_.${section}.${name}${section === "computed" ? "()" : ""};\n`,
        values[0]?.start ?? 0,
      );
  }
}
