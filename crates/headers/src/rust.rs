//! `spirv.rs`: a module without dependencies. Each enumeration is an open newtype, so any word is a
//! value.

use crate::model::{Enumeration, Model};
use crate::{HeaderFile, NOTICE};

pub fn print(model: &Model<'_>) -> HeaderFile {
    let mut text = format!(
        "// {NOTICE}\n\n#![allow(dead_code, non_camel_case_types, non_upper_case_globals)]\n\n"
    );
    for constant in model.constants() {
        text += &format!("pub const {}: u32 = {};\n", constant.name, constant.text);
    }
    text.extend(model.enumerations.iter().map(newtype));
    HeaderFile { path: "spirv.rs".into(), text }
}

fn newtype(enumeration: &Enumeration<'_>) -> String {
    let ty = enumeration.name;
    let mut out = format!(
        "\n#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]\n\
         #[repr(transparent)]\n\
         pub struct {ty}(pub u32);\n\nimpl {ty} {{\n"
    );
    let mut constant = |name: &str, value: String| {
        out += &format!("    pub const {name}: Self = Self({value});\n")
    };
    if enumeration.is_mask {
        constant("MaskNone", "0".into());
    }
    for &(value, name) in &enumeration.values {
        let value = if enumeration.is_mask { format!("1 << {value}") } else { value.to_string() };
        constant(&enumeration.identifier(name), value);
    }
    out += "}\n";
    if enumeration.is_mask {
        out += &operator(ty, "BitOr", '|');
        out += &operator(ty, "BitAnd", '&');
    }
    out
}

fn operator(ty: &str, name: &str, symbol: char) -> String {
    let method = name.to_lowercase();
    format!(
        "
impl core::ops::{name} for {ty} {{
    type Output = Self;

    fn {method}(self, other: Self) -> Self {{
        Self(self.0 {symbol} other.0)
    }}
}}
"
    )
}
