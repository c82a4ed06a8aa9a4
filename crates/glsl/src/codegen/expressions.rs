//! The value of an expression.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_spirv::{Id, Literal, Op, SelectionControl, Version};
use spirant_syntax::ast::BinaryOp;

use super::variables::Binding;
use super::{Generator, Style};
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Id {
        let result = match self.program[id].constness {
            Constness::Constant if self.program[id].has_value() => self.constant(id),
            Constness::Specialized if self.is_built_in_function(id) => self.prologue_value(id),
            Constness::Specialized => self.specialized(id),
            // Some integers, such as an index out of range, are invalid only as constants. `i = -1`
            // is not one.
            _ if self.passes_on_constant_integer(id) => {
                let value = self.operation(id);
                self.typed(Op::CopyObject, self.program[id].ty, &[value])
            }
            _ => self.operation(id),
        };
        self.style = Style::default();
        result
    }

    #[inline]
    fn passes_on_constant_integer(&self, id: ExprId) -> bool {
        let passed = match self.program[id].kind {
            ExprKind::Assign(_, value) => value,
            ExprKind::Sequence(parts) => {
                self.program[parts].last().copied().unwrap_or(ExprId::NONE)
            }
            _ => return false,
        };
        self.program.integer(passed).is_some() && self.program[passed].ty != Type::BOOL
    }

    /// The value of an operand that SPIR-V may require to be a constant.
    pub(super) fn constant_operand(&mut self, id: ExprId) -> Id {
        if self.program[id].constness == Constness::Specialized {
            self.specialized(id)
        } else {
            self.value(id)
        }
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
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(id, condition, [then, otherwise])
            }
            ExprKind::Construct(arguments) => self.construct(id, &self.program[arguments]),
            ExprKind::Call(function, arguments) => {
                self.call(id, function, &self.program[arguments])
            }
            ExprKind::Builtin(row, arguments) => {
                self.built_in(id, row.get(), &self.program[arguments])
            }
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
            self.operation(id);
            self.style = Style::default();
        }
    }

    #[inline]
    pub(super) fn typed(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let ty = self.ty(ty);
        self.emit(op, ty, operands)
    }

    pub(super) fn extract(&mut self, value: Id, ty: Type, path: &[u32]) -> Id {
        let type_id = self.ty(ty);
        let path = path.iter().map(|&index| Literal(index)).gather::<2>();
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
            ExprKind::Swizzle(base, swizzle) => {
                self.swizzled(whole, self.program[base].ty, swizzle)
            }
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
        let low = self.swizzled(
            ballot,
            Type::vector(ScalarType::U32, 4),
            Swizzle { len: 2, components: [0, 1, 0, 0] },
        );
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
                    && !matches!(
                        self.program[variable].qualifiers.storage,
                        Storage::Shared | Storage::Intrinsic
                    )
            }
            ExprKind::Swizzle(operand, _) => self.is_trivial(operand, depth),
            ExprKind::Unary(_, operand) | ExprKind::Convert(operand) => is_trivial(operand),
            ExprKind::Binary(op, left, right) => {
                !matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
                    && is_trivial(left)
                    && is_trivial(right)
            }
            _ => false,
        }
    }

    #[inline(never)]
    fn conditional(&mut self, id: ExprId, condition: ExprId, results: [ExprId; 2]) -> Id {
        let ty = self.program[id].ty;
        let mut selector = self.value(condition);
        if self.is_specializing
            || (ty.is_scalar() || ty.is_vector())
                && results.iter().all(|&result| self.is_trivial(result, 0))
        {
            let [a, b] = results.map(|result| self.value(result));
            // Mesa reads a scalar condition of a specialization constant for the first component
            // only.
            if self.version < Version::V1_4 || self.is_specializing {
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
            if let Some(result) = result {
                self.body.store(result, value, None);
            }
            if index == 0 { self.begin_else() } else { self.end_if() }
        }
        let Some(result) = result else { return Id(0) };
        self.begin_operation(id);
        self.typed(Op::Load, ty, &[result])
    }

    fn length(&mut self, array: ExprId, ty: Type) -> Id {
        let unsigned = ty
            .with_scalar(ScalarType::integer(ty.scalar().bits(), false).unwrap_or(ScalarType::U32));
        let operand = self.program[array].ty;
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
                    if is_standard {
                        Op::CooperativeMatrixLengthKHR
                    } else {
                        Op::CooperativeMatrixLengthNV
                    },
                    result_type,
                    &[matrix],
                )
            }
        };
        self.convert(length, unsigned, ty)
    }
}
