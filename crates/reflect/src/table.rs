//! The report for people: a table for each sort of thing, then the layout of each structure that
//! those reach.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use spirant_spirv::Id;

use crate::json::{format_name, stage_name};
use crate::{Base, Kind, Length, Reflection, Type, Value, Variable};

/// A longer cell is not aligned with, so that one long name does not widen every row.
const WIDEST: usize = 48;

fn table<const N: usize>(
    f: &mut Formatter<'_>,
    title: &str,
    heads: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<[String; N]> = [heads.map(String::from)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return Ok(());
    }

    let filled = (0..N).filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty()));
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .filter(|&it| it <= WIDEST)
            .max()
            .unwrap_or(0)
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

fn optional(value: Option<impl Display>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

fn plain(name: &str) -> String {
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
            Value::Float(value) if f64::from(value as f32) == value => {
                write!(f, "{:?}", value as f32)
            }
            Value::Float(value) => write!(f, "{value:?}"),
        }
    }
}

impl Reflection {
    fn structure_name(&self, id: Id) -> String {
        self.structures
            .get(&id)
            .filter(|structure| !structure.name.is_empty())
            .map_or_else(|| id.to_string(), |it| plain(&it.name))
    }

    fn type_name(&self, ty: &Type) -> String {
        let base = match &ty.base {
            Base::Named(name) => name.clone(),
            Base::Structure(id) => self.structure_name(*id),
        };
        base + if ty.is_pointer { "*" } else { "" }
            + &ty.array.iter().map(|length| format!("[{length}]")).collect::<String>()
    }

    fn users(&self, variable: &Variable) -> String {
        let names: Vec<String> =
            variable.used_by.iter().map(|&entry| plain(&self.entry_points[entry].name)).collect();
        if names.is_empty() { "-".into() } else { names.join(", ") }
    }

    /// The structures that the variables reach, apart from blocks of built-ins.
    fn reached(&self) -> BTreeSet<Id> {
        let mut pending: Vec<&Type> = self
            .variables
            .iter()
            .filter(|variable| !self.is_built_in(variable))
            .map(|variable| &variable.ty)
            .collect();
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
}

impl Display for Reflection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let entry_points = self.entry_points.iter().map(|it| {
            [
                plain(&it.name),
                stage_name(it.model).into(),
                optional(it.workgroup_size.map(|[x, y, z]| format!("{x} x {y} x {z}"))),
            ]
        });
        table(f, "Entry points", ["name", "stage", "workgroup"], entry_points)?;

        let descriptors = self.descriptors().map(|it| {
            let format = it.format.and_then(format_name);
            let qualifiers = format
                .as_deref()
                .into_iter()
                .chain(it.access.names().map(|name| name as &str))
                .collect::<Vec<_>>()
                .join(" ");
            let count = it.count().map_or("any".into(), |count| count.to_string());
            [
                optional(it.set),
                optional(it.binding),
                it.kind.name().into(),
                count,
                self.type_name(&it.ty),
                plain(&it.name),
                qualifiers,
                self.users(it),
            ]
        });
        table(
            f,
            "Descriptors",
            ["set", "binding", "kind", "count", "type", "name", "qualifiers", "used by"],
            descriptors,
        )?;

        let others = [
            (Kind::PushConstant, "Push constants"),
            (Kind::ShaderRecord, "Shader records"),
            (Kind::PlainUniform, "Uniforms"),
            (Kind::Input, "Inputs"),
            (Kind::Output, "Outputs"),
        ];

        for (kind, title) in others {
            let mut variables: Vec<&Variable> = self.of_kind(kind).collect();
            variables.sort_by_key(|variable| {
                (variable.location.is_none(), variable.location, variable.component)
            });
            let rows = variables.into_iter().map(|variable| {
                [
                    optional(variable.location),
                    optional(variable.component),
                    optional(variable.index),
                    optional(variable.built_in),
                    self.type_name(&variable.ty),
                    plain(&variable.name),
                    self.users(variable),
                ]
            });
            table(
                f,
                title,
                ["location", "component", "index", "built-in", "type", "name", "used by"],
                rows,
            )?;
        }

        let constants = self.specialization_constants.iter().map(|constant| {
            [
                constant.constant_id.to_string(),
                constant.type_name.clone(),
                plain(&constant.name),
                constant.default.to_string(),
            ]
        });
        table(f, "Specialization constants", ["id", "type", "name", "default"], constants)?;

        for id in self.reached() {
            let structure = &self.structures[&id];
            let title = self.structure_name(id)
                + &optional(structure.size.map(|size| format!(", {size} bytes")));
            let rows = structure.members.iter().map(|it| {
                let order = if it.is_row_major { ", by rows" } else { "" };
                let matrix_stride =
                    optional(it.matrix_stride.map(|stride| format!("{stride}{order}")));
                [
                    optional(it.location),
                    optional(it.offset),
                    optional(it.size),
                    self.type_name(&it.ty),
                    plain(&it.name),
                    optional(it.array_stride),
                    matrix_stride,
                ]
            });
            table(
                f,
                &title,
                ["location", "offset", "size", "type", "name", "array stride", "matrix stride"],
                rows,
            )?;
        }
        Ok(())
    }
}
