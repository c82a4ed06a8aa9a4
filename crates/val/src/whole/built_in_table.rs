//! Vulkan's rules for each built-in, with the numbers of their VUIDs. The number 0 stands for none.

use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Row {
    pub inputs: Stages,
    pub outputs: Stages,
    pub want: Want,
    /// Whether a variable may be an array of it, with an element for each vertex or primitive.
    pub may_be_arrayed: bool,
    pub may_be_member: bool,
    pub vuids: Vuids,
    pub mesh: Option<Mesh>,
}

#[derive(Clone, Copy)]
pub struct Vuids {
    pub stage: u16,
    /// For a storage class that it never has.
    pub class: u16,
    /// For an input or an output in the wrong stage.
    pub input: u16,
    pub output: u16,
    pub ty: u16,
}

/// The rules for an output that a mesh shader has for each primitive.
#[derive(Clone, Copy)]
pub struct Mesh {
    /// The kind of primitive that it needs, for indices.
    pub topology: Option<ExecutionMode>,
    /// For the topology, or else for the decoration `PerPrimitiveEXT`.
    pub declared: u16,
    pub ty: u16,
    /// For the length of an array of it, and of an array of blocks with it.
    pub lengths: [u16; 2],
}

const fn both(
    inputs: Stages,
    outputs: Stages,
    want: Want,
    [stage, class, input, output, ty]: [u16; 5],
) -> Row {
    Row {
        inputs,
        outputs,
        want,
        may_be_arrayed: false,
        may_be_member: true,
        vuids: Vuids { stage, class, input, output, ty },
        mesh: None,
    }
}

/// The VUIDs for stage, storage class and type are `first` and the two after it.
const fn input(stages: Stages, want: Want, first: u16) -> Row {
    both(stages, Stages::NONE, want, [first, first + 1, 0, 0, first + 2])
}

const fn output(stages: Stages, want: Want, first: u16) -> Row {
    both(Stages::NONE, stages, want, [first, first + 1, 0, 0, first + 2])
}

const fn anywhere(want: Want, first: u16) -> Row {
    input(Stages::ALL, want, first - 1)
}

const fn indices(want: Want, first: u16, topology: ExecutionMode) -> Row {
    let row = both(Stages::NONE, Stages::MESH_EXT, want, [first, first + 2, 0, 0, first + 3]);
    Row {
        mesh: Some(Mesh {
            topology: Some(topology),
            declared: first + 1,
            ty: first + 3,
            lengths: [first + 5; 2],
        }),
        ..row
    }
}

impl Row {
    const fn arrayed(self) -> Row {
        Row { may_be_arrayed: true, ..self }
    }

    const fn alone(self) -> Row {
        Row { may_be_member: false, ..self }
    }

    const fn per_primitive(self, declared: u16, ty: u16, lengths: [u16; 2]) -> Row {
        Row { mesh: Some(Mesh { topology: None, declared, ty, lengths }), ..self.arrayed() }
    }
}

const FRAGMENT: Stages = Stages::FRAGMENT;
const VERTEX_READERS: Stages = Stages::TESSELLATION.or(Stages::GEOMETRY);
const VERTEX_WRITERS: Stages = VERTEX_READERS.or(Stages::VERTEX).or(Stages::MESH);
const LAST_WRITERS: Stages = VERTEX_WRITERS.without(Stages::TESS_CONTROL);
const TRAVERSAL: Stages = Stages::HIT.or(Stages::MISS);
const IVEC3: Want = I32.vector_of(3);
const BALLOT: Want = I32.vector_of(4);

pub fn row(built_in: BuiltIn) -> Option<Row> {
    use BuiltIn as B;
    Some(match built_in {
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
        B::PrimitivePointIndicesEXT => indices(array(0, &I32), 7041, ExecutionMode::OutputPoints),
        B::PrimitiveLineIndicesEXT => {
            indices(array(0, const { &I32.vector_of(2) }), 7047, ExecutionMode::OutputLinesEXT)
        }
        B::PrimitiveTriangleIndicesEXT => {
            indices(array(0, &IVEC3), 7053, ExecutionMode::OutputTrianglesEXT)
        }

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
        _ if is!(built_in, B: SMIDNV | SMCountNV | WarpIDNV | WarpsPerSMNV)
            || (B::CoreIDARM..=B::WarpMaxIDARM).contains(&built_in) =>
        {
            both(Stages::ALL, Stages::NONE, I32, [0; 5])
        }
        B::SamplerHeapEXT => anywhere(ANY, 11239).alone(),
        B::ResourceHeapEXT => anywhere(ANY, 11241).alone(),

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
        B::HitKindKHR => input(Stages::ANY_HIT | Stages::CLOSEST_HIT, I32, 4242),
        B::HitTNV => input(Stages::ANY_HIT | Stages::CLOSEST_HIT, F32, 4245),
        B::HitTriangleVertexPositionsKHR => {
            input(Stages::ANY_HIT | Stages::CLOSEST_HIT, array(3, &VEC3), 8747)
        }
        _ => return None,
    })
}
