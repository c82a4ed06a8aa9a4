// Runs the extension's grammars in the engine that VS Code uses.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

function read(relative: string): string {
  return fs.readFileSync(new URL(relative, import.meta.url), "utf8");
}

const engine = new URL(import.meta.resolve("vscode-oniguruma/release/onig.wasm"));
await oniguruma.loadWASM(fs.readFileSync(engine).buffer);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: (scope) => {
    const file = `../vscode/syntaxes/${scope.replace("source.", "")}.json`;
    return Promise.resolve(textmate.parseRawGrammar(read(file), file));
  },
});

/** The innermost scope of the last token that is spelled `word`. */
async function scopeOf(language: string, text: string, word: string): Promise<string | undefined> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  assert.ok(grammar);
  let state = textmate.INITIAL;
  let found: string | undefined;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const token = tokens.findLast(
      ({ startIndex, endIndex }) => line.slice(startIndex, endIndex).trim() === word,
    );
    found = token?.scopes.at(-1) ?? found;
  }
  return found;
}

const CASES: Record<string, [text: string, word: string, scope: string][]> = {
  glsl: [
    ["#version 310 es", "es", "keyword.other"],
    ["#  include <a/b.h>", "<a/b.h>", "string.quoted.other"],
    ["#define A \\\n more", "more", "meta.directive"],
    ["#define A \\\n 1\nafter", "after", "source"],
    ["#define A \\\n\nafter", "after", "source"],
    ["#define OPEN layout(\nafter", "after", "source"],
    ["#if A // why\nafter", "after", "source"],
    ["// joined \\\nfloat", "float", "comment.line.double-slash"],
    ['"open\nafter', "after", "source"],
    ["layout(set = f(1, 2), std430) buffer", "std430", "entity.other.attribute-name"],
    ["layout(set = 0;\nafter", "after", "source"],
    ["[[unroll]] for", "unroll", "entity.other.attribute-name"],
    ["x = 1.e-3lf;", "1.e-3lf", "constant.numeric"],
    ["x = 0xFEu+1;", "0xFEu", "constant.numeric"],
    ["f16mat2x3 m;", "f16mat2x3", "storage.type"],
    ["usampler2DMSArray s;", "usampler2DMSArray", "storage.type"],
    ["vec3x", "vec3x", "source"],
    ["rayPayloadInEXT P p;", "rayPayloadInEXT", "storage.modifier"],
    ["texture(s, uv)", "texture", "entity.name.function"],
    ["if (a) gl_Position", "if", "keyword.control"],
    ["if (a) gl_Position", "gl_Position", "variable.language"],
  ],
  spvasm: [
    ["%1 = OpTypeInt 32 0", "OpTypeInt", "storage.type"],
    ["%v4 = OpConstant %f -0x1.8p+128", "-0x1.8p+128", "constant.numeric"],
    ["%v4 = OpConstant %f 1", "%v4", "variable.other"],
    ["OpTypeImage %f 2D", "2D", "support.type"],
    ['OpSource GLSL 450 %1 "a\n; b\n"', "; b", "string.quoted.double"],
    ["OpReturn ; done", "; done", "comment.line.semicolon"],
  ],
};

for (const [language, cases] of Object.entries(CASES)) {
  void test(`the scopes of ${language}`, async () => {
    for (const [text, word, scope] of cases) {
      assert.equal(await scopeOf(language, text, word), `${scope}.${language}`, text);
    }
  });
}

void test("VS Code and Helix know the extension of every stage", () => {
  const rows = read("../../crates/syntax/src/language.rs").matchAll(/names\(Stage::\w+, "(\w+)"/g);
  const stages = [...rows].flatMap((row) => row.slice(1));
  assert.ok(stages.includes("frag"));
  for (const stage of stages) {
    assert.ok(read("../vscode/package.json").includes(`".${stage}"`), stage);
    assert.ok(read("../helix/languages.toml").includes(`"${stage}"`), stage);
  }
});
