//! The value of an expression.

use super::declared::Binding;
use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_spirv::{Id, Literal, Op, SelectionControl, Version};
use spirant_syntax::ast::BinaryOp;

use super::{Generator, Style};
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Id {
        let result = match self.program[id].constness {
            Constness::Constant if self.program[id].has_value() => self.constant(id),
            Constness::Specialized => self.specialized_value(id),
            // Some integers, such as an index out of range, are invalid only as constants. `i = -1`
            // is not one.
            _ if self.passes_on_constant_integer(id) => self.copied_value(id),
            _ => self.operation_value(id),
        };
        self.function.style = Style::default();
        result
    }

    #[inline(never)]
    fn specialized_value(&mut self, id: ExprId) -> Id {
        if self.is_built_in_function(id) { self.prologue_value(id) } else { self.specialized(id) }
    }

    #[cold]
    fn copied_value(&mut self, id: ExprId) -> Id {
        let value = self.operation_value(id);
        self.typed(Op::CopyObject, self.program[id].ty, &[value])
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

    /// The value of an expression that is not `void`, even if it could be a constant.
    #[inline]
    pub(super) fn operation_value(&mut self, id: ExprId) -> Id {
        self.operation(id).unwrap_or_else(|| self.module.dangling_id())
    }

    /// Writes the code of an expression, and gives its value unless it is `void`.
    fn operation(&mut self, id: ExprId) -> Option<Id> {
        self.mark_expression(id);
        match self.program[id].kind {
            ExprKind::Variable(variable) => Some(self.variable_value(id, variable)),
            ExprKind::Index(..)
            | ExprKind::Member(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Dereference(..) => self.access(id),
            ExprKind::Binary(..) => self.binary_chain(id),
            ExprKind::Assign(target, value) => Some(self.assign(target, value)),
            ExprKind::Update { target, value, gives_old } => self.update(target, value, gives_old),
            ExprKind::Current => self.current(),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(id, condition, [then, otherwise])
            }
            ExprKind::Construct(arguments) => Some(self.construct(id, &self.program[arguments])),
            ExprKind::Call(function, arguments) => {
                self.call(id, function, &self.program[arguments])
            }
            ExprKind::Builtin(row, arguments) => {
                self.built_in(id, row.get(), &self.program[arguments])
            }
            ExprKind::Unary(_, operand) | ExprKind::Convert(operand) | ExprKind::Copy(operand) => {
                Some(self.unary(id, operand))
            }
            _ => self.rare_operation(id),
        }
    }

    #[inline(never)]
    fn unary(&mut self, id: ExprId, operand: ExprId) -> Id {
        let value = self.value(operand);
        self.begin_operation(id);
        let Expr { kind, ty, .. } = self.program[id];
        match kind {
            ExprKind::Unary(op, _) => self.componentwise(op, ty, &[(value, ty)]),
            ExprKind::Convert(_) => self.convert(value, self.program[operand].ty, ty),
            _ => self.typed(Op::CopyObject, ty, &[value]),
        }
    }

    /// Kept out of line, so that each level of a deep expression takes little stack.
    #[inline(never)]
    fn rare_operation(&mut self, id: ExprId) -> Option<Id> {
        let Expr { kind, ty, .. } = self.program[id];
        Some(match kind {
            ExprKind::Sequence(parts) => {
                let last = self.evaluate_all_but_last(parts);
                if ty == Type::VOID {
                    self.evaluate(last);
                    return None;
                }
                self.value(last)
            }
            ExprKind::SpecConstant(variable) => self.specialization_constant(id, variable),
            ExprKind::Length(array) => self.length(array, ty),
            ExprKind::Function(function) => self.function_id(function, SmallVec::new()),
            ExprKind::String(text) => {
                let id = self.module.id();
                self.module.sources.string(id, self.text(text));
                id
            }
            _ => self.zero(ty),
        })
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
            // Only the indices can have effects.
            self.place(id);
        } else if expr.constness == Constness::Runtime {
            self.operation(id);
            self.function.style = Style::default();
        }
    }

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
    fn access(&mut self, id: ExprId) -> Option<Id> {
        if !self.is_specializing && self.is_in_memory(id) {
            let mut place = self.place(id);
            return Some(self.load(&mut place));
        }
        self.part_of_value(id)
    }

    #[inline(never)]
    fn part_of_value(&mut self, id: ExprId) -> Option<Id> {
        let Expr { kind, ty, .. } = self.program[id];
        // What is not in memory is taken out of the value of its whole.
        let whole = self.value(self.program.whole(id)?);
        Some(match kind {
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
            _ => whole,
        })
    }

    #[inline(never)]
    fn variable_value(&mut self, id: ExprId, variable: VarId) -> Id {
        if let Binding::Value(value) = self.binding(variable) {
            return value;
        }
        if self.is_adapted(variable) {
            return self.adapted_value(variable, self.program[id].ty);
        }

        let mut place = self.variable_place(variable);
        let variable = &self.program[variable];
        if variable.built_in.is_some() && self.is_volatile_built_in(variable) {
            place.flags = place.flags.with(Flags::VOLATILE);
            place.decorated = place.flags;
        }
        self.load(&mut place)
    }

    /// A built-in that has another type in SPIR-V than `ty`.
    #[cold]
    fn adapted_value(&mut self, variable: VarId, ty: Type) -> Id {
        let mut place = self.variable_place(variable);
        let value = self.load(&mut place);
        match place.ty {
            own if own.is_matrix() => self.typed(Op::Transpose, ty, &[value]),
            own if own.is_vector() => self.mask_of_ballot(value),
            own => self.convert(value, own, ty),
        }
    }

    /// The first 64 bits of a ballot of four words.
    pub(super) fn mask_of_ballot(&mut self, ballot: Id) -> Id {
        let first_two = Swizzle { len: 2, components: [0, 1, 0, 0] };
        let low = self.swizzled(ballot, Type::vector(ScalarType::U32, 4), first_two);
        self.typed(Op::Bitcast, Type::of(ScalarType::U64), &[low])
    }

    #[inline(never)]
    fn assign(&mut self, target: ExprId, value: ExprId) -> Id {
        // GLSL §5.8: the left side is evaluated before the right.
        let mut place = self.place(target);
        let value = self.value(value);
        self.mark_expression(target);
        self.store(&mut place, value);
        value
    }

    #[inline(never)]
    fn update(&mut self, target: ExprId, value: ExprId, gives_old: bool) -> Option<Id> {
        let place = self.place(target);
        self.function.updates.push((place, None));
        let new = self.value(value);
        let (mut place, old) = self.function.updates.pop()?;
        self.mark_expression(target);
        self.store(&mut place, new);
        if gives_old { old } else { Some(new) }
    }

    /// What the target of the innermost compound assignment holds.
    #[inline(never)]
    fn current(&mut self) -> Option<Id> {
        let (mut place, _) = self.function.updates.pop()?;
        let value = self.load(&mut place);
        self.function.updates.push((place, Some(value)));
        Some(value)
    }

    /// Whether evaluating an expression is cheap and harmless even where the shader would not.
    pub(super) fn is_trivial(&self, id: ExprId, depth: u32) -> bool {
        let expr = &self.program[id];
        let is_trivial = |id| depth > 0 && self.is_trivial(id, depth - 1);
        match expr.kind {
            _ if expr.constness != Constness::Runtime => true,
            // Reading shared memory that the shader would not have read could be a data race.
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
    fn conditional(&mut self, id: ExprId, condition: ExprId, results: [ExprId; 2]) -> Option<Id> {
        let ty = self.program[id].ty;
        let mut selector = self.value(condition);

        // `OpSelect` evaluates both results, where GLSL §5.9 evaluates only one.
        let is_selectable = (ty.is_scalar() || ty.is_vector())
            && results.iter().all(|&result| self.is_trivial(result, 0));
        if self.is_specializing || is_selectable {
            let [a, b] = results.map(|result| self.value(result));
            // Mesa reads a scalar condition of a specialization constant for the first component
            // only.
            if self.module.version < Version::V1_4 || self.is_specializing {
                selector = self.splat(selector, ty.with_scalar(ScalarType::Bool));
            }
            self.begin_operation(id);
            self.note_arithmetic(ty);
            return Some(self.typed(Op::Select, ty, &[selector, a, b]));
        }

        // A variable rather than a phi, because an arm may leave its block in any way.
        let result = (ty != Type::VOID).then(|| self.temporary(ty).base);
        self.function.begin_if(&mut self.module, selector, SelectionControl::None, true);
        for (index, &arm) in results.iter().enumerate() {
            if let Some(result) = result {
                let value = self.value(arm);
                self.function.body.store(result, value, None);
            } else {
                self.evaluate(arm);
            }
            if index == 0 { self.function.begin_else() } else { self.function.end_if() }
        }
        let result = result?;
        self.begin_operation(id);
        Some(self.typed(Op::Load, ty, &[result]))
    }

    /// The length of a runtime array or a cooperative matrix, which SPIR-V gives as unsigned.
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
                let op = if is_standard {
                    Op::CooperativeMatrixLengthKHR
                } else {
                    Op::CooperativeMatrixLengthNV
                };
                let matrix = self.ty(operand);
                self.emit(op, result_type, &[matrix])
            }
        };
        self.convert(length, unsigned, ty)
    }
}
