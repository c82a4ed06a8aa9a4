//! Where WGSL puts the parts of a type (WGSL §14.4). naga writes no offsets or strides into WGSL,
//! so a type stays as it is only where SPIR-V puts them in the same places.

use rustc_hash::FxHashMap;
use spirant_analysis::Type;
use spirant_spirv::{Decoration, Op};

use crate::ir::{Id, Program};

/// What a member says of itself, and of the matrices in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    pub offset: u32,
    pub matrix_stride: u32,
    pub is_row_major: bool,
}

/// The bytes of a type.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// Up to the end of its last number in SPIR-V. A runtime array counts as empty.
    pub span: u64,
    /// Its size and alignment in WGSL.
    pub size: u64,
    pub alignment: u64,
    /// Whether WGSL has each part where SPIR-V has it, in a storage buffer.
    pub fits_storage: bool,
    /// The same in a uniform buffer, which wants arrays and structures at multiples of 16.
    pub fits_uniform: bool,
}

#[derive(Default)]
pub struct Layouts {
    /// The type and the placement of each member of each structure.
    members: FxHashMap<Id, Vec<(Id, Placement)>>,
    structures: FxHashMap<Id, Layout>,
}

impl Layouts {
    /// A type follows its parts, so one walk does.
    pub fn new(program: &Program) -> Layouts {
        let mut layouts = Layouts::default();
        for &ty in program.globals.iter().filter(|&&ty| program[ty].op == Op::TypeStruct) {
            let notes = program.member_decorations(ty);
            let member = |index| {
                let value = |decoration| notes.get(&(index, decoration)).copied();
                let placement = Placement {
                    offset: value(Decoration::Offset).unwrap_or(0),
                    matrix_stride: value(Decoration::MatrixStride).unwrap_or(0),
                    is_row_major: value(Decoration::RowMajor).is_some(),
                };
                (program.part_type(ty, index), placement)
            };
            let members: Vec<_> = (0..program.member_count(ty)).map(member).collect();
            let layout = layouts.of_structure(program, &members);
            layouts.structures.insert(ty, layout);
            layouts.members.insert(ty, members);
        }
        layouts
    }

    pub fn members(&self, structure: Id) -> &[(Id, Placement)] {
        self.members.get(&structure).map_or(&[], Vec::as_slice)
    }

    pub fn of(&self, program: &Program, ty: Id, placement: Placement) -> Layout {
        let leaf = program.without_arrays(ty);
        let element = |&array: &Id| program.element_type(array);
        let arrays = std::iter::successors(Some(ty), element).take_while(|&array| array != leaf);

        let mut layout = self.of_leaf(program, leaf, placement);
        for array in arrays.collect::<Vec<Id>>().into_iter().rev() {
            let stride = u64::from(array_stride(program, array));
            let length = u64::from(program.facts(array).parts);
            let fits = stride == layout.size.next_multiple_of(layout.alignment);
            layout = Layout {
                span: length
                    .checked_sub(1)
                    .map_or(0, |rest| layout.span.saturating_add(rest * stride)),
                size: (length * stride).min(u32::MAX.into()),
                alignment: layout.alignment,
                fits_storage: layout.fits_storage && fits,
                fits_uniform: layout.fits_uniform && fits && stride.is_multiple_of(16),
            };
        }
        layout
    }

    fn of_leaf(&self, program: &Program, ty: Id, placement: Placement) -> Layout {
        let bytes = number_bytes(program, ty);
        let vector = |count: u32| {
            let size = u64::from(count.max(1)) * bytes;
            let alignment = size.next_power_of_two();
            Layout { span: size, size, alignment, fits_storage: true, fits_uniform: true }
        };
        match program.decode_type(ty) {
            Type::Struct { .. } => {
                let unknown = Layout { alignment: 1, ..Layout::default() };
                self.structures.get(&ty).copied().unwrap_or(unknown)
            }
            Type::Matrix { count: columns, .. } => {
                let rows = program.facts(program.part_type(ty, 0)).parts;
                let alignment = vector(rows).alignment;
                let stride = u64::from(placement.matrix_stride);
                let fits = !placement.is_row_major && stride == alignment;
                let [lines, across] =
                    if placement.is_row_major { [rows, columns] } else { [columns, rows] };
                Layout {
                    span: u64::from(lines.saturating_sub(1)) * stride + vector(across).size,
                    size: u64::from(columns) * stride,
                    alignment,
                    fits_storage: fits,
                    fits_uniform: fits,
                }
            }
            _ => vector(program.facts(ty).lanes),
        }
    }

    fn of_structure(&self, program: &Program, members: &[(Id, Placement)]) -> Layout {
        let mut all =
            Layout { alignment: 1, fits_storage: true, fits_uniform: true, span: 0, size: 0 };
        let mut uniform_end = 0;
        for &(ty, placement) in members {
            let own = self.of(program, ty, placement);
            let offset = u64::from(placement.offset);
            let fits = offset == all.size.next_multiple_of(own.alignment);
            all.fits_storage &= fits && own.fits_storage;
            all.fits_uniform &= fits && own.fits_uniform && offset >= uniform_end;
            if is_aggregate(program, ty) {
                all.fits_uniform &= offset.is_multiple_of(16);
                uniform_end = offset + own.size.next_multiple_of(16);
            }
            all.span = all.span.max(offset.saturating_add(own.span));
            all.size = offset + own.size;
            all.alignment = all.alignment.max(own.alignment);
        }
        all.size = all.size.next_multiple_of(all.alignment);
        all
    }
}

pub fn is_aggregate(program: &Program, ty: Id) -> bool {
    matches!(program[ty].op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray)
}

pub fn array_stride(program: &Program, array: Id) -> u32 {
    program.decoration(array, Decoration::ArrayStride).unwrap_or(0)
}

/// The bytes of each number of a scalar, a vector or a matrix.
fn number_bytes(program: &Program, ty: Id) -> u64 {
    let column = if program[ty].op == Op::TypeMatrix { program.part_type(ty, 0) } else { ty };
    let number = program.number_type(super::scalar_of(program, column));
    number.map_or(4, |number| u64::from(number.width / 8).clamp(1, 8))
}
