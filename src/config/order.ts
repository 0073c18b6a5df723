/** What is wrong with entries that wait for each other: a name that does not exist, or a circle. */
export function orderFault(
  waitsFor: Record<string, string[]>,
): { name: string; message: string } | undefined {
  for (const [name, earlier] of Object.entries(waitsFor)) {
    const unknown = earlier.find((other) => !Object.hasOwn(waitsFor, other));
    if (unknown)
      return { name, message: `\`${name}\` waits for \`${unknown}\`, which is not defined` };
    const reached = new Set(earlier);
    for (const other of reached) for (const next of waitsFor[other] ?? []) reached.add(next);
    if (reached.has(name))
      return { name, message: `\`${name}\` waits for itself, directly or through others` };
  }
  return undefined;
}
