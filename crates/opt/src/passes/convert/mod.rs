//! The passes that adapt a module to a device or an API, and their flags on the command line.

mod bindings;

use super::{Job, Pass, PassAction, PassFlag};
use crate::error::{Error, Result};

/// A pass that adapts a module, as opposed to optimizing it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conversion {
    /// Moves the resources of one descriptor set to another.
    SwitchDescriptorSet {
        /// The set that they are in.
        from: u32,
        /// The set that they move to.
        to: u32,
    },
}

impl Conversion {
    pub(crate) fn run(&self, job: &mut Job) -> Result<()> {
        if job.is_positional {
            let cause = "a module with LongCompositesINTEL or SpecConditionalINTEL";
            return Err(Error::Conversion(format!("{cause} cannot be converted")));
        }
        let program = &mut job.program;
        match *self {
            Conversion::SwitchDescriptorSet { from, to } => bindings::switch_set(program, from, to),
        }
        Ok(())
    }
}

fn parse_switch(text: &str) -> Option<Pass> {
    let (from, to) = text.split_once(':')?;
    let conversion =
        Conversion::SwitchDescriptorSet { from: from.parse().ok()?, to: to.parse().ok()? };
    Some(Pass::Convert(conversion))
}

/// The flags that name a conversion, in the order of the help.
#[rustfmt::skip]
pub const FLAGS: &[PassFlag] = &[
    PassFlag {
        usage: "--switch-descriptorset FROM:TO",
        help: "Move the resources of one set to another",
        action: PassAction::Parse(parse_switch, "two sets such as `0:3`"),
    },
    PassFlag {
        usage: "--amd-ext-to-khr --convert-relaxed-to-half --convert-to-sampled-image \
            --descriptor-array-scalar-replacement --descriptor-composite-scalar-replacement \
            --descriptor-scalar-replacement --eliminate-dead-input-components \
            --eliminate-dead-members --graphics-robust-access --legalize-multidim-array \
            --modify-maximal-reconvergence --relax-float-ops \
            --replace-desc-array-access-using-var-index --replace-invalid-opcode \
            --resolve-binding-conflicts --split-combined-image-sampler --spread-volatile-semantics \
            --struct-packing --upgrade-memory-model",
        help: "",
        action: PassAction::Refuse,
    },
];
