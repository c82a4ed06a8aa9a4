import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the page work from any folder.
  base: "./",
  worker: { format: "es" },
  build: {
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    // The page carries its libraries, so it carries their licences.
    license: { fileName: "THIRD-PARTY-LICENCES-NPM.md" },
  },
});
