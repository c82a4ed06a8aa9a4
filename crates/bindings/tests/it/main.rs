//! Bindings of written shaders. `spirant-difftest` runs those of random blocks on a device.

mod layouts;
mod names;

use std::process::Command;

use spirant::reflect::Pipeline;
use spirant::{Compiler, TargetEnv};
use spirant_bindings::{BindingsError, BindingsOptions, HostLanguage, generate};

const SCENE: &str = include_str!("scene.comp");
const LANGUAGES: [HostLanguage; 3] = [HostLanguage::Rust, HostLanguage::C, HostLanguage::Cpp];

fn compile(name: &str, source: &str) -> Vec<u32> {
    Compiler::new().target(TargetEnv::VULKAN_1_2).compile(name, source).unwrap().words
}

fn try_bindings(modules: &[Vec<u32>], language: HostLanguage) -> Result<String, BindingsError> {
    let modules = modules.iter().map(|words| ("a.spv", spirant::reflect(words).unwrap()));
    generate(&Pipeline::new(modules).unwrap(), &BindingsOptions::new(language).name("scene"))
}

fn bindings(words: &[u32], language: HostLanguage) -> String {
    try_bindings(&[words.into()], language).unwrap()
}

/// The compilers must take the code without a warning. The header for C is also tried as C++.
#[track_caller]
fn assert_compiles(code: &str, language: HostLanguage) {
    const FLAGS: &str = "-Wall -Wextra -pedantic -Werror -fsyntax-only";
    let commands = match language {
        HostLanguage::Rust => {
            vec!["rustc --edition=2024 -Dwarnings --crate-type=lib --emit=metadata".into()]
        }
        HostLanguage::C => {
            vec![format!("cc -std=gnu11 {FLAGS} -xc"), format!("c++ -std=c++11 {FLAGS} -xc++")]
        }
        _ => vec![format!("c++ -std=gnu++20 {FLAGS} -xc++")],
    };

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("code"), code).unwrap();

    // Clang warns of unused constants in a main file, which a header never is.
    std::fs::write(folder.path().join("user"), "#include \"code\"\n").unwrap();
    let main_file = if language == HostLanguage::Rust { "code" } else { "user" };
    for command in commands {
        let words: Vec<&str> = command.split(' ').chain([main_file]).collect();
        match Command::new(words[0]).args(&words[1..]).current_dir(&folder).output() {
            Ok(run) => assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr)),
            Err(_) => spirant_testing::skip(&format!("there is no `{}`", words[0])),
        }
    }
}

#[test]
fn each_language() {
    let words = compile("a.comp", SCENE);
    for (language, name) in LANGUAGES.into_iter().zip(["rust", "c", "cpp"]) {
        let code = bindings(&words, language);
        assert_compiles(&code, language);
        insta::assert_snapshot!(name, code);
    }
}

#[test]
fn bytemuck_is_derived_only_on_request() {
    let pipeline = Pipeline::new([("a", spirant::reflect(&compile("a.comp", SCENE)).unwrap())]);
    let pipeline = pipeline.unwrap();
    let options = BindingsOptions::new(HostLanguage::Rust);
    assert!(!generate(&pipeline, &options).unwrap().contains("bytemuck"));

    let code = generate(&pipeline, &options.bytemuck(true)).unwrap();
    assert_eq!(code.matches("::bytemuck::Pod").count(), code.matches("pub struct").count());
}

#[test]
fn the_ends_of_a_pipeline_have_constants_for_their_locations() {
    let vertex = "#version 450
        layout(location = 2) in vec3 inPosition; layout(location = 0) out float between;
        void main() {}";
    let fragment = "#version 450\nlayout(location = 1) out vec4 colour; void main() {}";
    let modules = [compile("a.vert", vertex), compile("a.frag", fragment)];
    let code = try_bindings(&modules, HostLanguage::Rust).unwrap();

    assert!(code.contains("IN_POSITION_LOCATION: u32 = 2;"));
    assert!(code.contains("COLOUR_LOCATION: u32 = 1;"));
    assert!(code.contains("VertexAttribute { location: 2, format: 106, size: 12 }"));
    assert!(!code.contains("BETWEEN"));
}
