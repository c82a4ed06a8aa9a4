//! What the server and the editor tell each other at the start.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::shapes::{TOKEN_MODIFIERS, TOKEN_TYPES};
use crate::uri;

pub const SHOW_SPIRV: &str = "spirant.showSpirv";

/// Those of shaders whose names give no stage, of headers, and of jobs files.
const OTHER_EXTENSIONS: &str =
    "glsl,vs,fs,gs,cs,vsh,fsh,gsh,h,hpp,inc,glslh,glsli,glslinc,list,txt";

pub fn of_server() -> Value {
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": [".", "#", "\"", "<", "/", "%"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "foldingRangeProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
        "executeCommandProvider": { "commands": [SHOW_SPIRV] },
        "semanticTokensProvider": {
            "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS },
            "full": true,
        },
    });
    let about = json!({ "name": "spirant", "version": env!("CARGO_PKG_VERSION") });
    json!({ "capabilities": capabilities, "serverInfo": about })
}

/// What the editor has and can do.
pub struct Client {
    pub roots: Vec<PathBuf>,
    pub takes_markdown: bool,
    pub shows_documents: bool,
    pub watches_files: bool,
    pub refreshes_colours: bool,
}

impl Client {
    /// Reads the parameters of `initialize`.
    pub fn new(parameters: &Value) -> Client {
        let folders = parameters["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&parameters["rootUri"]]);
        let mut roots: Vec<PathBuf> = uris.filter_map(Value::as_str).map(uri::to_path).collect();
        roots.sort();
        roots.dedup();

        let can = &parameters["capabilities"];
        let formats = can["textDocument"]["hover"]["contentFormat"].as_array();
        Client {
            roots,
            takes_markdown: formats.is_some_and(|formats| formats.contains(&"markdown".into())),
            shows_documents: can["window"]["showDocument"]["support"] == true,
            watches_files: can["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            refreshes_colours: can["workspace"]["semanticTokens"]["refreshSupport"] == true,
        }
    }
}

/// The parameters that ask the editor to tell of changes to shaders, headers and settings.
pub fn watch_request() -> Value {
    let stages: Vec<&str> = spirant::Stage::all().map(spirant::Stage::extension).collect();
    let sources = format!("**/*.{{{},{OTHER_EXTENSIONS}}}", stages.join(","));
    let settings = format!("**/{}", spirant_ide::SETTINGS_FILE);
    json!({ "registrations": [{
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": sources }, { "globPattern": settings }] },
    }] })
}
