//! The expressions of `#if` and `#line`, with the 64-bit arithmetic of the C++ preprocessor.

use super::Preprocessor;
use crate::Code;
use crate::ast::{BinaryOp, ExprKind, IntSuffix};
use crate::token::{Kind, Token};
use crate::word::Word;
use crate::{MAX_NESTING, literal};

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
    fn apply(self, op: BinaryOp, right: Self) -> Option<Self> {
        let unsigned = self.unsigned || right.unsigned;
        let widen =
            |bits: i64, unsigned| if unsigned { i128::from(bits as u64) } else { i128::from(bits) };
        let a = widen(self.bits, unsigned);
        let b = widen(right.bits, unsigned);
        let shift = u32::try_from(right.bits).map_or(64, |count| count.min(64));
        let bits = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Subtract => a - b,
            BinaryOp::Multiply => a.wrapping_mul(b),
            BinaryOp::Divide => a.checked_div(b)?,
            BinaryOp::Remainder => a.checked_rem(b)?,
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            BinaryOp::BitXor => a ^ b,
            BinaryOp::ShiftLeft => return Some(Self { bits: (a << shift) as i64, ..self }),
            BinaryOp::ShiftRight => {
                return Some(Self {
                    bits: (widen(self.bits, self.unsigned) >> shift) as i64,
                    ..self
                });
            }
            BinaryOp::Less => return Some((a < b).into()),
            BinaryOp::Greater => return Some((a > b).into()),
            BinaryOp::LessEqual => return Some((a <= b).into()),
            BinaryOp::GreaterEqual => return Some((a >= b).into()),
            BinaryOp::Equal => return Some((a == b).into()),
            BinaryOp::NotEqual => return Some((a != b).into()),
            BinaryOp::LogicalAnd => return Some((a != 0 && b != 0).into()),
            BinaryOp::LogicalOr => return Some((a != 0 || b != 0).into()),
            BinaryOp::LogicalXor => return Some(((a != 0) != (b != 0)).into()),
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
        Some(self.operation(next, 1, Context { depth: 0, evaluated: true })?.bits)
    }

    fn operation(&mut self, next: &mut Token, weakest: u8, context: Context) -> Option<Value> {
        let mut left = self.operand(next, context)?;
        while let Some((op, precedence)) =
            next.kind.binary().filter(|row| row.1 >= weakest && next.kind != Kind::XorXor)
        {
            let operator = std::mem::replace(next, self.expanded());
            let decided =
                op == if left.bits == 0 { BinaryOp::LogicalAnd } else { BinaryOp::LogicalOr };
            let inner =
                Context { depth: context.depth + 1, evaluated: context.evaluated && !decided };
            let right = self.operation(next, precedence + 1, inner)?;
            left = match left.apply(op, right) {
                Some(value) => value,
                None if !context.evaluated => left,
                None => {
                    return self.fail(
                        Code::Directive,
                        operator,
                        "division by zero in a directive".into(),
                    );
                }
            };
        }
        Some(left)
    }

    fn operand(&mut self, next: &mut Token, context: Context) -> Option<Value> {
        let token = *next;
        if context.depth >= MAX_NESTING {
            self.give_up(
                Code::Limit,
                token,
                format!("this expression is nested more than {MAX_NESTING} deep"),
            );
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
                let value = self.operation(next, 1, inner)?;
                self.require(*next, Kind::RightParen, "`)`")?;
                value
            }
            _ => self.leaf(token, context.evaluated)?,
        };
        *next = self.expanded();
        Some(value)
    }

    #[inline(never)]
    fn leaf(&mut self, token: Token, evaluated: bool) -> Option<Value> {
        if token.word == Word::Defined {
            return self.defined(token);
        }
        if token.kind == Kind::Identifier {
            if evaluated && self.result.version.is_es() {
                let name = self.text(token.symbol);
                self.error(
                    Code::Directive,
                    token,
                    format!("`{name}` is not a macro with a value, and ESSL does not take it as 0"),
                );
                self.relax_last_error();
                return self.options.relaxed_errors.then_some(false.into());
            }
            return Some(false.into());
        }

        self.require(token, Kind::Number, "an integer")?;
        match literal::number(self.text(token.symbol)) {
            Ok(ExprKind::Int { value, suffix, .. }) => {
                let unsigned = matches!(suffix, IntSuffix::U | IntSuffix::Ul | IntSuffix::Us)
                    || (value as i64) < 0;
                Some(Value { bits: value as i64, unsigned })
            }
            Ok(_) => self.fail(
                Code::TypeMismatch,
                token,
                format!("a directive needs an integer, not `{}`", self.text(token.symbol)),
            ),
            Err(message) => self.fail(Code::Directive, token, message),
        }
    }

    fn defined(&mut self, operator: Token) -> Option<Value> {
        if operator.expansion != 0 {
            return self.fail(
                Code::Directive,
                operator,
                "`defined` cannot come from a macro".into(),
            );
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

    /// Reports a token that is not of the kind.
    pub(super) fn require(&mut self, token: Token, kind: Kind, expected: &str) -> Option<Token> {
        if token.kind != kind {
            self.unexpected(token, expected);
            return None;
        }
        Some(token)
    }

    #[cold]
    pub(super) fn fail<T>(&mut self, code: Code, token: Token, message: String) -> Option<T> {
        self.error(code, token, message);
        None
    }
}
