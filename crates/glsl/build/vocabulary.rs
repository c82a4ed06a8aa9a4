//! The fixed words of the format. Opcodes and enumerants come from the SPIR-V grammar instead, and
//! extensions, limits and types from the definitions themselves.

pub struct Vocabulary {
    /// What a message calls one of its words.
    pub what: &'static str,
    /// The Rust type that has a variant or a constant for each word. Empty if there is none.
    pub rust_type: &'static str,
    /// With spaces between them. In `word=Name`, the Rust name differs from the word.
    entries: &'static str,
}

impl Vocabulary {
    const fn new(what: &'static str, rust_type: &'static str, entries: &'static str) -> Self {
        Self { what, rust_type, entries }
    }

    /// Each word with its Rust name.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.entries
            .split_ascii_whitespace()
            .map(|entry| entry.split_once('=').unwrap_or((entry, entry)))
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.entries().map(|(word, _)| word)
    }

    /// The Rust name of a word.
    pub fn find(&self, word: &str) -> Option<&'static str> {
        self.entries().find(|&(known, _)| known == word).map(|(_, name)| name)
    }
}

/// The generated code names each word of these, so none can outlive its Rust item.
#[rustfmt::skip]
pub const MIRRORED: [&Vocabulary; 19] = [
    &STAGE, &CONDITION, &SCALAR, &SIMPLE, &CLASS, &IMAGE_KIND, &STORAGE, &FLAG, &PRECISION,
    &INTRINSIC, &SPECIAL, &KEY, &PACKING, &PLACE, &ROLE, &MODE, &SHAPE, &HOOK, &TRAIT,
];

// Availability.

pub const STAGE: Vocabulary = Vocabulary::new(
    "stage",
    "Stage",
    "vert=Vertex tesc=TessControl tese=TessEvaluation geom=Geometry frag=Fragment comp=Compute
    rgen=RayGeneration rint=Intersection rahit=AnyHit rchit=ClosestHit rmiss=Miss rcall=Callable
    task=Task mesh=Mesh",
);
pub const CONDITION: Vocabulary = Vocabulary::new(
    "condition",
    "Availability",
    "vulkan=VULKAN novulkan=NOVULKAN spirv=SPIRV nospirv=NOSPIRV derivatives=DERIVATIVES \
     translated=TRANSLATED",
);

// Types.

pub const SCALAR: Vocabulary = Vocabulary::new(
    "scalar",
    "ScalarType",
    "Bool I8 I16 I32 I64 U8 U16 U32 U64 F16 F32 F64 BF16 E4M3 E5M2 E2M1 E2M3 E3M2 UE8M0 MXINT8",
);
pub const SIMPLE: Vocabulary = Vocabulary::new(
    "simple type",
    "Simple",
    "Void AtomicCounter Sampler ShadowSampler AccelerationStructure RayQuery HitObjectNv
    HitObjectExt",
);
pub const CLASS: Vocabulary = Vocabulary::new(
    "class of types",
    "Class",
    "Vector CoopMat CoopMatNv CoopVec TensorLayout TensorView Tensor Spirv",
);
pub const IMAGE_KIND: Vocabulary = Vocabulary::new(
    "kind of image",
    "ImageKind",
    "sampler=Combined texture=Texture image=Storage subpassInput=Subpass
    attachmentEXT=Attachment",
);
/// What an image type's name starts with. The YUV sampler's has two underscores.
pub const IMAGE_PREFIX: Vocabulary =
    Vocabulary::new("prefix", "ScalarType", "=F32 __=F32 i=I32 u=U32 f16=F16 i64=I64 u64=U64");
pub const DIMENSIONS: Vocabulary = Vocabulary::new(
    "shape of image",
    "Dimensions",
    "1D=One 2D=Two 3D=Three Cube 2DRect=Rect Buffer 2DMS=Multisample ExternalOES=External
    External2DY2YEXT=Yuv",
);

// Qualifiers.

pub const STORAGE: Vocabulary = Vocabulary::new(
    "storage",
    "Storage",
    "None Const In Out InOut Attribute Varying Uniform Buffer Shared Payload PayloadIn
    HitAttribute CallableData CallableDataIn HitObjectAttributeNv HitObjectAttributeExt
    TaskPayload TileImage ResourceHeap SamplerHeap",
);
pub const FLAG: Vocabulary = Vocabulary::new(
    "flag",
    "Flags",
    "INVARIANT PRECISE CENTROID SAMPLE PATCH FLAT SMOOTH NO_PERSPECTIVE EXPLICIT_INTERPOLATION
    PER_VERTEX PER_PRIMITIVE PER_VIEW PER_TASK COHERENT DEVICE_COHERENT QUEUE_FAMILY_COHERENT
    WORKGROUP_COHERENT SUBGROUP_COHERENT SHADER_CALL_COHERENT NONPRIVATE VOLATILE RESTRICT
    READ_ONLY WRITE_ONLY NONTEMPORAL NONUNIFORM BY_REFERENCE LITERAL SUBROUTINE",
);
pub const PRECISION: Vocabulary =
    Vocabulary::new("precision", "Precision", "lowp=Low mediump=Medium highp=High");
pub const INTRINSIC: Vocabulary = Vocabulary::new(
    "intrinsic",
    "Intrinsic",
    "Instruction Mode ModeId StorageClass Decorate DecorateId DecorateString",
);
pub const KEY: Vocabulary = Vocabulary::new(
    "layout key",
    "Key",
    "Location Component Index Binding Set Offset Align Packing RowMajor Format ConstantId
    PushConstant ShaderRecord HitObjectRecord InputAttachmentIndex TileAttachment
    BufferReference ReferenceAlign Bank MemberOffset DescriptorHeap DescriptorStride
    DescriptorSize HeapOffset BufferType BindlessSampler BindlessImage
    XfbBuffer XfbStride XfbOffset Stream
    OriginUpperLeft PixelCenterInteger Passthrough ViewportRelative SecondaryViewOffset
    OverrideCoverage SubroutineIndex Mode InputPrimitive OutputPrimitive Spacing Order Depth Interlock
    Derivatives MaxVertices MaxPrimitives Invocations LocalSizeX LocalSizeY LocalSizeZ
    LocalSizeIdX LocalSizeIdY LocalSizeIdZ TileRateX TileRateY TileRateZ NumViews Blend
    PrimitiveCulling VariableGroupSize",
);
pub const PACKING: Vocabulary =
    Vocabulary::new("packing", "Packing", "Std140 Std430 Scalar Shared Packed");
pub const PLACE: Vocabulary = Vocabulary::new(
    "place",
    "Place",
    "variable=Variable block=Block member=Member default=Default function=Function",
);
/// The kind of an attribute's enumerant says what the attribute stands on.
pub const ATTRIBUTE_KIND: Vocabulary = Vocabulary::new(
    "kind of attribute",
    "AttributePlace",
    "SelectionControl=Selection LoopControl=Loop FunctionControl=Function
    ExecutionMode=EntryPoint",
);

// Variables.

pub const SPECIAL: Vocabulary =
    Vocabulary::new("special constant", "Special", "WorkgroupSize OpacityMicromap");
pub const VARIABLE_STORAGE: Vocabulary =
    Vocabulary::new("storage", "Storage", "in=In out=Out uniform=Uniform");
pub const VARIABLE_FLAG: Vocabulary =
    Vocabulary::new("trait", "Flags", "flat=FLAT patch=PATCH per_view=PER_VIEW volatile=VOLATILE");
/// The Boolean fields of a `VariableRow`.
pub const VARIABLE_TRAIT: Vocabulary =
    Vocabulary::new("trait", "", "redeclarable arrayed_only outputs_only");

// Functions.

pub const ROLE: Vocabulary = Vocabulary::new(
    "role",
    "Role",
    "coord=Coord proj=Proj proj4=Proj4 icoord=Icoord compare=Compare bias=Bias lod=Lod
    level=Level sample=Sample dx=Dx dy=Dy offset=Offset offsets=Offsets component=Component
    clamp=Clamp texel=Texel datum=Datum size=Size scope=Scope storage=Storage
    semantics=Semantics lane=Lane cluster=Cluster index=Index",
);
pub const MODE: Vocabulary = Vocabulary::new(
    "mode",
    "Mode",
    "const=Const out=Out inout=Inout ref=Ref atomic=Atomic memory=Memory
    interpolant=Interpolant",
);
/// The types that depend on the row's `T`.
pub const GENERIC_TYPE: Vocabulary =
    Vocabulary::new("type", "Base", "T signed=Signed unsigned=Unsigned");
/// The types that no shader can name.
pub const OPEN_TYPE: Vocabulary =
    Vocabulary::new("type", "Base", "any=Any string=String function=Function");
pub const SHAPE: Vocabulary = Vocabulary::new(
    "shape",
    "Shape",
    "gen=General vec=Vector long=Long CxR=Matrix RxC=Transposed CxC=Square C=Columns R=Rows",
);
pub const HOOK: Vocabulary = Vocabulary::new(
    "hook",
    "Hook",
    "CheckOnly Dot IntegerDot FindBit Componentwise Pair SaturatedConvert Printf Abort Sample
    Fetch Gather Footprint Read Write Query FragmentFetch ImageProcessing Atomic Barrier
    MemoryBarrier ScopedBarrier Ballot EmitMeshTasks MatrixMulAdd MatrixTranspose
    TensorAddressing Tensor",
);
pub const TRAIT: Vocabulary = Vocabulary::new(
    "trait",
    "FunctionRow",
    "splat_scalars=SPLAT_SCALARS per_component=PER_COMPONENT precision_of_first=PRECISION_OF_FIRST
    reads=READS writes=WRITES subgroup=SUBGROUP only_in_main=ONLY_IN_MAIN interlock=INTERLOCK
    matrix_layout=MATRIX_LAYOUT folds_late=FOLDS_LATE",
);

/// An extended instruction set.
pub struct InstructionSet {
    /// What stands before the dot in `glsl.Sin`.
    pub prefix: &'static str,
    /// Its variant of `Set`.
    pub variant: &'static str,
    pub import_name: &'static str,
}

pub const SETS: [InstructionSet; 5] = [
    InstructionSet { prefix: "glsl", variant: "Glsl", import_name: "GLSL.std.450" },
    InstructionSet {
        prefix: "trinary",
        variant: "Trinary",
        import_name: "SPV_AMD_shader_trinary_minmax",
    },
    InstructionSet { prefix: "gcn", variant: "Gcn", import_name: "SPV_AMD_gcn_shader" },
    InstructionSet { prefix: "ballot", variant: "Ballot", import_name: "SPV_AMD_shader_ballot" },
    InstructionSet {
        prefix: "vertex",
        variant: "Vertex",
        import_name: "SPV_AMD_shader_explicit_vertex_parameter",
    },
];
