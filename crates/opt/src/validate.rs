//! Validates what the optimizer and the linker write, and finds out who is at fault if that fails.

use spirant_spirv::{Module, Op};
use spirant_val::{Options, validate_module};

use crate::error::{Error, Result};
use crate::ir::{Numbering, Program};
use crate::passes::Pass;

/// The rules of SPIR-V itself, with all that some device may offer.
pub fn default_rules() -> Option<Options> {
    Some(Options::default().with_optional_features())
}

/// Validates what some passes have made of an input.
pub fn check_result(
    words: &[u32],
    input: &Module<'_>,
    passes: &[Pass],
    rules: &Options,
) -> Result<()> {
    let Some(fault) = fault_of(words, input, rules)? else { return Ok(()) };

    // The fault is that of the input, of the values that the caller chose, or of the optimizer.
    let legalizes = passes.contains(&Pass::LegalizeHlsl);
    let is_relaxed = legalizes || rules.before_hlsl_legalization;
    check_input(input, &rules.before_hlsl_legalization(is_relaxed))?;
    let internal =
        "internal error: the input is valid, but the optimizer made invalid SPIR-V of it";
    let cause = passes.iter().find_map(Pass::risk).unwrap_or(internal);
    Err(Error::InvalidOutput(cause.into(), fault))
}

/// The rule that a result breaks. `model` is an input, which has the grammar.
pub fn fault_of(
    words: &[u32],
    model: &Module<'_>,
    rules: &Options,
) -> Result<Option<Box<spirant_val::ValidationError>>> {
    let result = Module::parse(words, model.grammar())?;
    Ok(validate_module(&result, rules).err().map(Box::new))
}

/// Finds whether an input is at fault. It is called only once the result has failed, so that a run
/// which succeeds validates one module.
pub fn check_input(module: &Module<'_>, rules: &Options) -> Result<()> {
    validate_module(module, rules).map_err(|error| Error::InvalidInput(Box::new(error)))?;
    if !module.instructions().any(|instruction| instruction.op() == Op::DecorationGroup) {
        return Ok(());
    }

    // As spirv-val does, the validator lets a group apply a decoration to what cannot have it. That
    // shows once the group is written out.
    let program = Program::from_module(module)?;
    let flattened = program.write(module.grammar(), &Numbering::default(), u32::MAX)?;
    match fault_of(&flattened, module, rules)? {
        Some(fault) => Err(Error::InvalidInput(fault)),
        None => Ok(()),
    }
}

/// Whether the verifier is to follow the passes over a module. That takes a build with debug
/// assertions, and a valid input, since a pass need not keep an invalid one sound.
pub fn wants_verifier(module: &Module<'_>) -> bool {
    cfg!(debug_assertions)
        && validate_module(module, &Options::default().with_optional_features()).is_ok()
}
