import { version } from "./generate.ts";
import type { Package } from "./packages.ts";

const purlOf = ({ name, version }: Pick<Package, "name" | "version">): string =>
  `pkg:npm/${name.replace("@", "%40")}@${version}`;

function library(one: Package): object {
  return {
    type: "library",
    "bom-ref": purlOf(one),
    name: one.name,
    version: one.version,
    purl: purlOf(one),
    licenses: [{ expression: one.license }],
    hashes: [
      {
        alg: "SHA-512",
        content: Buffer.from(one.integrity.replace("sha512-", ""), "base64").toString("hex"),
      },
    ],
  };
}

export interface Artifact {
  name: string;
  sha256: string;
  packages: Package[];
}

/**
 * A CycloneDX bill of materials. It has no time or serial number, so that it is as reproducible as
 * the files it lists.
 */
export function sbom(artifacts: Artifact[]): string {
  const libraries = new Map(
    artifacts.flatMap(({ packages }) => packages).map((one) => [one.name, library(one)]),
  );
  const files = artifacts.map(({ name, sha256 }) => ({
    type: "application",
    "bom-ref": name,
    name,
    version: version(),
    hashes: [{ alg: "SHA-256", content: sha256 }],
  }));
  const bom = {
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    version: 1,
    metadata: {
      component: {
        type: "application",
        "bom-ref": "notyet",
        name: "notyet",
        version: version(),
        licenses: [{ expression: "MIT" }],
      },
    },
    components: [...files, ...libraries.values()],
    dependencies: [
      { ref: "notyet", dependsOn: artifacts.map(({ name }) => name) },
      ...artifacts.map(({ name, packages }) => ({ ref: name, dependsOn: packages.map(purlOf) })),
    ],
  };
  return `${JSON.stringify(bom, null, 2)}\n`;
}
