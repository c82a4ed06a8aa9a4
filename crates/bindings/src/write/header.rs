//! C and C++, which differ in how they scope names and declare constants.

use std::fmt::{self, Display, Formatter};

use super::NOTICE;
use crate::model::{Element, Field, HostType, Model, Structure, Table};
use crate::names::HeaderNames;

pub struct Header<'a> {
    model: &'a Model,
    names: &'a HeaderNames,
    is_cpp: bool,
}

impl<'a> Header<'a> {
    pub fn c(model: &'a Model, names: &'a HeaderNames) -> Self {
        Header { model, names, is_cpp: false }
    }

    pub fn cpp(model: &'a Model, names: &'a HeaderNames) -> Self {
        Header { model, names, is_cpp: true }
    }

    /// Such as `float name[3][4]`.
    fn declaration(&self, ty: &HostType, name: &str) -> String {
        let element = match ty.element {
            Element::Signed(size) => format!("int{}_t", 8 * size),
            Element::Unsigned(size) => format!("uint{}_t", 8 * size),
            Element::Float(4) => "float".into(),
            Element::Float(_) => "double".into(),
            // With `struct`, a field may have the name of a type even in C++.
            Element::Structure(position) => {
                format!("struct {}", self.model.structures[position].name.text)
            }
        };
        let lengths: String = ty.lengths.iter().map(|length| format!("[{length}]")).collect();
        format!("{element} {name}{lengths}")
    }

    fn field(&self, f: &mut Formatter<'_>, field: &Field, brackets: &str) -> fmt::Result {
        let declaration = self.declaration(&field.ty, &format!("{}{brackets}", field.name.text));
        let comment = if field.note.is_empty() { "" } else { " // " };
        writeln!(f, "  {declaration};{comment}{}", field.note)
    }

    fn structure(&self, f: &mut Formatter<'_>, structure: &Structure) -> fmt::Result {
        let name = &structure.name.text;
        if structure.is_packed {
            writeln!(f, "#pragma pack(push, {})", structure.alignment)?;
        }
        writeln!(f, "{}struct {name} {{", if self.is_cpp { "" } else { "typedef " })?;
        for field in &structure.fields {
            self.field(f, field, "")?;
        }
        if let Some(tail) = structure.tail.as_ref().filter(|_| !self.is_cpp) {
            writeln!(f, "#ifndef __cplusplus")?;
            self.field(f, tail, "[]")?;
            writeln!(f, "#endif")?;
        }
        if self.is_cpp {
            writeln!(f, "}};")?;
        } else {
            writeln!(f, "}} {name};")?;
        }
        if structure.is_packed {
            writeln!(f, "#pragma pack(pop)")?;
        }

        writeln!(f, "static_assert(sizeof({name}) == {}, \"wrong size\");", structure.size)?;
        for Field { name: field, offset, .. } in &structure.fields {
            let found = format!("offsetof({name}, {})", field.text);
            writeln!(f, "static_assert({found} == {offset}, \"wrong offset\");")?;
        }
        writeln!(f)
    }

    fn constant(&self, f: &mut Formatter<'_>, ty: &str, name: &str, value: u64) -> fmt::Result {
        if self.is_cpp {
            writeln!(f, "constexpr {ty} {name} = {value};")
        } else {
            writeln!(f, "#define {name} {value}u")
        }
    }

    fn table(&self, f: &mut Formatter<'_>, table: &Table) -> fmt::Result {
        let name = &table.name.text;
        let count = &table.count.text;
        let ty = &self.model.structures[table.row_type].name.text;
        writeln!(f)?;
        self.constant(f, "uint32_t", count, table.rows.len() as u64)?;

        // An array cannot be empty, so one without rows holds a row of zeros past its count.
        let storage = if self.is_cpp { "constexpr" } else { "static const" };
        writeln!(f, "{storage} {ty} {name}[] = {{")?;
        for row in &table.rows {
            let values: Vec<String> = row.values.iter().map(u32::to_string).collect();
            writeln!(f, "  {{{}}}, // {}", values.join(", "), row.note)?;
        }
        if table.rows.is_empty() {
            let zeros = vec!["0"; self.model.structures[table.row_type].fields.len()];
            writeln!(f, "  {{{}}}, // not counted", zeros.join(", "))?;
        }
        writeln!(f, "}};")?;

        // This use also keeps a compiler from warning of an unused table.
        let size = format!("{} * sizeof({ty})", table.rows.len().max(1));
        writeln!(f, "static_assert(sizeof({name}) == {size}, \"wrong size\");")
    }
}

impl Display for Header<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let HeaderNames { namespace, guard } = self.names;
        writeln!(f, "{NOTICE}\n#ifndef {guard}\n#define {guard}\n")?;
        if !self.is_cpp {
            writeln!(f, "#include <assert.h>")?;
        }
        writeln!(f, "#include <stddef.h>\n#include <stdint.h>\n")?;
        if self.is_cpp {
            writeln!(f, "namespace shaders {{\nnamespace {namespace} {{\n")?;
        }

        // A structure cannot be empty, as a block that is only a runtime array would be.
        for structure in self.model.structures.iter().filter(|structure| structure.size != 0) {
            self.structure(f, structure)?;
        }
        for alias in &self.model.aliases {
            writeln!(f, "typedef {};", self.declaration(&alias.ty, &alias.name.text))?;
        }
        for constant in &self.model.constants {
            let ty = if constant.is_size { "size_t" } else { "uint32_t" };
            self.constant(f, ty, &constant.name.text, constant.value)?;
        }
        for table in &self.model.tables {
            self.table(f, table)?;
        }

        if self.is_cpp {
            writeln!(f, "\n}} // namespace {namespace}\n}} // namespace shaders")?;
        }
        writeln!(f, "\n#endif")
    }
}
