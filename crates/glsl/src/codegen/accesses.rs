//! From an expression to the place that it names, before that is read or written.

use super::declared::{Binding, module_type};
use super::place::Place;
use spirant_spirv::{Id, Literal, Op, StorageClass};

use super::Generator;
use crate::ir::*;

impl Generator<'_> {
    /// Whether an access is best made through a pointer.
    #[inline]
    pub(super) fn is_in_memory(&self, mut id: ExprId) -> bool {
        loop {
            match self.program[id].kind {
                // Only a pointer can be indexed with a variable, unless it is to a vector.
                ExprKind::Index(base, index)
                    if !self.program[index].is_constant() && !self.program[base].ty.is_vector() =>
                {
                    return true;
                }
                ExprKind::Index(base, _)
                | ExprKind::Member(base, _)
                | ExprKind::Swizzle(base, _) => id = base,
                ExprKind::Copy(inner) if self.stays_in_place(id) => id = inner,
                ExprKind::Sequence(_) => return self.stays_in_place(id),
                ExprKind::Variable(variable) => {
                    return !matches!(self.binding(variable), Binding::Value(_))
                        && !self.is_adapted(variable);
                }
                kind => return matches!(kind, ExprKind::Dereference(..)),
            }
        }
    }

    /// Whether an expression stands for a block or a resource, of which there can be no copy.
    #[cold]
    fn stays_in_place(&self, id: ExprId) -> bool {
        let ty = self.program[id].ty;
        self.is_handle(ty) || self.program.types.as_block(ty).is_some()
    }

    /// Whether a built-in has another type in SPIR-V, so that it can only be read as a whole.
    #[inline]
    pub(super) fn is_adapted(&self, variable: VarId) -> bool {
        let variable = &self.program[variable];
        variable.built_in.is_some() && module_type(variable) != variable.ty
    }

    /// Evaluates the indices of an access. What has no place gets a variable of its own.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.program[id];
        let mut place = match expr.kind {
            _ if expr.constness == Constness::Specialized && self.is_built_in_function(id) => {
                return self.prologue_place(id);
            }
            _ if expr.constness != Constness::Runtime => return self.table(id),
            ExprKind::Variable(variable) if !self.is_adapted(variable) => {
                self.mark_expression(id);
                return self.variable_place(variable);
            }
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => {
                self.place(base)
            }
            ExprKind::Copy(inner) if self.is_in_memory(inner) => self.place(inner),
            ExprKind::Sequence(parts) if self.stays_in_place(id) => {
                let last = self.evaluate_all_but_last(parts);
                return self.place(last);
            }
            _ => return self.computed_place(id),
        };

        match expr.kind {
            ExprKind::Index(_, index) => self.step_to_subscript(&mut place, index),
            ExprKind::Member(_, index) => self.step_to_member(&mut place, index),
            ExprKind::Swizzle(_, swizzle) => self.step_to_components(&mut place, swizzle),
            _ => self.note_nonuniform_descriptor(&mut place),
        }
        place
    }

    /// What a buffer reference points to, or else a copy of a value.
    #[inline(never)]
    fn computed_place(&mut self, id: ExprId) -> Place {
        let Expr { kind, ty, precision, .. } = self.program[id];
        let (ExprKind::Dereference(reference, flags), Some(block)) = (kind, ty.as_struct()) else {
            let value = self.value(id);
            return Place { precision, ..self.spill(value, ty) };
        };
        let mut base = self.value(reference);
        let definition = self.program.types[block].block.as_ref();
        let alignment = self.program.types[block].reference_align().into();
        let mut arrangement = self.block_arrangement(block);

        // Without the Vulkan memory model only a type can be coherent, so the reference is cast to
        // one that is.
        if flags.has(Flags::SYNCHRONIZED)
            && !self.program.pragmas.vulkan_memory_model
            && !definition.is_some_and(|block| block.flags.has(Flags::SYNCHRONIZED))
        {
            arrangement =
                arrangement.map(|arrangement| Arrangement { is_coherent: true, ..arrangement });
            let pointer = self.defined(Type::reference(block), arrangement);
            base = self.emit(Op::Bitcast, pointer, &[base]);
        }

        Place {
            arrangement,
            alignment,
            flags,
            ..Place::new(base, StorageClass::PhysicalStorageBuffer, ty)
        }
    }

    /// A value in a variable of its own.
    pub(super) fn spill(&mut self, value: Id, ty: Type) -> Place {
        let place = self.temporary(ty);
        self.function.body.store(place.base, value, None);
        place
    }

    /// A constant in a private variable, which is set up once however often it is indexed.
    #[inline(never)]
    fn table(&mut self, id: ExprId) -> Place {
        let value = self.value(id);
        let Expr { ty, precision, .. } = self.program[id];
        let base = self.declared.tables.get(&value).copied().unwrap_or_else(|| {
            let pointee = self.ty(ty);
            self.module.add_global(StorageClass::Private, pointee, Some(value))
        });
        self.declared.tables.insert(value, base);
        Place { precision, ..Place::new(base, StorageClass::Private, ty) }
    }

    /// `position` is the value of the index, if that is a constant.
    pub(super) fn step_to_element(&mut self, place: &mut Place, index: Id, position: Option<u64>) {
        if let Some(arrangement) = place.arrangement.filter(|_| place.alignment != 0) {
            let measure =
                |ty| self.program.measures.extent(&self.program.types, ty, arrangement).stride;
            // The components of a column of a row-major matrix lie apart.
            let is_scattered = place.ty.is_matrix() && arrangement.row_major;
            place.alignment |= if is_scattered {
                measure(place.ty.column())
            } else {
                measure(place.ty).wrapping_mul(position.unwrap_or(1))
            };
        }
        place.indices.push(index);
        place.ty = self.program.types.element(place.ty);
    }

    #[inline(never)]
    pub(super) fn step_to_member(&mut self, place: &mut Place, index: u32) {
        let Some(id) = place.ty.as_struct() else { return };
        let member = &self.program.types[id].members[index as usize];
        if let Some(arrangement) = place.arrangement {
            if place.alignment != 0 {
                place.alignment |=
                    self.program.measures.offset(&self.program.types, id, arrangement, index);
            }
            place.arrangement = Some(arrangement.of_member(member));
        }

        place.indices.push(self.int(index));
        place.ty = member.ty;
        place.precision = member.qualifiers.precision;
        place.flags = place.flags.with(member.qualifiers.flags);
        if member.qualifiers.storage == Storage::Buffer || member.ty.is_reference() {
            place.decorated = place.decorated.with(member.qualifiers.flags);
        }
        self.leave_heap(place);
    }

    #[inline(never)]
    pub(super) fn step_to_components(&mut self, place: &mut Place, mut swizzle: Swizzle) {
        // A swizzle of a swizzle is one swizzle.
        if let Some(inner) = place.swizzle.take() {
            swizzle.components =
                swizzle.components.map(|component| inner.components[usize::from(component)]);
        }
        if swizzle.len > 1 {
            place.swizzle = Some(swizzle);
        } else if !place.ty.is_scalar() {
            let index = self.uint(swizzle.components[0].into());
            self.step_to_element(place, index, Some(swizzle.components[0].into()));
        }
    }

    /// Writes the access chain, and gives the pointer.
    #[inline]
    pub(super) fn address(&mut self, place: &mut Place) -> Id {
        if place.heap.is_some() {
            return self.heap_address(place);
        }
        if !place.indices.is_empty() {
            self.write_chain(place);
        }
        place.base
    }

    #[inline(never)]
    fn write_chain(&mut self, place: &mut Place) {
        let pointee = self.laid_out(place.ty, place.arrangement);
        let pointer = self.module.pointer(place.storage, pointee);
        let id = self.module.id();
        self.function.body.access_chain(pointer, id, place.base, &place.indices);
        place.indices.clear();
        place.base = id;
        if place.is_nonuniform {
            self.module.mark_nonuniform(id);
        }
    }

    #[inline(never)]
    pub(super) fn swizzled(&mut self, value: Id, ty: Type, swizzle: Swizzle) -> Id {
        let result = Type::vector(ty.scalar(), swizzle.len.into());
        let type_id = self.ty(result);
        let components = swizzle.components.map(|component| Literal(component.into()));
        self.note_arithmetic(result);
        match (ty.is_scalar(), swizzle.len) {
            (true, _) => self.splat(value, result),
            (false, 1) => self.emit_with(Op::CompositeExtract, type_id, &[value], &components[..1]),
            (false, len) => self.emit_with(
                Op::VectorShuffle,
                type_id,
                &[value, value],
                &components[..len.into()],
            ),
        }
    }
}
