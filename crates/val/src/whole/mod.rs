//! Rules about a module as a whole. They run once each instruction is known to be sound in itself.

mod block_layout;
mod built_in_row;
mod built_in_table;
mod built_ins;
mod decorations;
mod entry_points;
mod graphs;
mod interface_variables;
mod interfaces;
mod locations;
mod measure;
mod mode_choices;
mod variable_pointers;

use rustc_hash::FxHashSet;

use crate::instructions::Use;
use crate::prelude::*;

#[inline(never)]
pub fn check(cx: &Context<'_>, uses: &[Use]) -> Check {
    distinct_types(cx)?;
    entry_points::check(cx)?;
    graphs::check(cx)?;
    decorations::check(cx, uses).about(RuleCategory::Id)?;
    interfaces::check(cx, uses).about(RuleCategory::Id)?;
    if cx.is_vulkan {
        block_layout::check(cx).about(RuleCategory::Id)?;
        locations::check(cx)?;
        built_ins::check(cx, uses)?;
    }
    crate::extended::source_text::check(cx)?;
    variable_pointers::check(cx)
}

/// SPIR-V 2.8, Types and Variables: only aggregates and pointers may be declared twice.
fn distinct_types(cx: &Context<'_>) -> Check {
    // spirv-val has this name of its own for turning the rule off.
    if cx.features.has_extension("SPV_VALIDATOR_ignore_type_decl_unique") {
        return Ok(());
    }
    let mut seen = FxHashSet::with_capacity_and_hasher(cx.types.len(), Default::default());
    for ty in &cx.types[1..] {
        let may_repeat = ty.is_array()
            || ty.is_pointer()
            || is!(ty.op, Op: TypeStruct | TypeNodePayloadArrayAMDX);
        ensure_at!(
            ty.id,
            may_repeat || seen.insert((ty.op, cx.arguments(ty.id))),
            "this type is already declared"
        );
    }
    Ok(())
}
