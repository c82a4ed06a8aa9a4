//! The editor's answers, in JavaScript's offsets.

use crate::{Document, Span};

const SHADER: &str = "\u{FEFF}#version 450\n// 😀é\nconst float GAIN = 3.0;\n\
    void main() { /* 語 */ gl_FragDepth = GAIM; }";

fn open(source: &str, stage: &str) -> Document {
    let mut document = Document::default();
    document.open(source.into(), stage, "vulkan1.3").unwrap();
    document
}

fn span_of(word: &str) -> Span {
    let from = SHADER[..SHADER.find(word).unwrap()].encode_utf16().count();
    Span { from, to: from + word.len() }
}

#[test]
fn answers_keep_their_places_after_wide_characters() {
    let mut document = open(SHADER, "frag");
    let problem = document.check().problems.remove(0);
    assert_eq!((problem.span, problem.severity), (span_of("GAIM"), "error"));
    assert_eq!((problem.fixes[0].span, &*problem.fixes[0].text), (span_of("GAIM"), "GAIN"));

    let hover = document.hover(span_of("GAIN").from + 1).unwrap();
    assert_eq!((hover.span, &*hover.code), (span_of("GAIN"), "const float GAIN = 3.0"));

    let completions = document.complete(span_of("GAIM").to);
    assert_eq!(completions.span, span_of("GAIM"));
    assert!(completions.items.iter().any(|item| item.label == "GAIN"));
}

#[test]
fn a_new_stage_counts_for_the_same_text() {
    let source = SHADER.replace("GAIM", "GAIN");
    let mut document = open(&source, "frag");
    assert!(document.check().problems.is_empty());
    document.open(source, "vert", "vulkan1.3").unwrap();
    assert_eq!(document.check().problems[0].span, span_of("gl_FragDepth"));
}

#[test]
fn unknown_settings_are_errors() {
    let open = |stage, target| Document::default().open(String::new(), stage, target);
    assert_eq!(open("pixel", "vulkan1.0").unwrap_err(), "unknown stage `pixel`");
    assert_eq!(open("frag", "metal").unwrap_err(), "unknown target `metal`");
}

#[test]
fn an_include_is_refused_with_a_plain_reason() {
    let checked = open("#version 450\n#include \"missing.h\"\nvoid main() {}", "frag").check();
    let wanted = "cannot include `missing.h`: the playground has only this file";
    assert_eq!(checked.problems[0].message, wanted);
}
