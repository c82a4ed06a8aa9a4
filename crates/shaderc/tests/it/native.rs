//! The built library and its headers, as programs in C and C++ see them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use spirant_testing::skip;

/// Cargo puts the shared library beside the test's executable.
fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().into()
}

#[test]
fn c_and_cpp_programs_run() {
    let libraries = library_folder().display().to_string();
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");

    for (compiler, standard, source) in [
        ("cc", "-std=c11", "threads.c"),
        ("cc", "-std=c99", "reflect.c"),
        ("c++", "-std=c++11", "wrapper.cpp"),
    ] {
        let mut build = Command::new(compiler);
        build.current_dir(env!("CARGO_MANIFEST_DIR"));
        build.args([standard, "-Wall", "-Wextra", "-Werror", "-pthread", "-Iinclude"]);
        build.arg(format!("tests/it/{source}"));
        build.args([format!("-L{libraries}"), format!("-Wl,-rpath,{libraries}")]);

        let Ok(built) = build.args(["-lshaderc_shared", "-o"]).arg(&program).status() else {
            skip(&format!("there is no `{compiler}` for {source}"));
            continue;
        };
        assert!(built.success() && Command::new(&program).status().unwrap().success(), "{source}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_header_declares_exactly_the_functions_that_are_exported() {
    let library = library_folder().join("libshaderc_shared.so");
    let Ok(listing) = Command::new("nm").args(["-D", "--defined-only"]).arg(library).output()
    else {
        return skip("there is no `nm`");
    };
    let listing = String::from_utf8(listing.stdout).unwrap();
    let is_ours = |word: &&str| word.starts_with("shaderc_") || word.starts_with("spirant_");
    let exported: BTreeSet<&str> = listing.split_whitespace().filter(is_ours).collect();

    // A function's name is the last word before its parameters.
    let header = concat!(
        include_str!("../../include/shaderc/shaderc.h"),
        include_str!("../../include/shaderc/spirant_reflect.h")
    );
    let declarations = header.split("SHADERC_EXPORT ").skip(1);
    let declared: BTreeSet<&str> = declarations
        .map(|text| text.split('(').next().unwrap().rsplit(' ').next().unwrap())
        .collect();

    assert!(declared.contains("shaderc_compile_into_spv"));
    assert_eq!(declared, exported);
}
