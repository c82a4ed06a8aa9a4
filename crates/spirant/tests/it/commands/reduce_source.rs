//! A shader shrinks to readable source that stands alone.

use spirant::glsl::{IncludeRequest, NoIncludes};
use spirant::reduce::ReduceError;
use spirant::{Compiler, Source};

use super::{SCENE, random};

fn reduce(text: &str, mut holds: impl FnMut(&str) -> bool) -> Result<String, ReduceError> {
    let mut library = |request: &IncludeRequest<'_>| match request.name {
        "outer.h" => Ok(Source::new("outer.h", "#include \"once.h\"\n#define TWICE(x) (x + x)")),
        "once.h" => Ok(Source::new("once.h", "#pragma once\nconst float gain = 3.0; // a remark")),
        _ => Err("there is no such file".to_owned()),
    };
    let source = Source::new("a.frag", text);
    Compiler::new().reduce(source, None, &mut library, &mut |text| holds(text).into())
}

/// The assembly of a candidate, which must compile with no includes.
fn assembly(text: &str) -> String {
    let source = Source::new("a.frag", text);
    let shader = Compiler::new().compile_with(source, None, &mut NoIncludes).unwrap();
    spirant::disassemble(&shader.words).unwrap()
}

const WITH_INCLUDES: &str = "#version 450
#include \"outer.h\"
#include \"once.h\"
#define UNUSED 1
layout(location = 0) out float o;
void main() {
#ifdef UNUSED
    o = TWICE(gain);
#else
    o = 0;
#endif
}";

#[test]
fn only_what_the_test_needs_is_left() {
    for (needed, expected) in [
        ("OpKill", "#version 450\nvoid main() {\n    discard;\n}\n"),
        ("OpLoopMerge", "#version 450\nvoid main() {\n    for (;;) {\n    }\n}\n"),
    ] {
        assert_eq!(reduce(SCENE, |text| assembly(text).contains(needed)).unwrap(), expected);
    }
    for needed in [" Pow ", "OpImageSample", "OpMatrixTimesVector", "OpSwitch", "OpFunctionCall"] {
        let text = reduce(SCENE, |text| assembly(text).contains(needed)).unwrap();
        assert!(text.len() < 170 && assembly(&text).contains(needed), "{text}");
    }
}

#[test]
fn a_condition_becomes_a_statement() {
    let text = reduce(SCENE, |text| assembly(text).contains("OpFOrdLessThan")).unwrap();
    assert!(text.contains(" < ") && !text.contains("if"), "{text}");
}

#[test]
fn includes_and_macros_are_expanded() {
    let text = reduce(WITH_INCLUDES, |text| assembly(text).contains("%float 6")).unwrap();
    assert!(text.contains("gain + gain") && text.matches('#').count() == 1, "{text}");
}

#[test]
fn a_macro_or_a_comment_stays_if_the_test_needs_it() {
    let calls_macro = |text: &str| assembly(text).contains("%float 6") && text.contains("TWICE");
    let text = reduce(WITH_INCLUDES, calls_macro).unwrap();
    assert!(text.contains("#define TWICE") && !text.contains("UNUSED"), "{text}");

    let has_remark = |text: &str| !assembly(text).is_empty() && text.contains("remark");
    let expected = "#version 450\nconst float gain = 3.0; // a remark\nvoid main() {\n}";
    assert_eq!(reduce(WITH_INCLUDES, has_remark).unwrap(), expected);
}

#[test]
fn a_shader_with_an_error_need_not_compile() {
    let broken = SCENE.replace("light.tint", "light.missing");
    let has_the_error = |text: &str| {
        Compiler::new()
            .compile("a.frag", text)
            .is_err_and(|errors| errors.to_string().contains("no member `missing`"))
    };
    assert!(has_the_error(&broken), "{:?}", Compiler::new().compile("a.frag", &broken).err());
    let text = reduce(&broken, has_the_error).unwrap();
    assert!(text.len() < 120 && text.contains("missing"), "{text}");

    let text = reduce("#version 450\n#include \"none.h\"\nint a;", |text| text.contains("none"));
    assert_eq!(text.unwrap(), "#version 450\n#include \"none.h\"\n");
    assert_eq!(reduce(SCENE, |_| false), Err(ReduceError::Uninteresting));
}

#[test]
fn any_tokens_can_be_reduced() {
    let words: Vec<&str> =
        "( ) [ ] { } ; , . ? : = + - ++ ! a b 1 if else for do while switch case default \
        return layout struct void \n#if\n \n#else\n \n#endif\n \" é"
            .split(' ')
            .collect();
    let mut random = random(4);
    for _ in 0..150 {
        let soup: Vec<&str> = (0..30).map(|_| words[random(words.len())]).collect();
        let soup = soup.join(" ") + " needed";
        let mut runs = 0;
        let holds = |text: &str| {
            runs += 1;
            text.contains("needed") && (runs == 1 || random(4) == 0)
        };
        assert!(reduce(&soup, holds).unwrap().contains("needed"));
    }
}
