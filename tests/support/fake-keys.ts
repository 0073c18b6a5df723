const ALNUM = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const ALPHABETS = {
  alnum: ALNUM,
  hex: "0123456789abcdef",
  upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
  digits: "0123456789",
  b64: `${ALNUM}+/`,
  urlsafe: `${ALNUM}-_`,
};

export function seededRandom(seed) {
  let state = Bun.hash.crc32(String(seed)) || 1;
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % below;
  };
}

/**
 * Fills markers such as {{alnum:36}} and {{pem}}, so that no file holds anything like a real key.
 */
export function withFakeKeys(text, seed = "keys") {
  const random = seededRandom(seed);
  const fence = (word) => `-----${word} PRIVATE KEY-----`;
  const pem = [fence("BEGIN"), ...Array(6).fill("{{b64:64}}"), fence("END")].join("\n");
  return text
    .replaceAll("{{pem}}", pem)
    .replace(/\{\{(alnum|hex|upper|digits|b64|urlsafe):(\d+)\}\}/g, (_, name, length) =>
      Array.from(
        { length: Number(length) },
        () => ALPHABETS[name][random(ALPHABETS[name].length)],
      ).join(""),
    );
}

export const anthropicKey = (seed = "anthropic") =>
  withFakeKeys("sk-ant-api03-{{urlsafe:93}}AA", seed);
