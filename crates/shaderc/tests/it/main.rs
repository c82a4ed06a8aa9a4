//! The library through its C functions, from Rust and, where there is a compiler, from C and C++.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use shaderc_shared::*;

const EMPTY: &str = "#version 450\nvoid main() {}";

/// The status of compiling to assembly, and that text followed by the messages.
fn compile(
    source: &str,
    kind: shaderc_shader_kind,
    set: impl FnOnce(shaderc_compile_options_t),
) -> (u32, String) {
    let options = shaderc_compile_options_initialize();
    set(options);
    let text = source.as_ptr().cast();
    let name = c"a".as_ptr();
    unsafe {
        let result = shaderc_compile_into_spv_assembly(
            null_mut(),
            text,
            source.len(),
            kind,
            name,
            null(),
            options,
        );
        let parts = [shaderc_result_get_bytes(result), shaderc_result_get_error_message(result)];
        let text = parts
            .iter()
            .filter(|part| !part.is_null())
            .map(|&part| CStr::from_ptr(part).to_string_lossy());
        let outcome = (shaderc_result_get_compilation_status(result), text.collect());
        shaderc_result_release(result);
        shaderc_compile_options_release(options);
        outcome
    }
}

#[track_caller]
fn assert_gives(
    source: &str,
    status: u32,
    expected: &str,
    set: impl FnOnce(shaderc_compile_options_t),
) {
    let outcome = compile(source, shaderc_vertex_shader, set);
    assert!(outcome.0 == status && outcome.1.contains(expected), "{outcome:?}");
}

#[test]
fn the_kind_forces_or_suggests_the_stage() {
    let pragma = "#version 460\n#pragma shader_stage(compute)\nvoid main() {}";
    assert!(compile(pragma, shaderc_fragment_shader, drop).1.contains("OpEntryPoint Fragment"));
    assert!(
        compile(pragma, shaderc_glsl_default_mesh_shader, drop)
            .1
            .contains("OpEntryPoint GLCompute")
    );
    assert!(
        compile(EMPTY, shaderc_glsl_default_fragment_shader, drop)
            .1
            .contains("OpEntryPoint Fragment")
    );
    assert_eq!(
        compile(EMPTY, shaderc_glsl_infer_from_source, drop).0,
        shaderc_compilation_status_invalid_stage
    );
}

#[test]
fn options_reach_the_compiler() {
    let warns = "#version 450\n#extension GL_none : enable\nvoid main() {}";
    let uses = "#version 450\nuniform U { vec4 a; };\nvoid main() { gl_Position = min(a, gl_MaxVertexAttribs); }";
    let bind = |options| unsafe { shaderc_compile_options_set_auto_bind_uniforms(options, true) };
    unsafe {
        assert_gives(EMPTY, 0, "Version: 1.5", |it| {
            shaderc_compile_options_set_target_env(it, 0, 0x40_2000)
        });
        assert_gives(EMPTY, 0, "Version: 1.4", |it| {
            shaderc_compile_options_set_target_spirv(it, shaderc_spirv_version_1_4);
            shaderc_compile_options_set_target_env(
                it,
                shaderc_target_env_vulkan,
                shaderc_env_version_vulkan_1_1,
            );
        });
        assert_gives("void main() {}", 0, "ESSL 310", |it| {
            shaderc_compile_options_set_forced_version_profile(it, 310, 3)
        });
        assert_gives(EMPTY, 0, "OpLine", |it| shaderc_compile_options_set_generate_debug_info(it));
        assert_gives(warns, 0, "a:2: warning: '#extension' : extension not supported", drop);
        assert_gives(warns, 2, "a:2: error:", |it| {
            shaderc_compile_options_set_warnings_as_errors(it)
        });
        assert_gives(uses, 0, "%float 16", bind);
        assert_gives(uses, 0, "%float 99", |it| {
            bind(it);
            shaderc_compile_options_set_limit(it, 4, 99);
        });
        assert_gives(uses, 0, "Binding 7", |it| {
            bind(it);
            shaderc_compile_options_set_binding_base(it, shaderc_uniform_kind_buffer, 7);
            shaderc_compile_options_set_binding_base_for_stage(
                it,
                shaderc_fragment_shader,
                shaderc_uniform_kind_buffer,
                9,
            );
        });
        assert_gives(uses, 0, "NMin", |it| {
            bind(it);
            shaderc_compile_options_set_nan_clamp(it, true);
        });
    }
}

#[test]
fn options_that_cannot_be_honoured_are_errors() {
    let refused = shaderc_compilation_status_compilation_error;
    unsafe {
        assert_gives(EMPTY, refused, "HLSL", |it| {
            shaderc_compile_options_set_source_language(it, 1)
        });
        assert_gives(EMPTY, refused, "target environment", |it| {
            shaderc_compile_options_set_target_env(it, 3, 0)
        });
        assert_gives(EMPTY, refused, "SPIR-V", |it| {
            shaderc_compile_options_set_target_spirv(it, 7)
        });
        assert_gives(EMPTY, refused, "451", |it| {
            shaderc_compile_options_set_forced_version_profile(it, 451, 0)
        });
    }
    assert_gives("#version 450\n#include \"b\"", 2, "no include callbacks", drop);
}

#[test]
fn only_a_missing_stage_is_an_invalid_stage() {
    let status = |code: &str| {
        compile(&format!("#version 450\n{code}"), shaderc_glsl_infer_from_source, drop).0
    };
    assert_eq!(status("// shader_stage\nvoid main() {}"), shaderc_compilation_status_invalid_stage);
    for code in ["#error", "#pragma shader_stage(none)", "#pragma shader_\\\nstage(vertex)\n]"] {
        assert_eq!(status(code), shaderc_compilation_status_compilation_error, "{code}");
    }
    let cut_short = "#version 450\n#include <none>\n#pragma shader_stage(vertex)";
    assert_eq!(compile(cut_short, shaderc_glsl_infer_from_source, drop).1.lines().count(), 1);
}

/// Finds only standard includes: `outer` from anywhere, and any other from `outer`, whose name is
/// not UTF-8.
unsafe extern "C" fn resolve(
    _: *mut c_void,
    name: *const c_char,
    kind: c_int,
    from: *const c_char,
    _: usize,
) -> *mut shaderc_include_result {
    let (name, content) =
        match unsafe { (CStr::from_ptr(name).to_bytes(), CStr::from_ptr(from).to_bytes()) } {
            _ if kind != shaderc_include_type_standard as c_int => (c"", c"not beside it"),
            (b"outer", _) => (c"caf\xe9", c"#include \"inner\"\n#include \"again\""),
            (_, b"caf\xe9") => (c"inner", c"#pragma once\nvoid main() {}"),
            _ => (c"", c"nowhere"),
        };
    Box::into_raw(Box::new(shaderc_include_result {
        source_name: name.as_ptr(),
        source_name_length: name.count_bytes(),
        content: content.as_ptr(),
        content_length: content.count_bytes(),
        user_data: null_mut(),
    }))
}

unsafe extern "C" fn release(_: *mut c_void, result: *mut shaderc_include_result) {
    drop(unsafe { Box::from_raw(result) });
}

#[test]
fn a_quoted_include_is_asked_for_again_as_a_standard_one() {
    let set = |options| unsafe {
        shaderc_compile_options_set_include_callbacks(
            options,
            Some(resolve),
            Some(release),
            null_mut(),
        );
    };

    assert_gives("#version 450\n#include \"outer\"", 0, "OpEntryPoint", set);
    assert_gives(
        "#version 450\n#include \"other\"",
        2,
        "'#include' : cannot include `other`: nowhere",
        set,
    );
}

#[test]
fn the_assembler_takes_empty_text_and_a_final_zero() {
    for (text, length) in
        [("", 20), ("\0", 20), ("OpNop\0", 24), ("OpNop\n\0", 24), ("OpNop\0OpNop", 0)]
    {
        unsafe {
            let result =
                shaderc_assemble_into_spv(null_mut(), text.as_ptr().cast(), text.len(), null_mut());
            assert_eq!(shaderc_result_get_length(result), length, "{text:?}");
            shaderc_result_release(result);
        }
    }
}

#[test]
fn null_is_harmless() {
    unsafe {
        shaderc_compile_options_set_invert_y(null_mut(), true);
        shaderc_compile_options_release(shaderc_compile_options_clone(null_mut()));
        let result = shaderc_compile_into_spv(null_mut(), null(), 9, 0, null(), null(), null_mut());
        assert_eq!(
            (shaderc_result_get_num_errors(result), shaderc_result_get_length(result)),
            (1, 0)
        );
        shaderc_result_release(result);
        shaderc_result_release(null_mut());
    }
}

#[test]
fn versions_are_parsed() {
    let parse = |text: &CStr| {
        let mut version = 0;
        let mut profile = 0;
        unsafe { shaderc_parse_version_profile(text.as_ptr(), &mut version, &mut profile) }
            .then_some((version, profile))
    };
    assert_eq!(
        [c"450", c"450core", c"310es", c"451"].map(parse),
        [Some((450, 0)), Some((450, 1)), Some((310, 3)), None]
    );
}

#[cfg(unix)]
#[test]
fn c_and_cpp_programs_run() {
    use std::process::Command;
    let executable = std::env::current_exe().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let libraries = executable.parent().unwrap().display();
    let program = folder.path().join("program");
    for (compiler, standard, source) in
        [("cc", "-std=c11", "threads.c"), ("c++", "-std=c++11", "wrapper.cpp")]
    {
        let mut build = Command::new(compiler);
        build.current_dir(env!("CARGO_MANIFEST_DIR")).args([
            standard,
            "-Wall",
            "-Wextra",
            "-Werror",
            "-pthread",
            "-Iinclude",
        ]);
        build.args([
            format!("tests/it/{source}"),
            format!("-L{libraries}"),
            format!("-Wl,-rpath,{libraries}"),
        ]);

        let Ok(built) = build.args(["-lshaderc_shared", "-o"]).arg(&program).status() else {
            eprintln!("skipped {source}: there is no `{compiler}`");
            continue;
        };
        assert!(built.success() && Command::new(&program).status().unwrap().success(), "{source}");
    }
}
