//! The first pass. It fills the tables of a [`Context`], and checks what it must in order to do so:
//! the header, the order of the instructions, and that each opcode is available.

pub mod availability;
mod define;
mod functions;
mod layout;
mod stages;
mod types;

use spirant_spirv::{Header, Module, Version};

use crate::category::RuleCategory;
use crate::fault::{Check, Locate};
use crate::model::Context;
use crate::options::Options;

pub fn read<'a>(module: &'a Module<'a>, options: &'a Options) -> Check<Context<'a>> {
    header(module, options)?;
    let mut cx = Context::new(module, options);
    layout::read(&mut cx).about(RuleCategory::Layout)?;
    cx.modes.sort_by_key(|mode| (mode.id(1), mode.word(2)));
    stages::spread(&mut cx);
    Ok(cx)
}

/// SPIR-V 2.3, Physical Layout.
fn header(module: &Module<'_>, options: &Options) -> Check {
    let Header { version, bound, .. } = module.header();
    let env = options.target_env;

    // The highest and the lowest byte of the version's word are 0.
    let is_version = version.major() == 1 && version == Version::new(1, version.minor());
    ensure_about!(Encoding, is_version, "{:#010x} is not a version of SPIR-V", version.0);
    ensure_about!(
        Version,
        version <= env.version,
        "the module is SPIR-V {version}, but {env} takes no later than {}",
        env.version
    );

    // SPIR-V 2.17, Universal Limits.
    let limit = options.limits.id_bound;
    ensure_about!(Encoding, bound <= limit, "the id bound {bound} is above the limit of {limit}");

    // SPIR-V 2.16.1, SSA: each id is the result of exactly one instruction.
    if let Some(second) = module.first_redefinition() {
        let id = second.result_id().unwrap_or_default();
        return broken!("{id} is defined a second time").at(second).about(RuleCategory::Id);
    }
    Ok(())
}
