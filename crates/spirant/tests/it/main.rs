//! The library as a user calls it. The examples in its documentation show the rest.

#![cfg(feature = "glsl")]

mod allocations;
#[cfg(all(feature = "asm", feature = "cfg", feature = "diff", feature = "lint"))]
#[cfg(all(feature = "objdump", feature = "reduce"))]
mod commands;
#[cfg(all(feature = "asm", feature = "reflect"))]
mod pipeline;
mod public_face;
mod separate;
mod settings;
#[cfg(feature = "asm")]
mod steps;
#[cfg(all(feature = "asm", feature = "reflect"))]
mod webgpu;

use std::fs;

use spirant::glsl::{IncludeCache, NoIncludes, Severity};
use spirant::{Compiler, Diagnostics, FileIncluder, Shader, Source};

#[test]
fn the_types_can_cross_threads() {
    fn is_shared<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let compiler = is_shared(Compiler::new());
    let compile = |compiler: &Compiler| compiler.compile("a.vert", "#version 450\nvoid main() {}");
    let here: Result<Shader, Diagnostics> = is_shared(compile(&compiler));
    let there = std::thread::spawn(move || compile(&compiler)).join().unwrap();
    assert_eq!(here.unwrap().words, there.unwrap().words);
}

#[test]
fn a_check_gives_no_shader() {
    let compiler = Compiler::new().target(None);
    assert_eq!(compiler.compile("a.vert", "void main() {}").unwrap_err().count(Severity::Error), 1);
    assert!(
        compiler
            .compile_file("none.vert", &mut NoIncludes)
            .unwrap_err()
            .to_string()
            .contains("cannot read none.vert")
    );
}

#[test]
fn the_caller_decides_what_an_include_may_reach() {
    let folder = tempfile::tempdir().unwrap();
    let inside = folder.path().join("shaders");
    let secret = folder.path().join("secret");
    fs::create_dir(&inside).unwrap();
    fs::write(inside.join("open"), "").unwrap();
    fs::write(&secret, "").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, inside.join("link")).unwrap();

    let source = |name: &str| Source::new("a.vert", format!("#version 450\n#include <{name}>"));
    let reaches = |name: &str, mut includer: FileIncluder| {
        Compiler::new().preprocess(source(name), None, &mut includer).is_ok()
    };
    let free = FileIncluder::new().search(&inside);
    let confined = FileIncluder::new().search(&inside).confine_to(&inside);
    assert!(reaches("open", confined.clone()) && reaches("../secret", free.clone()));
    for name in ["../secret", secret.to_str().unwrap(), "link"] {
        assert!(!reaches(name, confined.clone()), "{name}");
    }
    for device in ["/dev/null", "NUL", "CON"] {
        assert!(!reaches(device, free.clone()), "{device}");
    }
    assert!(Compiler::new().compile("a.vert", &source(secret.to_str().unwrap()).text).is_err());
}

fn preprocessed(compiler: &Compiler, source: Source, includer: &mut FileIncluder) -> String {
    let (text, _) = compiler.preprocess(source, None, includer).unwrap();
    text.lines().filter(|line| !line.starts_with('#')).collect()
}

#[test]
fn a_cache_keeps_text_but_no_module_and_lifts_no_confinement() {
    let folder = tempfile::tempdir().unwrap();
    let write = |bytes: &[u8]| fs::write(folder.path().join("a.h"), bytes).unwrap();
    let source = Source::new("a.vert", "#version 450\n#include <a.h>");
    let plain = FileIncluder::new().search(folder.path());
    let cached = plain.clone().with_cache(IncludeCache::new());
    let read = |includer: &FileIncluder| {
        let mut includer = includer.clone();
        let text = preprocessed(&Compiler::new(), source.clone(), &mut includer);
        assert_eq!(includer.files(), [folder.path().join("a.h")]);
        text
    };

    write(&spirant::spirv::MAGIC.to_le_bytes());
    read(&cached);
    write(b"first");
    assert_eq!(read(&cached), "first");
    write(b"second");
    assert_eq!([read(&cached), read(&plain)], ["first", "second"]);

    let elsewhere = tempfile::tempdir().unwrap();
    let mut confined = cached.confine_to(elsewhere.path());
    assert!(Compiler::new().preprocess(source, None, &mut confined).is_err());
}

#[test]
fn pragma_once_goes_by_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("lib")).unwrap();
    fs::write(path("lib/a.h"), "#pragma once\nx").unwrap();
    fs::copy(path("lib/a.h"), path("copy.h")).unwrap();
    let mut cases =
        vec![("lib/a.h", "x"), ("lib/../lib/a.h", "x"), ("lib\\a.h", "x"), ("copy.h", "xx")];
    if spirant::glsl::NAMES_IGNORE_CASE {
        cases.push(("LIB/A.H", "x"));
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(path("lib/a.h"), path("soft.h")).unwrap();
        fs::hard_link(path("lib/a.h"), path("hard.h")).unwrap();
        cases.extend([("soft.h", "x"), ("hard.h", "x")]);
    }
    for (name, expected) in cases {
        let source =
            Source::new("a.vert", format!("#version 450\n#include <lib/a.h>\n#include <{name}>"));
        let mut includer = FileIncluder::new().search(folder.path());
        assert_eq!(preprocessed(&Compiler::new(), source, &mut includer), expected, "{name}");
    }
}

#[test]
fn a_float_is_defined_as_a_float() {
    fn body(value: impl ToString) -> String {
        let source = Source::new("a.vert", "#version 450\nA");
        preprocessed(&Compiler::new().define("A", value), source, &mut FileIncluder::new())
            .replace(' ', "")
    }
    assert_eq!(
        [body(1.0_f32), body(-2.0_f64), body(0.1_f32), body(-0.0)],
        ["1.0", "-2.0", "0.1", "-0.0"]
    );
    assert_eq!([1e20_f32, 1e-9].iter().map(body).collect::<Vec<_>>(), ["1e20", "1e-9"]);
    assert_eq!([body(1e300), body(1e-300)], ["1e300lf", "1e-300lf"]);
    assert_eq!([body(1), body("1"), body(true)], ["1", "1", "true"]);

    let source = "#version 450\nconst float value = A;\nvoid main() { gl_PointSize = value; }";
    for value in
        [f32::MAX, f32::MIN_POSITIVE, f32::from_bits(1), f32::INFINITY, f32::NEG_INFINITY, f32::NAN]
    {
        let words = Compiler::new().define("A", value).compile("a.vert", source).unwrap().words;
        let is_value = |word: u32| {
            word == value.to_bits() || (value.is_nan() && f32::from_bits(word).is_nan())
        };
        // An `OpConstant` of four words.
        assert!(
            words.windows(4).any(|words| words[0] == 4 << 16 | 43 && is_value(words[3])),
            "{value}"
        );
    }
}
