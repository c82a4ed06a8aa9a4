//! The functions of libshaderc, called from Rust.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use super::*;

const EMPTY: &str = "#version 450\nvoid main() {}";
const SUCCESS: u32 = shaderc_compilation_status_success;
const ERROR: u32 = shaderc_compilation_status_compilation_error;

/// What compiling to assembly gave.
#[derive(Debug)]
struct Compiled {
    status: shaderc_compilation_status,
    /// The assembly text, followed by the messages.
    text: String,
}

/// Compiles under default options that `set` has changed.
fn compile(
    source: &str,
    kind: shaderc_shader_kind,
    set: impl FnOnce(shaderc_compile_options_t),
) -> Compiled {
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
        let status = shaderc_result_get_compilation_status(result);
        let outcome = Compiled { status, text: text.collect() };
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
    assert!(outcome.status == status && outcome.text.contains(expected), "{outcome:?}");
}

#[test]
fn the_kind_forces_or_suggests_the_stage() {
    let pragma = "#version 460\n#pragma shader_stage(compute)\nvoid main() {}";
    for (source, kind, expected) in [
        (pragma, shaderc_fragment_shader, "OpEntryPoint Fragment"),
        (pragma, shaderc_glsl_default_mesh_shader, "OpEntryPoint GLCompute"),
        (EMPTY, shaderc_glsl_default_fragment_shader, "OpEntryPoint Fragment"),
    ] {
        assert!(compile(source, kind, drop).text.contains(expected), "{kind}");
    }
    let inferred = compile(EMPTY, shaderc_glsl_infer_from_source, drop);
    assert_eq!(inferred.status, shaderc_compilation_status_invalid_stage);
}

#[test]
fn options_reach_the_compiler() {
    let warns = "#version 450\n#extension GL_none : enable\nvoid main() {}";
    let uses = "#version 450\nuniform U { vec4 a; };
        void main() { gl_Position = min(a, gl_MaxVertexAttribs); }";
    let bind = |options| unsafe { shaderc_compile_options_set_auto_bind_uniforms(options, true) };

    unsafe {
        assert_gives(EMPTY, SUCCESS, "Version: 1.5", |options| {
            shaderc_compile_options_set_target_env(options, 0, 0x40_2000)
        });
        assert_gives(EMPTY, SUCCESS, "Version: 1.4", |options| {
            shaderc_compile_options_set_target_spirv(options, shaderc_spirv_version_1_4);
            shaderc_compile_options_set_target_env(
                options,
                shaderc_target_env_vulkan,
                shaderc_env_version_vulkan_1_1,
            );
        });
        assert_gives("void main() {}", SUCCESS, "ESSL 310", |options| {
            shaderc_compile_options_set_forced_version_profile(options, 310, 3)
        });
        assert_gives(EMPTY, SUCCESS, "OpLine", |options| {
            shaderc_compile_options_set_generate_debug_info(options)
        });
        assert_gives(EMPTY, SUCCESS, "void main() {}", |options| {
            spirant_compile_options_set_nonsemantic_debug_info(options, true)
        });
        assert_gives(EMPTY, SUCCESS, "DebugEntryPoint", |options| {
            spirant_compile_options_set_nonsemantic_debug_info(options, false);
            shaderc_compile_options_set_generate_debug_info(options);
        });
        assert_gives(warns, SUCCESS, "a:2: warning: '#extension' : extension not supported", drop);
        assert_gives(warns, ERROR, "a:2: error:", |options| {
            shaderc_compile_options_set_warnings_as_errors(options)
        });

        assert_gives(uses, SUCCESS, "%float 16", bind);
        assert_gives(uses, SUCCESS, "%float 99", |options| {
            bind(options);
            shaderc_compile_options_set_limit(options, 4, 99);
        });
        assert_gives(uses, SUCCESS, "Binding 7", |options| {
            bind(options);
            shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_buffer, 7);
            shaderc_compile_options_set_binding_base_for_stage(
                options,
                shaderc_fragment_shader,
                shaderc_uniform_kind_buffer,
                9,
            );
        });
        assert_gives(uses, SUCCESS, "NMin", |options| {
            bind(options);
            shaderc_compile_options_set_nan_clamp(options, true);
        });
    }
}

#[test]
fn options_that_cannot_be_honoured_are_errors() {
    unsafe {
        assert_gives(EMPTY, ERROR, "HLSL", |options| {
            shaderc_compile_options_set_source_language(options, 1)
        });
        assert_gives(EMPTY, ERROR, "target environment", |options| {
            shaderc_compile_options_set_target_env(options, 3, 0)
        });
        assert_gives(EMPTY, ERROR, "SPIR-V", |options| {
            shaderc_compile_options_set_target_spirv(options, 7)
        });
        assert_gives(EMPTY, ERROR, "451", |options| {
            shaderc_compile_options_set_forced_version_profile(options, 451, 0)
        });
    }
    assert_gives("#version 450\n#include \"b\"", ERROR, "no include callbacks", drop);
}

#[test]
fn only_a_missing_stage_is_an_invalid_stage() {
    let status = |code: &str| {
        compile(&format!("#version 450\n{code}"), shaderc_glsl_infer_from_source, drop).status
    };
    assert_eq!(status("// shader_stage\nvoid main() {}"), shaderc_compilation_status_invalid_stage);
    for code in ["#error", "#pragma shader_stage(none)", "#pragma shader_\\\nstage(vertex)\n]"] {
        assert_eq!(status(code), shaderc_compilation_status_compilation_error, "{code}");
    }

    let cut_short = "#version 450\n#include <none>\n#pragma shader_stage(vertex)";
    let messages = compile(cut_short, shaderc_glsl_infer_from_source, drop).text;
    assert_eq!(messages.lines().count(), 1);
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

    assert_gives("#version 450\n#include \"outer\"", SUCCESS, "OpEntryPoint", set);
    assert_gives(
        "#version 450\n#include \"other\"",
        ERROR,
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
