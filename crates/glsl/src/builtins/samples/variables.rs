//! The built-in inputs and outputs, with how a shader names and declares each.

use spirant_fold::ScalarType;
use spirant_syntax::Stage;

use super::instances::name;
use super::{Setting, stages};
use crate::builtins::*;
use crate::ir::{Storage, Type};

/// A built-in variable, or a member of a built-in block.
pub struct Variable {
    /// Its own name.
    pub name: &'static str,
    /// The name of its type, or of its elements if it is an array.
    pub ty: String,
    /// `Some(None)` for an array whose length is not fixed.
    pub length: Option<Option<usize>>,
    /// Whether it is written, and not an input.
    pub is_output: bool,
    /// Whether a shader can declare it again.
    pub is_redeclarable: bool,
    /// The name of its block and that of the block's array, which is empty where the members are
    /// global names.
    pub block: Option<(&'static str, &'static str)>,
    /// Where it exists.
    pub setting: Setting,
    /// All stages that have it.
    pub stages: Vec<Stage>,
}

/// Each variable, and each member once for every block that has it.
pub fn variables() -> Vec<Variable> {
    let mut all = Vec::new();
    let mut members = Vec::new();
    let mut blocks = Vec::new();
    for row in Namespace::Names.entries().flat_map(|entry| entry.rows.get()) {
        match row.meaning {
            Meaning::Variable(definition) => all.extend(variable(&definition, row.gate)),
            Meaning::Member(definition) => members.push(definition),
            Meaning::Block(definition) => blocks.push(definition),
            _ => {}
        }
    }

    for block in &blocks {
        let is_output = block.storage == Storage::Out;
        for member in members.iter().filter(|member| member.group.get() == block.group.get()) {
            let is_missing = member.arrayed_only && block.instance.get().is_empty()
                || member.outputs_only && !is_output;
            if is_missing {
                continue;
            }
            let Some(mut variable) = variable(member, member.gate) else { continue };
            variable.is_output = is_output;
            variable.is_redeclarable = true;
            variable.block = Some((block.name.get(), block.instance.get()));
            variable.stages.retain(|stage| stages(block.gate).contains(stage));
            variable.setting.extensions.extend(Setting::of(block.gate).extensions);
            all.push(variable);
        }
    }
    all.retain(|variable| !variable.stages.is_empty());
    all
}

/// `None` for a structure.
fn variable(row: &VariableRow, gate: Gate) -> Option<Variable> {
    let numeric = |scalar: ScalarType| match row.ty.shape {
        Shape::Fixed(columns, rows) => Type::numeric(scalar, columns.into(), rows.into()),
        _ => Type::of(scalar),
    };
    let ty = match row.ty.base {
        Base::Scalar(scalar) => numeric(scalar),
        Base::Exact(ty) => ty,
        _ => return None,
    };
    let length = match row.ty.extent {
        Extent::None => None,
        Extent::Fixed(length) => Some(Some(length.into())),
        Extent::Any | Extent::Limit(_) => Some(None),
    };
    Some(Variable {
        name: row.name.get(),
        ty: name(ty),
        length,
        is_output: row.storage == Storage::Out,
        is_redeclarable: row.redeclarable,
        block: None,
        setting: Setting::of(gate),
        stages: stages(gate),
    })
}
