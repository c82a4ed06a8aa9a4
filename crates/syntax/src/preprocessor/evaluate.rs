//! The expressions of `#if` and `#line`. GLSL 3.3 gives them the arithmetic of the C++
//! preprocessor, so they have 64 bits.

use super::Preprocessor;
use crate::ast::{BinaryOp, ExprKind, IntSuffix};
use crate::token::{Kind, LOWEST_PRECEDENCE, Token};
use crate::word::Word;
use crate::{Code, MAX_NESTING, literal};

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), unsigned: false }
    }
}

impl Value {
    /// `None` for a division by zero.
    fn apply(self, op: BinaryOp, other: Self) -> Option<Self> {
        // One unsigned operand makes both unsigned. In 128 bits, signed and unsigned numbers then
        // share each operation.
        let unsigned = self.unsigned || other.unsigned;
        let widen =
            |bits: i64, unsigned| if unsigned { i128::from(bits as u64) } else { i128::from(bits) };
        let left = widen(self.bits, unsigned);
        let right = widen(other.bits, unsigned);
        // A negative or too large count shifts everything out.
        let shift = u32::try_from(other.bits).map_or(64, |count| count.min(64));

        let bits = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Subtract => left - right,
            BinaryOp::Multiply => left.wrapping_mul(right),
            BinaryOp::Divide => left.checked_div(right)?,
            BinaryOp::Remainder => left.checked_rem(right)?,
            BinaryOp::BitAnd => left & right,
            BinaryOp::BitOr => left | right,
            BinaryOp::BitXor => left ^ right,
            // A shift has the type of its left operand alone.
            BinaryOp::ShiftLeft => return Some(Self { bits: (left << shift) as i64, ..self }),
            BinaryOp::ShiftRight => {
                return Some(Self {
                    bits: (widen(self.bits, self.unsigned) >> shift) as i64,
                    ..self
                });
            }

            BinaryOp::Less => return Some((left < right).into()),
            BinaryOp::Greater => return Some((left > right).into()),
            BinaryOp::LessEqual => return Some((left <= right).into()),
            BinaryOp::GreaterEqual => return Some((left >= right).into()),
            BinaryOp::Equal => return Some((left == right).into()),
            BinaryOp::NotEqual => return Some((left != right).into()),
            BinaryOp::LogicalAnd => return Some((left != 0 && right != 0).into()),
            BinaryOp::LogicalOr => return Some((left != 0 || right != 0).into()),
            BinaryOp::LogicalXor => return Some(((left != 0) != (right != 0)).into()),
        };
        Some(Self { bits: bits as i64, unsigned })
    }
}

#[derive(Clone, Copy)]
struct Context {
    depth: usize,
    /// False in an operand that `&&` or `||` passes over.
    evaluated: bool,
}

impl Preprocessor<'_> {
    /// Reads the rest of an `#if` or `#elif`. A faulty condition is false.
    pub(super) fn condition(&mut self) -> bool {
        let mut next = self.begin_expanded_line();
        let value = self.integer_expression(&mut next);
        if value.is_some() && !next.ends_line() {
            self.unexpected(next, "an operator or the end of the line");
            self.relax_last_error();
        }
        self.end_expanded_line();
        value.is_some_and(|value| value != 0)
    }

    /// Reads an expression that starts with `next`, and leaves there the token after it.
    pub(super) fn integer_expression(&mut self, next: &mut Token) -> Option<i64> {
        Some(self.operation(next, LOWEST_PRECEDENCE, Context { depth: 0, evaluated: true })?.bits)
    }

    /// Reads operands that are joined by operators of at least the precedence `weakest`.
    fn operation(&mut self, next: &mut Token, weakest: u8, context: Context) -> Option<Value> {
        let mut left = self.operand(next, context)?;
        // The preprocessor's table of operators in GLSL 3.3 has no `^^`.
        while let Some((op, precedence)) = next.kind.binary_from(weakest)
            && next.kind != Kind::XorXor
        {
            let operator = std::mem::replace(next, self.expanded());
            // `0 && x` and `1 || x` do not evaluate `x`, so a division by zero there is no error.
            let short_circuit =
                if left.bits == 0 { BinaryOp::LogicalAnd } else { BinaryOp::LogicalOr };
            let decided = op == short_circuit;
            let inner =
                Context { depth: context.depth + 1, evaluated: context.evaluated && !decided };
            let right = self.operation(next, precedence + 1, inner)?;

            left = match left.apply(op, right) {
                Some(value) => value,
                None if !context.evaluated => left,
                None => {
                    let message = "division by zero in a directive".into();
                    return self.fail(Code::Directive, operator, message);
                }
            };
        }
        Some(left)
    }

    /// Reads a number, a name, an expression in parentheses, or one with a unary operator.
    fn operand(&mut self, next: &mut Token, context: Context) -> Option<Value> {
        let token = *next;
        if context.depth >= MAX_NESTING {
            let message = format!("this expression is nested more than {MAX_NESTING} deep");
            self.give_up(Code::Limit, token, message);
            return None;
        }

        let inner = Context { depth: context.depth + 1, ..context };
        let value = match token.kind {
            Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Bang => {
                *next = self.expanded();
                let value = self.operand(next, inner)?;
                return Some(match token.kind {
                    Kind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    Kind::Tilde => Value { bits: !value.bits, ..value },
                    Kind::Bang => (value.bits == 0).into(),
                    _ => value,
                });
            }
            Kind::LeftParen => {
                *next = self.expanded();
                let value = self.operation(next, LOWEST_PRECEDENCE, inner)?;
                self.require(*next, Kind::RightParen, "`)`")?;
                value
            }
            _ => self.leaf(token, context.evaluated)?,
        };
        *next = self.expanded();
        Some(value)
    }

    /// The value of a token that is no operator. It is out of line to keep the recursion's frames
    /// small.
    #[inline(never)]
    fn leaf(&mut self, token: Token, evaluated: bool) -> Option<Value> {
        if token.word == Word::Defined {
            return self.defined(token);
        }
        // GLSL 3.3: a name that is no macro counts as 0, but in ESSL it is an error.
        if token.kind == Kind::Identifier {
            if evaluated && self.result.version.is_es() {
                let name = self.text(token.symbol);
                let message =
                    format!("`{name}` is not a macro with a value, and ESSL does not take it as 0");
                self.error(Code::Directive, token, message);
                self.relax_last_error();
                return self.options.relaxed_errors.then_some(false.into());
            }
            return Some(false.into());
        }

        self.require(token, Kind::Number, "an integer")?;
        match literal::number(self.text(token.symbol)) {
            Ok(ExprKind::Int { value, suffix, .. }) => {
                // A number that is too large to be signed is unsigned too.
                let unsigned = matches!(suffix, IntSuffix::U | IntSuffix::Ul | IntSuffix::Us)
                    || (value as i64) < 0;
                Some(Value { bits: value as i64, unsigned })
            }
            Ok(_) => {
                let message =
                    format!("a directive needs an integer, not `{}`", self.text(token.symbol));
                self.fail(Code::TypeMismatch, token, message)
            }
            Err(message) => self.fail(Code::Directive, token, message),
        }
    }

    /// Reads what follows `defined`: a name, which is not expanded, with or without parentheses.
    fn defined(&mut self, operator: Token) -> Option<Value> {
        // C++ leaves it undefined what this means.
        if operator.expansion != 0 {
            let message = "`defined` cannot come from a macro".into();
            return self.fail(Code::Directive, operator, message);
        }

        let first = self.unexpanded();
        let name = if first.kind == Kind::LeftParen { self.unexpanded() } else { first };
        self.require(name, Kind::Identifier, "the name of a macro after `defined`")?;
        if first.kind == Kind::LeftParen {
            let close = self.unexpanded();
            self.require(close, Kind::RightParen, "`)`")?;
        }
        Some(self.is_defined(name).into())
    }
}
