//! Ray tracing, ray queries and hit objects.

use spirant_spirv::StorageClass as Class;

use crate::prelude::*;

const SCENE: Want = declared(Op::TypeAccelerationStructureKHR);
const QUERY: Want = pointer(&[], &declared(Op::TypeRayQueryKHR));
const HIT: Want =
    pointer(&[], &either(&declared(Op::TypeHitObjectNV), &declared(Op::TypeHitObjectEXT)));
/// Chooses between the candidate intersection and the committed one.
const WHICH: Want = I32.constant();
const PAYLOAD: Want = variable(&[Class::RayPayloadKHR, Class::IncomingRayPayloadKHR]);
const ATTRIBUTES: Want = variable(&[Class::HitObjectAttributeNV, Class::HitObjectAttributeEXT]);
const TRANSFORM: Want = matrix(4, &VEC3);

/// A question to a ray query. Some have no second operand.
const fn query(result: Want) -> Rule {
    gives(result, &[QUERY, WHICH])
}

/// A question to a hit object.
const fn of_hit(result: Want) -> Rule {
    gives(result, &[HIT]).only_in(Stages::TRACING).and(own_hit_object)
}

/// An action in a stage that may trace rays.
const fn on_hit(operands: &'static [Want]) -> Rule {
    action(operands).only_in(Stages::TRACING)
}

const fn reorder(operands: &'static [Want]) -> Rule {
    action(operands).only_in(Stages::RAY_GENERATION).and(hint_and_bits)
}

rules! { Op:
    // SPV_KHR_ray_tracing.
    TraceRayKHR
        => on_hit(&[SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, PAYLOAD]).and(trace),
    ReportIntersectionKHR => gives(BOOL, &[F32, U32]).only_in(Stages::INTERSECTION).and(repacks),
    ExecuteCallableKHR
        => action(&[U32, variable(&[Class::CallableDataKHR, Class::IncomingCallableDataKHR])])
        .only_in(Stages::TRACING.or(Stages::CALLABLE))
        .and(repacks),
    IgnoreIntersectionKHR | TerminateRayKHR => action(&[]).only_in(Stages::ANY_HIT),
    ConvertUToAccelerationStructureKHR
        => gives(SCENE, &[either(&UINT.bits(64), &U32.vector_of(2))]),

    // SPV_KHR_ray_query.
    RayQueryInitializeKHR
        => action(&[QUERY, SCENE, I32, I32, VEC3, F32, VEC3, F32])
        .and(|cx, site| flags(cx, site, 2)),
    RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR | RayQueryGenerateIntersectionKHR
        => action(&[QUERY, F32]),
    RayQueryProceedKHR | RayQueryGetIntersectionFrontFaceKHR
    | RayQueryGetIntersectionCandidateAABBOpaqueKHR | RayQueryIsSphereHitNV | RayQueryIsLSSHitNV
        => query(BOOL),
    RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR | RayQueryGetIntersectionSphereRadiusNV
    | RayQueryGetIntersectionLSSHitValueNV => query(F32),
    RayQueryGetRayFlagsKHR | RayQueryGetIntersectionTypeKHR
    | RayQueryGetIntersectionInstanceCustomIndexKHR | RayQueryGetIntersectionInstanceIdKHR
    | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
    | RayQueryGetIntersectionGeometryIndexKHR | RayQueryGetIntersectionPrimitiveIndexKHR
    | RayQueryGetIntersectionClusterIdNV => query(I32),
    RayQueryGetIntersectionBarycentricsKHR => query(F32.vector_of(2)),
    RayQueryGetIntersectionObjectRayDirectionKHR | RayQueryGetIntersectionObjectRayOriginKHR
    | RayQueryGetWorldRayDirectionKHR | RayQueryGetWorldRayOriginKHR
    | RayQueryGetIntersectionSpherePositionNV => query(VEC3),
    RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR
        => query(TRANSFORM),
    RayQueryGetIntersectionTriangleVertexPositionsKHR => query(array(3, &VEC3)),
    RayQueryGetIntersectionLSSPositionsNV => query(array(2, &VEC3)),
    RayQueryGetIntersectionLSSRadiiNV => query(array(2, &F32)),

    // SPV_NV_shader_invocation_reorder and SPV_EXT_shader_invocation_reorder.
    HitObjectIsEmptyNV | HitObjectIsHitNV | HitObjectIsMissNV | HitObjectIsSphereHitNV
    | HitObjectIsLSSHitNV | HitObjectIsEmptyEXT | HitObjectIsHitEXT | HitObjectIsMissEXT
        => of_hit(BOOL),
    HitObjectGetHitKindNV | HitObjectGetPrimitiveIndexNV | HitObjectGetGeometryIndexNV
    | HitObjectGetInstanceIdNV | HitObjectGetInstanceCustomIndexNV
    | HitObjectGetShaderBindingTableRecordIndexNV | HitObjectGetClusterIdNV | HitObjectGetHitKindEXT
    | HitObjectGetPrimitiveIndexEXT | HitObjectGetGeometryIndexEXT | HitObjectGetInstanceIdEXT
    | HitObjectGetInstanceCustomIndexEXT | HitObjectGetShaderBindingTableRecordIndexEXT
    | HitObjectGetRayFlagsEXT => of_hit(I32),
    HitObjectGetCurrentTimeNV | HitObjectGetRayTMaxNV | HitObjectGetRayTMinNV
    | HitObjectGetSphereRadiusNV | HitObjectGetCurrentTimeEXT | HitObjectGetRayTMaxEXT
    | HitObjectGetRayTMinEXT => of_hit(F32),
    HitObjectGetObjectRayOriginNV | HitObjectGetObjectRayDirectionNV | HitObjectGetWorldRayOriginNV
    | HitObjectGetWorldRayDirectionNV | HitObjectGetSpherePositionNV
    | HitObjectGetObjectRayOriginEXT | HitObjectGetObjectRayDirectionEXT
    | HitObjectGetWorldRayOriginEXT | HitObjectGetWorldRayDirectionEXT => of_hit(VEC3),
    HitObjectGetObjectToWorldNV | HitObjectGetWorldToObjectNV | HitObjectGetObjectToWorldEXT
    | HitObjectGetWorldToObjectEXT => of_hit(TRANSFORM),
    HitObjectGetShaderRecordBufferHandleNV | HitObjectGetShaderRecordBufferHandleEXT
        => of_hit(I32.vector_of(2)),
    HitObjectGetIntersectionTriangleVertexPositionsEXT => of_hit(array(3, &VEC3)),
    HitObjectGetLSSPositionsNV => of_hit(array(2, &VEC3)),
    HitObjectGetLSSRadiiNV => of_hit(array(2, &F32)),

    HitObjectRecordEmptyNV | HitObjectRecordEmptyEXT | HitObjectGetAttributesNV
    | HitObjectGetAttributesEXT => on_hit(&[HIT, ATTRIBUTES]),
    HitObjectExecuteShaderNV | HitObjectExecuteShaderEXT => on_hit(&[HIT, PAYLOAD]),
    HitObjectSetShaderBindingTableRecordIndexEXT => on_hit(&[HIT, I32]),
    HitObjectRecordMissNV | HitObjectRecordMissMotionNV
        => on_hit(&[HIT, U32, VEC3, F32, VEC3, F32, F32]),
    HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT
        => on_hit(&[HIT, I32, U32, VEC3, F32, VEC3, F32, F32]),
    HitObjectRecordFromQueryEXT => on_hit(&[HIT, QUERY, I32, ATTRIBUTES, U32]),
    HitObjectRecordHitNV
        => on_hit(&[HIT, SCENE, I32, I32, I32, U32, U32, U32, VEC3, F32, VEC3, F32, ATTRIBUTES]),
    HitObjectRecordHitMotionNV
        => on_hit(&[
            HIT, SCENE, I32, I32, I32, U32, U32, U32, VEC3, F32, VEC3, F32, F32, ATTRIBUTES,
        ]),
    HitObjectRecordHitWithIndexNV
        => on_hit(&[HIT, SCENE, I32, I32, I32, U32, U32, VEC3, F32, VEC3, F32, ATTRIBUTES]),
    HitObjectRecordHitWithIndexMotionNV
        => on_hit(&[HIT, SCENE, I32, I32, I32, U32, U32, VEC3, F32, VEC3, F32, F32, ATTRIBUTES]),
    HitObjectTraceRayNV | HitObjectTraceRayEXT
        => on_hit(&[HIT, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, PAYLOAD]),
    HitObjectTraceRayMotionNV | HitObjectTraceRayMotionEXT
        => on_hit(&[HIT, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, F32, PAYLOAD]),

    ReorderThreadWithHintNV | ReorderThreadWithHintEXT => reorder(&[I32, I32]),
    ReorderThreadWithHitObjectNV | ReorderThreadWithHitObjectEXT => reorder(&[HIT, I32, I32]),
    HitObjectReorderExecuteShaderEXT => reorder(&[HIT, PAYLOAD, I32, I32]),
    HitObjectTraceReorderExecuteEXT
        => reorder(&[HIT, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, PAYLOAD, I32, I32]),
    HitObjectTraceMotionReorderExecuteEXT
        => reorder(&[
            HIT, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, F32, PAYLOAD, I32, I32,
        ]),
}

fn trace(cx: &Context<'_>, site: &Site<'_>) -> Check {
    flags(cx, site, 1)?;
    repacks(cx, site)
}

/// The ray flags are in a constant, so the check of enumerants does not see them.
fn flags(cx: &Context<'_>, site: &Site<'_>, position: usize) -> Check {
    let flags = RayFlags(site.value(position).unwrap_or(0) as u32);
    if flags.contains(RayFlags::ForceOpacityMicromap2StateKHR) {
        cx.need(
            Capability::RayTracingOpacityMicromapKHR,
            "the ray flag ForceOpacityMicromap2StateKHR",
        )?;
    }
    Ok(())
}

/// Checks an instruction after which invocations may be grouped anew.
fn repacks(cx: &Context<'_>, site: &Site<'_>) -> Check {
    vulkan!(
        cx,
        "MaximallyReconvergesKHR-09565",
        !site.stages.any(Stages::MAXIMALLY_RECONVERGES),
        "MaximallyReconvergesKHR excludes {}",
        site.op
    );
    Ok(())
}

/// The last two operands are optional, but only together.
fn hint_and_bits(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(site.len() + 1 != site.spec.arguments().len(), "a hint needs its number of bits");
    Ok(())
}

/// The instructions of each extension take its own type of hit object.
fn own_hit_object(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let wanted =
        if site.spec.name().ends_with("NV") { Op::TypeHitObjectNV } else { Op::TypeHitObjectEXT };
    ensure!(cx.element(site.ty(0)).op == wanted, "{} needs a pointer to an {wanted}", site.op);
    Ok(())
}
