//! Compiles or loads each header whose toolchain is present, and looks for known lines in all of
//! them.

use std::fs;
use std::process::Command;

use spirant_grammar::Grammar;
use spirant_headers::{HeaderFile, Language, headers};

fn all_headers() -> Vec<HeaderFile> {
    Language::ALL.iter().flat_map(|&(_, language)| headers(Grammar::builtin(), language)).collect()
}

/// Runs a command among the headers and one more file.
fn run_with(file: &str, source: &str, command: &str) {
    let folder = tempfile::tempdir().unwrap();
    for header in all_headers() {
        let path = folder.path().join(header.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, header.text).unwrap();
    }
    fs::write(folder.path().join(file), source).unwrap();

    let words: Vec<&str> = command.split(' ').collect();
    let run =
        |arguments: &[&str]| Command::new(words[0]).args(arguments).current_dir(&folder).output();
    let answers = |flag| run(&[flag]).is_ok_and(|output| output.status.success());
    if !answers("--version") && !answers("-v") {
        return spirant_testing::skip(&format!("there is no `{}`", words[0]));
    }
    let output = run(&words[1..]).unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_c_headers_compile_together() {
    let includes = headers(Grammar::builtin(), Language::C)
        .into_iter()
        .map(|header| format!("#include \"{}\"\n", header.path));
    let check = "_Static_assert(
        SpvOpIAdd == 128 && GLSLstd450Sin == 13 && OpenCLstd_SAbs_diff == 142, \"\");\n";
    let source = includes.collect::<String>() + check;
    run_with("use.c", &source, "cc -std=c11 -DSPV_ENABLE_UTILITY_CODE -Werror -fsyntax-only use.c");
}

#[test]
fn the_cpp_headers_compile() {
    let command = "c++ -std=c++11 -DSPV_ENABLE_UTILITY_CODE -Wall -Werror -fsyntax-only use.cpp";
    let check = "static_assert(spv::DimCube == 3 && OpenCLLIB::FClamp == 95, \"\");";
    run_with(
        "use.cpp",
        &format!("#include \"spirv.hpp\"\n#include \"OpenCL.std.h\"\n{check}"),
        command,
    );
    let check = "using Mask = spv::LoopControlMask;
        static_assert(unsigned(Mask::Unroll | Mask::DontUnroll) == 3, \"\");";
    run_with("use.cpp", &format!("#include \"spirv.hpp11\"\n{check}"), command);
}

#[test]
fn the_rust_module_compiles() {
    let source = "mod spirv;
        const _: () = assert!(spirv::Op::OpIAdd.0 == 128);
        const _: () = assert!(spirv::LoopControl::DontUnroll.0 == 2);";
    run_with(
        "lib.rs",
        source,
        "rustc --edition 2021 --crate-type lib --emit metadata -D warnings lib.rs",
    );
}

#[test]
fn the_python_lua_and_java_headers_load() {
    run_with(
        "use.py",
        "from spirv import spv\nassert spv['Dim']['Dim2D'] == 1\n",
        "python3 use.py",
    );
    run_with("use.lua", "dofile('spirv.lua') assert(spv.Dim.Dim2D == 1)", "lua use.lua");
    let source = "class Use { int value = org.khronos.spv.Spv.Dim.Dim2D.value; }";
    run_with("Use.java", source, "javac -cp . Use.java");
}

#[test]
fn the_json_header_gives_masks_as_shifts() {
    let document: serde_json::Value =
        serde_json::from_str(&headers(Grammar::builtin(), Language::Json)[0].text).unwrap();
    assert_eq!(document["spv"]["meta"]["MagicNumber"], 0x0723_0203);
    let enumerations = document["spv"]["enum"].as_array().unwrap();
    let first_mask = enumerations.iter().find(|enumeration| enumeration["Type"] == "Bit").unwrap();
    assert_eq!(first_mask["Values"]["Grad"], 2);
}

#[test]
fn each_language_spells_names_as_its_published_header_does() {
    let headers = all_headers();
    for (path, line) in [
        ("spirv.h", "SpvCooperativeMatrixReduce2x2Mask = 0x00000004,"),
        ("spirv.h", "case SpvOpString: *hasResult = true; *hasResultType = false; break;"),
        ("spirv.hpp11", "case Dim::Dim1D: return \"1D\";"),
        ("spirv.cs", "public enum LoopControlShift"),
        ("spirv.bf", "public const uint32 OpCodeMask = 0xffff;"),
        ("spv.d", "_1D = 0,"),
        ("spirv.lua", "MaskNone = 0,"),
        ("org/khronos/spv/Spv.java", "Max(0x7fffffff);"),
        ("DebugInfo.h", "DebugInfoFlagIsPublic = 0x03,"),
        ("AMD_gcn_shader.h", "AMD_gcn_shaderTimeAMD = 3,"),
        ("OpenCL.std.h", "OpenCLstd_S_Upsample = 165,"),
    ] {
        let header = headers.iter().find(|header| header.path == path).unwrap();
        assert!(header.text.lines().any(|written| written.trim() == line), "{path} lacks {line}");
    }
}
