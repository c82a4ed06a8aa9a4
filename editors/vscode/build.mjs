// Bundles the extension into dist/, with the licences of all that is in the bundle.

import { build } from "esbuild";
import fs from "node:fs";

fs.rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

const packageOf = (input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [];
const packages = new Set(Object.keys(metafile.inputs).flatMap(packageOf));
const licences = [...packages].map((folder) => {
  const file = fs.readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
  return `${folder}\n\n${fs.readFileSync(`${folder}/${file}`, "utf8")}`;
});
fs.writeFileSync("dist/third-party-licences.txt", licences.join("\n\n"));
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  fs.copyFileSync(`../../${name}`, `dist/${name}`);
}
