import type { Condition } from "../rule.ts";

export const lacksSafeLoader: Condition = ({ call }, program) => {
  const loader = call && program.argument(call, 1, "Loader");
  if (!loader) return true;
  const bases = program.resolve(loader).field("superclasses")?.children ?? [];
  // A loader that this file does not show is given the benefit of the doubt.
  return [loader, ...bases].some((one) =>
    /^yaml\.(?:\w+\.)?C?(?:Unsafe|Full)?Loader$/.test(program.nameOf(one)),
  );
};

export const allowsPickle: Condition = ({ call }, program) =>
  !!call && program.literal(program.option(call, "allow_pickle")) === true;
