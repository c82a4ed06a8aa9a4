//! Friendly names for ids, from `OpName`, built-in decorations, types and constants. The first
//! source wins.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use spirant_spirv::{
    BuiltIn, Decoration, Id, IdMap, Instruction, KindId, Module, NumberKind, NumberType, Op,
    OperandContext,
};

use crate::float::FloatFormat;
use crate::literal::{self, print_word};

/// An id with a longer name keeps its number. The name of a type holds those of its parts, so it
/// could grow forever.
const MAX_NAME: usize = 4096;

/// Text of up to this length is copied in one piece of fixed size.
pub(super) const CHUNK: usize = 32;

/// What each byte becomes in a name.
static IN_NAME: [u8; 256] = {
    let mut table = [b'_'; 256];
    let mut byte = b'0';
    while byte <= b'z' {
        table[byte as usize] = if byte.is_ascii_alphanumeric() { byte } else { b'_' };
        byte += 1;
    }
    table
};

/// A name in [`Names::text`]. An empty one is no name.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u16,
    /// The length of a constant's literal, which follows its name so that it is formatted once.
    literal_len: u16,
}

/// The name of each id. By default that is its number.
#[derive(Default)]
pub struct Names {
    spans: IdMap<Span>,
    text: Vec<u8>,
}

impl Names {
    /// Finds the friendly names of a module, however malformed it is.
    pub fn new(module: &Module<'_>) -> Names {
        let is_named =
            |it: &Instruction<'_>| matches!(it.op(), Op::Name | Op::Constant | Op::TypePointer);
        let count = module
            .instructions()
            .take_while(|instruction| instruction.op() != Op::Function)
            .filter(is_named)
            .count()
            + 32;
        let names = Names { spans: module.id_map(), text: Vec::with_capacity(count * 40) };
        let mut namer = Namer {
            module,
            names,
            taken: HashTable::with_capacity(count),
            name: Vec::new(),
            literal: Vec::new(),
            has_number_names: false,
        };
        for instruction in module.instructions() {
            namer.visit(instruction);
        }
        namer.names.text.extend([0; CHUNK]);
        namer.names
    }

    /// The name of an id, without the `%`.
    pub fn name(&self, id: Id) -> String {
        let mut name = Vec::new();
        self.write(id, &mut name);
        String::from_utf8_lossy(&name).into_owned()
    }

    #[inline(always)]
    pub(super) fn write(&self, id: Id, out: &mut Vec<u8>) {
        match self.friendly(id) {
            [] => print_word(id.0, out),
            name => out.extend_from_slice(name),
        }
    }

    /// Bytes that start with the friendly name of an id, and its length, if it is short.
    #[inline(always)]
    pub(super) fn name_chunk(&self, id: Id) -> Option<(&[u8; CHUNK], usize)> {
        match self.span(id) {
            Span { len: 0, .. } => Some((&[0; CHUNK], 0)),
            Span { start, len, .. } => self.chunk(start as usize, len),
        }
    }

    /// The same for the literal of an `OpConstant`, if its name was made from that.
    #[inline]
    pub(super) fn literal_chunk(&self, id: Id) -> Option<(&[u8; CHUNK], usize)> {
        let Span { start, len, literal_len } = self.span(id);
        self.chunk(start as usize + usize::from(len), literal_len).filter(|_| literal_len > 0)
    }

    #[inline(always)]
    fn chunk(&self, start: usize, len: u16) -> Option<(&[u8; CHUNK], usize)> {
        Some((self.text.get(start..)?.first_chunk()?, len.into())).filter(|&(_, len)| len <= CHUNK)
    }

    /// Empty if the id goes by its number.
    #[inline]
    pub(super) fn friendly(&self, id: Id) -> &[u8] {
        self.slice(self.span(id))
    }

    #[inline(always)]
    fn span(&self, id: Id) -> Span {
        if self.text.is_empty() { Span::default() } else { self.spans[id] }
    }

    #[inline]
    fn slice(&self, span: Span) -> &[u8] {
        &self.text[span.start as usize..][..span.len.into()]
    }
}

struct Namer<'m> {
    module: &'m Module<'m>,
    names: Names,
    /// Each name in use, with the next suffix to try after it.
    taken: HashTable<(Span, u32)>,
    /// The name being made.
    name: Vec<u8>,
    /// The literal that it was made from.
    literal: Vec<u8>,
    /// Whether a name is all digits, and so may clash with the number of another id.
    has_number_names: bool,
}

impl Namer<'_> {
    #[inline]
    fn visit(&mut self, instruction: Instruction<'_>) {
        let op = instruction.op();
        let is_built_in = op == Op::Decorate && instruction.word(2) == Decoration::BuiltIn.0;
        let id = if op == Op::Name || is_built_in {
            Some(instruction.id(1))
        } else {
            instruction.result_id()
        };

        // What is computed in a function has no name of its own.
        let is_plain =
            instruction.result_type().is_some() && op > Op::Constant && !self.has_number_names;
        let Some(id) = id.filter(|_| !is_plain) else { return };
        self.name.clear();
        self.literal.clear();
        self.suggest(instruction);
        if self.name.is_empty() && self.has_number_names && !is_built_in {
            print_word(id.0, &mut self.name);
        }
        if !self.name.is_empty() && !self.is_named(id, instruction) {
            self.assign(id, instruction);
        }
    }

    /// Whether an id has a name before this instruction, if only the number that it got at its
    /// definition.
    #[inline]
    fn is_named(&self, id: Id, now: Instruction<'_>) -> bool {
        !self.names.friendly(id).is_empty()
            || self.module.def_index(id).is_some_and(|index| index < now.index())
    }

    fn push(&mut self, text: &str) -> &mut Self {
        self.name.extend_from_slice(text.as_bytes());
        self
    }

    #[inline(always)]
    fn push_id(&mut self, id: Id) -> &mut Self {
        self.names.write(id, &mut self.name);
        self
    }

    fn push_number(&mut self, number: u32) -> &mut Self {
        print_word(number, &mut self.name);
        self
    }

    fn push_enumerant(&mut self, kind: KindId, value: u32) -> &mut Self {
        self.push(
            self.module
                .grammar()
                .kind(kind)
                .enumerant(value)
                .map_or("", |enumerant| enumerant.name()),
        )
    }

    fn push_string(&mut self, instruction: Instruction<'_>) -> &mut Self {
        literal::append_string(instruction.words().get(2..).unwrap_or_default(), &mut self.name);
        if self.name.is_empty() { self.push("_") } else { self }
    }

    #[inline]
    fn suggest(&mut self, it: Instruction<'_>) -> &mut Self {
        match it.op() {
            Op::Name => self.push_string(it),
            Op::Decorate if it.word(2) == Decoration::BuiltIn.0 => {
                self.push_built_in(BuiltIn(it.word(3)))
            }
            Op::TypeVoid => self.push("void"),
            Op::TypeBool => self.push("bool"),
            Op::TypeInt | Op::TypeFloat => self.push_number_type(it),
            Op::TypeVector => self.push("v").push_number(it.word(3)).push_id(it.id(2)),
            Op::TypeMatrix => self.push("mat").push_number(it.word(3)).push_id(it.id(2)),
            Op::TypeArray => self.push("_arr_").push_id(it.id(2)).push("_").push_id(it.id(3)),
            Op::TypeRuntimeArray => self.push("_runtimearr_").push_id(it.id(2)),
            Op::TypeNodePayloadArrayAMDX => self.push("_payloadarr_").push_id(it.id(2)),
            Op::TypeStruct => self.push("_struct_").push_number(it.word(1)),
            Op::TypeOpaque => self.push("Opaque_").push_string(it),
            Op::TypePointer => self
                .push("_ptr_")
                .push_enumerant(KindId::StorageClass, it.word(2))
                .push("_")
                .push_id(it.id(3)),
            Op::TypeUntypedPointerKHR => {
                self.push("_ptr_").push_enumerant(KindId::StorageClass, it.word(2))
            }
            Op::TypePipe => self.push("Pipe").push_enumerant(KindId::AccessQualifier, it.word(2)),
            Op::TypeEvent => self.push("Event"),
            Op::TypeDeviceEvent => self.push("DeviceEvent"),
            Op::TypeReserveId => self.push("ReserveId"),
            Op::TypeQueue => self.push("Queue"),
            Op::TypePipeStorage => self.push("PipeStorage"),
            Op::TypeNamedBarrier => self.push("NamedBarrier"),
            Op::ConstantTrue => self.push("true"),
            Op::ConstantFalse => self.push("false"),
            Op::Constant => self.push_constant(it),
            _ => self,
        }
    }

    fn push_number_type(&mut self, instruction: Instruction<'_>) -> &mut Self {
        let Some(NumberType { kind, width }) = NumberType::declared_by(instruction.words()) else {
            return self;
        };
        let sign = if kind == NumberKind::Unsigned { "u" } else { "" };
        match (kind, width) {
            (NumberKind::Float(encoding), _) => match FloatFormat::find(encoding, width) {
                Some(format) => self.push(format.name),
                None => self.push("fp").push_number(width),
            },
            (_, 8) => self.push(sign).push("char"),
            (_, 16) => self.push(sign).push("short"),
            (_, 32) => self.push(sign).push("int"),
            (_, 64) => self.push(sign).push("long"),
            _ => self.push(if sign.is_empty() { "i" } else { sign }).push_number(width),
        }
    }

    fn push_constant(&mut self, instruction: Instruction<'_>) -> &mut Self {
        if let Some(ty) = self.module.number_type(instruction.id(1)) {
            self.push_id(instruction.id(1)).push("_");
            literal::print(instruction.arguments(), ty, &mut self.literal);
            self.name
                .extend(self.literal.iter().map(|&byte| if byte == b'-' { b'n' } else { byte }));
        }
        self
    }

    /// The built-ins of SPIR-V 1.0 go by their GLSL or OpenCL names, and so do a few later ones.
    fn push_built_in(&mut self, built_in: BuiltIn) -> &mut Self {
        let name = self
            .module
            .grammar()
            .kind(KindId::BuiltIn)
            .enumerant(built_in.0)
            .map_or("", |enumerant| enumerant.name());
        let is_in =
            |first: BuiltIn, last: BuiltIn| (first..=last).contains(&built_in) && !name.is_empty();
        if is_in(BuiltIn::WorkDim, BuiltIn::SubgroupLocalInvocationId) {
            self.push(name)
        } else if is_in(BuiltIn::SubgroupEqMask, BuiltIn::SubgroupLtMask) {
            self.push(name.trim_end_matches("KHR")).push("KHR")
        } else if is_in(BuiltIn::Position, BuiltIn::InstanceIndex)
            || built_in == BuiltIn::BaseInstance
        {
            self.push("gl_").push(&name.replace("Workgroup", "WorkGroup").replace("Id", "ID"))
        } else {
            self
        }
    }

    /// Gives an id the name that was made, with a suffix if that is taken.
    fn assign(&mut self, id: Id, now: Instruction<'_>) {
        if self.name.len() > MAX_NAME || self.names.text.len() > u32::MAX as usize / 2 {
            return;
        }
        for byte in &mut self.name {
            *byte = IN_NAME[usize::from(*byte)];
        }
        if self.name.iter().all(u8::is_ascii_digit) {
            self.has_number_names = true;
            let owner =
                str::from_utf8(&self.name).ok().and_then(|digits| digits.parse().ok()).map(Id);
            if owner.is_some_and(|owner| {
                self.names.friendly(owner).is_empty() && self.is_named(owner, now)
            }) {
                self.claim();
            }
        }

        let base = self.name.len();
        self.names.spans[id] = loop {
            if let Some(span) = self.claim() {
                break span;
            }
            self.name.truncate(base);
            let is_base = |&(span, _): &(Span, u32)| self.names.slice(span) == self.name;
            if let Some((_, suffix)) =
                self.taken.find_mut(FxBuildHasher.hash_one(&self.name[..]), is_base)
            {
                self.name.push(b'_');
                print_word(*suffix, &mut self.name);
                *suffix += 1;
            }
        };
    }

    /// Marks the name that was made as taken, unless it is.
    fn claim(&mut self) -> Option<Span> {
        let Namer { names, taken, name, literal, .. } = self;
        let hash = |text: &[u8]| FxBuildHasher.hash_one(text);
        let entry =
            taken.entry(hash(name), |it| names.slice(it.0) == name, |it| hash(names.slice(it.0)));
        let hashbrown::hash_table::Entry::Vacant(entry) = entry else { return None };
        let span = Span {
            start: names.text.len() as u32,
            len: name.len() as u16,
            literal_len: literal.len() as u16,
        };
        entry.insert((span, 0));
        names.text.extend_from_slice(name);
        names.text.extend_from_slice(literal);
        Some(span)
    }
}
