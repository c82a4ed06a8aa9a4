// The part of `python/tests/same_bytes.py` that runs in Node.js.

import fs from "node:fs";
import path from "node:path";
import {
  compile,
  type CompileOptions,
  type IncludeRequest,
  type Source,
  SpirantError,
} from "spirant";

interface Job {
  file: string;
  output: string;
  folders: string[];
  options: CompileOptions;
}

/** Finds a file as the command does. */
function find(request: IncludeRequest, folders: string[]): Source | undefined {
  const beside = request.isRelative ? [path.dirname(request.from)] : [];
  const name = [...beside, ...folders]
    .map((folder) => path.resolve(folder, request.name.replaceAll("\\", "/")))
    .find((file) => fs.existsSync(file));
  return name === undefined ? undefined : { name, text: fs.readFileSync(name) };
}

const jobs = JSON.parse(fs.readFileSync(String(process.argv[2]), "utf8")) as Job[];
for (const { file, output, folders, options } of jobs) {
  try {
    const include = (request: IncludeRequest): Source | undefined => find(request, folders);
    const { words } = compile(fs.readFileSync(file), { ...options, name: file, include });
    fs.writeFileSync(output, words);
  } catch (error) {
    if (!(error instanceof SpirantError)) throw error;
  }
}
