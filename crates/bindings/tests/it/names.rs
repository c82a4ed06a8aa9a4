//! No name in a module breaks the generated code, or adds code to it.

use std::process::Command;

use spirant::glsl::Names;
use spirant::reflect::Pipeline;
use spirant::{Compiler, TargetEnv};
use spirant_bindings::{BindingsOptions, HostLanguage, generate};

use crate::{LANGUAGES, SCENE, assert_compiles, bindings};

/// Each name is that of a member of one block. With `everywhere` it also names a structure that
/// this member is, a sampler and a specialization constant.
fn module_with(names: &[&[u8]], everywhere: bool) -> Vec<u32> {
    let mut text = b"OpEntryPoint GLCompute %main \"main\" OpName %B \"B\" OpDecorate %v Binding 0
        %int = OpTypeInt 32 1 %sampler = OpTypeSampler %ps = OpTypePointer UniformConstant %sampler"
        .to_vec();
    let mut members = String::new();
    for (n, name) in names.iter().enumerate() {
        let escaped = name.iter().flat_map(|&byte| [b'\\', byte]);
        let quoted: Vec<u8> = b" \"".iter().copied().chain(escaped).chain(*b"\" ").collect();
        let mut line = format!(" OpMemberDecorate %B {n} Offset {} OpMemberName %B {n}@", 4 * n);
        if everywhere {
            let binding = n + 1;
            line += &format!(
                "OpName %s{n}@ OpMemberName %s{n} 0@ OpMemberDecorate %s{n} 0 Offset 0
                OpName %v{n}@ OpDecorate %v{n} Binding {binding} OpName %c{n}@
                OpDecorate %c{n} SpecId {n} %s{n} = OpTypeStruct %int
                %v{n} = OpVariable %ps UniformConstant %c{n} = OpSpecConstant %int 0"
            );
        }
        members += &if everywhere { format!(" %s{n}") } else { " %int".into() };
        text.extend(line.split('@').map(str::as_bytes).collect::<Vec<_>>().join(&quoted[..]));
    }
    let end = " %p = OpTypePointer Uniform %B %v = OpVariable %p Uniform";
    text.extend(format!(" %B = OpTypeStruct{members}{end}").bytes());
    spirant::asm::assemble(&text, spirant::spirv::Grammar::builtin(), &Default::default()).unwrap()
}

#[test]
fn any_bytes_become_distinct_identifiers() {
    let words = "type type_ type_2 Self self crate _ __ ___x _X 0 9lives u32 f32 usize Default From
        generated core bytemuck B B_2 _pad0 _pad1 int class struct this uint32_t uint8_t size_t NULL
        offsetof assert static_assert linux errno INT32_MAX SCENE_SET_COUNT SCENE_B_BINDING
        SET_COUNT SetLayoutBinding scene_B shaders scene std SPIRANT_scene_H SPIRANT_scene_HPP a.b
        a-b a_b aB member3 member63
        r#fn __LINE__ _Bool défini 名前 x;evil();// x*/evil/* \"evil\\ {evil}";
    let mut names: Vec<&[u8]> = words.split_whitespace().map(str::as_bytes).collect();
    names.extend([&b""[..], b"", b"x\n#error evil\n", b"\xff\xfe", b"a\x1b[2J", b"x??/", b"int"]);

    let words = module_with(&names, true);
    for language in LANGUAGES {
        let code = bindings(&words, language);
        assert_compiles(&code, language);
        assert!(code.is_ascii() && !code.contains(" evil") && !code.contains("evil("));
    }
}

#[test]
fn a_name_that_needs_no_change_keeps_its_spelling() {
    let code = bindings(&module_with(&[b"type", b"type_", b"_pad0"], false), HostLanguage::Rust);
    for (name, offset) in [("type_2", 0), ("type_", 4), ("_pad0", 8), ("_pad0_2", 12)] {
        assert!(code.contains(&format!("offset_of!(B, {name}) == {offset}")), "{code}");
    }
}

#[test]
fn no_field_is_a_macro_of_the_c_library() {
    let headers = "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp
        signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string
        threads time uchar wchar wctype";
    let includes: String =
        headers.split_whitespace().map(|name| format!("#include <{name}.h>\n")).collect();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.c"), &includes).unwrap();
    let mut command = Command::new("cc");
    command.args(["-std=c11", "-dM", "-E", "all.c"]).current_dir(&folder);

    // Other C libraries define more than the standard allows them.
    let listing = command.output().ok().filter(|_| cfg!(all(unix, target_env = "gnu")));
    let Some(listing) = listing.filter(|listing| listing.status.success()) else {
        return spirant_testing::skip("there is no `cc` with the GNU C library");
    };
    let listing = String::from_utf8(listing.stdout).unwrap();
    let macros = listing.lines().filter_map(|line| line.split(' ').nth(1));
    let macros: Vec<&str> = macros.filter(|name| !name.contains('(')).collect();
    assert!(macros.contains(&"EOF"));

    let names: Vec<&[u8]> = macros.iter().map(|name| name.as_bytes()).collect();
    let code = bindings(&module_with(&names, false), HostLanguage::C);
    let fields = code.lines().filter_map(|line| line.strip_prefix("  int32_t ")?.split(';').next());
    let kept: Vec<&str> = fields.filter(|field| macros.contains(field)).collect();
    assert_eq!(kept, [""; 0]);
}

#[test]
fn the_name_of_the_bindings_may_be_anything() {
    let pipeline = Pipeline::new([("a", spirant::reflect(&module_with(&[b"t"], true)).unwrap())]);
    let pipeline = pipeline.unwrap();
    for name in ["", "int", "size", "2d\n#error", "log", "_"] {
        for language in [HostLanguage::C, HostLanguage::Cpp] {
            let code = generate(&pipeline, &BindingsOptions::new(language).name(name)).unwrap();
            assert_compiles(&format!("#include <math.h>\n{code}"), language);
        }
    }
}

#[test]
fn a_stripped_module_gets_names_from_its_numbers() {
    let compiler = Compiler::new().target(TargetEnv::VULKAN_1_2).names(Names::None);
    let words = compiler.compile("a.comp", SCENE).unwrap().words;
    for language in LANGUAGES {
        assert_compiles(&bindings(&words, language), language);
    }
    let code = bindings(&words, HostLanguage::Rust);
    assert!(code.contains("offset_of!(Set1Binding3, member2) == 8"), "{code}");
    assert!(code.contains("pub struct PushConstants"));
}
