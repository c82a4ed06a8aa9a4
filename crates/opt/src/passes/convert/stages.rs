//! The conversions that depend on the stages of a module's entry points.

use spirant_spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel as Stage, MemoryAccess, Op,
    OpTraits, Version,
};

use super::code::{Fate, code_of_stages, entry_points, only_stage, rewrite_code};
use super::masks::add_bit;
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Arg, Id, IdSet, Program, id_args};

const RECONVERGENCE: &str = "SPV_KHR_maximal_reconvergence";

/// Gives every entry point the mode `MaximallyReconvergesKHR`, or takes it from all.
pub fn set_maximal_reconvergence(program: &mut Program, is_wanted: bool) {
    const MODE: ExecutionMode = ExecutionMode::MaximallyReconvergesKHR;
    program
        .retain_preamble(|program, inst| program.find(inst, OpExecutionMode::MODE) != Some(MODE));
    if !is_wanted || entry_points(program).is_empty() {
        program.remove_extensions(&[RECONVERGENCE]);
        return;
    }

    // Several entry points may share a function, and a mode belongs to that.
    let mut functions = IdSet::default();
    for (entry_point, _) in entry_points(program) {
        let function = program.get(entry_point, OpEntryPoint::ENTRY_POINT);
        if functions.insert(function) {
            program.add_to_preamble(Op::ExecutionMode, &[function.into(), Arg::Word(MODE.0)]);
        }
    }
    program.require_extension(RECONVERGENCE);
    // The mode needs this capability, and with it structured control flow.
    if !program.traits.is_shader {
        program.require_capability(Capability::Shader);
        program.traits.is_shader = true;
    }
}

/// The stages whose invocations may move to another subgroup as they run.
const REPACKED: &[Stage] = &[
    Stage::RayGenerationKHR,
    Stage::ClosestHitKHR,
    Stage::MissKHR,
    Stage::IntersectionKHR,
    Stage::CallableKHR,
];

/// The built-ins whose value can change, from a version on and in some stages
/// (VUID-StandaloneSpirv-VulkanMemoryModel-04678).
#[rustfmt::skip]
const CHANGING: [(Version, &[Stage], &[BuiltIn]); 3] = [
    (Version::V1_0, REPACKED, &[
        BuiltIn::SMIDNV, BuiltIn::WarpIDNV, BuiltIn::SubgroupSize,
        BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupEqMask, BuiltIn::SubgroupGeMask,
        BuiltIn::SubgroupGtMask, BuiltIn::SubgroupLeMask, BuiltIn::SubgroupLtMask,
    ]),
    (Version::V1_0, &[Stage::IntersectionKHR], &[BuiltIn::RayTmaxKHR]),
    (Version::V1_6, &[Stage::Fragment], &[BuiltIn::HelperInvocation]),
];

/// Makes those built-ins volatile: their variables, or in the Vulkan memory model their loads.
pub fn spread_volatile(program: &mut Program) {
    for (version, stages, built_ins) in CHANGING {
        let entries = entry_points(program).into_iter().filter(|(_, stage)| stages.contains(stage));
        let variables: Vec<Id> = entries
            .flat_map(|(entry_point, _)| program.ids(entry_point))
            .filter(|&id| program.built_in(id).is_some_and(|found| built_ins.contains(&found)))
            .collect();
        if variables.is_empty() || program.header.version < version {
            continue;
        }

        program.traits.has_shared_memory = true;
        if program.has_vulkan_memory_model() {
            let code = code_of_stages(program, |stage| stages.contains(&stage));
            make_loads_volatile(program, &variables, &code);
        } else {
            for variable in variables {
                program.set_decoration(variable, Decoration::Volatile, &[]);
            }
        }
    }
}

fn make_loads_volatile(program: &mut Program, variables: &[Id], code: &[Id]) {
    let mut pointers = IdSet::default();
    for &variable in variables {
        pointers.insert(variable);
    }
    for &inst in code {
        if !program.ids(inst).any(|id| pointers.contains(id)) {
            continue;
        }
        if program[inst].op == Op::Load {
            add_bit(program, inst, OpLoad::MEMORY_ACCESS.index(), MemoryAccess::Volatile, None);
        } else if program.storage(inst).is_some() {
            pointers.insert(inst);
        }
    }
}

/// What a replaced instruction gives, in each word. It is easy to spot.
const PLACEHOLDER: u64 = 0xDEAD_BEEF_DEAD_BEEF;

/// Replaces the instructions that the one stage of a module does not have with constants.
pub fn replace_invalid_opcodes(program: &mut Program) -> Result<()> {
    let Some(stage) = only_stage(program) else { return Ok(()) };
    // An exported function may be meant for any stage.
    if stage == Stage::Kernel || program.has_capability(Capability::Linkage) {
        return Ok(());
    }

    let groups = [ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];
    let has_derivatives = stage == Stage::Fragment
        || program
            .execution_modes()
            .any(|mode| groups.contains(&program.get(mode, AnyExecutionMode::MODE)));
    // SPIR-V 3.3.20, OpControlBarrier: every stage has it from version 1.3.
    let has_barriers = program.header.version >= Version::V1_3
        || stage.has_workgroups()
        || stage == Stage::TessellationControl;

    rewrite_code(program, |code, inst| {
        let program = &mut *code.program;
        let op = program[inst].op;
        if op == Op::ControlBarrier && !has_barriers {
            return Ok(Fate::Goes);
        }
        if has_derivatives || !takes_derivatives(op) {
            return Ok(Fate::Stays);
        }
        let value = placeholder(program, program[inst].ty);
        program.replace(inst, value);
        Ok(Fate::Goes)
    })
}

fn takes_derivatives(op: Op) -> bool {
    op.has(OpTraits::DERIVATIVE)
        || op == Op::ImageQueryLod
        || op.has(OpTraits::IMAGE_LOOKUP) && op.has(OpTraits::CONVERGENT)
}

/// A scalar, a vector, or the structure of those that a sparse lookup gives.
fn placeholder(program: &mut Program, ty: Id) -> Id {
    let simple = |program: &mut Program, ty| {
        program.splat(ty, PLACEHOLDER).unwrap_or_else(|| program.undef(ty))
    };
    if program[ty].op != Op::TypeStruct {
        return simple(program, ty);
    }
    let members: Vec<Id> = program.ids(ty).collect();
    let parts = id_args(members.into_iter().map(|member| simple(program, member)));
    program.intern(Op::ConstantComposite, ty, &parts)
}
