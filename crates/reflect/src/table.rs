//! The report for people: a table for each sort of thing, then the layout of each structure that
//! those reach.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use spirant_spirv::Id;

use crate::interface::{Reflection, Value, Variable, VariableKind};
use crate::spelling::{format_name, stage_name};
use crate::types::{Base, Length, Member, Type};

/// A longer cell is not aligned with, so that one long name does not widen every row.
const WIDEST: usize = 48;

/// Writes a title and aligned rows, or nothing if there are no rows.
pub(crate) fn table<const N: usize>(
    f: &mut Formatter<'_>,
    title: &str,
    heads: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<[String; N]> = [heads.map(String::from)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return Ok(());
    }

    // A column in which no row has anything is left out.
    let filled = (0..N).filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty()));
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
    };
    let columns: Vec<(usize, usize)> = filled.map(|column| (column, width(column))).collect();

    writeln!(f, "{title}")?;
    for row in &rows {
        let line: String =
            columns.iter().map(|&(column, width)| format!("  {:width$}", row[column])).collect();
        writeln!(f, "{}", line.trim_end())?;
    }
    writeln!(f)
}

pub(crate) fn optional(value: Option<impl Display>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

/// A name from the module, with escapes for whatever could control a terminal.
pub(crate) fn plain(name: &str) -> String {
    name.escape_debug().to_string()
}

impl Display for Length {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Length::Fixed(value) => value.fmt(f),
            Length::Specialized { constant_id: Some(number), default: Some(value), .. } => {
                write!(f, "{value} (constant {number})")
            }
            Length::Specialized { default: Some(value), .. } => write!(f, "{value} (specialized)"),
            Length::Specialized { id, .. } => id.fmt(f),
            Length::Unbounded => Ok(()),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Value::Bool(value) => value.fmt(f),
            Value::Signed(value) => value.fmt(f),
            Value::Unsigned(value) => value.fmt(f),
            // Printed as a double, the float 0.1 would be 0.10000000149011612.
            Value::Float(value) if f64::from(value as f32) == value => {
                write!(f, "{:?}", value as f32)
            }
            Value::Float(value) => write!(f, "{value:?}"),
        }
    }
}

impl Reflection {
    pub(crate) fn structure_name(&self, id: Id) -> String {
        match self.structures.get(&id) {
            Some(structure) if !structure.name.is_empty() => plain(&structure.name),
            _ => id.to_string(),
        }
    }

    /// Such as `vec3[4]`, or `Node*` for a buffer reference.
    pub(crate) fn type_name(&self, ty: &Type) -> String {
        let mut name = match ty.base {
            Base::Structure(id) => self.structure_name(id),
            base => base.to_string(),
        };
        if ty.is_pointer {
            name.push('*');
        }
        for length in &ty.array {
            name += &format!("[{length}]");
        }
        name
    }

    fn users(&self, variable: &Variable) -> String {
        let names: Vec<String> =
            variable.used_by.iter().map(|&entry| plain(&self.entry_points[entry].name)).collect();
        if names.is_empty() { "-".into() } else { names.join(", ") }
    }

    /// The structures that the variables reach, apart from blocks of built-ins.
    fn reached(&self) -> BTreeSet<Id> {
        let listed = self.variables.iter().filter(|variable| !self.is_built_in(variable));
        let mut pending: Vec<&Type> = listed.map(|variable| &variable.ty).collect();
        let mut reached = BTreeSet::new();
        while let Some(ty) = pending.pop() {
            if let (Base::Structure(id), Some(structure)) = (&ty.base, self.structure(ty))
                && reached.insert(*id)
            {
                pending.extend(structure.members.iter().map(|member| &member.ty));
            }
        }
        reached
    }

    fn write_entry_points(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.entry_points.iter().map(|point| {
            let size = point.workgroup_size.map(|[x, y, z]| format!("{x} x {y} x {z}"));
            [plain(&point.name), stage_name(point.model).into(), optional(size)]
        });
        table(f, "Entry points", ["name", "stage", "workgroup"], rows)
    }

    fn write_descriptors(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let heads = ["set", "binding", "kind", "count", "type", "name", "qualifiers", "used by"];
        let row = |variable: &Variable| {
            let format = variable.format.and_then(format_name);
            let access = variable.access.names().map(String::from);
            let qualifiers: Vec<String> = format.into_iter().chain(access).collect();
            [
                optional(variable.set),
                optional(variable.binding),
                variable.kind.name().into(),
                variable.count().map_or("any".into(), |count| count.to_string()),
                self.type_name(&variable.ty),
                plain(&variable.name),
                qualifiers.join(" "),
                self.users(variable),
            ]
        };
        table(f, "Descriptors", heads, self.descriptors().map(row))
    }

    /// Writes the variables of a kind that has no descriptors. Those with a location come first.
    fn write_variables(
        &self,
        f: &mut Formatter<'_>,
        kind: VariableKind,
        title: &str,
    ) -> fmt::Result {
        let mut variables: Vec<&Variable> = self.of_kind(kind).collect();
        variables.sort_by_key(|variable| {
            (variable.location.is_none(), variable.location, variable.component)
        });

        let heads = ["location", "component", "index", "built-in", "type", "name", "used by"];
        let row = |variable: &Variable| {
            [
                optional(variable.location),
                optional(variable.component),
                optional(variable.index),
                optional(variable.built_in),
                self.type_name(&variable.ty),
                plain(&variable.name),
                self.users(variable),
            ]
        };
        table(f, title, heads, variables.into_iter().map(row))
    }

    fn write_constants(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.specialization_constants.iter().map(|constant| {
            [
                constant.constant_id.to_string(),
                constant.ty.to_string(),
                plain(&constant.name),
                constant.default.to_string(),
            ]
        });
        table(f, "Specialization constants", ["id", "type", "name", "default"], rows)
    }

    fn write_layout(&self, f: &mut Formatter<'_>, id: Id) -> fmt::Result {
        let structure = &self.structures[&id];
        let mut title = self.structure_name(id);
        if let Some(size) = structure.size {
            title += &format!(", {size} bytes");
        }

        let heads = ["location", "offset", "size", "type", "name", "array stride", "matrix stride"];
        let row = |member: &Member| {
            let order = if member.is_row_major { ", by rows" } else { "" };
            [
                optional(member.location),
                optional(member.offset),
                optional(member.size),
                self.type_name(&member.ty),
                plain(&member.name),
                optional(member.array_stride),
                optional(member.matrix_stride.map(|stride| format!("{stride}{order}"))),
            ]
        };
        table(f, &title, heads, structure.members.iter().map(row))
    }
}

impl Display for Reflection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_entry_points(f)?;
        self.write_descriptors(f)?;
        self.write_variables(f, VariableKind::PushConstant, "Push constants")?;
        self.write_variables(f, VariableKind::ShaderRecord, "Shader records")?;
        self.write_variables(f, VariableKind::PlainUniform, "Uniforms")?;
        self.write_variables(f, VariableKind::Input, "Inputs")?;
        self.write_variables(f, VariableKind::Output, "Outputs")?;
        self.write_constants(f)?;
        for id in self.reached() {
            self.write_layout(f, id)?;
        }
        Ok(())
    }
}
