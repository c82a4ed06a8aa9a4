//! The library as a user calls it. The examples in its documentation show the rest.

#![cfg(feature = "glsl")]

mod allocations;

use std::fs;

use spirant::glsl::{Client, NoIncludes, Severity};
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
    let mut compiler = Compiler::new();
    compiler.options.client = Client::None;
    assert_eq!(compiler.compile("a.vert", "void main() {}").unwrap_err().count(Severity::Error), 1);
    assert!(
        compiler.compile_file("none.vert", &mut NoIncludes).unwrap_err().to_string().contains("cannot read none.vert")
    );
}

#[test]
fn the_caller_decides_what_an_include_may_reach() {
    let folder = tempfile::tempdir().unwrap();
    let (inside, secret) = (folder.path().join("shaders"), folder.path().join("secret"));
    fs::create_dir(&inside).unwrap();
    fs::write(inside.join("open"), "").unwrap();
    fs::write(&secret, "").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, inside.join("link")).unwrap();

    let source = |name: &str| Source::new("a.vert", format!("#version 450\n#include <{name}>"));
    let reaches =
        |name: &str, mut includer: FileIncluder| Compiler::new().preprocess(source(name), None, &mut includer).is_ok();
    let (free, confined) =
        (FileIncluder::new().search(&inside), FileIncluder::new().search(&inside).confine_to(&inside));
    assert!(reaches("open", confined.clone()) && reaches("../secret", free.clone()));
    for name in ["../secret", secret.to_str().unwrap(), "link"] {
        assert!(!reaches(name, confined.clone()), "{name}");
    }
    assert!(!reaches("/dev/null", free));
    assert!(Compiler::new().compile("a.vert", &source(secret.to_str().unwrap()).text).is_err());
}
