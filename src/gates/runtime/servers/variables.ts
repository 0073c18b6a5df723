/** How an app that is up can be reached. A service has a port and no address. */
export interface Reach {
  name: string;
  url: string;
  port?: number | undefined;
}

/** What `{…}` stands for in an app's config, by the name between the braces. */
export type Placeholders = Map<string, string>;

export function placeholdersOf(apps: Reach[]): Placeholders {
  const placeholders: Placeholders = new Map();
  for (const { name, url, port } of apps) {
    if (url) placeholders.set(`url:${name}`, url);
    if (port) placeholders.set(`port:${name}`, String(port));
  }
  return placeholders;
}

/** The shell's own `${dir}` is left alone. */
export function fillIn(text: string, placeholders: Placeholders): string {
  return text.replace(
    /(?<!\$)\{([\w:-]+)\}/g,
    (whole, name: string) => placeholders.get(name) ?? whole,
  );
}

/** `{port:my-db}` is also $NOTYET_PORT_MY_DB, and `{port}` is $PORT. */
export function variablesOf(placeholders: Placeholders): Record<string, string> {
  const named = [...placeholders].filter(([name]) => name !== "port");
  return Object.fromEntries(
    named.map(([name, value]) => [`NOTYET_${name.toUpperCase().replace(/[:-]/g, "_")}`, value]),
  );
}
