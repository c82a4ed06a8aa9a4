//! Functions and calls (SPIR-V 3.3.9), the instructions that end a block (SPIR-V 3.3.17), and those
//! that emit primitives (SPIR-V 3.3.19). `flow` has the rules about the graph that branches make.

use smallvec::{SmallVec, smallvec};

use super::composite::match_logically;
use crate::flow::Flow;
use crate::prelude::*;

rules! { Op:
    Function => custom(function),
    FunctionCall => custom(call),

    Return | ReturnValue => custom(returned),
    SelectionMerge => custom(|_, site| precedes(site, [Op::BranchConditional, Op::Switch])),
    LoopMerge => custom(loop_merge),
    BranchConditional => action(&[BOOL]).and(conditional),
    Switch => action(&[INT]).and(switch),
    Kill | TerminateInvocation | DemoteToHelperInvocation => action(&[]).only_in(Stages::FRAGMENT),
    IsHelperInvocationEXT => gives(BOOL, &[]).only_in(Stages::FRAGMENT),
    BeginInvocationInterlockEXT | EndInvocationInterlockEXT
        => custom(interlock).only_in(Stages::FRAGMENT),
    AbortKHR => custom(abort),
    LifetimeStart | LifetimeStop
        => action(&[pointer(&[StorageClass::Function], &ANY)]).and(lifetime),

    EmitVertex | EndPrimitive => action(&[]).only_in(Stages::GEOMETRY),
    EmitStreamVertex | EndStreamPrimitive => action(&[INT.constant()]).only_in(Stages::GEOMETRY),
    EmitMeshTasksEXT
        => action(&[U32, U32, U32, variable(&[StorageClass::TaskPayloadWorkgroupEXT])])
        .only_in(Stages::TASK_EXT),
    SetMeshOutputsEXT => action(&[U32, U32]).only_in(Stages::MESH_EXT),
}

/// The return type of a function, and the types of its parameters.
pub fn signature<'a>(cx: &Context<'a>, function: Id) -> Check<(Id, &'a [u32])> {
    ensure!(cx.op(function) == Op::Function, "{function} must be a function");
    let ty = cx.argument_id(function, 1);
    match cx.declaration(cx.ty(ty)) {
        Declaration::Function { result, parameters } => Ok((result, parameters)),
        _ => broken!("{ty} must be a function type").at(function),
    }
}

fn function(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let (returned, parameter_types) = signature(cx, site.result_id())?;
    ensure!(
        site.result.id == returned,
        "a function's result type must be the return type {returned} of its function type"
    );

    // As spirv-val does, this lets a function have fewer parameters than its type.
    let mut declared = parameter_types.iter();
    for parameter in cx.parameters(site.result_id()) {
        ensure!(
            declared.next() == Some(&parameter.word(1)),
            "a function's parameters must be those of its type {}",
            site.id(1)
        );
    }
    Ok(())
}

fn call(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let callee = site.id(0);
    let (_, parameters) = signature(cx, callee)?;
    ensure!(
        site.result.id == cx.type_of(callee).id,
        "the result of a call must have the return type of {callee}"
    );

    let arguments = site.ids(1);
    ensure!(
        parameters.len() == arguments.len(),
        "{callee} takes {} arguments, and not {}",
        parameters.len(),
        arguments.len()
    );

    for (argument, &wanted) in arguments.zip(parameters) {
        ensure!(
            cx.op(argument) != Op::Function,
            "the argument {argument} must be an object, and not a function"
        );
        let ty = cx.type_of(argument);
        let wanted = cx.ty(Id(wanted));
        ensure!(
            ty.id == wanted.id
                || (cx.options.before_hlsl_legalization && are_like_pointers(cx, ty, wanted)?),
            "the argument {argument} must have the type {}",
            wanted.id
        );

        let is_logical = cx.is_logical() && ty.class != StorageClass::PhysicalStorageBuffer;
        if ty.is_pointer() && is_logical && !cx.relaxes_pointers() {
            pointer_argument(cx, argument, ty.class)?;
        }
    }
    Ok(())
}

/// Before they legalize, HLSL compilers pass a pointer to a type that matches logically, and has at
/// least the parameter's decorations.
fn are_like_pointers(cx: &Context<'_>, given: &Type, wanted: &Type) -> Check<bool> {
    let has_decorations = |given: &Type, wanted: &Type| {
        cx.decorations.of(wanted.id).iter().all(|applied| {
            let same = cx.decorations.find(given.id, applied.member, applied.kind);
            same.is_some_and(|same| same.value() == applied.value())
        })
    };
    Ok(given.op == Op::TypePointer
        && wanted.op == Op::TypePointer
        && has_decorations(given, wanted)
        && match_logically(cx, cx.element(given), cx.element(wanted), &has_decorations)?)
}

/// SPIR-V 2.16.1, the rules for a pointer operand of OpFunctionCall.
fn pointer_argument(cx: &Context<'_>, argument: Id, class: StorageClass) -> Check {
    if class == StorageClass::StorageBuffer {
        return cx
            .need(Capability::VariablePointersStorageBuffer, "passing a StorageBuffer pointer");
    }

    let is_passable = is!(class, StorageClass: UniformConstant | Function | Private | Workgroup
        | AtomicCounter | TileImageEXT | ShaderRecordBufferKHR);
    ensure!(
        is_passable,
        "in logical addressing, a pointer in {class} storage must not be passed to a function"
    );

    let is_declaration = cx.is_variable(argument) || cx.op(argument) == Op::FunctionParameter;
    let may_vary = class == StorageClass::UniformConstant
        || (class == StorageClass::Workgroup && cx.has(Capability::VariablePointers));
    ensure!(
        is_declaration || may_vary,
        "the pointer argument {argument} must be a variable or a parameter"
    );
    Ok(())
}

fn returned(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let declared =
        cx.function_of(site.block).map_or(&Type::NONE, |function| cx.type_of(function.id));
    ensure!(
        site.has(0) == declared.is_object(),
        "a function must return a value if, and only if, it is not void"
    );
    ensure!(
        !site.has(0) || site.ty(0).id == declared.id,
        "the returned value must have the type {}",
        declared.id
    );
    Ok(())
}

/// A merge instruction must be the last before its block's branch.
fn precedes(site: &Site<'_>, branches: [Op; 2]) -> Check {
    ensure!(
        branches.contains(&site.neighbour(1)),
        "{} must come just before {}",
        site.op,
        one_of(branches)
    );
    Ok(())
}

fn loop_merge(cx: &Context<'_>, site: &Site<'_>) -> Check {
    precedes(site, [Op::Branch, Op::BranchConditional])?;
    ensure!(site.id(0) != site.id(1), "a loop's merge block must not be its continue target");
    ensure!(cx.defs[site.id(0)].block != site.block, "a loop's merge block must not be its header");

    // SPIR-V 3.2.22, Loop Control.
    let control = LoopControl(site.word(2));
    let unrolls = control
        .intersects(LoopControl::Unroll | LoopControl::PeelCount | LoopControl::PartialCount);
    ensure!(
        !unrolls || !control.contains(LoopControl::DontUnroll),
        "DontUnroll excludes Unroll, PeelCount and PartialCount"
    );

    // The parameters follow the mask in the order of their bits.
    let with_earlier_parameters =
        LoopControl::DependencyLength | LoopControl::MinIterations | LoopControl::MaxIterations;
    let position = 3 + (control.0 & with_earlier_parameters.0).count_ones() as usize;
    let is_zero = control.contains(LoopControl::IterationMultiple) && site.word(position) == 0;
    ensure!(!is_zero, "IterationMultiple must be greater than 0");
    Ok(())
}

fn conditional(cx: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(matches!(site.len(), 3 | 5), "a conditional branch has two weights or none");
    let must_differ = cx.version >= Version::V1_6 || site.stages.any(Stages::MAXIMALLY_RECONVERGES);
    ensure!(
        site.id(1) != site.id(2) || !must_differ,
        "from SPIR-V 1.6, and with MaximallyReconvergesKHR, a branch's two labels must differ"
    );
    Ok(())
}

/// SPIR-V 2.17, Universal Limits.
fn switch(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let words_per_case = 1 + site.ty(0).width.div_ceil(32) as usize;
    let cases = (site.len() - 2) / words_per_case;
    let limit = cx.options.limits.switch_branches;
    ensure!(cases <= limit as usize, "the switch has more cases than the limit of {limit}");
    Ok(())
}

/// SPIR-V 3.3.17, OpPhi.
pub fn phi(cx: &Context<'_>, flow: &Flow, site: &Site<'_>) -> Check {
    super::composite::not_void(cx, site)?;
    if is!(site.result.op, Op: TypeImage | TypeSampler | TypeSampledImage)
        && cx.is_shader
        && !cx.options.before_hlsl_legalization
    {
        cx.need(Capability::BindlessTextureNV, "OpPhi on an image or a sampler")?;
    }

    let predecessors = flow.predecessors(site.block);
    ensure!(
        site.len() == 2 * predecessors.len(),
        "OpPhi needs a value and a block for each of its block's {} predecessors",
        predecessors.len()
    );
    let mut is_named: SmallVec<[bool; 16]> = smallvec![false; predecessors.len()];

    for &[value, label] in site.words.as_chunks().0 {
        let value = Id(value);
        let label = Id(label);
        ensure!(
            cx.type_of(value).id == site.result.id,
            "the value {value} must have the type of the result"
        );
        let source = cx.defs[label].block;
        let (Op::Label, Ok(position)) = (cx.op(label), predecessors.binary_search(&source)) else {
            return broken!("{label} must be a block that branches to this one");
        };
        ensure!(!is_named[position], "OpPhi names {label} twice");
        is_named[position] = true;

        // The value is used at the end of the block that it comes from.
        let definer = cx.defs[value].block;
        ensure!(
            definer == 0 || flow.is_available(definer, source),
            "the definition of {value} must dominate {label}"
        );
    }
    Ok(())
}

/// SPV_EXT_fragment_shader_interlock.
fn interlock(cx: &Context<'_>, site: &Site<'_>) -> Check {
    if site.stages.any(Stages::LACKS_INTERLOCK) {
        cx.defer(broken!("{} needs an interlock execution mode", site.op).at(site.instruction));
    }
    Ok(())
}

/// SPV_KHR_abort.
fn abort(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let matches = site.named_type(0).exists()
        && match_logically(cx, site.named_type(0), site.ty(1), &|_, _| true)?;
    ensure!(matches, "the message of OpAbortKHR must logically match its message type");
    Ok(())
}

fn lifetime(cx: &Context<'_>, site: &Site<'_>) -> Check {
    if site.word(1) == 0 {
        Ok(())
    } else {
        cx.need(Capability::Addresses, "a lifetime with a size")
    }
}
