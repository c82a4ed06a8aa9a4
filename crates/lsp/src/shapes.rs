//! The answers of the `ide` layer in the shapes of the protocol. The numbers are those of its
//! enumerations.

use std::ops::Range;

use serde_json::{Value, json};
use spirant_ide::{
    Completion, CompletionKind, Completions, DefinitionKind, Diagnostic, Fold, FoldKind, Highlight,
    HighlightKind, Hover, Severity, Signature, SignatureHelp, Symbol,
};

use crate::document::Document;

pub const TOKEN_TYPES: [&str; 8] =
    ["variable", "parameter", "property", "function", "type", "interface", "macro", "comment"];
pub const TOKEN_MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];

/// What the protocol calls one kind of name.
struct Kinds {
    completion: u32,
    symbol: u32,
    token: &'static str,
}

fn kinds(kind: DefinitionKind) -> Kinds {
    let (completion, symbol, token) = match kind {
        DefinitionKind::Parameter => (6, 13, "parameter"),
        DefinitionKind::Member => (5, 8, "property"),
        DefinitionKind::Function => (3, 12, "function"),
        DefinitionKind::Type => (22, 23, "type"),
        DefinitionKind::Block => (8, 11, "interface"),
        DefinitionKind::Macro => (21, 14, "macro"),
        _ => (6, 13, "variable"),
    };
    Kinds { completion, symbol, token }
}

pub fn edit(document: &Document, bytes: &Range<usize>, text: &str) -> Value {
    json!({ "range": document.range(bytes), "newText": text })
}

pub fn diagnostic(document: &Document, diagnostic: &Diagnostic) -> Value {
    json!({
        "range": document.range(&diagnostic.bytes),
        "severity": if diagnostic.severity == Severity::Error { 1 } else { 2 },
        "code": diagnostic.code,
        "source": "spirant",
        "message": diagnostic.message,
    })
}

/// `trigger` is the character that made the editor ask, if one did.
pub fn completions(document: &Document, completions: &Completions, trigger: Option<&str>) -> Value {
    let is_path =
        |item: &Completion| matches!(item.kind, CompletionKind::File | CompletionKind::Folder);
    // These characters start a path or an id, but far more often they are operators.
    let fits_trigger = |item: &&Completion| match trigger {
        Some("\"" | "<" | "/") => is_path(item),
        Some("%") => item.label.starts_with('%'),
        _ => true,
    };

    let shape = |(rank, item): (usize, &Completion)| {
        let kind = match item.kind {
            CompletionKind::Name(kind) => kinds(kind).completion,
            CompletionKind::Word => 14,
            CompletionKind::File => 17,
            CompletionKind::Folder => 19,
        };
        let mut value =
            json!({ "label": item.label, "kind": kind, "sortText": format!("{rank:05}") });
        if let Some(detail) = &item.detail {
            value["detail"] = detail.as_str().into();
        }
        // An editor finds the start of a plain word by itself.
        if is_path(item) || item.label.starts_with('%') {
            value["textEdit"] = edit(document, &completions.bytes, &item.label);
        }
        value
    };
    completions.items.iter().filter(fits_trigger).enumerate().map(shape).collect()
}

pub fn signature_help(help: SignatureHelp) -> Value {
    // A label is ASCII, so its offsets are also those in UTF-16.
    let signature = |Signature { label, parameters, .. }: &Signature| {
        let parameter = |bytes: &Range<usize>| json!({ "label": [bytes.start, bytes.end] });
        json!({ "label": label, "parameters": parameters.iter().map(parameter).collect::<Value>() })
    };
    json!({
        "signatures": help.signatures.iter().map(signature).collect::<Value>(),
        "activeSignature": help.likeliest,
        "activeParameter": help.argument,
    })
}

/// With the name of a language it is Markdown, in which a shader's own text stays text.
pub fn hover(document: &Document, hover: &Hover, language: Option<&str>) -> Value {
    let mut paragraphs = vec![hover.code.clone()];
    if let Some(language) = language {
        let longest_run = hover.code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        paragraphs[0] = format!("{fence}{language}\n{}\n{fence}", hover.code);
        paragraphs.extend(hover.notes.iter().map(|note| escape_markdown(note)));
    } else {
        paragraphs.extend(hover.notes.iter().cloned());
    }

    let kind = if language.is_some() { "markdown" } else { "plaintext" };
    let contents = json!({ "kind": kind, "value": paragraphs.join("\n\n") });
    json!({ "contents": contents, "range": document.range(&hover.bytes) })
}

/// CommonMark §2.4. Punctuation that can start no markup is left as it is, for the editors that
/// show the backslash.
fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        let starts_line = escaped.is_empty() || escaped.ends_with('\n');
        if "\\`*_[]<>&~|".contains(character) || starts_line && "#=".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub fn symbols(document: &Document, all: &[Symbol]) -> Value {
    let shape = |symbol: &Symbol| {
        json!({
            "name": symbol.name,
            "detail": symbol.detail.as_deref().unwrap_or_default(),
            "kind": kinds(symbol.kind).symbol,
            "range": document.range(&symbol.extent),
            "selectionRange": document.range(&symbol.bytes),
            "children": symbols(document, &symbol.members),
        })
    };
    all.iter().map(shape).collect()
}

pub fn folds(document: &Document, folds: &[Fold]) -> Value {
    let shape = |fold: &Fold| {
        let [(start, _), (end, _)] =
            [fold.bytes.start, fold.bytes.end].map(|at| document.place(at));
        let mut value = json!({ "startLine": start, "endLine": end });
        match fold.kind {
            FoldKind::Comment => value["kind"] = "comment".into(),
            FoldKind::Group => value["kind"] = "region".into(),
            FoldKind::Code => {}
        }
        value
    };
    folds.iter().map(shape).collect()
}

/// An inactive region has the type of a comment, which every theme sets apart from code. The
/// VS Code extension counts on nothing else having that type.
pub fn semantic_tokens(document: &Document, highlights: &[Highlight]) -> Value {
    let mut data = Vec::new();
    let mut last_line = 0;
    let mut last_column = 0;
    for highlight in highlights {
        let name = match highlight.kind {
            HighlightKind::Name(kind) => kinds(kind).token,
            HighlightKind::Inactive => "comment",
        };
        let ty = TOKEN_TYPES.iter().position(|&known| known == name).unwrap_or(0) as u32;
        let modifiers = u32::from(highlight.is_declaration) | u32::from(highlight.is_built_in) << 1;

        // A token may not pass the end of its line.
        let mut start = highlight.bytes.start;
        for part in
            document.text.get(highlight.bytes.clone()).unwrap_or_default().split(['\n', '\r'])
        {
            if !part.is_empty() {
                let (line, column) = document.place(start);
                let step = if line == last_line { column - last_column } else { column };
                data.extend([
                    line - last_line,
                    step,
                    part.encode_utf16().count() as u32,
                    ty,
                    modifiers,
                ]);
                last_line = line;
                last_column = column;
            }
            start += part.len() + 1;
        }
    }
    json!({ "data": data })
}
