import { defineConfig } from "rolldown";

// Each entry point is one file, since a browser waits for every level of imports in turn.
export default defineConfig([
  { input: "src/index.ts", output: { dir: "dist", cleanDir: true } },
  // There must be only one class `SpirantError`.
  { input: "src/wgsl.ts", external: "./index.js", output: { dir: "dist" } },
]);
