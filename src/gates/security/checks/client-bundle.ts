import { type Lens, originOf, type Program } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import { isServerSecretName } from "../../../secrets/names.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Check, Detector, Hit } from "../rule.ts";
import { isEnvironment, variableReadBy } from "./environment.ts";
import {
  isPublicName,
  isPublicSecretName,
  PUBLIC_PREFIX,
  publicSecretMessage,
} from "./public-names.ts";
import { itemsOf } from "./values.ts";

const SERVER_SECRET: Lens = {
  danger: "data",
  seek(program, node) {
    const name = variableReadBy(program, node);
    return name && !isPublicName(name) && isServerSecretName(name) ? `\`${name}\`` : undefined;
  },
};

/** The value that is being given to the variable with this name, if any. */
function valueGivenTo(program: Program, name: Node): Node | undefined {
  const { dialect } = program;
  const holders = [name.parent, name.parent?.parent, name.parent?.parent?.parent].filter(
    (node) => node !== undefined,
  );
  const given = holders.map(
    (holder) => dialect.entry(holder)?.value ?? dialect.assignment(holder)?.value,
  );
  return given.find((value) => value && value.start >= name.end);
}

/**
 * `PUBLIC_` also begins ordinary constants, so it counts only as the name of an environment
 * variable.
 */
function namesVariable(program: Program, name: Node): boolean {
  const holders = [name, name.parent, name.parent?.parent, name.parent?.parent?.parent];
  return (
    /["']\$env\//.test(name.closest(new Set(["import_statement"]))?.text ?? "") ||
    holders.some((node) => node && variableReadBy(program, node) === name.text)
  );
}

export const publicSecrets: Detector = {
  rule: "secret-in-client-bundle",

  find(program) {
    const names = program.root.findAll({
      ...anyKind(idiomsOf(program).security.variableNameKinds),
      regex: `^${PUBLIC_PREFIX.source}[A-Za-z0-9_]+$`,
    });
    return names.flatMap((name): Hit[] => {
      const isLaterUse =
        program.dialect.kinds.name.has(name.kind) &&
        program.bindings.of(name)?.reads.includes(name);
      if (isLaterUse || (name.text.startsWith("PUBLIC_") && !namesVariable(program, name)))
        return [];
      const value = valueGivenTo(program, name);
      const isSecret =
        isPublicSecretName(name.text) || (value && originOf(program, value, SERVER_SECRET));
      const statement =
        value &&
        [name.parent, name.parent?.parent, name.parent?.parent?.parent].find(
          (node) => node && node.end >= value.end,
        );
      // `NAME: process.env.NAME` is one fault, not two.
      const isRepeat = names.some(
        (other) =>
          other.end <= name.start &&
          other.text === name.text &&
          valueGivenTo(program, other)?.end === name.parent?.end,
      );
      return isSecret && !isRepeat
        ? [{ node: statement ?? name, message: publicSecretMessage(name.text), code: name.text }]
        : [];
    });
  },
};

function isWholeEnvironment(program: Program, node: Node): boolean {
  const call = program.call(program.resolve(node));
  const inner =
    call && program.nameOf(call.callee) === "JSON.stringify" ? call.args[0]?.value : node;
  if (!inner || !isEnvironment(program, inner)) return false;
  // Vite's loadEnv gives only the public variables, unless its prefix is empty.
  const loading = program.call(program.resolve(inner));
  return loading
    ? program.literal(loading.args[2]?.value) === ""
    : program.nameOf(inner) === "process.env";
}

function definedSecrets(program: Program, values: Node | undefined, place: string): Hit[] {
  const expr = values && program.expr(program.resolve(values));
  const given =
    expr?.is === "record" ? expr.entries.map(({ value }) => value) : itemsOf(program, values);
  const secretIn = (value: Node): string | undefined => {
    const listed = expr?.is === "list" ? String(program.literal(value)) : "";
    if (isWholeEnvironment(program, value)) return "the whole environment";
    if (isServerSecretName(listed)) return `\`${listed}\``;
    return originOf(program, value, SERVER_SECRET)?.label;
  };
  return given.flatMap((value) => {
    const secret = secretIn(value);
    return secret
      ? [
          {
            node: value,
            message: `${secret} is put into ${place}, which copies it into the browser's code`,
            code: secret,
          },
        ]
      : [];
  });
}

const buildsForServer = (program: Program): boolean =>
  program.mentions(/\b(?:platform|target)\s*:\s*["'](?:node|bun|electron-main)["']/);

export const secretInDefine: Check = (site, program) => {
  if (buildsForServer(program)) return [];
  if (site.call)
    return definedSecrets(program, site.call.args[0]?.value, "the bundler's definitions");
  const isNext = /(?:^|\/)next\.config\.\w+$/.test(program.path);
  if (site.name === "env" || site.name === "publicRuntimeConfig")
    return isNext ? definedSecrets(program, site.value, `Next's \`${site.name}\``) : [];
  if (site.name === "public")
    return /(?:^|\/)nuxt\.config\.\w+$/.test(program.path)
      ? definedSecrets(program, site.value, "Nuxt's public config")
      : [];
  const isBuildScript =
    /\.config\.\w+$/.test(program.path) || program.mentions(/vite|esbuild|tsup|Bun\.build/);
  return isBuildScript ? definedSecrets(program, site.value, "`define`") : [];
};
