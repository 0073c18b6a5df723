import { expect, test } from "bun:test";
import { readSecretFormats } from "../build/rule-files.ts";
import { findSecrets } from "../src/secrets/find.ts";
import { maskSecrets } from "../src/secrets/mask.ts";
import { withFakeKeys } from "./support/fake-keys.ts";

const formats = readSecretFormats();
const seeds = Array.from({ length: 100 }, (_, seed) => seed);

test("at least 40 providers are known", () => {
  expect(new Set(formats.map(({ label }) => label.split(" ")[0])).size).toBeGreaterThanOrEqual(40);
});

test.each(formats.map(({ label, sample }) => [label, sample]))(
  "%s is found and masked, whatever its random part",
  (label, sample) => {
    for (const seed of seeds) {
      const key = withFakeKeys(sample, `${label} ${seed}`);
      const text = `call("${key}");`;
      expect([key, findSecrets(text).map((secret) => secret.label)]).toEqual([key, [label]]);
      expect(maskSecrets(text)).not.toContain(key.slice(-16));
    }
  },
);

test.each(formats.map(({ label, sample }) => [label, sample]))(
  "%s is left alone when its random part is a filler",
  (_, sample) => {
    const filler = sample.replace(
      /\{\{(\w+):(\d+)\}\}/g,
      (_, name, length) => ({ hex: "0", digits: "0" })[name]?.repeat(length) ?? "X".repeat(length),
    );
    expect(findSecrets(`call("${filler}");`)).toEqual([]);
  },
);

test.each(["{{alnum:20}}", "{{alnum:32}}", "{{hex:32}}", "{{b64:40}}", "{{urlsafe:43}}"])(
  "99 in 100 of %s count as random",
  (shape) => {
    const draws = Array.from({ length: 1000 }, (_, seed) =>
      withFakeKeys(`apiSecret = "${shape}"`, seed),
    );
    expect(draws.filter((text) => findSecrets(text).length === 1).length).toBeGreaterThanOrEqual(
      990,
    );
  },
);

test("a megabyte of base64 holds no key", () => {
  expect(findSecrets(withFakeKeys('src="data:image/png;base64,{{b64:1000000}}"'))).toEqual([]);
});
