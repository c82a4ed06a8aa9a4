//! A function with one call is moved into its caller. These are the cases in which it has to stay
//! whole, and those in which its call needs no blocks.

use crate::{Shader, count};

const CALL: &str = "%r = OpFunctionCall %uint %outer %x OpStore %out %r";

/// `%outer` has the one call of `%inner`, which has the only multiplication.
fn nested(control: &str) -> String {
    format!(
        "%outer = OpFunction %uint {control} %unary %a = OpFunctionParameter %uint %first = OpLabel
         %b = OpFunctionCall %uint %inner %a OpReturnValue %b OpFunctionEnd
         %inner = OpFunction %uint None %unary %c = OpFunctionParameter %uint %second = OpLabel
         %d = OpIMul %uint %c %c OpReturnValue %d OpFunctionEnd"
    )
}

/// How many functions, calls and multiplications are left.
fn shape(shader: Shader<'_>) -> [usize; 3] {
    let text = shader.optimized();
    ["OpFunction", "OpFunctionCall", "OpIMul"].map(|op| count(&text, op))
}

#[test]
fn a_chain_of_single_calls_ends_up_in_the_first_function_that_stays() {
    let with =
        |control| shape(Shader { body: CALL, functions: &nested(control), ..Shader::default() });
    assert_eq!(with("None"), [1, 0, 1]);
    assert_eq!(with("DontInline"), [2, 1, 1]);
}

#[test]
fn an_exported_function_keeps_its_code_and_what_that_calls() {
    let with_export = |function| {
        shape(Shader {
            capabilities: "OpCapability Linkage",
            notes: &format!(r#"OpDecorate {function} LinkageAttributes "f" Export"#),
            body: CALL,
            functions: &nested("None"),
            ..Shader::default()
        })
    };
    assert_eq!(with_export("%inner"), [2, 0, 2]);
    assert_eq!(with_export("%outer"), [3, 1, 2]);
}

#[test]
fn each_copy_of_a_function_has_what_was_moved_into_it() {
    let body = "%r = OpFunctionCall %uint %outer %x  %s = OpFunctionCall %uint %outer %r
        OpStore %out %s";
    assert_eq!(shape(Shader { body, functions: &nested("None"), ..Shader::default() }), [1, 0, 2]);
}

#[test]
fn a_function_of_one_block_may_be_called_in_a_header() {
    let in_selection = "%r = OpFunctionCall %uint %outer %x  %more = OpULessThan %bool %r %y
        OpSelectionMerge %end None OpBranchConditional %more %then %end
        %then = OpLabel OpStore %out %r OpBranch %end %end = OpLabel";
    let in_loop = "OpBranch %header %header = OpLabel %i = OpPhi %uint %x %entry %r %header
        %r = OpFunctionCall %uint %outer %i  %more = OpULessThan %bool %r %y
        OpLoopMerge %end %header None OpBranchConditional %more %header %end
        %end = OpLabel OpStore %out %r";
    for (body, merge) in [(in_selection, "OpSelectionMerge"), (in_loop, "OpLoopMerge")] {
        let text = Shader { body, functions: &nested("None"), ..Shader::default() }.optimized();
        assert_eq!(["OpFunctionCall", "OpIMul", merge].map(|op| count(&text, op)), [0, 1, 1]);
    }
}

#[test]
fn nothing_is_left_after_the_call_of_a_block_that_kills() {
    let text = Shader {
        body: "%r = OpFunctionCall %void %end OpStore %out %x",
        functions: "%end = OpFunction %void None %action %only = OpLabel OpKill OpFunctionEnd",
        ..Shader::default()
    }
    .optimized();
    assert_eq!(["OpFunctionCall", "OpKill", "OpStore"].map(|op| count(&text, op)), [0, 1, 0]);
}
