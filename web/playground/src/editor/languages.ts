// Colours by spelling, which are there before any WebAssembly is. `marks.ts` adds to them.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Rule, simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";

import { element } from "../dom.ts";
import type { View } from "../state.ts";

const highlighter = tagHighlighter([
  { tag: tags.keyword, class: "token-keyword" },
  { tag: tags.typeName, class: "token-type" },
  { tag: tags.number, class: "token-number" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.macroName, class: "token-macro" },
  { tag: tags.labelName, class: "token-call" },
  { tag: tags.heading, class: "token-heading" },
]);

export const colours = syntaxHighlighting(highlighter);

const NUMBER: Rule = { regex: /\.?\d(?:[eE][+-]\d|[\w.])*/, token: "number" };

/** The pattern of a whole word among some that spaces part. */
function anyOf(words: string): RegExp {
  return new RegExp(`(?:${words.trim().split(/\s+/).join("|")})\\b`);
}

function withBraces(keywords: string, types: string): StreamLanguage<unknown> {
  const start: Rule[] = [
    { regex: /\/\/.*/, token: "comment" },
    { regex: /\/\*/, token: "comment", next: "comment" },
    { regex: /"[^"]*"?/, token: "string" },
    { regex: /#\[.*|#\s*\w+|@\w+|gl_\w+/, token: "macroName" },
    { regex: anyOf(keywords), token: "keyword" },
    { regex: anyOf(types), token: "typeName" },
    { regex: anyOf("true false"), token: "number" },
    NUMBER,
    { regex: /\w+(?=!?\()/, token: "labelName" },
    { regex: /\w+|\s+/ },
    { regex: /[{(]/, indent: true },
    { regex: /[})]/, dedent: true },
  ];
  const comment: Rule[] = [
    { regex: /\*\//, token: "comment", next: "start" },
    { regex: /[^*]+|\*/, token: "comment" },
  ];
  const languageData = { commentTokens: { line: "//" }, indentOnInput: /^\s*\}$/ };
  return StreamLanguage.define(simpleMode({ start, comment, languageData }));
}

export const glsl = withBraces(
  `break case const continue default discard do else for if return struct switch while layout
  in out inout uniform buffer shared flat smooth noperspective centroid sample patch invariant
  precise precision highp mediump lowp coherent volatile restrict readonly writeonly
  (?:ray|hit|callable|shaderRecord|taskPayload|perprimitive|pervertex)\\w*EXT(?!\\()`,
  `void bool u?int float double atomic_uint (?:u?int|float)\\d+_t (?:[biud]|[iuf]\\d+)?vec[234]
  (?:d|f\\d+)?mat[234](?:x[234])? sampler(?:Shadow)? [iu]?subpassInput(?:MS)?
  [iu]?(?:sampler|texture|image)(?:[123]D|Cube|Buffer)\\w* accelerationStructureEXT`,
);

const rust = withBraces(
  "const fn for impl mod pub self struct type use",
  "[iuf](?:8|16|32|64) usize [A-Z][a-z]\\w*",
);

const c = withBraces(
  "const constexpr namespace static struct typedef using",
  "float double u?int\\d+_t (?:shader_)?[A-Z][a-z]\\w*",
);

const wgsl = withBraces(
  `break case const continue continuing default diagnostic discard else enable fn if let loop
  override return struct switch var`,
  `bool [iuf](?:16|32) vec[234] mat[234]x[234] array atomic ptr sampler(?:_comparison)?
  texture_\\w+`,
);

const spirv = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\s+/ },
      { regex: /;.*/, token: "comment" },
      { regex: /"/, token: "string", next: "string" },
      { regex: /%\w+(?= =)/, token: "labelName" },
      { regex: /%\w+/ },
      { regex: /Op[A-Z]\w*/, token: "keyword" },
      { regex: /-?\d\S*/, token: "number" },
      { regex: /\w+/, token: "typeName" },
    ],
    string: [
      { regex: /"/, token: "string", next: "start" },
      { regex: /[^"\\]+|\\.?/, token: "string" },
    ],
  }),
);

/** The title of a table stands at the margin, and the line after it has the headings. */
const tables = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\S.*/, sol: true, token: "heading", next: "headings" },
      NUMBER,
      { regex: /\w+/ },
    ],
    headings: [{ regex: /.+/, token: "comment", next: "start" }],
  }),
);

export const LANGUAGES: Record<View, StreamLanguage<unknown>> = {
  spirv,
  reflection: tables,
  rust,
  c,
  cpp: c,
  wgsl,
};

/** Some GLSL in its colours, for a tooltip. */
export function colouredGlsl(code: string): HTMLElement {
  const block = element("pre", "");
  const put = (text: string, className = ""): void => {
    block.append(element("span", className, text));
  };
  highlightCode(code, glsl.parser.parse(code), highlighter, put, () => {
    put("\n");
  });
  return block;
}
