//! What to write where the types do not fit. Other languages convert, cut and widen by themselves.

use spirant_syntax::ast::BinaryOp;

use super::Checker;
use crate::builtins::Feature;
use crate::ir::*;

impl Checker<'_> {
    /// How a value of one type is made one of another.
    #[cold]
    pub(super) fn conversion_advice(&self, from: Type, to: Type) -> Option<String> {
        if !from.is_numeric() || !to.is_numeric() || from.is_matrix() != to.is_matrix() {
            return None;
        }
        let name = self.spell(to);
        Some(if from == Type::INT && to == Type::FLOAT {
            self.integer_advice().into()
        } else if from.same_shape(to) || to.is_matrix() {
            format!("convert it with `{name}(…)`")
        } else if from.is_scalar() {
            format!("write `{name}(…)`, which gives the value to every component")
        } else if from.rows() >= to.rows() {
            // A vector of one component has as many as a scalar.
            format!("choose the components, as with `.{}`", "xyzw".get(..to.rows() as usize)?)
        } else if to.rows() > 4 {
            format!("add what it lacks, with `{name}(…)`")
        } else {
            let zeros = ", 0.0".repeat((to.rows() - from.rows()) as usize - 1);
            format!("add what it lacks, as in `{name}(…{zeros}, 1.0)`")
        })
    }

    fn integer_advice(&self) -> &'static str {
        "this version never converts an integer by itself; write `2.0` for `2`, or `float(…)`"
    }

    #[cold]
    pub(super) fn operand_advice(&self, op: BinaryOp, left: Type, right: Type) -> Option<String> {
        use BinaryOp::*;
        if !left.is_numeric() || !right.is_numeric() {
            return None;
        }
        let has_float = left.scalar().is_float() || right.scalar().is_float();
        let has_integer = left.scalar().is_integer() || right.scalar().is_integer();
        let has_vector = left.is_vector() || right.is_vector();
        let compare = |function: &str| {
            format!("compare two vectors with `{function}(a, b)`, then take `any` or `all` of that")
        };

        Some(match op {
            Remainder if has_float => "for floats, write `mod(x, y)`".into(),
            BitXor if has_float => "`^` is the exclusive or; for a power, write `pow(x, y)`".into(),
            Less if has_vector => compare("lessThan"),
            Greater if has_vector => compare("greaterThan"),
            LessEqual if has_vector => compare("lessThanEqual"),
            GreaterEqual if has_vector => compare("greaterThanEqual"),
            Less | Greater | LessEqual | GreaterEqual if left == Type::BOOL && right != left => {
                "comparisons do not chain; write `a < b && b < c`".into()
            }
            Equal | NotEqual if left.is_scalar() != right.is_scalar() => {
                let whole = self.spell(if left.is_scalar() { right } else { left });
                format!("both sides need one type; write the scalar as `{whole}(…)`")
            }
            LogicalAnd | LogicalOr | LogicalXor => {
                return self.condition_advice(if left == Type::BOOL { right } else { left });
            }
            BitAnd | BitOr if left == Type::BOOL && right == Type::BOOL => {
                format!("for Booleans, write `{0}{0}`", op.text())
            }
            ShiftLeft | ShiftRight | BitAnd | BitOr if has_float => {
                "it takes integers; convert with `int(…)`".into()
            }
            _ if has_float && has_integer && !self.has(Feature::ImplicitConversions) => {
                self.integer_advice().into()
            }
            Multiply if left.is_matrix() && right.is_vector() => {
                self.size_advice(right, left.columns())?
            }
            Multiply if left.is_vector() && right.is_matrix() => {
                self.size_advice(left, right.rows())?
            }
            _ if left.is_vector() && right.is_vector() && left.rows() != right.rows() => {
                "both vectors need the same size; choose components, as with `.xy`".into()
            }
            _ if left.scalar() != right.scalar() => {
                "convert one side with a constructor, such as `float(…)` or `int(…)`".into()
            }
            _ => return None,
        })
    }

    fn size_advice(&self, vector: Type, size: u32) -> Option<String> {
        let wanted = Type::vector(vector.scalar(), size);
        let advice = self.conversion_advice(vector, wanted).filter(|_| vector != wanted)?;
        Some(format!("the vector must be `{}`; {advice}", self.spell(wanted)))
    }

    /// How a value that is no `bool` is tested.
    #[cold]
    pub(super) fn condition_advice(&self, ty: Type) -> Option<String> {
        if ty.is_vector() && ty.scalar().is_bool() {
            Some("take `any(…)` or `all(…)` of the vector".into())
        } else if ty.is_scalar() {
            Some("a number is neither true nor false; compare it with zero".into())
        } else {
            None
        }
    }
}
