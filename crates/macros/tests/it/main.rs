//! The macro as a user calls it.

use spirant_macros::include_glsl;

#[test]
fn options_reach_the_compiler() {
    static PLAIN: &[u32] = include_glsl!("tests/it/shaders/tint.frag", define = "GAIN=2.5");
    let tuned = include_glsl!(
        "tests/it/shaders/tint.frag",
        define = "GAIN=2.5",
        stage = "fragment",
        target = "vulkan1.2",
        optimize = "size",
    );
    assert!(PLAIN.contains(&2.5f32.to_bits()));
    assert_eq!((PLAIN[1], tuned[1]), (0x0001_0000, 0x0001_0500));
    assert!(tuned.len() < PLAIN.len());
}

/// Whether a module holds this text, which starts at a word.
fn holds(words: &[u32], text: &str) -> bool {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    String::from_utf8_lossy(&bytes).contains(text)
}

macro_rules! tint {
    ($name:expr $(, $($options:tt)*)?) => {
        include_glsl!(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/shaders/", $name, '.', "frag"),
            define = concat!("GAIN=", 2.5),
            $($($options)*)?
        )
    };
}

#[test]
fn a_path_may_be_made_of_parts() {
    let plain = include_glsl!("tests/it/shaders/tint.frag", define = "GAIN=2.5");
    assert_eq!(tint!("tint"), plain);
    assert_eq!(tint!(concat!("ti", "nt")), plain);
}

#[test]
fn names_and_debug_information_are_kept_on_request() {
    assert!(!holds(tint!("tint", optimize = "size"), "colour"));
    assert!(holds(tint!("tint", optimize = "size", names = "interface"), "colour"));
    assert!(!holds(tint!("tint", names = "none"), "colour"));
    assert!(holds(tint!("tint", debug = "lines"), "void main"));
    assert!(holds(tint!("tint", debug = "variables"), "NonSemantic.Shader.DebugInfo"));
}

spirant_macros::glsl_module!(
    /// Two stages, of which the optimizer takes names and a block.
    pub(crate) mod lit,
    source = "#version 450
        #pragma shader_stage(vertex)
        layout(binding = 1) uniform Unused { float type; mat3 turn; };
        layout(location = 3) in vec4 position;
        void main() { gl_Position = position; }",
    "tests/it/shaders/tint.frag",
    define = "GAIN=2.5",
    optimize = "performance",
);

#[test]
fn a_module_has_the_words_and_the_types() {
    assert_eq!(lit::FRAG, tint!("tint", optimize = "performance"));
    assert!(!holds(lit::VERT, "Unused"));

    let block = lit::Unused { type_: 1.0, ..Default::default() };
    assert_eq!((size_of_val(&block), lit::UNUSED_BINDING), (64, 1));
    assert_eq!(lit::VERTEX_ATTRIBUTES[0].location, lit::POSITION_LOCATION);
}

#[test]
fn inline_source_includes_from_the_folder_of_the_package() {
    let words = include_glsl!(
        source = r#"#version 450
            #include "tests/it/shaders/tint.glsl"
            void main() { gl_FragDepth = tint(gl_FragCoord).z; }"#,
        stage = "frag",
        define = "GAIN=2.5",
    );
    assert!(words.contains(&2.5f32.to_bits()));
}
