//! Constructors (GLSL §5.4), and the composites that they and other operations make.

use super::handles::Sources;
use spirant_fold::encode_float;
use spirant_spirv::{Id, Op};

use super::{Generator, Ids};
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn construct(&mut self, id: ExprId, arguments: &[ExprId]) -> Id {
        if self.program[id].ty.as_image().is_some() {
            let mut sources = Sources::new();
            self.find_sources(id, &mut sources);
            return self.load_sources(id, &mut sources.iter_mut());
        }
        let values: Ids = arguments.iter().map(|&argument| self.value(argument)).gather();
        self.assemble(id, arguments, &values)
    }

    #[inline(never)]
    fn assemble(&mut self, id: ExprId, arguments: &[ExprId], values: &[Id]) -> Id {
        let ty = self.program[id].ty;
        let first = self.program[arguments[0]].ty;
        self.begin_operation(id);
        let types = &self.program.types;

        // `OpCompositeConstruct` takes one operand for each part, or vectors that add up to one.
        let is_whole =
            |(index, &argument): (u32, &ExprId)| self.program[argument].ty == types.part(ty, index);
        let is_one_each = !ty.is_scalar()
            && types.parts(ty) as usize == values.len()
            && (0..).zip(arguments).all(is_whole);
        let is_piece = |from: Type| !from.is_matrix() && from.scalar() == ty.scalar();
        let is_joined = ty.is_vector()
            && !self.is_specializing
            && values.len() > 1
            && arguments.iter().all(|&argument| is_piece(self.program[argument].ty))
            && arguments
                .iter()
                .map(|&argument| types.summary(self.program[argument].ty).components)
                .sum::<u32>()
                == ty.rows();

        if is_one_each || is_joined {
            return self.composite(ty, values);
        } else if first.is_scalar() && values.len() == 1 && !ty.is_matrix() {
            return self.splat(values[0], ty);
        } else if ty.is_matrix() && values.len() == 1 && !first.is_vector() {
            return self.matrix_from(ty, values[0], first);
        }

        // GLSL §5.4.2: otherwise components are used in order, until there are enough.
        let wanted = types.summary(ty).components as usize;
        let mut components = Ids::new();
        for (&value, &argument) in values.iter().zip(arguments) {
            let from = self.program[argument].ty;
            for index in (0..types.summary(from).components).take(wanted - components.len()) {
                components.push(match from {
                    _ if from.is_scalar() => value,
                    _ if from.is_matrix() => {
                        let path = [index / from.rows(), index % from.rows()];
                        let component = self.extract(value, from.component(), &path);
                        self.convert(component, from.component(), ty.component())
                    }
                    _ => {
                        let component = self.extract(value, from.component(), &[index]);
                        self.convert(component, from.component(), ty.component())
                    }
                });
            }
        }

        if ty.is_matrix() {
            components = components
                .chunks(ty.rows() as usize)
                .map(|column| self.composite(ty.column(), column))
                .collect();
        }
        if ty.is_scalar() { components[0] } else { self.composite(ty, &components) }
    }

    /// A matrix from another, or from the scalar on its diagonal. What the other matrix lacks comes
    /// from the identity (GLSL §5.4.2).
    #[inline(never)]
    fn matrix_from(&mut self, ty: Type, value: Id, from: Type) -> Id {
        let mut columns = Ids::new();
        for column in 0..ty.columns() {
            let component = |this: &mut Self, row: u32| match from.is_matrix() {
                true if column < from.columns() && row < from.rows() => {
                    this.extract(value, ty.component(), &[column, row])
                }
                false if row == column => value,
                _ => this.scalar(
                    ty.component(),
                    if row == column { encode_float(ty.scalar(), 1.0) } else { 0 },
                ),
            };
            let components: Ids = (0..ty.rows()).map(|row| component(self, row)).gather();
            columns.push(self.composite(ty.column(), &components));
        }
        self.composite(ty, &columns)
    }

    pub(super) fn composite(&mut self, ty: Type, parts: &[Id]) -> Id {
        self.note_arithmetic(ty);
        if self.is_specializing {
            return self.constant_composite(ty, parts, true);
        }
        let is_one_each = parts.len() == self.program.types.parts(ty) as usize;
        if is_one_each && self.replicates(ty, parts) {
            self.typed(Op::CompositeConstructReplicateEXT, ty, &parts[..1])
        } else {
            self.typed(Op::CompositeConstruct, ty, parts)
        }
    }

    /// A scalar in each component of a vector or a cooperative type.
    #[inline]
    pub(super) fn splat(&mut self, value: Id, ty: Type) -> Id {
        if ty.is_scalar() { value } else { self.repeated(value, ty) }
    }

    #[inline(never)]
    fn repeated(&mut self, value: Id, ty: Type) -> Id {
        let parts: Ids = std::iter::repeat_n(value, self.program.types.parts(ty) as usize).gather();
        self.composite(ty, &parts)
    }
}
