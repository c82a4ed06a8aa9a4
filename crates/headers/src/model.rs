//! What every language's header says, in the order in which it says it.

use spirant_grammar::{Grammar, InstructionSet, OperandClass, OperandKind, Version};

const MAGIC: u32 = 0x0723_0203;

/// The order of the published headers, which the grammar does not tell. Any other kind comes after
/// these.
const ORDER: &str = "\
    SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim \
    SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType \
    ImageOperands FPFastMathMode FPRoundingMode LinkageType AccessQualifier \
    FunctionParameterAttribute Decoration BuiltIn SelectionControl LoopControl FunctionControl \
    MemorySemantics MemoryAccess Scope GroupOperation KernelEnqueueFlags KernelProfilingInfo \
    Capability RayFlags RayQueryIntersection RayQueryCommittedIntersectionType \
    RayQueryCandidateIntersectionType FragmentShadingRate FPDenormMode FPOperationMode \
    QuantizationModes OverflowModes PackedVectorFormat CooperativeMatrixOperands \
    CooperativeMatrixLayout CooperativeMatrixUse CooperativeMatrixReduce TensorClampMode \
    TensorAddressingOperands TensorOperands InitializationModeQualifier HostAccessQualifier \
    LoadCacheControl StoreCacheControl NamedMaximumNumberOfRegisters \
    MatrixMultiplyAccumulateOperands RawAccessChainOperands FPEncoding \
    CooperativeVectorMatrixLayout ComponentType GatherModes";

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
    /// The value as a header writes it.
    pub text: String,
}

impl<'g> Model<'g> {
    pub fn new(grammar: &'g Grammar) -> Model<'g> {
        let core = grammar.core();
        let mut enumerations: Vec<_> = core.kinds().filter_map(Enumeration::of_kind).collect();
        enumerations.sort_by_cached_key(|enumeration| {
            ORDER.split(' ').position(|name| name == enumeration.name).unwrap_or(usize::MAX)
        });
        enumerations.push(Enumeration::of_opcodes(core));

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

impl<'g> Enumeration<'g> {
    /// The enumeration of an operand kind, if that has enumerants.
    fn of_kind(kind: OperandKind<'g>) -> Option<Enumeration<'g>> {
        let is_mask = match kind.class() {
            OperandClass::BitEnum => true,
            OperandClass::ValueEnum => false,
            _ => return None,
        };

        let mut values = Vec::new();
        for enumerant in kind.enumerants() {
            let value = match enumerant.value() {
                value if !is_mask => value,
                bit if bit.is_power_of_two() => bit.ilog2(),
                // The empty mask has no bit. Each header has a name of its own for it.
                _ => continue,
            };
            values.push((value, enumerant.name()));
            values.extend(enumerant.aliases().map(|alias| (value, alias)));
        }
        values.sort_unstable();
        Some(Enumeration { name: kind.name(), is_mask, values })
    }

    fn of_opcodes(core: InstructionSet<'g>) -> Enumeration<'g> {
        let mut values = Vec::new();
        for instruction in core.instructions() {
            values.push((instruction.opcode(), instruction.name()));
            values.extend(instruction.aliases().map(|alias| (instruction.opcode(), alias)));
        }
        values.sort_unstable();
        Enumeration { name: "Op", is_mask: false, values }
    }

    /// The first name of each value.
    pub fn distinct_names(&self) -> impl Iterator<Item = &str> {
        let runs = self.values.chunk_by(|(a, _), (b, _)| a == b);
        runs.filter_map(|run| run.first()).map(|&(_, name)| name)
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
