// Bundles the extension into dist/, with the licences of all that is in the bundle.

import { build } from "esbuild";
import fs from "node:fs";

fs.rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

// The bundler's list of inputs would miss those that a package has bundled into its own file.
const { packages } = JSON.parse(fs.readFileSync("package-lock.json", "utf8"));
const bundled = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);
const licences = bundled.map((folder) => {
  const file = fs.readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
  if (!file) {
    throw new Error(`${folder} has no licence file`);
  }
  return `${folder}\n\n${fs.readFileSync(`${folder}/${file}`, "utf8")}`;
});
fs.writeFileSync("dist/third-party-licences.txt", licences.join("\n\n"));
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  fs.copyFileSync(`../../${name}`, `dist/${name}`);
}
