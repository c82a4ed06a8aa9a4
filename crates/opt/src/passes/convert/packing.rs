//! Gives the members of a structure the lowest offsets that a layout allows (Vulkan, Offset and
//! Stride Assignment). Strides and the offsets within other structures stay.

use rustc_hash::FxHashMap;
use spirant_analysis::Type;
use spirant_spirv::{Decoration, Op};

use super::code::refuse;
use crate::error::{Error, Result};
use crate::ir::{Arg, Id, NONE, Program, SideTable};

/// The bytes of a `vec4`.
const REGISTER: u64 = 16;

/// A rule for the offsets of members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// Arrays, matrices and structures are aligned to 16 bytes.
    Std140,
    /// An aggregate is aligned as its parts are.
    Std430,
    /// Like `Std140`, but a member may start in the padding at the end of an array of scalars or
    /// vectors.
    HlslCbuffer,
    /// Everything is aligned as its numbers are.
    Scalar,
}

impl Packing {
    /// The rule that spirv-opt has this name for.
    pub(super) fn named(name: &str) -> Option<Packing> {
        Some(match name {
            "std140" | "std140EnhancedLayout" => Packing::Std140,
            "std430" | "std430EnhancedLayout" => Packing::Std430,
            "hlslCbuffer" | "hlslCbufferPackOffset" => Packing::HlslCbuffer,
            "scalar" | "scalarEnhancedLayout" => Packing::Scalar,
            _ => return None,
        })
    }
}

pub fn run(program: &mut Program, name: &str, rule: Packing) -> Result<()> {
    let mut layout =
        Layout { rule, extents: SideTable::default(), innermost: SideTable::default() };
    let mut is_found = false;
    let mut has_offsets = false;
    for ty in program.globals.clone() {
        if program[ty].op == Op::TypeStruct && program.name_of(ty).as_deref() == Some(name) {
            is_found = true;
            // A compiler writes a structure once for each layout, and once without any.
            if program.find_decoration(ty, Some(0), Decoration::Offset).is_some() {
                has_offsets = true;
                layout.pack(program, ty)?;
            }
        }
        layout.learn(program, ty);
    }

    let name = name.escape_debug();
    match (is_found, has_offsets) {
        (false, _) => Err(Error::Option(format!("no structure has the name `{name}`"))),
        (_, false) => refuse(format!("the structure `{name}` has no offsets")),
        _ => Ok(()),
    }
}

#[derive(Clone, Copy, Default)]
struct Extent {
    alignment: u64,
    /// The bytes up to the end of its last number.
    size: u64,
    /// The bytes up to where its stride would put a next element.
    padded: u64,
}

type MemberDecorations = FxHashMap<(u32, Decoration), u32>;

struct Layout {
    rule: Packing,
    /// For a structure, its extent. For an array, `size` is the offset of its very last element.
    extents: SideTable<Extent>,
    /// For an array, what it holds that is not an array.
    innermost: SideTable<Id>,
}

impl Layout {
    /// Measures a global if it is an array or a structure. Its parts have been measured.
    fn learn(&mut self, program: &Program, ty: Id) {
        if let Some(element) = program.element_type(ty) {
            let stride = u64::from(program.decoration(ty, Decoration::ArrayStride).unwrap_or(0));
            let length = program.array_length(ty).and_then(|length| program.default_word(length));
            let length = u64::from(length.unwrap_or(1).max(1));
            let inner =
                self.innermost.get(element).and(self.extents.get(element)).unwrap_or_default();
            let size = inner.size.saturating_add(stride * (length - 1));
            self.extents.set(ty, Extent { alignment: 1, size, padded: stride * length });
            self.innermost.set(ty, self.innermost.get(element).unwrap_or(element));
        } else if program[ty].op == Op::TypeStruct {
            let decorations = program.member_decorations(ty);
            let mut whole = Extent { alignment: self.least_alignment(), ..Extent::default() };
            for (index, member) in (0..).zip(program.ids(ty)) {
                let extent = self.member(program, member, index, &decorations);
                let offset = decorations.get(&(index, Decoration::Offset)).copied().unwrap_or(0);
                whole.alignment = whole.alignment.max(extent.alignment);
                whole.size = whole.size.max(extent.size.saturating_add(offset.into()));
            }
            whole.padded = round_up(whole.size, whole.alignment);
            self.extents.set(ty, whole);
        }
    }

    /// The alignment that every array, matrix and structure has.
    fn least_alignment(&self) -> u64 {
        if matches!(self.rule, Packing::Std140 | Packing::HlslCbuffer) { REGISTER } else { 1 }
    }

    fn vector(&self, program: &Program, component: Id, count: u32) -> Extent {
        // What is not a number is an address or a handle.
        let bytes = program.number_type(component).map_or(8, |number| u64::from(number.width / 8));
        let aligned =
            if self.rule == Packing::Scalar { 1 } else { count.min(4).next_power_of_two() };
        let size = bytes * u64::from(count);
        Extent { alignment: bytes * u64::from(aligned), size, padded: size }
    }

    fn member(
        &self,
        program: &Program,
        ty: Id,
        index: u32,
        decorations: &MemberDecorations,
    ) -> Extent {
        let leaf = self.innermost.get(ty).unwrap_or(ty);
        let single = match program.decode_type(leaf) {
            Type::Struct { .. } => self.extents.get(leaf).unwrap_or_default(),
            Type::Vector { component, count } => self.vector(program, component, count),
            Type::Matrix { column, count } => {
                let rows = program.facts(column).lanes;
                let is_row_major = decorations.contains_key(&(index, Decoration::RowMajor));
                let (vectors, length) = if is_row_major { (rows, count) } else { (count, rows) };
                let vector = self.vector(program, program.part_type(column, 0), length);
                let stride = decorations.get(&(index, Decoration::MatrixStride));
                let stride = u64::from(stride.copied().unwrap_or(0));
                Extent {
                    alignment: vector.alignment.max(self.least_alignment()),
                    size: vector.size.saturating_add(stride * u64::from(vectors.saturating_sub(1))),
                    padded: stride * u64::from(vectors),
                }
            }
            _ => self.vector(program, leaf, 1),
        };

        let Some(array) = self.extents.get(ty).filter(|_| leaf != ty) else { return single };
        Extent {
            alignment: single.alignment.max(self.least_alignment()),
            size: array.size.saturating_add(single.size),
            padded: array.padded,
        }
    }

    fn pack(&self, program: &mut Program, structure: Id) -> Result<()> {
        let decorations = program.member_decorations(structure);
        let mut offsets = Vec::new();
        let mut end = 0;
        for (index, member) in (0..).zip(program.ids(structure)) {
            let extent = self.member(program, member, index, &decorations);
            let Ok(offset) = u32::try_from(round_up(end, extent.alignment)) else {
                return refuse("the packed structure would be larger than 4 GiB");
            };
            offsets.push(offset);

            let leaf = program[program.without_arrays(member)].op;
            let is_padded = self.rule != Packing::HlslCbuffer
                || matches!(leaf, Op::TypeStruct | Op::TypeMatrix);
            end = if is_padded { extent.padded.max(extent.size) } else { extent.size };
            end = end.saturating_add(offset.into());
        }

        let mut notes = program.decorations(structure).to_vec();
        for note in &mut notes {
            if let (Some(member), Decoration::Offset) = program.decoration_of(*note)
                && let Some(&offset) = offsets.get(member as usize)
            {
                let [member, kind, offset] = [member, Decoration::Offset.0, offset].map(Arg::Word);
                *note = program.add(Op::MemberDecorate, NONE, &[NONE.into(), member, kind, offset]);
            }
        }
        program[structure].decorations = program.intern_notes(&notes);
        Ok(())
    }
}

fn round_up(bytes: u64, alignment: u64) -> u64 {
    bytes.checked_next_multiple_of(alignment.max(1)).unwrap_or(u64::MAX)
}
