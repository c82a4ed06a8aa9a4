//! `OpenCL.DebugInfo.100` and `NonSemantic.Shader.DebugInfo`, which number their instructions
//! alike.

use spirant_spirv::NonSemanticShaderDebugInfo as Debug;

use super::debug_operands::{Sort, sort};
use crate::model::Set;
use crate::prelude::*;

/// The tag of a composite that is a union.
const UNION: u32 = 2;

pub fn check(cx: &Context<'_>, site: &Site<'_>, set: Set, opcode: Debug) -> Check {
    let name = site.spec.name();
    site.expect_result(VOID)?;
    let is_new = is!(opcode, Debug: DebugTypeVectorIdEXT | DebugTypeCooperativeMatrixKHR);
    ensure!(!is_new || set != Set::ShaderDebugInfo(100), "{name} needs version 101 of its set");
    operands(cx, site, opcode)?;

    // The OpenCL set has literals where the shader set has constants.
    let is_shader = set != Set::OpenClDebugInfo;
    match opcode {
        Debug::DebugTypeVector | Debug::DebugTypeMatrix => {
            let count = if is_shader { site.value(1) } else { Some(site.word(1).into()) };
            ensure!(matches!(count, Some(1..=4)), "the count of {name} must be from 1 to 4");
        }
        Debug::DebugTypeArray if !is_shader => ensure!(
            site.ids(1).all(|id| cx.value(id) != Some(0) && !cx.is_spec_constant(id)),
            "a count of {name} must be fixed, and not 0"
        ),
        Debug::DebugTypeEnum => {
            ensure!(site.value(6) != Some(0), "the size of {name} must not be 0")
        }
        Debug::DebugTypeInheritance if !is_shader => {
            ensure!(
                site.ids(0).take(2).all(|id| cx.argument(id, 3) != UNION),
                "only classes and structures inherit"
            );
        }

        Debug::DebugFunctionDefinition => {
            let is_at_start = cx.function_of(site.block).is_some_and(|function| {
                function.id == site.id(1) && function.blocks.start == site.block
            });
            ensure!(is_at_start, "{name} must be in the first block of the function that it names");
        }
        Debug::DebugLine => {
            let [start_line, end_line, start_column, end_column] =
                [1, 2, 3, 4].map(|index| site.value(index));
            ensure!(start_line != Some(0), "lines count from 1");
            ensure!(
                (start_line, start_column) <= (end_line, end_column),
                "a range of source must not end before it starts"
            );
        }
        _ => {}
    }
    Ok(())
}

fn operands(cx: &Context<'_>, site: &Site<'_>, opcode: Debug) -> Check {
    let listed = site.spec.arguments();
    let repeated = listed.last().filter(|last| last.quantifier == grammar::Quantifier::Variadic);
    let specs = listed.iter().chain(repeated.into_iter().cycle());

    for (index, (id, spec)) in site.ids(0).zip(specs).enumerate() {
        let sort = match spec.class {
            OperandClass::IdRef => {
                sort(opcode, cx.module.grammar().operand_name(spec).trim_matches('\''))
            }
            // The enumerators of `DebugTypeEnum` are pairs of a value and a name.
            OperandClass::PairIdId if (index + 1 - listed.len()).is_multiple_of(2) => {
                Sort::Constant
            }
            OperandClass::PairIdId => Sort::Text,
            _ => continue,
        };
        let name = site.spec.name();
        ensure!(
            sort.fits(cx, site, id),
            "{} of {name} must be {}",
            site.name(index),
            sort.describe()
        );
    }
    Ok(())
}
