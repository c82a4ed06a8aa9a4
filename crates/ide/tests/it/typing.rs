//! No state of a text that is being typed causes a panic.

use crate::Fixture;

const SHADER: &str = "#version 450 /* é */\r\n#include \"b.h\"\n#define F(x) x##1 \\\n + 2\n\
    #if A\nstruct S { int a; } s[2];\n#else\nlayout(binding = 0) uniform U { vec2 v; };\n#endif\n\
    void main() { for (int i = 0; i < 2; i++) { float a[] = { v.x, F(1) }; } } // 😀";
const ASSEMBLY: &str = "OpCapability Shader ; é\n%1 = OpString \"é\"\n%2 = OpExtInst %1 %1 Sin !3";

fn ask_everything(fixture: &mut Fixture, text: &str, offset: usize) {
    let Fixture { workspace, path, .. } = fixture;
    workspace.set_buffer(path, text.into());
    for diagnostic in workspace.diagnostics(path) {
        assert!(text.get(diagnostic.bytes).is_some(), "{text}");
    }
    workspace.completions(path, offset);
    workspace.signature_help(path, offset);
    workspace.hover(path, offset);
    workspace.definitions(path, offset);
    workspace.symbols(path);
    workspace.folds(path);
    workspace.highlights(path);
    _ = workspace.rename(path, offset, "other");
}

#[test]
fn every_question_has_an_answer_while_text_is_typed_or_deleted() {
    for (name, text) in [
        ("a.frag", SHADER),
        ("a.spvasm", ASSEMBLY),
        ("spirant.toml", "[[shaders]]\nfiles = [\"é\"]"),
    ] {
        let mut fixture = Fixture::new(&[(name, text), ("b.h", "int b;")]);
        for (offset, character) in text.char_indices() {
            ask_everything(&mut fixture, &text[..offset], offset);
            let rest = &text[offset + character.len_utf8()..];
            ask_everything(&mut fixture, &[&text[..offset], rest].concat(), offset);
        }
    }
}
