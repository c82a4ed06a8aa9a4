//! The value of an expression.

use smallvec::SmallVec;
use spirant_fold::{ScalarType, encode_float};
use spirant_spirv::{Id, Literal, Op, SelectionControl, Version};
use spirant_syntax::ast::BinaryOp;

use super::handles::Sources;
use super::variables::Binding;
use super::{Generator, Ids, Style};
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Id {
        let result = match self.program[id].constness {
            Constness::Constant if self.program[id].has_value() => self.constant(id),
            Constness::Specialized if self.is_built_in_function(id) => self.prologue_value(id),
            Constness::Specialized => self.specialized(id),
            _ => self.operation(id),
        };
        self.style = Style::default();
        result
    }

    /// The value of an operand that SPIR-V may require to be a constant.
    pub(super) fn constant_operand(&mut self, id: ExprId) -> Id {
        if self.program[id].constness == Constness::Specialized { self.specialized(id) } else { self.value(id) }
    }

    pub(super) fn operation(&mut self, id: ExprId) -> Id {
        self.mark_expression(id);
        let Expr { kind, ty, .. } = self.program[id];
        match kind {
            ExprKind::Variable(_)
            | ExprKind::Index(..)
            | ExprKind::Member(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Dereference(..) => self.access(id),
            ExprKind::Binary(..) => self.binary_chain(id),
            ExprKind::Assign(target, value) => self.assign(target, value),
            ExprKind::Update { target, value, gives_old } => self.update(target, value, gives_old),
            ExprKind::Current => self.current(),
            ExprKind::Conditional(condition, then, otherwise) => self.conditional(id, condition, [then, otherwise]),
            ExprKind::Construct(arguments) => self.construct(id, &self.program[arguments]),
            ExprKind::Call(function, arguments) => self.call(id, function, &self.program[arguments]),
            ExprKind::Builtin(row, arguments) => self.built_in(id, row.get(), &self.program[arguments]),
            ExprKind::Unary(_, operand) | ExprKind::Convert(operand) | ExprKind::Copy(operand) => {
                let value = self.value(operand);
                self.begin_operation(id);
                match kind {
                    ExprKind::Unary(op, _) => self.componentwise(op, ty, &[(value, ty)]),
                    ExprKind::Convert(_) => self.convert(value, self.program[operand].ty, ty),
                    _ => self.typed(Op::CopyObject, ty, &[value]),
                }
            }
            _ => self.rare_operation(id),
        }
    }

    #[inline(never)]
    fn rare_operation(&mut self, id: ExprId) -> Id {
        let Expr { kind, ty, .. } = self.program[id];
        match kind {
            ExprKind::Sequence(parts) => {
                let last = self.evaluate_all_but_last(parts);
                self.value(last)
            }
            ExprKind::SpecConstant(variable) => self.specialization_constant(id, variable),
            ExprKind::Length(array) => self.length(array, ty),
            ExprKind::Function(function) => self.function_id(function, SmallVec::new()),
            ExprKind::String(text) => {
                let id = self.id();
                self.out.sources.string(id, self.text(text));
                id
            }
            _ => self.zero(ty),
        }
    }

    /// Gives the last expression of a sequence.
    pub(super) fn evaluate_all_but_last(&mut self, parts: List) -> ExprId {
        let Some((&last, others)) = self.program[parts].split_last() else { return ExprId::NONE };
        for &part in others {
            self.evaluate(part);
        }
        last
    }

    /// An expression whose value is not used.
    pub(super) fn evaluate(&mut self, id: ExprId) {
        let expr = &self.program[id];
        if expr.constness == Constness::Runtime && self.is_in_memory(id) {
            self.place(id);
        } else if expr.constness == Constness::Runtime {
            self.value(id);
        }
    }

    #[inline]
    pub(super) fn typed(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let ty = self.ty(ty);
        self.emit(op, ty, operands)
    }

    pub(super) fn extract(&mut self, value: Id, ty: Type, path: &[u32]) -> Id {
        let (type_id, path) = (self.ty(ty), path.iter().map(|&index| Literal(index)).gather::<2>());
        self.note_arithmetic(ty);
        self.plain(|this| this.emit_with(Op::CompositeExtract, type_id, &[value], &path))
    }

    #[inline(never)]
    fn access(&mut self, id: ExprId) -> Id {
        if !self.is_specializing && self.is_in_memory(id) {
            let mut place = self.place(id);
            if let ExprKind::Variable(variable) = self.program[id].kind
                && self.program[variable].built_in.is_some()
                && self.is_volatile_built_in(&self.program[variable])
            {
                place.flags = place.flags.with(Flags::VOLATILE);
                place.decorated = place.flags;
            }
            return self.load(&mut place);
        }
        let Expr { kind, ty, .. } = self.program[id];
        let whole = self.program.whole(id).map_or(Id(0), |whole| self.value(whole));
        match kind {
            ExprKind::Member(_, index) => self.extract(whole, ty, &[index]),
            ExprKind::Swizzle(base, swizzle) => self.swizzled(whole, self.program[base].ty, swizzle),
            ExprKind::Index(_, index) => match self.program.fixed_integer(index) {
                Some(position) => self.extract(whole, ty, &[position as u32]),
                None => {
                    self.note_arithmetic(ty);
                    self.note_arithmetic(self.program[index].ty);
                    let index = self.value(index);
                    self.typed(Op::VectorExtractDynamic, ty, &[whole, index])
                }
            },
            ExprKind::Variable(variable) => match self.bindings[variable.0 as usize] {
                Binding::Value(value) => value,
                _ => {
                    let mut place = self.variable_place(variable);
                    let value = self.load(&mut place);
                    match place.ty {
                        own if own.is_matrix() => self.typed(Op::Transpose, ty, &[value]),
                        own if own.is_vector() => self.mask_of_ballot(value),
                        own => self.convert(value, own, ty),
                    }
                }
            },
            _ => whole,
        }
    }

    /// The first 64 bits of a ballot of four words.
    pub(super) fn mask_of_ballot(&mut self, ballot: Id) -> Id {
        let low = self.swizzled(ballot, Type::vector(ScalarType::U32, 4), Swizzle { len: 2, components: [0, 1, 0, 0] });
        self.typed(Op::Bitcast, Type::of(ScalarType::U64), &[low])
    }

    #[inline(never)]
    fn assign(&mut self, target: ExprId, value: ExprId) -> Id {
        let mut place = self.place(target);
        let value = self.value(value);
        self.mark_expression(target);
        self.store(&mut place, value);
        value
    }

    #[inline(never)]
    fn update(&mut self, target: ExprId, value: ExprId, gives_old: bool) -> Id {
        let place = self.place(target);
        self.updates.push((place, None));
        let new = self.value(value);
        let Some((mut place, old)) = self.updates.pop() else { return new };
        self.mark_expression(target);
        self.store(&mut place, new);
        old.filter(|_| gives_old).unwrap_or(new)
    }

    #[inline(never)]
    fn current(&mut self) -> Id {
        let Some((mut place, _)) = self.updates.pop() else { return Id(0) };
        let value = self.load(&mut place);
        self.updates.push((place, Some(value)));
        value
    }

    /// Whether evaluating an expression is cheap and harmless even where the shader would not.
    pub(super) fn is_trivial(&self, id: ExprId, depth: u32) -> bool {
        let expr = &self.program[id];
        let is_trivial = |id| depth > 0 && self.is_trivial(id, depth - 1);
        match expr.kind {
            _ if expr.constness != Constness::Runtime => true,
            ExprKind::Variable(variable) => {
                !expr.ty.is_aggregate()
                    && !matches!(self.program[variable].qualifiers.storage, Storage::Shared | Storage::Intrinsic)
            }
            ExprKind::Swizzle(operand, _) => self.is_trivial(operand, depth),
            ExprKind::Unary(_, operand) | ExprKind::Convert(operand) => is_trivial(operand),
            ExprKind::Binary(op, left, right) => {
                !matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && is_trivial(left) && is_trivial(right)
            }
            _ => false,
        }
    }

    #[inline(never)]
    fn conditional(&mut self, id: ExprId, condition: ExprId, results: [ExprId; 2]) -> Id {
        let (ty, mut selector) = (self.program[id].ty, self.value(condition));
        if self.is_specializing
            || (ty.is_scalar() || ty.is_vector()) && results.iter().all(|&result| self.is_trivial(result, 0))
        {
            let [a, b] = results.map(|result| self.value(result));
            if self.version < Version::V1_4 {
                selector = self.splat(selector, ty.with_scalar(ScalarType::Bool));
            }
            self.begin_operation(id);
            self.note_arithmetic(ty);
            return self.typed(Op::Select, ty, &[selector, a, b]);
        }
        // A variable rather than a phi, because an arm may leave its block in any way.
        let result = (ty != Type::VOID).then(|| self.temporary(ty).base);
        self.begin_if(selector, SelectionControl::None, true);
        for (index, &arm) in results.iter().enumerate() {
            let value = self.value(arm);
            result.into_iter().for_each(|result| self.body.store(result, value, None));
            if index == 0 { self.begin_else() } else { self.end_if() }
        }
        let Some(result) = result else { return Id(0) };
        self.begin_operation(id);
        self.typed(Op::Load, ty, &[result])
    }

    #[inline(never)]
    fn construct(&mut self, id: ExprId, arguments: &[ExprId]) -> Id {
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
        let (ty, first) = (self.program[id].ty, self.program[arguments[0]].ty);
        self.begin_operation(id);
        let types = &self.program.types;
        let is_whole = |(index, &argument): (u32, &ExprId)| self.program[argument].ty == types.part(ty, index);
        let is_one_each =
            !ty.is_scalar() && types.parts(ty) as usize == values.len() && (0..).zip(arguments).all(is_whole);
        let is_joined = ty.is_vector()
            && !self.is_specializing
            && values.len() > 1
            && arguments.iter().all(|&it| !self.program[it].ty.is_matrix())
            && arguments.iter().map(|&it| types.summary(self.program[it].ty).components).sum::<u32>() == ty.rows();
        if is_one_each || is_joined {
            return self.composite(ty, values);
        } else if first.is_scalar() && values.len() == 1 && !ty.is_matrix() {
            return self.splat(values[0], ty);
        } else if ty.is_matrix() && values.len() == 1 && !first.is_vector() {
            return self.matrix_from(ty, values[0], first);
        }
        let (wanted, mut components) = (types.summary(ty).components as usize, Ids::new());
        for (&value, from) in values.iter().zip(arguments.iter().map(|&argument| self.program[argument].ty)) {
            for index in (0..types.summary(from).components).take(wanted - components.len()) {
                components.push(match from {
                    _ if from.is_scalar() => value,
                    _ if from.is_matrix() => {
                        let component =
                            self.extract(value, from.component(), &[index / from.rows(), index % from.rows()]);
                        self.convert(component, from.component(), ty.component())
                    }
                    _ => self.extract(value, ty.component(), &[index]),
                });
            }
        }
        if ty.is_matrix() {
            components =
                components.chunks(ty.rows() as usize).map(|column| self.composite(ty.column(), column)).collect();
        }
        if ty.is_scalar() { components[0] } else { self.composite(ty, &components) }
    }

    /// A matrix from another, or from the scalar on its diagonal.
    fn matrix_from(&mut self, ty: Type, value: Id, from: Type) -> Id {
        let mut columns = Ids::new();
        for column in 0..ty.columns() {
            let component = |this: &mut Self, row: u32| match from.is_matrix() {
                true if column < from.columns() && row < from.rows() => {
                    this.extract(value, ty.component(), &[column, row])
                }
                false if row == column => value,
                _ => this.scalar(ty.component(), if row == column { encode_float(ty.scalar(), 1.0) } else { 0 }),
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
    pub(super) fn splat(&mut self, value: Id, ty: Type) -> Id {
        if ty.is_scalar() {
            return value;
        }
        let parts: Ids = std::iter::repeat_n(value, self.program.types.parts(ty) as usize).gather();
        self.composite(ty, &parts)
    }

    fn length(&mut self, array: ExprId, ty: Type) -> Id {
        let (unsigned, operand) = (
            ty.with_scalar(ScalarType::integer(ty.scalar().bits(), false).unwrap_or(ScalarType::U32)),
            self.program[array].ty,
        );
        let result_type = self.ty(unsigned);
        let length = match self.program[array].kind {
            ExprKind::Member(block, index) if operand.is_array() => {
                let mut place = self.place(block);
                let pointer = self.address(&mut place);
                self.emit_with(Op::ArrayLength, result_type, &[pointer], &[Literal(index)])
            }
            _ => {
                let is_standard = self.program.types.class(operand) == Some(Class::CoopMat);
                let matrix = self.ty(operand);
                self.emit(
                    if is_standard { Op::CooperativeMatrixLengthKHR } else { Op::CooperativeMatrixLengthNV },
                    result_type,
                    &[matrix],
                )
            }
        };
        self.convert(length, unsigned, ty)
    }
}
