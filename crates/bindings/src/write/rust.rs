//! Rust.

use std::fmt::{self, Display, Formatter};

use super::NOTICE;
use crate::model::{Element, Field, HostType, Model, Structure, Table};

/// `include!` allows no inner attribute, so the items are in a module that can carry these.
const START: &str = "\
#[allow(unused_imports)]
pub use self::generated::*;

// The names are the shader's, and a host need not use them all.
#[allow(dead_code, missing_docs, non_camel_case_types, non_snake_case, non_upper_case_globals)]
#[allow(clippy::upper_case_acronyms)]
#[rustfmt::skip]
mod generated {";

/// Only arrays up to this length have `Default`.
const LONGEST_DEFAULT: u64 = 32;

pub struct Rust<'a> {
    model: &'a Model,
    derives_bytemuck: bool,
}

impl<'a> Rust<'a> {
    pub fn new(model: &'a Model, derives_bytemuck: bool) -> Self {
        Rust { model, derives_bytemuck }
    }

    fn ty(&self, ty: &HostType) -> String {
        let element = match ty.element {
            Element::Signed(size) => format!("i{}", 8 * size),
            Element::Unsigned(size) => format!("u{}", 8 * size),
            Element::Float(size) => format!("f{}", 8 * size),
            Element::Structure(position) => self.model.structures[position].name.text.clone(),
        };
        in_arrays(element, ty)
    }

    fn structure(&self, f: &mut Formatter<'_>, structure: &Structure) -> fmt::Result {
        let name = &structure.name.text;
        // A runtime array is an array of no elements.
        let tail =
            structure.tail.clone().map(|tail| Field { ty: tail.ty.clone().array(0), ..tail });
        let fields: Vec<&Field> = structure.fields.iter().chain(&tail).collect();
        let mut lengths = structure.fields.iter().flat_map(|field| &field.ty.lengths);
        let derives_default = lengths.all(|&length| length <= LONGEST_DEFAULT);

        match structure.is_packed {
            true => writeln!(f, "    #[repr(C, packed({}))]", structure.alignment)?,
            false => writeln!(f, "    #[repr(C)]")?,
        }
        let default = if derives_default { ", Default" } else { "" };
        writeln!(f, "    #[derive(Clone, Copy, Debug{default}, PartialEq)]")?;
        if self.derives_bytemuck {
            writeln!(f, "    #[derive(::bytemuck::Pod, ::bytemuck::Zeroable)]")?;
        }
        writeln!(f, "    pub struct {name} {{")?;
        for field in &fields {
            if !field.note.is_empty() {
                writeln!(f, "        /// `{}`", field.note)?;
            }
            writeln!(f, "        pub {}: {},", field.name.text, self.ty(&field.ty))?;
        }
        writeln!(f, "    }}")?;

        writeln!(f, "    const _: () = {{")?;
        writeln!(f, "        assert!(::core::mem::size_of::<{name}>() == {});", structure.size)?;
        for Field { name: field, offset, .. } in &fields {
            let found = format!("::core::mem::offset_of!({name}, {})", field.text);
            writeln!(f, "        assert!({found} == {offset});")?;
        }
        writeln!(f, "    }};")?;

        if !derives_default {
            write_default(f, name, &fields)?;
        }
        if structure.is_wrapper {
            let value = self.ty(&fields[0].ty);
            writeln!(f, "    impl ::core::convert::From<{value}> for {name} {{")?;
            writeln!(f, "        fn from(value: {value}) -> Self {{")?;
            writeln!(f, "            Self {{ value, ..::core::default::Default::default() }}")?;
            writeln!(f, "        }}\n    }}")?;
        }
        writeln!(f)
    }

    fn table(&self, f: &mut Formatter<'_>, table: &Table) -> fmt::Result {
        let row_type = &self.model.structures[table.row_type];
        let ty = &row_type.name.text;
        let count = &table.count.text;
        writeln!(f, "\n    pub const {count}: usize = {};", table.rows.len())?;
        write!(f, "    pub const {}: &[{ty}; {count}] = &[", table.name.text)?;
        for row in &table.rows {
            let cell = |(field, value): (&Field, &u32)| format!("{}: {value}", field.name.text);
            let cells: Vec<String> = row_type.fields.iter().zip(&row.values).map(cell).collect();
            write!(f, "\n        // {}\n        {ty} {{ {} }},", row.note, cells.join(", "))?;
        }
        writeln!(f, "{}];", if table.rows.is_empty() { "" } else { "\n    " })
    }
}

/// `[[element; 4]; 3]`, which is a type or a value.
fn in_arrays(element: String, ty: &HostType) -> String {
    ty.lengths.iter().rfold(element, |inner, length| format!("[{inner}; {length}]"))
}

fn write_default(f: &mut Formatter<'_>, name: &str, fields: &[&Field]) -> fmt::Result {
    writeln!(f, "    impl ::core::default::Default for {name} {{")?;
    writeln!(f, "        fn default() -> Self {{\n            Self {{")?;
    for field in fields {
        let zero = match field.ty.element {
            Element::Signed(_) | Element::Unsigned(_) => "0",
            Element::Float(_) => "0.0",
            Element::Structure(_) => "::core::default::Default::default()",
        };
        // Clippy warns of a call that is repeated no times.
        let is_empty = field.ty.lengths.first() == Some(&0);
        let value = if is_empty { "[]".into() } else { in_arrays(zero.into(), &field.ty) };
        writeln!(f, "                {}: {value},", field.name.text)?;
    }
    writeln!(f, "            }}\n        }}\n    }}")
}

impl Display for Rust<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{NOTICE}\n\n{START}")?;
        for structure in &self.model.structures {
            self.structure(f, structure)?;
        }
        for alias in &self.model.aliases {
            writeln!(f, "    pub type {} = {};", alias.name.text, self.ty(&alias.ty))?;
        }
        for constant in &self.model.constants {
            let ty = if constant.is_size { "usize" } else { "u32" };
            writeln!(f, "    pub const {}: {ty} = {};", constant.name.text, constant.value)?;
        }
        for table in &self.model.tables {
            self.table(f, table)?;
        }
        writeln!(f, "}}")
    }
}
