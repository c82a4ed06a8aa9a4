//! Offsets, strides and locations: how much room a type takes in a block or between stages.
//!
//! The numbered rules are those of the standard uniform block layout, OpenGL 4.6 §7.6.2.2. `std430`
//! drops their rounding to 16 bytes, and `scalar` aligns everything to its widest scalar.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Key, Kind, Member, Packing, Qualifiers, StructId, Type, Types};

/// How a type is laid out in a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Arrangement {
    pub packing: Packing,
    pub row_major: bool,
    /// Whether each member of the block is `coherent`, whatever its own qualifiers.
    pub is_coherent: bool,
}

impl Arrangement {
    pub fn of_block(qualifiers: &Qualifiers) -> Option<Self> {
        let row_major = qualifiers.layout.get(Key::RowMajor) == Some(1);
        Some(Self { packing: qualifiers.layout.packing()?, row_major, is_coherent: false })
    }

    #[inline]
    pub fn of_member(self, member: &Member) -> Self {
        let row_major =
            member.qualifiers.layout.get(Key::RowMajor).map_or(self.row_major, |value| value == 1);
        Self { row_major, is_coherent: false, ..self }
    }

    fn rounds_to_vec4(self) -> bool {
        !matches!(self.packing, Packing::Std430 | Packing::Scalar)
    }

    /// Rules 1 to 3: a vector is aligned to its size, and one of three components as one of four.
    fn vector(self, ty: Type, count: u32) -> Extent {
        let scalar = ty.scalar();
        let width = u64::from(if scalar.is_bool() { 4 } else { scalar.bits().div_ceil(8) });
        let align = match self.packing {
            Packing::Scalar => width,
            _ => width * u64::from(count.next_power_of_two().min(4)),
        };
        Extent { size: width * u64::from(count), align, stride: width }
    }

    /// Rules 4, 6, 8 and 10: each element of an array is padded to the array's alignment.
    fn array(self, element: Extent, count: u32) -> Extent {
        let align = if self.rounds_to_vec4() { element.align.max(16) } else { element.align };
        let stride = round_up(element.size, align);

        // The scalar layout has no padding after the last element.
        let last = if self.packing == Packing::Scalar { element.size } else { stride };
        let size = stride.saturating_mul(u64::from(count.max(1) - 1)).saturating_add(last);
        Extent { size, align, stride }
    }
}

/// In bytes. Sizes saturate.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u64,
    pub align: u64,
    /// Between elements, or between the vectors of a matrix.
    pub stride: u64,
}

pub fn round_up(value: u64, align: u64) -> u64 {
    value.checked_next_multiple_of(align.max(1)).unwrap_or(u64::MAX)
}

/// Remembers each structure, which may be nested in others any number of times.
#[derive(Default)]
pub struct Measures {
    extents: RefCell<FxHashMap<(StructId, Arrangement), Extent>>,
    offsets: RefCell<FxHashMap<(StructId, Arrangement), Vec<u64>>>,
    locations: RefCell<FxHashMap<StructId, u32>>,
}

impl Measures {
    pub fn extent(&self, types: &Types, ty: Type, arrangement: Arrangement) -> Extent {
        match ty.kind() {
            // Rule 7: a row-major matrix is an array of its rows.
            Kind::Numeric if ty.is_matrix() && arrangement.row_major => {
                arrangement.array(arrangement.vector(ty, ty.columns()), ty.rows())
            }
            // Rule 5: a column-major matrix is an array of its columns.
            Kind::Numeric if ty.is_matrix() => {
                arrangement.array(arrangement.vector(ty, ty.rows()), ty.columns())
            }
            Kind::Numeric | Kind::Parametric(_) => arrangement.vector(ty, types.parts(ty)),
            Kind::Array => {
                let element = self.extent(types, types.element(ty), arrangement);
                arrangement.array(element, types.parts(ty))
            }
            Kind::Struct(id) => self.structure(types, id, arrangement),
            // A buffer reference or a handle is a 64-bit address.
            _ => Extent { size: 8, align: 8, stride: 0 },
        }
    }

    /// Rule 9: a structure is aligned as its strictest member, and padded to that
    /// alignment.
    fn structure(&self, types: &Types, id: StructId, arrangement: Arrangement) -> Extent {
        if let Some(&known) = self.extents.borrow().get(&(id, arrangement)) {
            return known;
        }

        let mut end = 0;
        let mut align = if arrangement.rounds_to_vec4() { 16 } else { 1 };
        for (offset, extent) in self.placed_members(types, id, arrangement, false) {
            end = offset.saturating_add(extent.size).max(end);
            align = extent.align.max(align);
        }

        let size = if arrangement.packing == Packing::Scalar { end } else { round_up(end, align) };
        let extent = Extent { size, align, stride: 0 };
        self.extents.borrow_mut().insert((id, arrangement), extent);
        extent
    }

    pub fn offset(
        &self,
        types: &Types,
        id: StructId,
        arrangement: Arrangement,
        member: u32,
    ) -> u64 {
        let measure = || self.members(types, id, arrangement).map(|(offset, _)| offset).collect();
        self.offsets.borrow_mut().entry((id, arrangement)).or_insert_with(measure)[member as usize]
    }

    /// The offset and extent of each member.
    pub fn members(
        &self,
        types: &Types,
        id: StructId,
        arrangement: Arrangement,
    ) -> impl Iterator<Item = (u64, Extent)> {
        self.placed_members(types, id, arrangement, types.packs_vectors)
    }

    /// Packing vectors moves members but, as in glslang, leaves the size of their structure as it
    /// was.
    fn placed_members(
        &self,
        types: &Types,
        id: StructId,
        arrangement: Arrangement,
        packs_vectors: bool,
    ) -> impl Iterator<Item = (u64, Extent)> {
        types[id].members.iter().scan(0, move |next: &mut u64, member| {
            let extent = self.extent(types, member.ty, arrangement.of_member(member));
            let layout = &member.qualifiers.layout;
            // GLSL §4.4.5: `align` can only raise the alignment, and applies after `offset`.
            let align = extent.align.max(layout.get(Key::Align).map_or(1, u64::from));

            // HLSL's rule: a vector needs only the alignment of its components.
            let straddles = |offset: u64| offset % 16 + extent.size > 16;
            let is_packed = packs_vectors
                && member.ty.is_vector()
                && extent.stride <= 4
                && !layout.has(Key::Align);
            let start = layout.get(Key::Offset).map_or(*next, u64::from);
            let align = if is_packed && !straddles(round_up(start, extent.stride)) {
                extent.stride
            } else {
                align
            };

            let offset = round_up(start, align);
            *next = offset.saturating_add(extent.size);
            Some((offset, extent))
        })
    }

    /// GLSL §4.4.1: the locations that an input or output takes. A vertex input of OpenGL takes one
    /// for any vector.
    pub fn locations(&self, types: &Types, ty: Type, one_per_vector: bool) -> u32 {
        match ty.kind() {
            Kind::Numeric => {
                let is_double_wide = ty.scalar().bits() == 64 && ty.rows() > 2 && !one_per_vector;
                ty.columns().max(1) << u32::from(is_double_wide)
            }
            Kind::Array => {
                let each = self.locations(types, types.element(ty), one_per_vector);
                types.parts(ty).max(1).saturating_mul(each)
            }
            Kind::Struct(id) => {
                if let Some(&known) = self.locations.borrow().get(&id) {
                    return known;
                }
                let mut sum: u32 = 0;
                for member in &types[id].members {
                    sum = sum.saturating_add(self.locations(types, member.ty, false));
                }
                self.locations.borrow_mut().insert(id, sum);
                sum
            }
            _ => 1,
        }
    }
}

/// Transform feedback packs components as the scalar layout does.
pub const FEEDBACK: Arrangement =
    Arrangement { packing: Packing::Scalar, row_major: false, is_coherent: false };
