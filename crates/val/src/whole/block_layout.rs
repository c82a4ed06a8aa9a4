//! Vulkan's explicit layouts: which storage must have one, which must not, and where offsets and
//! strides may fall (Vulkan, Offset and Stride Assignment).
//!
//! The compiler lays out blocks with code of its own, so that these rules are a check on it.

use rustc_hash::FxHashSet;
use spirant_spirv::{Decoration as D, StorageClass as Class};

use super::measure::{Alignment, Matrices, Measures};
use crate::model::chains::is_untyped_chain;
use crate::prelude::*;

/// A type as it lies in some memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placed {
    ty: Id,
    kind: Alignment,
    matrices: Matrices,
    /// Its offset modulo 16, which decides whether a vector in it straddles.
    phase: u8,
}

/// A member whose offset is known.
#[derive(Clone, Copy)]
struct Member<'t> {
    index: u32,
    ty: &'t Type,
    offset: u64,
    matrices: Matrices,
}

/// How far the members of a structure reach so far.
#[derive(Clone, Copy)]
enum End {
    At(u64),
    /// The last was a runtime array.
    Open,
}

struct Checker<'a> {
    cx: &'a Context<'a>,
    measures: Measures<'a>,
    /// Whether a vector needs only the alignment of its scalar, as long as it does not straddle.
    is_relaxed: bool,
    /// Whether the memory at hand is a descriptor heap. Elsewhere an array of handles needs no
    /// stride.
    is_heap: bool,
    /// A type is checked once for each way in which it is placed.
    seen: FxHashSet<Placed>,
    pending: Vec<Placed>,
}

pub fn check(cx: &Context<'_>) -> Check {
    let mut checker = Checker {
        cx,
        measures: Measures::new(cx),
        is_relaxed: cx.options.relax_block_layout
            || matches!(cx.options.target_env.client, Client::Vulkan(1, 1..)),
        is_heap: false,
        seen: FxHashSet::default(),
        pending: Vec::new(),
    };
    for &variable in &cx.globals {
        checker.variable(variable.id(2)).at(variable)?;
    }

    // Few modules have a layout that no global variable declares, so few need a walk of their code.
    let is_laid_out_local = |ty: &Type| {
        ty.class == Class::Function
            && cx.version > Version::V1_4
            && cx.element(ty).holds.any(Holds::LAYOUT)
    };
    let needs_walk = |ty: &Type| {
        ty.op == Op::TypeUntypedPointerKHR
            || ty.class == Class::PhysicalStorageBuffer
            || is_laid_out_local(ty)
    };
    if cx.types.iter().any(needs_walk) || cx.has(Capability::AbortKHR) {
        for instruction in cx.functions.iter().flat_map(|function| cx.body(function)) {
            checker.instruction(instruction).at(instruction)?;
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn variable(&mut self, id: Id) -> Check {
        let cx = self.cx;
        let class = cx.type_of(id).class;
        let data = cx.data_type(id);

        let is_implicit = match class {
            Class::Function | Class::Private => cx.version > Version::V1_4,
            Class::Workgroup => {
                !cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
                    || !cx.decorations.has(data.id, D::Block)
            }
            _ => class == Class::UniformConstant && cx.decorations.built_in(id).is_none(),
        };
        numbered!(
            "None-10684",
            !is_implicit || !data.holds.any(Holds::LAYOUT),
            "a variable in {class} storage must have no offsets, strides or blocks"
        );

        let is_explicit = is!(class, Class: Uniform | StorageBuffer | PushConstant | Workgroup);
        if is_explicit && cx.is_block(cx.innermost(data)) { self.root(data, class) } else { Ok(()) }
    }

    /// Checks the type through which an instruction sees memory that no variable declares.
    fn instruction(&mut self, instruction: Instruction<'_>) -> Check {
        let cx = self.cx;
        let op = instruction.op();
        let result = instruction.result_type().map_or(&Type::NONE, |id| cx.ty(id));
        if result.op == Op::TypePointer
            && (result.class == Class::PhysicalStorageBuffer || op == Op::BufferPointerEXT)
        {
            self.root(cx.element(result), result.class)?;
        }

        let (pointer, data) = match op {
            Op::Variable | Op::UntypedVariableKHR => return self.variable(instruction.id(2)),
            // The message of an abort is held to the scalar layout, whatever the options say.
            Op::AbortKHR => return self.check_all(cx.ty(instruction.id(1)), Alignment::Scalar),
            Op::Load => (cx.type_of(instruction.id(3)), result),
            Op::Store => (cx.type_of(instruction.id(1)), cx.type_of(instruction.id(2))),
            Op::UntypedArrayLengthKHR => (cx.type_of(instruction.id(4)), cx.ty(instruction.id(3))),
            _ if is_untyped_chain(op) => (result, cx.ty(instruction.id(3))),
            _ => return Ok(()),
        };

        let is_explicit = match pointer.class {
            Class::UniformConstant => cx.has(Capability::DescriptorHeapEXT),
            class => {
                is!(class, Class: Uniform | StorageBuffer | PushConstant | Workgroup
                    | PhysicalStorageBuffer)
            }
        };
        if pointer.op == Op::TypeUntypedPointerKHR && is_explicit {
            self.root(data, pointer.class)
        } else {
            Ok(())
        }
    }

    /// Checks the whole of some memory by the rules that its storage class and the options choose.
    fn root(&mut self, data: &Type, class: Class) -> Check {
        let cx = self.cx;
        let options = self.cx.options;

        // The arrays around a block are arrays of descriptors, and take no memory.
        let data = if cx.is_block(cx.innermost(data)) { cx.innermost(data) } else { data };
        let kind = match class {
            Class::Workgroup if options.workgroup_scalar_block_layout => Alignment::Scalar,
            Class::Workgroup => Alignment::Base,
            _ if options.scalar_block_layout => Alignment::Scalar,
            Class::Uniform
                if !options.uniform_buffer_standard_layout
                    && !cx.decorations.has(data.id, D::BufferBlock) =>
            {
                Alignment::Extended
            }
            _ => Alignment::Base,
        };
        self.is_heap = class == Class::UniformConstant;
        self.check_all(data, kind)
    }

    /// Checks a type and all the aggregates within it, without recursion.
    fn check_all(&mut self, data: &Type, kind: Alignment) -> Check {
        let cx = self.cx;
        if !cx.options.skip_block_layout {
            self.visit(data, kind, Matrices::default(), 0);
        }
        while let Some(placed) = self.pending.pop() {
            let ty = cx.ty(placed.ty);
            cx.spend(16 + 4 * cx.members(ty).len())?;
            let outcome =
                if ty.is_array() { self.array(ty, placed) } else { self.structure(ty, placed) };
            outcome.at(ty.id)?;
        }
        Ok(())
    }

    /// Queues a type at an offset, if it is an aggregate that has not been seen so.
    fn visit(&mut self, ty: &Type, kind: Alignment, matrices: Matrices, offset: u64) {
        let placed = Placed { ty: ty.id, kind, matrices, phase: (offset % 16) as u8 };
        let is_of_handles = !self.is_heap
            && self.cx.innermost(ty).holds.any(Holds::HANDLE)
            && self.measures.stride(ty).is_none();
        let has_layout = (ty.is_array() && !is_of_handles) || ty.op == Op::TypeStruct;
        if has_layout && self.seen.insert(placed) {
            self.pending.push(placed);
        }
    }

    fn array(&mut self, ty: &Type, Placed { kind, matrices, phase, .. }: Placed) -> Check {
        let element = self.cx.element(ty);
        let Some(stride) = self.measures.stride(ty) else {
            return broken!("an array with an explicit layout needs an ArrayStride");
        };
        if let Some(stride) = stride {
            let alignment = self.measures.alignment(ty, matrices, kind);
            let size = self.measures.size(element, matrices);
            ensure!(
                stride != 0 && stride % alignment == 0,
                "the stride {stride} must be a positive multiple of {alignment}{}",
                hint(kind)
            );
            ensure!(
                stride >= size,
                "the stride {stride} is less than the {size} bytes of an element"
            );
        }

        // After 16 elements, the phases repeat.
        let step = stride.unwrap_or(0) % 16;
        for index in 0..u64::from(ty.count.clamp(1, 16)) {
            self.visit(element, kind, matrices, u64::from(phase) + index * step);
        }
        Ok(())
    }

    fn structure(&mut self, ty: &Type, placed: Placed) -> Check {
        let cx = self.cx;
        let mut members = Vec::with_capacity(ty.count as usize);
        for (index, member) in (0..).zip(cx.members(ty)) {
            let Some(offset) = self.measures.offset(ty, index) else {
                return broken!("member {index} has an explicit layout, so it needs an Offset");
            };
            let has = |kind| cx.decorations.member_value(ty.id, index, kind).is_some();
            let is_complete = cx.innermost(member).shape != Shape::Matrix
                || (has(D::MatrixStride) && (has(D::RowMajor) || has(D::ColMajor)));
            ensure!(
                is_complete,
                "member {index} holds a matrix, so it needs a MatrixStride, and RowMajor or \
             ColMajor"
            );

            let matrices = self.measures.matrices(ty, index);
            let start = u64::from(placed.phase) + offset.unwrap_or(0) % 16;
            self.visit(member, placed.kind, matrices, start);
            // An offset that is yet to be specialized cannot be checked.
            if let Some(offset) = offset {
                members.push(Member { index, ty: member, offset, matrices });
            }
        }

        // Members need not be declared in the order of their offsets.
        members.sort_by_key(|member| member.offset);
        let mut end = End::At(0);
        for member in members {
            end = self.member(member, placed, end)?;
        }
        Ok(())
    }

    /// Checks a member that follows others up to `end`, and gives its own end.
    fn member(
        &self,
        member: Member<'_>,
        Placed { kind, phase, .. }: Placed,
        end: End,
    ) -> Check<End> {
        let Member { index, ty, offset, matrices } = member;
        let alignment = self.measures.alignment(ty, matrices, kind);
        let size = self.measures.size(ty, matrices);
        let is_loose = self.is_relaxed && kind != Alignment::Scalar && ty.shape == Shape::Vector;
        let least = if is_loose { u64::from(ty.widest.max(1)) } else { alignment };
        let vuid = if ty.op == Op::TypeSampler {
            "RuntimeSpirv-samplerDescriptorAlignment-11476"
        } else {
            ""
        };
        numbered!(
            vuid,
            offset % least == 0,
            "the offset {offset} of member {index} must be a multiple of {least}{}",
            hint(kind)
        );

        let End::At(end) = end else {
            let message = format_args!("member {index} must not lie after a runtime array");
            return Err(Fault::new("OpTypeRuntimeArray-04680", message));
        };
        ensure!(
            offset >= end,
            "member {index} at offset {offset} overlaps the one before it, which reaches {end}"
        );

        // A vector of up to 16 bytes must lie within 16, and a longer one must start at a multiple.
        let start = (u64::from(phase) + offset % 16) % 16;
        ensure!(
            !is_loose || start == 0 || start + size <= 16,
            "the vector at offset {offset} straddles a multiple of 16 bytes{}",
            hint(kind)
        );

        let leaf = self.cx.innermost(ty);
        if leaf.shape == Shape::Matrix {
            let per_vector = self.measures.alignment(leaf, matrices, kind);
            ensure!(
                u64::from(matrices.stride) % per_vector == 0,
                "the matrix stride of member {index} must be a multiple of {per_vector}{}",
                hint(kind)
            );
        }
        if ty.op == Op::TypeRuntimeArray {
            return Ok(End::Open);
        }

        // Only the scalar layout lets a member lie in the padding after an array or a structure.
        let is_padded = kind != Alignment::Scalar && is!(ty.op, Op: TypeArray | TypeStruct);
        let multiple = if is_padded { alignment } else { 1 };
        Ok(End::At(
            offset.saturating_add(size).checked_next_multiple_of(multiple).unwrap_or(u64::MAX),
        ))
    }
}

/// The end of a message, which names the features that would allow more.
fn hint(kind: Alignment) -> &'static str {
    match kind {
        Alignment::Scalar => "",
        Alignment::Base => " (the scalar block layout is looser)",
        Alignment::Extended => {
            " (the standard layout for uniform buffers, and the scalar block layout, are looser)"
        }
    }
}
