//! Functions, calls and the instructions that end a block. `flow` has the rules about the graph
//! that they make.

use super::composite::match_logically;
use crate::flow::Flow;
use crate::prelude::*;

rules! { Op:
    Function => custom(function),
    FunctionCall => custom(call),
    Return | ReturnValue => custom(returned),
    SelectionMerge => custom(|_, it| precedes(it, [Op::BranchConditional, Op::Switch])),
    LoopMerge => custom(loop_merge),
    BranchConditional => action(&[BOOL]).and(conditional),
    Switch => action(&[INT]).and(switch),
    Kill | TerminateInvocation | DemoteToHelperInvocation => action(&[]).only_in(Stages::FRAGMENT),
    IsHelperInvocationEXT => gives(BOOL, &[]).only_in(Stages::FRAGMENT),
    BeginInvocationInterlockEXT | EndInvocationInterlockEXT => custom(interlock).only_in(Stages::FRAGMENT),
    AbortKHR => custom(abort),
    LifetimeStart | LifetimeStop => action(&[pointer(&[StorageClass::Function], &ANY)]).and(lifetime),
    EmitVertex | EndPrimitive => action(&[]).only_in(Stages::GEOMETRY),
    EmitStreamVertex | EndStreamPrimitive => action(&[INT.constant()]).only_in(Stages::GEOMETRY),
    EmitMeshTasksEXT
        => action(&[U32, U32, U32, variable(&[StorageClass::TaskPayloadWorkgroupEXT])]).only_in(Stages::TASK_EXT),
    SetMeshOutputsEXT => action(&[U32, U32]).only_in(Stages::MESH_EXT),
}

/// The return type of a function, then its parameters' types.
pub fn signature<'a>(cx: &Context<'a>, function: Id) -> Check<&'a [u32]> {
    ensure!(cx.op(function) == Op::Function, "{function} must be a function");
    let ty = cx.argument_id(function, 1);
    let types = cx.arguments(ty);
    ensure_at!(
        function,
        cx.op(ty) == Op::TypeFunction && !types.is_empty(),
        "{ty} must be a function type"
    );
    Ok(types)
}

fn function(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let types = signature(cx, it.result_id())?;
    ensure!(
        it.result.id.0 == types[0],
        "a function's result type must be the return type {} of its function type",
        Id(types[0])
    );
    let rest = (it.instruction.index() + 1..cx.module.instruction_count())
        .map(|index| cx.module.instruction(index));
    let head = rest.take_while(|next| !is!(next.op(), Op: Label | FunctionEnd));
    let mut parameters =
        head.filter(|next| next.op() == Op::FunctionParameter).map(|parameter| parameter.word(1));
    let mut declared = types[1..].iter();
    ensure!(
        parameters.all(|ty| declared.next() == Some(&ty)),
        "a function's parameters must be those of its type {}",
        it.id(1)
    );
    Ok(())
}

fn call(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let callee = it.id(0);
    let types = signature(cx, it.id(0))?;
    ensure!(
        it.result.id == cx.type_of(callee).id,
        "the result of a call must have the return type of {callee}"
    );
    ensure!(
        types.len() == it.len(),
        "{callee} takes {} arguments, and not {}",
        types.len() - 1,
        it.len() - 1
    );

    for (argument, &wanted) in it.ids(1).zip(&types[1..]) {
        ensure!(
            cx.op(argument) != Op::Function,
            "the argument {argument} must be an object, and not a function"
        );
        let ty = cx.type_of(argument);
        let wanted = cx.ty(Id(wanted));
        let matches_loosely = || {
            let are_pointers = ty.op == Op::TypePointer && wanted.op == ty.op;
            let is_subset = |a: &Type, b: &Type| {
                cx.decorations_of(b.id).iter().all(|applied| {
                    cx.decoration_at(a.id, applied.member, applied.kind) == Some(applied.value())
                })
            };
            Ok::<_, Fault>(
                are_pointers
                    && is_subset(ty, wanted)
                    && match_logically(cx, cx.element(ty), cx.element(wanted), &is_subset)?,
            )
        };

        ensure!(
            ty.id == wanted.id || (cx.options.before_hlsl_legalization && matches_loosely()?),
            "the argument {argument} must have the type {}",
            wanted.id
        );
        if ty.is_pointer()
            && cx.is_logical()
            && ty.class != StorageClass::PhysicalStorageBuffer
            && !cx.relaxes_pointers()
        {
            pointer_argument(cx, argument, ty.class)?;
        }
    }
    Ok(())
}

fn pointer_argument(cx: &Context<'_>, argument: Id, class: StorageClass) -> Check {
    if class == StorageClass::StorageBuffer {
        return cx
            .need(Capability::VariablePointersStorageBuffer, "passing a StorageBuffer pointer");
    }

    let is_passable = is!(class, StorageClass: UniformConstant | Function | Private | Workgroup | AtomicCounter
        | TileImageEXT | ShaderRecordBufferKHR);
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

fn returned(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let declared = cx.function_of(it.block).map_or(&Type::NONE, |function| cx.type_of(function.id));
    ensure!(
        it.has(0) == declared.is_object(),
        "a function must return a value if, and only if, it is not void"
    );
    ensure!(
        !it.has(0) || it.ty(0).id == declared.id,
        "the returned value must have the type {}",
        declared.id
    );
    Ok(())
}

fn precedes(it: &Site<'_>, branches: [Op; 2]) -> Check {
    ensure!(
        branches.contains(&it.neighbour(1)),
        "{} must come just before {}",
        it.op,
        one_of(branches)
    );
    Ok(())
}

fn loop_merge(cx: &Context<'_>, it: &Site<'_>) -> Check {
    precedes(it, [Op::Branch, Op::BranchConditional])?;
    ensure!(it.id(0) != it.id(1), "a loop's merge block must not be its continue target");
    ensure!(cx.defs[it.id(0)].block != it.block, "a loop's merge block must not be its header");
    let control = LoopControl(it.word(2));
    let unrolls = control
        .intersects(LoopControl::Unroll | LoopControl::PeelCount | LoopControl::PartialCount);
    ensure!(
        !unrolls || !control.contains(LoopControl::DontUnroll),
        "DontUnroll excludes Unroll, PeelCount and PartialCount"
    );

    let earlier =
        (LoopControl::DependencyLength | LoopControl::MinIterations | LoopControl::MaxIterations).0
            & control.0;
    let is_zero = control.contains(LoopControl::IterationMultiple)
        && it.word(3 + earlier.count_ones() as usize) == 0;
    ensure!(!is_zero, "IterationMultiple must be greater than 0");
    Ok(())
}

fn conditional(cx: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(matches!(it.len(), 3 | 5), "a conditional branch has two weights or none");
    let must_differ = cx.version >= Version::V1_6 || it.stages.any(Stages::MAXIMALLY_RECONVERGES);
    ensure!(
        it.id(1) != it.id(2) || !must_differ,
        "from SPIR-V 1.6, and with MaximallyReconvergesKHR, a branch's two labels must differ"
    );
    Ok(())
}

fn switch(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let cases = (it.len() - 2) / (1 + it.ty(0).width.div_ceil(32) as usize);
    let limit = cx.options.limits.switch_branches;
    ensure!(cases <= limit as usize, "the switch has more cases than the limit of {limit}");
    Ok(())
}

pub fn phi(cx: &Context<'_>, flow: &Flow, it: &Site<'_>) -> Check {
    super::composite::not_void(cx, it)?;
    if is!(it.result.op, Op: TypeImage | TypeSampler | TypeSampledImage)
        && cx.is_shader
        && !cx.options.before_hlsl_legalization
    {
        cx.need(Capability::BindlessTextureNV, "OpPhi on an image or a sampler")?;
    }

    let predecessors = flow.predecessors(it.block);
    ensure!(
        it.len() == 2 * predecessors.len(),
        "OpPhi needs a value and a block for each of its block's {} predecessors",
        predecessors.len()
    );
    let mut few = [false; 16];
    let mut many = Vec::new();
    let is_named = few.get_mut(..predecessors.len()).unwrap_or_else(|| {
        many.resize(predecessors.len(), false);
        &mut many
    });

    for &[value, label] in it.words.as_chunks().0 {
        let value = Id(value);
        let label = Id(label);
        ensure!(
            cx.type_of(value).id == it.result.id,
            "the value {value} must have the type of the result"
        );
        let source = cx.defs[label].block;
        let definer = cx.defs[value].block;
        let (Op::Label, Ok(position)) = (cx.op(label), predecessors.binary_search(&source)) else {
            return broken!("{label} must be a block that branches to this one");
        };
        ensure!(!std::mem::replace(&mut is_named[position], true), "OpPhi names {label} twice");
        ensure!(
            definer == 0 || flow.is_available(definer, source),
            "the definition of {value} must dominate {label}"
        );
    }
    Ok(())
}

fn interlock(cx: &Context<'_>, it: &Site<'_>) -> Check {
    if it.stages.any(Stages::LACKS_INTERLOCK) {
        cx.defer(broken!("{} needs an interlock execution mode", it.op).at(it.instruction));
    }
    Ok(())
}

fn abort(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let matches =
        it.named_type(0).exists() && match_logically(cx, it.named_type(0), it.ty(1), &|_, _| true)?;
    ensure!(matches, "the message of OpAbortKHR must logically match its message type");
    Ok(())
}

fn lifetime(cx: &Context<'_>, it: &Site<'_>) -> Check {
    if it.word(1) == 0 { Ok(()) } else { cx.need(Capability::Addresses, "a lifetime with a size") }
}
