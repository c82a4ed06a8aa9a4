//! Constant arguments for which a built-in function has no defined result (GLSL §8.1 to §8.8).
//!
//! The checker asks at each call, since a call that it folds leaves no trace.

use spirant_fold::decode_float;
use spirant_syntax::{Code, Diagnostic, Span};

use crate::ir::*;

/// Whether one component of each of the chosen arguments makes the result undefined.
type IsUndefined = fn(&[f64]) -> bool;

/// A function, the positions of some arguments, the test of these, and the test in words.
#[rustfmt::skip]
const RULES: &[(&str, &[usize], IsUndefined, &str)] = &[
    ("asin", &[0], |x| x[0].abs() > 1.0, "a value outside -1 to 1"),
    ("acos", &[0], |x| x[0].abs() > 1.0, "a value outside -1 to 1"),
    ("atan", &[0, 1], |x| x[0] == 0.0 && x[1] == 0.0, "two zeros"),
    ("acosh", &[0], |x| x[0] < 1.0, "a value below 1"),
    ("atanh", &[0], |x| x[0].abs() >= 1.0, "a value that is not between -1 and 1"),
    ("pow", &[0], |x| x[0] < 0.0, "a negative base"),
    ("pow", &[0, 1], |x| x[0] == 0.0 && x[1] <= 0.0, "a base of 0 and an exponent of 0 or less"),
    ("log", &[0], |x| x[0] <= 0.0, "a value of 0 or less"),
    ("log2", &[0], |x| x[0] <= 0.0, "a value of 0 or less"),
    ("sqrt", &[0], |x| x[0] < 0.0, "a negative value"),
    ("inversesqrt", &[0], |x| x[0] <= 0.0, "a value of 0 or less"),
    ("mod", &[1], |x| x[0] == 0.0, "a divisor of 0"),
    ("clamp", &[1, 2], |x| x[0] > x[1], "a minimum above the maximum"),
    ("smoothstep", &[0, 1], |x| x[0] >= x[1], "a first edge that is not below the second"),
    ("bitfieldExtract", &[1], |x| x[0] < 0.0, "a negative offset"),
    ("bitfieldExtract", &[2], |x| x[0] < 0.0, "a negative number of bits"),
    ("bitfieldInsert", &[2], |x| x[0] < 0.0, "a negative offset"),
    ("bitfieldInsert", &[3], |x| x[0] < 0.0, "a negative number of bits"),
];

/// The finding for a call of a built-in function, if there is one.
#[cold]
pub fn outside_domain(
    program: &Program,
    function: &str,
    arguments: &[ExprId],
    span: Span,
) -> Option<Diagnostic> {
    let is_broken = |positions: &[usize], is_undefined: IsUndefined| {
        let chosen = positions.iter().map(|&position| numbers(program, *arguments.get(position)?));
        let chosen: Vec<Vec<f64>> = chosen.collect::<Option<_>>()?;

        // A scalar goes with each component of a vector.
        let at = |index: usize| chosen.iter().map(|all| all[index % all.len()]).collect::<Vec<_>>();
        Some((0..chosen.iter().map(Vec::len).max()?).any(|index| is_undefined(&at(index))))
    };

    let (.., what) = RULES.iter().find(|&&(name, positions, is_undefined, _)| {
        name == function && is_broken(positions, is_undefined) == Some(true)
    })?;
    let message = format!("the result of `{function}` is undefined for {what}");
    Some(Diagnostic::warning(Code::OutsideDomain, span, message))
}

/// The components of a constant.
fn numbers(program: &Program, id: ExprId) -> Option<Vec<f64>> {
    let Expr { ty, .. } = program[id];
    let components = program.value(id).filter(|_| program[id].is_constant() && ty.is_numeric())?;
    let scalar = ty.scalar();
    let number = |&bits: &u64| {
        if scalar.is_float() {
            decode_float(scalar, bits)
        } else {
            scalar.integer_value(bits) as f64
        }
    };
    Some(components.iter().map(number).collect())
}
