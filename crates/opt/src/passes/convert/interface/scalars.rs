//! Replaces the arrays and matrices among the inputs and outputs with scalars and vectors.

use rustc_hash::FxHashMap;
use spirant_spirv::{Decoration, Op, StorageClass};

use super::{is_arrayed, per_vertex_type};
use crate::error::Result;
use crate::ir::operands::OpEntryPoint;
use crate::ir::{Id, Program};
use crate::link::sizes::Sizes;
use crate::passes::convert::code::{Emitter, described, entry_points, refuse};
use crate::passes::convert::paths::{self, Path, Shape};
use crate::passes::convert::variables::{self, MAX_VARIABLES};

/// The variables that take the place of one.
struct Parts {
    /// In order of location.
    variables: Vec<Id>,
    /// Whether each is still an array with an element for each vertex.
    is_arrayed: bool,
}

struct Splitter {
    parts: FxHashMap<Id, Parts>,
}

pub fn split(program: &mut Program) -> Result<()> {
    let sizes = Sizes::new(program);
    let mut splitter = Splitter { parts: FxHashMap::default() };
    let mut old = Vec::new();
    let mut count = 0;
    for (entry_point, stage) in entry_points(program) {
        let function = program.get(entry_point, OpEntryPoint::ENTRY_POINT);
        for variable in program.ids(entry_point).filter(|&id| id != function).collect::<Vec<_>>() {
            let is_arrayed = is_arrayed(program, variable, stage);
            if let Some(known) = splitter.parts.get(&variable) {
                if known.is_arrayed != is_arrayed {
                    let variable = described(program, variable);
                    return refuse(format!(
                        "{variable} cannot be split, since its stages differ in having vertices"
                    ));
                }
                continue;
            }

            let ty = per_vertex_type(program, variable, stage);
            let Some((lengths, leaf)) = dimensions(program, variable, ty) else { continue };
            let total = lengths.iter().fold(1, |total: u32, &length| total.saturating_mul(length));
            count += total as usize;
            if count > MAX_VARIABLES {
                return refuse(format!("the interface would need over {MAX_VARIABLES} variables"));
            }

            let vertices = program.array_length(program.pointee(variable));
            let held = if is_arrayed { program.array_type(leaf, vertices) } else { leaf };
            let size = sizes.of(leaf);
            let steps = [(Decoration::Location, size.locations), (Decoration::Offset, size.bytes)];
            let parts = (0..total).map(|index| {
                let part = variables::part_of(program, variable, held, &suffix(&lengths, index));
                program.globals.push(part);
                advance(program, part, index, steps);
                part
            });
            splitter.parts.insert(variable, Parts { variables: parts.collect(), is_arrayed });
            old.push((variable, program.pointee(variable)));
        }
    }
    if old.is_empty() {
        return Ok(());
    }

    paths::follow(program, &old, &mut splitter)?;
    let old: Vec<Id> = old.into_iter().map(|(variable, _)| variable).collect();
    variables::retire(program, &old, |_, variable| Ok(splitter.parts[&variable].variables.clone()))
}

/// For an input or an output that can be split, the lengths of its arrays and matrices from the
/// outside in, and the scalar or vector in them.
fn dimensions(program: &Program, variable: Id, mut ty: Id) -> Option<(Vec<u32>, Id)> {
    let is_interface =
        matches!(program.storage(variable), Some(StorageClass::Input | StorageClass::Output));
    if program[variable].op != Op::Variable || !is_interface {
        return None;
    }
    program.decoration(variable, Decoration::Location)?;

    // Reading has checked that these types hold only earlier ones.
    let mut lengths = Vec::new();
    while matches!(program[ty].op, Op::TypeArray | Op::TypeMatrix) {
        lengths.push(Some(program.facts(ty).parts).filter(|&length| length > 0)?);
        ty = program.part_type(ty, 0);
    }
    let is_leaf = matches!(program[ty].op, Op::TypeInt | Op::TypeFloat | Op::TypeVector);
    (is_leaf && (1..=paths::MAX_DEPTH).contains(&lengths.len())).then_some((lengths, ty))
}

/// The indices of the part with this number, such as `[1][0]`.
fn suffix(lengths: &[u32], mut number: u32) -> String {
    let mut text = String::new();
    for length in lengths.iter().rev() {
        text.insert_str(0, &format!("[{}]", number % length));
        number /= length;
    }
    text
}

/// Moves a part's location, and its offset in transform feedback, past the parts before it.
fn advance(program: &mut Program, part: Id, index: u32, steps: [(Decoration, u32); 2]) {
    for (decoration, step) in steps {
        if let Some(first) = program.decoration(part, decoration) {
            let value = first.saturating_add(step.saturating_mul(index));
            program.set_decoration(part, decoration, &[value]);
        }
    }
}

impl Shape for Splitter {
    const VERB: &str = "split";

    fn dissolves(&self, program: &Program, ty: Id) -> bool {
        matches!(program[ty].op, Op::TypeArray | Op::TypeRuntimeArray | Op::TypeMatrix)
    }

    fn locate(&mut self, code: &mut Emitter<'_>, path: &Path) -> Result<(Id, Option<Id>)> {
        let parts = &self.parts[&path.variable];
        let (vertex, steps) = path.steps.split_at(parts.is_arrayed.into());
        let mut number = 0;
        for &step @ (ty, _) in steps {
            number = number * code.program.facts(ty).parts
                + path.fixed_index::<Self>(code.program, step)?;
        }
        Ok((parts.variables[number as usize], vertex.first().map(|&(_, index)| index)))
    }
}
