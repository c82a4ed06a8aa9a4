export { default } from "../vscode/eslint.config.mjs";
