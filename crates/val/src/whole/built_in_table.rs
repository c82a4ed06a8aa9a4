//! A row for each built-in (Vulkan, Built-In Variables). The numbers are those of its VUIDs.

use spirant_spirv::{BuiltIn as B, ExecutionMode as Mode};

use super::built_in_row::{Row, anywhere, both, indices, input, output};
use crate::prelude::*;

const FRAGMENT: Stages = Stages::FRAGMENT;
/// The stages that read, and that write, the members of `gl_PerVertex`.
const VERTEX_READERS: Stages = Stages::TESSELLATION.or(Stages::GEOMETRY);
const VERTEX_WRITERS: Stages = VERTEX_READERS.or(Stages::VERTEX).or(Stages::MESH);
/// The stages that can be the last before rasterization.
const LAST_WRITERS: Stages = VERTEX_WRITERS.without(Stages::TESS_CONTROL);
const TRAVERSAL: Stages = Stages::HIT.or(Stages::MISS);
const ON_HIT: Stages = Stages::ANY_HIT.or(Stages::CLOSEST_HIT);
const IVEC3: Want = I32.vector_of(3);
const BALLOT: Want = I32.vector_of(4);

pub fn row(built_in: BuiltIn) -> Option<Row> {
    Some(match built_in {
        // The outputs for each vertex and each primitive.
        B::Position => {
            both(VERTEX_READERS, VERTEX_WRITERS, F32.vector_of(4), [4318, 4320, 4319, 0, 4321])
                .arrayed()
        }
        B::PointSize => {
            both(VERTEX_READERS, VERTEX_WRITERS, F32, [4314, 4316, 4315, 0, 4317]).arrayed()
        }
        B::ClipDistance => both(
            VERTEX_READERS | FRAGMENT,
            VERTEX_WRITERS,
            array(0, &F32),
            [4187, 4190, 4188, 4189, 4191],
        )
        .arrayed(),
        B::CullDistance => both(
            VERTEX_READERS | FRAGMENT,
            VERTEX_WRITERS,
            array(0, &F32),
            [4196, 4199, 4197, 4198, 4200],
        )
        .arrayed(),
        B::PrimitiveId => both(
            VERTEX_READERS | FRAGMENT | Stages::HIT | Stages::MESH,
            Stages::GEOMETRY | Stages::MESH,
            I32,
            [4330, 0, 0, 4334, 4337],
        )
        .per_primitive(7040, 10595, [10596, 10597]),
        B::Layer => both(FRAGMENT, LAST_WRITERS, I32, [4272, 0, 4274, 4275, 4276]).per_primitive(
            7039,
            10592,
            [10593, 10594],
        ),
        B::ViewportIndex => both(FRAGMENT, LAST_WRITERS, I32, [4404, 0, 4406, 4407, 4408])
            .per_primitive(7060, 10601, [10602, 10603]),
        B::PrimitiveShadingRateKHR => output(
            LAST_WRITERS.without(Stages::TESS_EVALUATION),
            I32,
            4484,
        )
        .per_primitive(7059, 10598, [10599, 10600]),
        B::CullPrimitiveEXT => {
            output(Stages::MESH_EXT, BOOL, 7034).per_primitive(7038, 7036, [10589, 10590])
        }
        B::PrimitivePointIndicesEXT => indices(array(0, &I32), 7041, Mode::OutputPoints),
        B::PrimitiveLineIndicesEXT => {
            indices(array(0, const { &I32.vector_of(2) }), 7047, Mode::OutputLinesEXT)
        }
        B::PrimitiveTriangleIndicesEXT => indices(array(0, &IVEC3), 7053, Mode::OutputTrianglesEXT),

        // Drawing and tessellation.
        B::VertexIndex => input(Stages::VERTEX, I32, 4398),
        B::InstanceIndex => input(Stages::VERTEX, I32, 4263),
        B::BaseInstance => input(Stages::VERTEX, I32, 4181),
        B::BaseVertex => input(Stages::VERTEX, I32, 4184),
        B::DrawIndex => input(Stages::VERTEX | Stages::TASK | Stages::MESH, I32, 4207),
        B::ViewIndex => input(Stages::ALL.without(Stages::COMPUTE), I32, 4401),
        B::DeviceIndex => anywhere(I32, 4205),
        B::InvocationId => input(Stages::TESS_CONTROL | Stages::GEOMETRY, I32, 4257),
        B::PatchVertices => input(Stages::TESSELLATION, I32, 4308),
        B::TessCoord => input(Stages::TESS_EVALUATION, VEC3, 4387),
        B::TessLevelOuter => both(
            Stages::TESS_EVALUATION,
            Stages::TESS_CONTROL,
            array(4, &F32),
            [4390, 0, 4391, 4392, 4393],
        ),
        B::TessLevelInner => both(
            Stages::TESS_EVALUATION,
            Stages::TESS_CONTROL,
            array(2, &F32),
            [4394, 0, 4395, 4396, 4397],
        ),

        // Fragments and tiles.
        B::FragCoord => input(FRAGMENT, F32.vector_of(4), 4210),
        B::FragDepth => output(FRAGMENT, F32, 4213),
        B::FragStencilRefEXT => output(FRAGMENT, INT, 4223),
        B::FrontFacing => input(FRAGMENT, BOOL, 4229),
        B::FullyCoveredEXT => input(FRAGMENT, BOOL, 4232),
        B::HelperInvocation => input(FRAGMENT, BOOL, 4239),
        B::PointCoord => input(FRAGMENT, F32.vector_of(2), 4311),
        B::SampleId => input(FRAGMENT, I32, 4354),
        B::SampleMask => both(FRAGMENT, FRAGMENT, array(0, &I32), [4357, 4358, 0, 0, 4359]),
        B::SamplePosition => input(FRAGMENT, F32.vector_of(2), 4360),
        B::ShadingRateKHR => input(FRAGMENT, I32, 4490),
        B::FragInvocationCountEXT => input(FRAGMENT, I32, 4217),
        B::FragSizeEXT => input(FRAGMENT, I32.vector_of(2), 4220),
        B::BaryCoordKHR => input(FRAGMENT, VEC3, 4154),
        B::BaryCoordNoPerspKHR => input(FRAGMENT, VEC3, 4160),
        B::TileOffsetQCOM => input(FRAGMENT | Stages::COMPUTE, U32.vector_of(2), 10626),
        B::TileDimensionQCOM => input(FRAGMENT | Stages::COMPUTE, U32.vector_of(3), 10629),
        B::TileApronSizeQCOM => input(FRAGMENT | Stages::COMPUTE, U32.vector_of(2), 10632),

        // Workgroups and subgroups.
        B::GlobalInvocationId => input(Stages::WORKGROUP, IVEC3, 4236),
        B::LocalInvocationId => input(Stages::WORKGROUP, IVEC3, 4281),
        B::LocalInvocationIndex => input(Stages::WORKGROUP, I32, 4284),
        B::NumWorkgroups => input(Stages::WORKGROUP, IVEC3, 4296),
        B::WorkgroupId => input(Stages::WORKGROUP, IVEC3, 4422),
        B::WorkgroupSize => input(Stages::WORKGROUP, IVEC3, 4425).alone(),
        B::NumSubgroups => input(Stages::WORKGROUP, I32, 4293).alone(),
        B::SubgroupId => input(Stages::WORKGROUP, I32, 4367).alone(),
        B::SubgroupEqMask => anywhere(BALLOT, 4370).alone(),
        B::SubgroupGeMask => anywhere(BALLOT, 4372).alone(),
        B::SubgroupGtMask => anywhere(BALLOT, 4374).alone(),
        B::SubgroupLeMask => anywhere(BALLOT, 4376).alone(),
        B::SubgroupLtMask => anywhere(BALLOT, 4378).alone(),
        B::SubgroupLocalInvocationId => anywhere(I32, 4380).alone(),
        B::SubgroupSize => anywhere(I32, 4382).alone(),
        B::SMIDNV
        | B::SMCountNV
        | B::WarpIDNV
        | B::WarpsPerSMNV
        | B::CoreIDARM
        | B::CoreCountARM
        | B::CoreMaxIDARM
        | B::WarpIDARM
        | B::WarpMaxIDARM => both(Stages::ALL, Stages::NONE, I32, [0; 5]),

        // Descriptor heaps.
        B::SamplerHeapEXT => anywhere(ANY, 11239).alone(),
        B::ResourceHeapEXT => anywhere(ANY, 11241).alone(),

        // Ray tracing.
        B::LaunchIdKHR => input(Stages::RAY, IVEC3, 4266),
        B::LaunchSizeKHR => input(Stages::RAY, IVEC3, 4269),
        B::WorldRayDirectionKHR => input(TRAVERSAL, VEC3, 4428),
        B::WorldRayOriginKHR => input(TRAVERSAL, VEC3, 4431),
        B::RayTmaxKHR => input(TRAVERSAL, F32, 4348),
        B::RayTminKHR => input(TRAVERSAL, F32, 4351),
        B::IncomingRayFlagsKHR => input(TRAVERSAL, I32, 4248),
        B::CullMaskKHR => input(TRAVERSAL, I32, 6735),
        B::InstanceCustomIndexKHR => input(Stages::HIT, I32, 4251),
        B::InstanceId => input(Stages::HIT, I32, 4254),
        B::RayGeometryIndexKHR => input(Stages::HIT, I32, 4345),
        B::ObjectRayDirectionKHR => input(Stages::HIT, VEC3, 4299),
        B::ObjectRayOriginKHR => input(Stages::HIT, VEC3, 4302),
        B::ObjectToWorldKHR => input(Stages::HIT, matrix(4, &VEC3), 4305),
        B::WorldToObjectKHR => input(Stages::HIT, matrix(4, &VEC3), 4434),
        B::HitKindKHR => input(ON_HIT, I32, 4242),
        B::HitTNV => input(ON_HIT, F32, 4245),
        B::HitTriangleVertexPositionsKHR => input(ON_HIT, array(3, &VEC3), 8747),
        _ => return None,
    })
}
