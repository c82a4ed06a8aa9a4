//! What the editor asks of the server.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_server::{ErrorCode, Request, Response};
use serde_json::{Map, Value, json};
use spirant_ide::FileRange;

use crate::capabilities::SHOW_SPIRV;
use crate::document::Document;
use crate::server::Server;
use crate::{shapes, uri};

/// The error is a reason for the user to read.
type Answer = Result<Value, String>;

/// The file and the place that a request is about.
struct Question {
    path: PathBuf,
    document: Rc<Document>,
    offset: usize,
    parameters: Value,
}

impl Server {
    pub fn answer(&mut self, Request { id, method, params }: Request) {
        let failure =
            |code: ErrorCode, message| Response::new_err(id.clone(), code as i32, message);
        let response = match self.guarded(|server| server.dispatch(&method, params)) {
            Some(Some(Ok(result))) => Response::new_ok(id, result),
            Some(Some(Err(reason))) => failure(ErrorCode::RequestFailed, reason),
            Some(None) => failure(ErrorCode::MethodNotFound, format!("unknown method `{method}`")),
            None => failure(ErrorCode::InternalError, format!("internal error in `{method}`")),
        };
        self.send(response);
    }

    /// `None` for a method that is not known.
    fn dispatch(&mut self, method: &str, parameters: Value) -> Option<Answer> {
        let uri =
            parameters["textDocument"]["uri"].as_str().or(parameters["arguments"][0].as_str());
        let path = uri::to_path(uri.unwrap_or_default());
        let document = self.document(&path);
        let offset = document.offset(&parameters["position"]);
        let question = Question { path, document, offset, parameters };

        let Question { path, document, .. } = &question;
        let workspace = &mut self.workspace;
        Some(Ok(match method.strip_prefix("textDocument/").unwrap_or(method) {
            "completion" => {
                let trigger = question.parameters["context"]["triggerCharacter"].as_str();
                shapes::completions(document, &workspace.completions(path, offset), trigger)
            }
            "signatureHelp" => {
                workspace.signature_help(path, offset).map(shapes::signature_help).into()
            }
            "hover" => {
                let language = if is_glsl(path) { "glsl" } else { "spvasm" };
                let fence = self.client.takes_markdown.then_some(language);
                workspace
                    .hover(path, offset)
                    .map(|hover| shapes::hover(document, &hover, fence))
                    .into()
            }
            "definition" => {
                let ranges = workspace.definitions(path, offset);
                self.locations(&ranges)
            }
            "references" => {
                let with_declarations =
                    question.parameters["context"]["includeDeclaration"] != false;
                let ranges = workspace.references(path, offset, with_declarations);
                self.locations(&ranges)
            }
            "documentHighlight" => {
                let ranges = workspace.references_in_file(path, offset);
                ranges
                    .iter()
                    .map(|range| json!({ "range": document.range(&range.bytes) }))
                    .collect()
            }
            "documentSymbol" => shapes::symbols(document, &workspace.symbols(path)),
            "foldingRange" => shapes::folds(document, &workspace.folds(path)),
            "semanticTokens/full" => shapes::semantic_tokens(document, &workspace.highlights(path)),
            "codeAction" => self.code_actions(&question),
            "prepareRename" => {
                return Some(
                    workspace.renamable(path, offset).map(|range| document.range(&range.bytes)),
                );
            }
            "formatting" => return Some(format(&question)),
            "rename" => return Some(self.rename(&question)),
            "workspace/executeCommand" if question.parameters["command"] == SHOW_SPIRV => {
                return Some(self.show_spirv(path));
            }
            _ => return None,
        }))
    }

    fn locations(&mut self, ranges: &[FileRange]) -> Value {
        ranges.iter().map(|range| self.location(range)).collect()
    }

    fn rename(&mut self, question: &Question) -> Answer {
        let name = question.parameters["newName"].as_str().unwrap_or_default();
        let ranges = self.workspace.rename(&question.path, question.offset, name)?;
        let mut changes = Map::new();
        for in_file in ranges.chunk_by(|a, b| a.path == b.path) {
            let document = self.document(&in_file[0].path);
            let edits = in_file.iter().map(|range| shapes::edit(&document, &range.bytes, name));
            changes.insert(document.uri.clone(), edits.collect());
        }
        Ok(json!({ "changes": changes }))
    }

    fn code_actions(&mut self, Question { path, document, parameters, .. }: &Question) -> Value {
        let wanted = |kind: &str| {
            let only = parameters["context"]["only"].as_array();
            only.is_none_or(|only| only.contains(&kind.into()))
        };
        let asked = document.bytes(&parameters["range"]);
        let mut actions = Vec::new();

        // The text may have changed since the diagnostics were published.
        for diagnostic in self.workspace.diagnostics(path) {
            let touches =
                diagnostic.bytes.start <= asked.end && asked.start <= diagnostic.bytes.end;
            for fix in diagnostic.fixes.iter().filter(|_| touches && wanted("quickfix")) {
                let edit = shapes::edit(document, &fix.edit.bytes, &fix.edit.text);
                actions.push(json!({
                    "title": fix.title,
                    "kind": "quickfix",
                    "isPreferred": diagnostic.fixes.len() == 1,
                    "diagnostics": [shapes::diagnostic(document, &diagnostic)],
                    "edit": { "changes": { &document.uri: [edit] } },
                }));
            }
        }

        if is_glsl(path) && wanted("source") {
            let title = "Show SPIR-V";
            let command =
                json!({ "title": title, "command": SHOW_SPIRV, "arguments": [document.uri] });
            actions.push(json!({ "title": title, "kind": "source", "command": command }));
        }
        actions.into()
    }

    /// Gives the assembly of a shader, and has the editor open it if it can.
    fn show_spirv(&mut self, path: &Path) -> Answer {
        let assembly = self.workspace.spirv(path)?;
        if self.client.shows_documents {
            let file = self
                .write_scratch(path, &assembly)
                .map_err(|error| format!("cannot write the assembly: {error}"))?;
            self.ask(
                "window/showDocument",
                json!({ "uri": uri::from_path(&file), "takeFocus": true }),
            );
        }
        Ok(assembly.into())
    }

    fn write_scratch(&mut self, shader: &Path, assembly: &str) -> std::io::Result<PathBuf> {
        let folder = self.scratch.take().map_or_else(tempfile::tempdir, Ok)?;
        let file = self.scratch.insert(folder).path().join(shader.file_name().unwrap_or_default());
        let file = file.with_added_extension("spvasm");
        std::fs::write(&file, assembly)?;
        Ok(file)
    }
}

fn is_glsl(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    !["spvasm", "toml"].iter().any(|other| extension.eq_ignore_ascii_case(other))
}

fn format(Question { path, document, parameters, .. }: &Question) -> Answer {
    if !is_glsl(path) {
        return Ok(Value::Null);
    }
    let options = &parameters["options"];
    let spaces = " ".repeat(options["tabSize"].as_u64().unwrap_or(4).clamp(1, 16) as usize);
    let indent = if options["insertSpaces"] == false { "\t" } else { &spaces };
    let edits =
        spirant_ide::format_edits(&document.text, indent).map_err(|error| error.to_string())?;
    Ok(edits.iter().map(|edit| shapes::edit(document, &edit.bytes, &edit.text)).collect())
}
