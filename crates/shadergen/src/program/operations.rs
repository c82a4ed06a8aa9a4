//! Operators, built-in functions and conversions.

use super::Generator;
use super::types::{BOOL, Class, FLOAT, Scalar, Type, UINT};

impl Generator {
    pub(super) fn conversion(&mut self, to: Scalar, lanes: u32, depth: u32) -> String {
        let ty = Type::Vector(to, lanes);
        let from = self.scalar();
        // A constructor drops the lanes that it has no room for, and repeats a scalar.
        let source = Type::Vector(from, self.random.pick(&[lanes, lanes, 4, 1]));
        let value = self.expression(&source, depth);
        match (from.class, to.class) {
            (Class::Signed | Class::Unsigned, Class::Float) => {
                format!("{ty}({value} & {source}(15))")
            }
            _ => format!("{ty}({value})"),
        }
    }

    /// An operator or a function, with its operands kept where the result is defined and exact.
    pub(super) fn operation(&mut self, scalar: Scalar, lanes: u32, depth: u32) -> String {
        let ty = Type::Vector(scalar, lanes);
        let other = self.scalar();
        let side = self.side();
        let inner = self.side();
        let compared = Type::Vector(other, lanes);
        let mask = Type::Vector(BOOL, lanes);

        // Each `$` stands for an operand of the next type in the list, and `T` for the type of the
        // result.
        let mut choices: Vec<(&str, Vec<Type>)> =
            vec![("mix($, $, $)", vec![ty.clone(), ty.clone(), mask.clone()])];
        let mut add = |templates: &[&'static str], operands: &[&Type]| {
            choices.extend(
                templates
                    .iter()
                    .map(|&template| (template, operands.iter().copied().cloned().collect())),
            );
        };

        let single = Type::Vector(scalar, 1);
        match (scalar.class, lanes) {
            (Class::Bool, 1) => {
                add(&["($ && $)", "($ || $)", "($ ^^ $)", "(!$)"], &[&ty, &ty]);
                add(&["any($)", "all($)"], &[&Type::Vector(BOOL, side)]);
                let any = self.any_type();
                add(&["($ == $)", "($ != $)"], &[&any, &any]);
                if other.class != Class::Bool {
                    add(&["($ < $)", "($ <= $)", "($ > $)", "($ >= $)"], &[&compared, &compared]);
                }
            }
            (Class::Bool, _) if other.class == Class::Bool => {
                add(&["not($)", "equal($, $)"], &[&ty, &ty])
            }
            (Class::Bool, _) => add(
                &["lessThan($, $)", "greaterThanEqual($, $)", "notEqual($, $)"],
                &[&compared, &compared],
            ),
            (Class::Float, _) => {
                add(
                    &[
                        "min($ + $, T(15))",
                        "abs($ - $)",
                        "min($ * $, T(15))",
                        "max($, $)",
                        "floor($ / T(2))",
                        "step($, $)",
                    ],
                    &[&ty, &ty],
                );
                add(&["min($ * $, T(15))", "min($, $)"], &[&ty, &single]);

                let vector = Type::Vector(scalar, side);
                if lanes == 1 {
                    add(&["min(dot($, $), T(15))"], &[&vector, &vector]);
                } else if scalar == FLOAT {
                    // A device may give a remainder of zero either sign.
                    let wide = Type::Matrix(side, lanes);
                    let tall = Type::Matrix(lanes, side);
                    add(&["abs(mod($ * $, 16.0))"], &[&wide, &vector]);
                    add(&["abs(mod($ * $, 16.0))"], &[&vector, &tall]);

                    // Lavapipe cannot multiply two matrices that are both the result of a
                    // transposition.
                    add(
                        &["abs(mod((matrixCompMult($, $) * $)[1], 16.0))"],
                        &[&wide, &wide, &Type::Matrix(inner, side)],
                    );
                    add(
                        &["abs(mod(($ + $)[0], 16.0))", "abs(mod(matrixCompMult($, $)[1], 16.0))"],
                        &[&wide, &wide],
                    );
                    add(&["abs(mod(outerProduct($, $)[1], 16.0))"], &[&ty, &vector]);
                }
            }
            _ => {
                add(
                    &[
                        "($ + $)", "($ - $)", "($ * $)", "($ & $)", "($ | $)", "($ ^ $)", "(~$)",
                        "(-$)",
                    ],
                    &[&ty, &ty],
                );
                add(
                    &[
                        "min($, $)",
                        "max($, $)",
                        "clamp($, T(2), T(100))",
                        "($ << ($ & T(7)))",
                        "($ >> ($ & T(7)))",
                    ],
                    &[&ty, &ty],
                );
                add(
                    &["($ / ($ & T(7) | T(1)))", "(($ & T(127)) % ($ & T(7) | T(1)))"],
                    &[&ty, &ty],
                );
                add(&["($ + $)", "($ * $)", "($ ^ $)"], &[&ty, &single]);
                if scalar == UINT {
                    add(
                        &[
                            "bitfieldReverse($)",
                            "T(bitCount($))",
                            "bitfieldExtract($, 3, 9)",
                            "bitfieldInsert($, $, 5, 4)",
                        ],
                        &[&ty, &ty],
                    );
                }
            }
        }

        let (template, operands) = self.random.pick(&choices);
        let mut template = template.replace("T(", &format!("{ty}("));

        // Algebraic rules need a constant such as 0 or 1 on one side.
        if matches!(scalar.class, Class::Signed | Class::Unsigned) && self.random.one_in(3) {
            let constant = format!("{ty}({})", self.random.pick(&["0", "0", "1", "-1"]));
            let op = self.random.pick(&["+", "-", "*", "&", "|", "^"]);
            template = if self.random.one_in(2) {
                format!("({constant} {op} {template})")
            } else {
                format!("({template} {op} {constant})")
            };
        }

        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_string();
        for (piece, operand) in pieces.zip(operands) {
            text += &self.expression(&operand, depth);
            text += piece;
        }
        text
    }
}
