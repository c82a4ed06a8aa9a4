//! Each feature of `spirant lsp`, over the protocol.

mod editor;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use editor::{Editor, range};

const HEADER: &str = "// A <b>light</b>.\r\nstruct Light {\r\n    vec3 tint;\r\n};\r\n";
const SHADER: &str = "#version 450\r\n#include \"light.h\"\r\n\
    layout(binding = 0) uniform U { Light sun; };\r\n\
    void main() { /* 😀 */ gl_Position.xyz = max(sun.tint, 0); }\r\n\
    #if 0\r\nskipped\r\n#endif\r\n";
/// The column of `tint` in the fourth line, in UTF-16 units.
const TINT: u32 = 49;

fn with_shader() -> Editor {
    let sandbox = Sandbox::new();
    sandbox.write("light.h", HEADER).write("a.vert", SHADER);
    let mut editor = Editor::start(sandbox);
    assert_eq!(editor.open("a.vert", SHADER), json!([]));
    editor
}

#[test]
fn a_mistake_is_shown_as_it_is_typed_and_its_fix_mends_it() {
    let mut editor = with_shader();
    let diagnostics = editor.edit("a.vert", &range(3, TINT + 3, TINT + 4), "");
    assert_eq!(diagnostics[0]["range"], range(3, TINT, TINT + 3));
    assert_eq!(diagnostics[0]["code"], "no-member");

    let asked = json!({ "range": range(3, TINT, TINT), "context": { "only": ["quickfix"] } });
    let actions = editor.ask("codeAction", "a.vert", [0, 0], asked);
    assert_eq!(actions.as_array().unwrap().len(), 1);
    let edit = &actions[0]["edit"]["changes"][editor.uri("a.vert")][0];
    assert_eq!(editor.edit("a.vert", &edit["range"], edit["newText"].as_str().unwrap()), json!([]));
}

#[test]
fn an_unsaved_header_changes_the_shaders_that_include_it() {
    let mut editor = with_shader();
    assert_eq!(editor.open("light.h", &HEADER.replace("vec3", "vec9"))[0]["range"], range(2, 4, 8));
    let in_shader = editor.diagnostics("a.vert");
    assert_eq!(in_shader[0]["range"], range(1, 9, 18));
    assert_eq!(in_shader[0]["relatedInformation"][0]["location"]["uri"], editor.uri("light.h"));

    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("light.h") } }),
    );
    assert_eq!(
        [editor.diagnostics("light.h"), editor.diagnostics("a.vert")],
        [json!([]), json!([])]
    );
}

#[test]
fn typing_is_helped() {
    let mut editor = with_shader();
    let members = editor.ask("completion", "a.vert", [3, TINT], json!({}));
    assert_eq!(
        members,
        json!([{ "label": "tint", "kind": 5, "detail": "vec3", "sortText": "00000" }])
    );
    let paths = editor.ask("completion", "a.vert", [1, 12], json!({}));
    assert_eq!(paths[0]["textEdit"], json!({ "range": range(1, 10, 12), "newText": "light.h" }));
    let after_operator = json!({ "context": { "triggerCharacter": "<" } });
    assert_eq!(editor.ask("completion", "a.vert", [3, 14], after_operator), json!([]));

    let help = editor.ask("signatureHelp", "a.vert", [3, TINT + 6], json!({}));
    assert_eq!(help["signatures"][0]["label"], "genFType max(genFType, genFType)");
    assert_eq!(help["activeParameter"], 1);
}

#[test]
fn a_hover_keeps_a_comment_as_text() {
    let mut editor = with_shader();
    let member = editor.ask("hover", "a.vert", [3, TINT], json!({}));
    assert_eq!(member["contents"]["value"], "```glsl\nvec3 tint\n```\n\nstd140: offset 0, size 12");
    let ty = editor.ask("hover", "a.vert", [2, 33], json!({}));
    assert!(ty["contents"]["value"].as_str().unwrap().ends_with(r"A \<b\>light\</b\>."), "{ty}");
}

#[test]
fn a_name_is_followed_and_renamed_across_an_include() {
    let mut editor = with_shader();
    let declared = json!({ "uri": editor.uri("light.h"), "range": range(2, 9, 13) });
    let used = json!({ "uri": editor.uri("a.vert"), "range": range(3, TINT, TINT + 4) });
    let mut ask = |method, more| editor.ask(method, "a.vert", [3, TINT + 1], more);
    assert_eq!(ask("definition", json!({})), json!([declared]));
    assert_eq!(
        ask("references", json!({ "context": { "includeDeclaration": true } })),
        json!([used, declared])
    );
    assert_eq!(ask("documentHighlight", json!({})), json!([{ "range": used["range"] }]));
    assert_eq!(ask("prepareRename", json!({})), used["range"]);

    let changes = &ask("rename", json!({ "newName": "hue" }))["changes"];
    for place in [declared, used] {
        assert_eq!(
            changes[place["uri"].as_str().unwrap()],
            json!([{ "range": place["range"], "newText": "hue" }])
        );
    }
    assert_eq!(ask("rename", json!({ "newName": "1" }))["message"], "`1` is not an identifier");
}

#[test]
fn a_file_has_symbols_folds_and_colours() {
    let mut editor = with_shader();
    let symbols = editor.ask("documentSymbol", "a.vert", [0, 0], json!({}));
    assert_eq!([&symbols[0]["children"][0]["name"], &symbols[1]["name"]], ["sun", "main"]);
    let folds = editor.ask("foldingRange", "a.vert", [0, 0], json!({}));
    assert_eq!(folds, json!([{ "startLine": 4, "endLine": 5, "kind": "region" }]));

    let tokens = editor.ask("semanticTokens/full", "a.vert", [0, 0], json!({}));
    let legend = &editor.offer["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let numbers: Vec<usize> = serde_json::from_value(tokens["data"].clone()).unwrap();
    let spelled =
        |token: &[usize]| format!("{} {} {} {}", token[0], token[1], token[2], legend[token[3]]);
    let last: Vec<String> = numbers.rchunks(5).take(3).map(spelled).collect();
    assert_eq!(last, [r#"2 0 7 "comment""#, r#"0 4 4 "property""#, r#"0 4 3 "property""#]);
}

#[test]
fn colours_are_refreshed_after_a_change_to_a_header_or_the_settings() {
    let is_refresh = |message: &Value| message["method"] == "workspace/semanticTokens/refresh";
    let mut editor = with_shader();
    editor.open("light.h", HEADER);
    assert_eq!(editor.wait_for(is_refresh), Value::Null);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(editor.wait_for(is_refresh), Value::Null);
}

#[test]
fn a_file_is_formatted_with_the_indentation_of_the_editor() {
    let mut editor = with_shader();
    editor.open("light.h", HEADER);
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    let edits = editor.ask("formatting", "light.h", [0, 0], options);
    assert_eq!((edits.as_array().unwrap().len(), &edits[0]["newText"]), (1, &json!("\r\n\t")));
}

#[test]
fn the_spirv_of_a_shader_is_opened_and_understood() {
    let mut editor = with_shader();
    let command = json!({ "command": "spirant.showSpirv", "arguments": [editor.uri("a.vert")] });
    let assembly = editor.request("workspace/executeCommand", command)["result"].take();
    let shown = editor.wait_for(|message| message["method"] == "window/showDocument");
    let start = if cfg!(windows) { "file:///" } else { "file://" };
    let file = shown["uri"].as_str().unwrap().strip_prefix(start).unwrap();
    let file = &*percent_encoding::percent_decode_str(file).decode_utf8().unwrap();
    assert!(file.ends_with("/a.vert.spvasm") && std::fs::read_to_string(file).unwrap() == assembly);

    let text = assembly.as_str().unwrap();
    assert_eq!(editor.open("b.spvasm", text), json!([]));
    let line_of = |part: &str| text.lines().position(|line| line.contains(part)).unwrap() as u32;
    let column = text.lines().find_map(|line| line.find("OpName %main")).unwrap() as u32 + 9;
    let found = editor.ask("definition", "b.spvasm", [line_of("OpName %main"), column], json!({}));
    assert_eq!(found[0]["range"]["start"]["line"], line_of("%main = "));
}

#[test]
fn a_jobs_file_gives_the_flags_and_its_mistakes_are_shown_in_the_settings() {
    let shader = "#version 450\n#include <b.h>\nvoid main() { gl_Position = vec4(VALUE); }";
    let sandbox = Sandbox::new();
    sandbox.write("spirant.toml", "jobs = \"build/all.list\"").write("lib/b.h", "");
    sandbox.write("build/all.list", "-fshader-stage=vert ../a.txt -I../lib -DVALUE=2\n");
    let mut editor = Editor::start(sandbox);
    assert_eq!(editor.open("a.txt", shader), json!([]));

    editor.sandbox.write("build/all.list", "\n--help\n");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    let mistake = &editor.diagnostics("spirant.toml")[0];
    assert_eq!(mistake["range"], range(0, 7, 23));
    assert!(
        mistake["message"]
            .as_str()
            .unwrap()
            .ends_with("all.list:2: `--help` belongs on the command line")
    );
}

#[test]
fn a_wrong_message_does_not_end_the_server() {
    let mut editor = with_shader();
    assert_eq!(editor.request("no/such", Value::Null)["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!(7))["result"], Value::Null);
    editor.notify("textDocument/didChange", json!({ "contentChanges": 1 }));
    assert_ne!(editor.edit("a.vert", &range(900, 900, 2), "}"), json!([]));

    editor.request("shutdown", Value::Null);
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(with_shader().exit(), Some(1));
}

/// VS Code writes the letter of a drive in lower case, and escapes its colon.
#[cfg(windows)]
#[test]
fn a_buffer_is_found_however_its_path_is_spelled() {
    let sandbox = Sandbox::new();
    sandbox.write("Lib/Light.h", "");
    let mut editor = Editor::start(sandbox);
    let uri = editor.uri("Lib/Light.h");
    let uri = format!("file:///{}%3A{}", uri[8..9].to_lowercase(), &uri[10..]);
    let item = json!({ "uri": uri, "version": 1, "text": "void light() {}" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": item }));

    let shader = "#version 450\n#include \"LIB\\light.H\"\nvoid main() { light(); }";
    assert_eq!(editor.open("a.vert", shader), json!([]));
    assert_eq!(editor.ask("definition", "a.vert", [2, 15], json!({}))[0]["uri"], uri);
}
