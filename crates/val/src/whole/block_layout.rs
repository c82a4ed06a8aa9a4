//! Vulkan's explicit layouts: which storage must have one, which must not, and where offsets and
//! strides may fall.

use rustc_hash::FxHashSet;
use spirant_spirv::{Decoration as D, StorageClass as Class};

use super::measure::{Alignment, Matrices, Measures};
use crate::instructions::access_chain::{base_position, is_access_chain};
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

struct Checker<'a> {
    cx: &'a Context<'a>,
    measures: Measures<'a>,
    is_relaxed: bool,

    /// Whether the memory at hand is a descriptor heap. Elsewhere an array of handles needs no
    /// stride.
    is_heap: bool,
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
    for it in &cx.globals {
        checker.variable(it.id(2)).at(*it)?;
    }

    let has_more = cx.types.iter().any(|ty| {
        ty.op == Op::TypeUntypedPointerKHR
            || ty.class == Class::PhysicalStorageBuffer
            || (ty.class == Class::Function
                && cx.version > Version::V1_4
                && cx.element(ty).holds.any(Holds::LAYOUT))
    });
    if has_more || cx.has(Capability::AbortKHR) {
        for it in cx.functions.iter().flat_map(|function| super::body(cx, function)) {
            checker.instruction(it).at(it)?;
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
                    || !cx.is_decorated(data.id, D::Block)
            }
            _ => class == Class::UniformConstant && cx.built_in(id).is_none(),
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
    fn instruction(&mut self, it: Instruction<'_>) -> Check {
        let cx = self.cx;
        let op = it.op();
        let result = it.result_type().map_or(&Type::NONE, |id| cx.ty(id));
        if result.op == Op::TypePointer
            && (result.class == Class::PhysicalStorageBuffer || op == Op::BufferPointerEXT)
        {
            self.root(cx.element(result), result.class)?;
        }

        let (pointer, data) = match op {
            Op::Variable | Op::UntypedVariableKHR => return self.variable(it.id(2)),
            Op::AbortKHR => return self.check_all(cx.ty(it.id(1)), Alignment::Scalar),
            Op::Load => (cx.type_of(it.id(3)), result),
            Op::Store => (cx.type_of(it.id(1)), cx.type_of(it.id(2))),
            Op::UntypedArrayLengthKHR => (cx.type_of(it.id(4)), cx.ty(it.id(3))),
            _ if is_access_chain(op) && base_position(op) == 1 => (result, cx.ty(it.id(3))),
            _ => return Ok(()),
        };
        let is_explicit = match pointer.class {
            Class::UniformConstant => cx.has(Capability::DescriptorHeapEXT),
            class => {
                is!(class, Class: Uniform | StorageBuffer | PushConstant | Workgroup | PhysicalStorageBuffer)
            }
        };
        if pointer.op == Op::TypeUntypedPointerKHR && is_explicit {
            self.root(data, pointer.class)
        } else {
            Ok(())
        }
    }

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
                    && !cx.is_decorated(data.id, D::BufferBlock) =>
            {
                Alignment::Extended
            }
            _ => Alignment::Base,
        };
        self.is_heap = class == Class::UniformConstant;
        self.check_all(data, kind)
    }

    fn check_all(&mut self, data: &Type, kind: Alignment) -> Check {
        let cx = self.cx;
        if !cx.options.skip_block_layout {
            self.visit(data, kind, Matrices::default(), 0);
        }
        while let Some(placed) = self.pending.pop() {
            let ty = cx.ty(placed.ty);
            cx.spend(16 + 4 * cx.members(ty).len())?;
            if ty.is_array() { self.array(ty, placed) } else { self.structure(ty, placed) }
                .at(ty.id)?;
        }
        Ok(())
    }

    fn visit(&mut self, ty: &Type, kind: Alignment, matrices: Matrices, offset: u64) {
        let placed = Placed { ty: ty.id, kind, matrices, phase: (offset % 16) as u8 };
        let is_of_handles = !self.is_heap
            && self.cx.innermost(ty).holds.any(Holds::HANDLE)
            && self.measures.stride(ty).is_none();
        if ((ty.is_array() && !is_of_handles) || ty.op == Op::TypeStruct)
            && self.seen.insert(placed)
        {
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

        for index in 0..u64::from(ty.count.clamp(1, 16)) {
            self.visit(
                element,
                kind,
                matrices,
                u64::from(phase) + index * (stride.unwrap_or(0) % 16),
            );
        }
        Ok(())
    }

    fn structure(&mut self, ty: &Type, Placed { kind, phase, .. }: Placed) -> Check {
        let cx = self.cx;
        let mut members = Vec::with_capacity(ty.count as usize);
        for (index, member) in (0..).zip(cx.members(ty)) {
            let Some(offset) = self.measures.offset(ty, index) else {
                return broken!("member {index} has an explicit layout, so it needs an Offset");
            };
            let has = |kind| cx.decoration_at(ty.id, Some(index), kind).is_some();
            let is_complete = cx.innermost(member).shape != Shape::Matrix
                || (has(D::MatrixStride) && (has(D::RowMajor) || has(D::ColMajor)));
            ensure!(
                is_complete,
                "member {index} holds a matrix, so it needs a MatrixStride, and RowMajor or \
                 ColMajor"
            );
            self.visit(
                member,
                kind,
                self.measures.matrices(ty, index),
                u64::from(phase) + offset.unwrap_or(0) % 16,
            );
            members.extend(offset.map(|offset| (offset, index, member)));
        }

        members.sort_by_key(|member| member.0);
        let mut end = 0;
        let mut is_open = false;
        for (offset, index, member) in members {
            let matrices = self.measures.matrices(ty, index);
            let alignment = self.measures.alignment(member, matrices, kind);
            let size = self.measures.size(member, matrices);
            let is_loose =
                self.is_relaxed && kind != Alignment::Scalar && member.shape == Shape::Vector;
            let least = if is_loose { u64::from(member.widest.max(1)) } else { alignment };
            let vuid = if member.op == Op::TypeSampler {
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
            numbered!(
                "OpTypeRuntimeArray-04680",
                !is_open,
                "member {index} must not lie after a runtime array"
            );
            ensure!(
                offset >= end,
                "member {index} at offset {offset} overlaps the one before it, which reaches {end}"
            );

            let start = (u64::from(phase) + offset % 16) % 16;
            ensure!(
                !is_loose || start == 0 || start + size <= 16,
                "the vector at offset {offset} straddles a multiple of 16 bytes{}",
                hint(kind)
            );
            let leaf = cx.innermost(member);
            let per_vector = self.measures.alignment(leaf, matrices, kind);
            ensure!(
                leaf.shape != Shape::Matrix || u64::from(matrices.stride) % per_vector == 0,
                "the matrix stride of member {index} must be a multiple of {per_vector}{}",
                hint(kind)
            );

            let is_padded = kind != Alignment::Scalar && is!(member.op, Op: TypeArray | TypeStruct);
            end = offset
                .saturating_add(size)
                .checked_next_multiple_of(if is_padded { alignment } else { 1 })
                .unwrap_or(u64::MAX);
            is_open = member.op == Op::TypeRuntimeArray;
        }
        Ok(())
    }
}

fn hint(kind: Alignment) -> &'static str {
    match kind {
        Alignment::Scalar => "",
        Alignment::Base => " (the scalar block layout is looser)",
        Alignment::Extended => {
            " (the standard layout for uniform buffers, and the scalar block layout, are looser)"
        }
    }
}
