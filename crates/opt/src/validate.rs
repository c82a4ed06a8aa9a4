//! Validates what the optimizer and the linker write, and finds out who is at fault if that fails.

use spirant_spirv::{Module, Op};
use spirant_val::{Options, validate_module};

use crate::error::{Error, Result};
use crate::ir::{Numbering, Program};

/// The rules of SPIR-V itself, with all that some device may offer.
pub fn default_rules() -> Option<Options> {
    Some(Options::default().with_optional_features())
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

/// An input is looked at only once the result has failed, so that a run validates one module.
pub fn check_input(module: &Module<'_>, rules: &Options) -> Result<()> {
    validate_module(module, rules).map_err(|error| Error::InvalidInput(Box::new(error)))?;
    // The validator, like spirv-val, lets a group apply a decoration to what cannot have it.
    // Written out, that shows.
    if module.instructions().any(|instruction| instruction.op() == Op::DecorationGroup) {
        let flattened =
            Program::from_module(module)?.write(module.grammar(), Numbering::Compact, u32::MAX)?;
        return fault_of(&flattened, module, rules)?
            .map_or(Ok(()), |fault| Err(Error::InvalidInput(fault)));
    }
    Ok(())
}
