//! Debug instructions and decorations as they are written (SPIR-V 3.3.2, 3.3.3 and 3.2.19).
//! `whole::decorations` checks how they combine.

use rustc_hash::FxHashSet;
use spirant_spirv::{Decoration as D, StorageClass as Class};

use crate::prelude::*;

rules! { Op:
    SourceContinued => custom(continued),
    MemberName => custom(|cx, site| member(cx, site.id(0), site.word(1))),
    Line => custom(line),
    Decorate | DecorateId | DecorateString | MemberDecorate | MemberDecorateIdEXT
    | MemberDecorateString => custom(decorate),
    GroupDecorate | GroupMemberDecorate => custom(group),
}

fn continued(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        is!(site.neighbour(-1), Op: Source | SourceContinued),
        "OpSourceContinued must follow OpSource or another of its kind"
    );
    Ok(())
}

fn member(cx: &Context<'_>, structure: Id, index: u32) -> Check {
    let ty = cx.ty(structure);
    ensure!(ty.op == Op::TypeStruct, "{structure} must be a structure type");
    ensure!(
        index < ty.count,
        "the index {index} is beyond the {} members of {structure}",
        ty.count
    );
    Ok(())
}

fn line(cx: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(cx.op(site.id(0)) == Op::String, "the file of OpLine must be an OpString");
    Ok(())
}

fn group(cx: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(cx.op(site.id(0)) == Op::DecorationGroup, "{} must be a decoration group", site.id(0));
    if site.op == Op::GroupMemberDecorate {
        for &[structure, index] in site.words[1..].as_chunks().0 {
            member(cx, Id(structure), index)?;
        }
        return Ok(());
    }

    let mut seen = FxHashSet::default();
    for target in site.ids(1) {
        ensure!(
            cx.op(target) != Op::DecorationGroup,
            "a group must not be applied to the group {target}"
        );
        ensure!(seen.insert(target), "the target {target} is listed twice");
    }
    Ok(())
}

fn decorate(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let Some(applied) = Applied::stated_by(site.instruction) else { return Ok(()) };
    let Applied { kind, target, .. } = applied;
    form(cx, site, &applied)?;

    vulkan!(
        cx,
        "GLSLShared-04669",
        !is!(kind, D: GLSLShared | GLSLPacked),
        "Vulkan has no decoration {kind}"
    );
    if kind == D::UniformId {
        site.expect(2, EXECUTION_SCOPE)?;
    }
    if kind == D::FPRoundingMode && cx.is_vulkan {
        ensure!(
            cx.features.stores_16_bits(),
            "in Vulkan, FPRoundingMode needs a capability for 16-bit storage"
        );
    }

    let Some(index) = applied.member else { return sort_of_target(cx, &applied) };
    ensure!(!is_only_for_ids(kind), "the decoration {kind} is not for members");
    member(cx, target, index)
}

/// Checks that a decoration is written with the opcode for its kind of parameters.
fn form(cx: &Context<'_>, site: &Site<'_>, applied: &Applied<'_>) -> Check {
    let takes = |class| cx.has_parameter(KindId::Decoration, applied.kind.0, class);
    let has_ids = is!(site.op, Op: DecorateId | MemberDecorateIdEXT);
    ensure!(
        takes(OperandClass::IdRef) == has_ids,
        "a decoration is written with OpDecorateId or OpMemberDecorateIdEXT if, and only if, it \
         takes ids"
    );

    ensure!(
        !is!(site.op, Op: DecorateString | MemberDecorateString) || takes(OperandClass::Text),
        "{} is only for decorations that take a string",
        site.op
    );

    // SPIR-V 3.3.3, OpDecorateId.
    if has_ids {
        let target = applied.target;
        ensure!(
            cx.op(target) != Op::DecorationGroup,
            "a group must not have a decoration that takes ids"
        );
        let is_early = |&id: &u32| cx.defs[Id(id)].position < cx.defs[target].position;
        ensure!(
            applied.parameters.iter().all(is_early),
            "the ids of a decoration must be defined before its target"
        );
    }
    Ok(())
}

fn is_only_for_ids(kind: D) -> bool {
    is!(kind, D: SpecId | Block | BufferBlock | ArrayStride | ArrayStrideIdEXT | GLSLShared
        | GLSLPacked | CPacked | Aliased | Constant | Uniform | UniformId | SaturatedConversion
        | Index | Binding | DescriptorSet | FuncParamAttr | FPRoundingMode | FPFastMathMode
        | LinkageAttributes | NoContraction | InputAttachmentIndex | Alignment | MaxByteOffset
        | AlignmentId | MaxByteOffsetId | NoSignedWrap | NoUnsignedWrap | NonUniform
        | RestrictPointer | AliasedPointer | CounterBuffer)
}

/// Checks the sort of id that a decoration is applied to.
fn sort_of_target(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let kind = applied.kind;
    let id = applied.target;
    let op = cx.op(id);
    let ty = cx.type_of(id);

    let (fits, sort) = match kind {
        // The targets of a group are not held to these rules.
        _ if op == Op::DecorationGroup => return Ok(()),
        D::RowMajor | D::ColMajor | D::MatrixStride | D::OffsetIdEXT => (false, "a member"),
        D::RelaxedPrecision => (!cx.ty(id).exists(), "a value or a member"),
        D::SpecId => (
            is!(op, Op: SpecConstantTrue | SpecConstantFalse | SpecConstant | SpecConstantDataKHR
                | SpecConstantStringAMDX),
            "a scalar specialization constant",
        ),
        D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked | D::CPacked => {
            (op == Op::TypeStruct, "a structure type")
        }
        D::ArrayStride => {
            (cx.ty(id).is_array() || cx.ty(id).is_pointer(), "an array or pointer type")
        }
        D::ArrayStrideIdEXT => (cx.ty(id).is_array(), "an array type"),
        D::UTFEncodedKHR => {
            (cx.ty(id).is_array() && INT.bits(8).admits(cx.element(cx.ty(id))), "an array of bytes")
        }
        D::BuiltIn if cx.is_shader && applied.value() == BuiltIn::WorkgroupSize.0 => {
            (cx.is_constant(id), "a constant")
        }
        D::BuiltIn
        | D::Invariant
        | D::Constant
        | D::Location
        | D::Index
        | D::Binding
        | D::DescriptorSet
        | D::InputAttachmentIndex => (cx.is_variable(id), "a variable"),
        _ if is_for_memory(kind) => {
            let is_object = is!(op, Op: Variable | UntypedVariableKHR | FunctionParameter
                | RawAccessChainNV | BufferPointerEXT);
            (is_object && ty.is_pointer(), "a variable or a pointer parameter")
        }
        D::Uniform | D::UniformId => (ty.is_object(), "a value"),
        D::NoSignedWrap | D::NoUnsignedWrap => (
            is!(op, Op: IAdd | ISub | IMul | ShiftLeftLogical | SNegate | ExtInst),
            "integer arithmetic that can wrap",
        ),
        D::CooperativeMatrixTransposeEXT => {
            let converts = is!(op, Op: ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF
                | UConvert | SConvert | FConvert | CooperativeMatrixConvertUseEXT);
            (converts && ty.shape == Shape::Cooperative, "the conversion of a cooperative matrix")
        }
        _ => (true, ""),
    };
    ensure!(fits, "the decoration {kind} is only for {sort}");
    if cx.is_vulkan { storage(kind, ty.class) } else { Ok(()) }
}

/// The decorations of what SPIR-V 2.2.1 calls a memory object declaration.
fn is_for_memory(kind: D) -> bool {
    is!(kind, D: NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Aliased | Volatile
        | Coherent | NonWritable | NonReadable | XfbBuffer | XfbStride | Component | Stream
        | RestrictPointer | AliasedPointer | PerPrimitiveEXT)
}

/// Checks the storage class of a decorated variable in Vulkan.
fn storage(kind: D, class: Class) -> Check {
    let is_interface = is!(class, Class: Input | Output);
    let (vuid, fits) = match kind {
        D::Location | D::Component => {
            let is_for_rays = is!(class, Class: CallableDataKHR | IncomingCallableDataKHR
                | RayPayloadKHR | HitAttributeKHR | IncomingRayPayloadKHR | ShaderRecordBufferKHR
                | HitObjectAttributeNV | HitObjectAttributeEXT);
            ("Location-06672", is_interface || is_for_rays || class == Class::TileImageEXT)
        }
        D::Index => ("", class == Class::Output),
        D::Binding | D::DescriptorSet => (
            "DescriptorSet-06491",
            is!(class, Class: StorageBuffer | Uniform | UniformConstant | TileAttachmentQCOM),
        ),
        D::InputAttachmentIndex => ("InputAttachmentIndex-06678", class == Class::UniformConstant),
        D::Flat | D::NoPerspective | D::Centroid | D::Sample => ("Flat-04670", is_interface),
        D::PerVertexKHR => ("PerVertexKHR-06777", class == Class::Input),
        _ => ("", true),
    };
    numbered!(vuid, fits, "the decoration {kind} is not for {class} storage");
    Ok(())
}
