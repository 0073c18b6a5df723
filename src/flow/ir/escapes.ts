const SIMPLE: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\n": "" };

/** The value of a string literal's text, for the escapes that the languages share. */
export function unescaped(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|([\\'"`$ntr\n]))/gi,
    (_, byte: string, unit: string, plain: string) =>
      plain ? (SIMPLE[plain] ?? plain) : String.fromCharCode(Number.parseInt(byte ?? unit, 16)),
  );
}
