//! What the linker and the loader make of the SDK's libraries, alone and beside the originals.

use std::path::{Path, PathBuf};
use std::process::Command;

use spirant_testing::skip;

use crate::{
    OUR_MODULE, SDK, command, consumer, dynamic_entries, empty_folder, has, needed_from_sdk, run,
};

/// What a consumer prints as the generator of a module of the original glslang.
const GLSLANG_GENERATOR: u32 = 8;

/// The start of a command that builds sources of `consumers` on an SDK.
fn compiler(sdk: &Path, sources: &[&str], output: &Path) -> Command {
    let is_c = sources[0].ends_with(".c");
    let mut compiler = command(if is_c { "cc" } else { "c++" });
    compiler.args(["-Wall", "-Wextra", "-Werror", if is_c { "-std=c11" } else { "-std=c++17" }]);
    compiler.arg("-isystem").arg(sdk.join("include")).arg("-L").arg(sdk.join("lib"));
    compiler.args(sources.iter().map(|source| consumer("sources").join(source)));
    compiler.arg("-o").arg(output);
    compiler
}

/// The folder of the original libraries.
fn reference() -> Option<PathBuf> {
    let reference = std::env::var_os("SPIRANT_PEERS").map(PathBuf::from);
    let reference = reference.filter(|folder| folder.join("include/glslang").exists());
    if reference.is_none() {
        skip("`SPIRANT_PEERS` does not name the reference libraries");
    }
    reference
}

#[test]
#[ignore = "slow"]
fn each_name_of_the_loader_is_a_soname_and_leads_to_the_functions() {
    if !has(&["cc", "objdump"]) {
        return;
    }
    let load = empty_folder("load").join("load");
    run(compiler(&SDK, &["load.c"], &load).arg("-ldl"));

    let libraries = [
        ("libshaderc_shared.so.1", "shaderc_compile_into_spv"),
        ("libshaderc.so.1", "spirant_reflect_module"),
        ("libglslang.so.16", "glslang_shader_parse"),
        ("libSPIRV.so.16", "glslang_program_SPIRV_generate"),
        ("libglslang-default-resource-limits.so.16", "glslang_default_resource"),
        ("libSPIRV-Tools-shared.so", "spvValidateBinary"),
        ("SPIRV-Tools/libSPIRV-Tools.so", "spvBinaryParse"),
        ("SPIRV-Tools/libSPIRV-Tools-opt.so", "spvOptimizerRun"),
    ];
    for (name, function) in libraries {
        let library = SDK.join("lib").join(name);
        let soname = library.file_name().unwrap().to_str().unwrap();
        assert_eq!(dynamic_entries(&library, "SONAME"), [soname]);
        run(command(&load).arg(&library).arg(function));
    }
}

/// The functions of the C interfaces that `nm` lists for a library of the SDK.
fn functions(library: &str, table: &str) -> Vec<String> {
    let listing = run(command("nm").args([table, "--defined-only"]).arg(SDK.join(library)));
    let names = listing.lines().filter_map(|line| Some(line.split_once(" T ")?.1));
    let prefixes = ["glslang", "shaderc", "spirant", "spv", "Sh"];
    let is_ours = |name: &&str| prefixes.iter().any(|prefix| name.starts_with(prefix));
    names.filter(is_ours).map(str::to_owned).collect()
}

#[test]
#[ignore = "slow"]
fn each_function_is_in_exactly_one_shared_library() {
    if !has(&["nm"]) {
        return;
    }
    let mut all = functions("lib/libshaderc_combined.a", "--extern-only");
    let mut shared = functions("lib/libshaderc_shared.so", "--dynamic");
    assert!(!shared.iter().any(|name| name.starts_with("spv")));
    shared.extend(functions("lib/libSPIRV-Tools-shared.so", "--dynamic"));

    all.sort();
    shared.sort();
    assert!(all.iter().any(|name| name == "spvValidate"));
    assert_eq!(shared, all, "see the lists in sdk/exports");
}

#[test]
#[ignore = "slow"]
fn each_linker_takes_an_old_list_of_libraries() {
    let libraries = "-lglslang -lSPIRV -lMachineIndependent -lGenericCodeGen -lOSDependent \
        -lOGLCompiler -lHLSL -lSPVRemapper -lglslang-default-resource-limits -lshaderc \
        -lshaderc_util -lSPIRV-Tools-opt -lSPIRV-Tools-link -lSPIRV-Tools";

    for linker in ["bfd", "gold", "lld"] {
        if !has(&["c++", "objdump", &format!("ld.{linker}")]) {
            continue;
        }
        for mode in ["-Bdynamic", "-Bstatic"] {
            let program = empty_folder("linkers").join("pipeline");
            let mut compiler = compiler(&SDK, &["main.cpp", "pipeline.cpp"], &program);
            compiler.args([format!("-fuse-ld={linker}"), format!("-Wl,--as-needed,{mode}")]);
            run(compiler.args(libraries.split(' ')).args(["-Wl,-Bdynamic", "-ldl", "-pthread"]));

            // SPIRV-Tools is static, and a linker may then take glslang from that archive too.
            for needed in needed_from_sdk(&program) {
                assert_eq!((mode, &*needed), ("-Bdynamic", "libshaderc_shared.so.1"), "{linker}");
            }
            assert_eq!(run(command(program).env("LD_LIBRARY_PATH", SDK.join("lib"))), OUR_MODULE);
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_c_program_that_was_built_on_the_originals_runs_on_ours() {
    let Some(reference) = reference().filter(|_| has(&["cc"])) else { return };
    let search_path = std::env::join_paths([SDK.join("lib"), SDK.join("lib/SPIRV-Tools")]).unwrap();

    let programs = [
        ("shaderc.c", "-lshaderc", ""),
        ("glslang.c", "-lglslang -lSPIRV -lglslang-default-resource-limits", OUR_MODULE),
        ("tools.c", "-lSPIRV-Tools-opt -lSPIRV-Tools -lSPIRV-Tools-link", "spirant\n"),
    ];
    for (source, libraries, expected) in programs {
        let program = empty_folder("prebuilt").join("program");
        let mut compiler = compiler(&reference, &[source], &program);
        run(compiler.arg("-Wl,--no-as-needed").args(libraries.split(' ')));
        assert_eq!(run(command(program).env("LD_LIBRARY_PATH", &search_path)), expected);
    }
}

#[test]
#[ignore = "slow"]
fn a_plugin_on_the_originals_works_in_a_program_on_ours() {
    let Some(reference) = reference().filter(|_| has(&["c++", "pkg-config"])) else { return };
    let folder = empty_folder("plugin");
    let plugin = folder.join("plugin.so");
    let mut plugin_compiler = compiler(&reference, &["pipeline.cpp"], &plugin);
    plugin_compiler.args(["-shared", "-fPIC", "-lglslang", "-lglslang-default-resource-limits"]);
    plugin_compiler.args(["-lSPIRV-Tools-opt", "-lSPIRV-Tools"]);
    run(plugin_compiler.arg(format!("-Wl,-rpath,{}", reference.join("lib").display())));

    let mut pkg_config = command("pkg-config");
    pkg_config.env("PKG_CONFIG_PATH", SDK.join("lib/pkgconfig"));
    let libraries = run(pkg_config.args(["--libs", "glslang", "SPIRV-Tools"]));

    // With `-rdynamic`, the host offers the plugin every symbol that is not hidden.
    let host = folder.join("host");
    let mut host_compiler = compiler(&SDK, &["host.cpp", "pipeline.cpp"], &host);
    host_compiler.arg("-rdynamic").args(libraries.split_whitespace());
    run(host_compiler.arg(format!("-Wl,-rpath,{}", SDK.join("lib").display())));

    // The originals may need a later C++ library than the system's.
    let mut host = command(host);
    host.arg(plugin).env("LD_PRELOAD", reference.join("lib/libstdc++.so.6"));
    assert_eq!(run(&mut host), format!("host 0\nplugin {GLSLANG_GENERATOR}\n"));
}

#[test]
#[ignore = "slow"]
fn the_folder_lib_leaves_the_original_spirv_tools_to_a_driver() {
    let Some(reference) = reference().filter(|_| has(&["cc"])) else { return };
    let program = empty_folder("driver").join("program");
    let mut compiler = compiler(&reference, &["tools.c"], &program);

    // libshaderc comes first, as in a program that has it before it loads a driver.
    run(compiler.args(["-Wl,--no-as-needed", "-lshaderc", "-lSPIRV-Tools-opt", "-lSPIRV-Tools"]));
    let search_path = std::env::join_paths([SDK.join("lib"), reference.join("lib")]).unwrap();
    assert_eq!(run(command(program).env("LD_LIBRARY_PATH", search_path)), "original\n");
}
