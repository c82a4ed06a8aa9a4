//! What every language's header says, in the order in which it says it.

use spirant_grammar::{Grammar, OperandClass, Version};

const MAGIC: u32 = 0x0723_0203;

/// The order of the published headers, which the grammar does not tell. Any other kind comes after
/// these.
const ORDER: &str = "\
    SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim SamplerAddressingMode \
    SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType ImageOperands FPFastMathMode FPRoundingMode \
    LinkageType AccessQualifier FunctionParameterAttribute Decoration BuiltIn SelectionControl LoopControl \
    FunctionControl MemorySemantics MemoryAccess Scope GroupOperation KernelEnqueueFlags KernelProfilingInfo \
    Capability RayFlags RayQueryIntersection RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType \
    FragmentShadingRate FPDenormMode FPOperationMode QuantizationModes OverflowModes PackedVectorFormat \
    CooperativeMatrixOperands CooperativeMatrixLayout CooperativeMatrixUse CooperativeMatrixReduce TensorClampMode \
    TensorAddressingOperands TensorOperands InitializationModeQualifier HostAccessQualifier LoadCacheControl \
    StoreCacheControl NamedMaximumNumberOfRegisters MatrixMultiplyAccumulateOperands RawAccessChainOperands \
    FPEncoding CooperativeVectorMatrixLayout ComponentType GatherModes";

pub struct Model<'g> {
    pub grammar: &'g Grammar,
    pub version: u32,
    pub revision: u32,
    /// The operand kinds, then `Op`.
    pub enumerations: Vec<Enumeration<'g>>,
}

pub struct Enumeration<'g> {
    pub name: &'g str,
    pub is_mask: bool,
    /// Sorted by value, then by name. A mask has the positions of its bits.
    pub values: Vec<(u32, &'g str)>,
}

/// A number that is in no enumeration.
pub struct Constant {
    pub name: &'static str,
    pub value: u32,
    pub text: String,
}

impl<'g> Model<'g> {
    pub fn new(grammar: &'g Grammar) -> Model<'g> {
        let core = grammar.core();
        let kinds = core
            .kinds()
            .filter(|kind| matches!(kind.class(), OperandClass::ValueEnum | OperandClass::BitEnum));
        let kinds = kinds.map(|kind| {
            let is_mask = kind.class() == OperandClass::BitEnum;
            let values = kind
                .enumerants()
                .filter(|enumerant| !is_mask || enumerant.value().is_power_of_two())
                .flat_map(|enumerant| {
                    with_names(
                        if is_mask { enumerant.value().ilog2() } else { enumerant.value() },
                        enumerant.name(),
                        enumerant.aliases(),
                    )
                });
            Enumeration { name: kind.name(), is_mask, values: values.collect() }
        });
        let opcodes = core.instructions().flat_map(|instruction| {
            with_names(instruction.opcode(), instruction.name(), instruction.aliases())
        });
        let mut enumerations: Vec<_> = kinds.collect();
        enumerations.sort_by_cached_key(|it| {
            ORDER.split(' ').position(|name| name == it.name).unwrap_or(usize::MAX)
        });
        enumerations.push(Enumeration { name: "Op", is_mask: false, values: opcodes.collect() });
        for enumeration in &mut enumerations {
            enumeration.values.sort_unstable();
        }

        let version = core.version().unwrap_or(Version::V1_0.0);
        // The published headers of 1.6 have stayed at revision 1 while the grammar's number has
        // risen.
        let revision = if version == Version::V1_6.0 { 1 } else { core.revision().unwrap_or(1) };
        Model { grammar, version, revision, enumerations }
    }

    pub fn constants(&self) -> [Constant; 5] {
        [
            ("MagicNumber", MAGIC, format!("{MAGIC:#010x}")),
            ("Version", self.version, format!("{:#010x}", self.version)),
            ("Revision", self.revision, self.revision.to_string()),
            ("OpCodeMask", 0xffff, "0xffff".into()),
            ("WordCountShift", 16, "16".into()),
        ]
        .map(|(name, value, text)| Constant { name, value, text })
    }
}

fn with_names<'g>(
    value: u32,
    name: &'g str,
    aliases: impl Iterator<Item = &'g str>,
) -> Vec<(u32, &'g str)> {
    std::iter::once(name).chain(aliases).map(|name| (value, name)).collect()
}

impl Enumeration<'_> {
    /// The first name of each value.
    pub fn distinct_names(&self) -> impl Iterator<Item = &str> {
        self.values.chunk_by(|a, b| a.0 == b.0).map(|names| names[0].1)
    }

    /// A name that can stand alone: `1D` becomes `Dim1D`.
    pub fn identifier(&self, name: &str) -> String {
        prefixed_if_digit(self.name, name)
    }
}

pub fn prefixed_if_digit(prefix: &str, name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("{prefix}{name}")
    } else {
        name.into()
    }
}
