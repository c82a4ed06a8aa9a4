//! The languages whose header is a list of constants and enumerations. Each is a row of templates.
//!
//! A template has `$N` for a name and `$V` for a value.

use crate::model::{Enumeration, Model, prefixed_if_digit};
use crate::{HeaderFile, NOTICE, utility};

/// How the members of an enumeration are named.
#[derive(Clone, Copy)]
pub enum Naming {
    /// All share one name space, after this prefix: `SpvDimCube`.
    Flat(&'static str),
    /// `Cube` and `Dim1D`.
    Scoped,
    /// `Cube` and `_1D`.
    Underscored,
}

pub struct Style {
    path: &'static str,
    /// What starts a comment.
    comment: &'static str,
    /// With `$V` for the version and `$N` for the revision.
    start: &'static str,
    constant: &'static str,
    /// The indentation of constants and enumerations.
    margin: usize,
    /// What starts an enumeration.
    open: &'static str,
    member: &'static str,
    /// What ends the last member, in place of a comma.
    last: &'static str,
    close: &'static str,
    /// Whether an enumeration ends in a member `Max`, which makes it 32 bits wide.
    has_max: bool,
    pub naming: Naming,
    /// The functions that follow the enumerations.
    extras: fn(&Style, &Model<'_>) -> String,
    end: &'static str,
}

/// What the languages with braces have in common.
const BRACES: Style = Style {
    path: "",
    comment: "//",
    start: "",
    constant: "static const unsigned int $N = $V;",
    margin: 0,
    open: "",
    member: "$N = $V",
    last: ",",
    close: "}",
    has_max: true,
    naming: Naming::Scoped,
    extras: |_, _| String::new(),
    end: "",
};

pub const C: Style = Style {
    path: "spirv.h",
    start: "#ifndef spirv_H\n#define spirv_H\n\ntypedef unsigned int SpvId;\n\n\
        #define SPV_VERSION $V\n#define SPV_REVISION $N\n\n",
    constant: "static const unsigned int Spv$N = $V;",
    open: "typedef enum Spv$N_ {",
    close: "} Spv$N;",
    naming: Naming::Flat("Spv"),
    extras: utility::functions,
    end: "\n#endif\n",
    ..BRACES
};

pub const CPP: Style = Style {
    path: "spirv.hpp",
    start: "#ifndef spirv_HPP\n#define spirv_HPP\n\nnamespace spv {\n\ntypedef unsigned int Id;\n\n\
        #define SPV_VERSION $V\n#define SPV_REVISION $N\n\n",
    open: "enum $N {",
    close: "};",
    naming: Naming::Flat(""),
    extras: |style, model| {
        utility::functions(style, model) + &utility::mask_operators("inline", model)
    },
    end: "\n}\n\n#endif\n",
    ..BRACES
};

pub const CPP11: Style = Style {
    path: "spirv.hpp11",
    open: "enum class $N : unsigned {",
    naming: Naming::Scoped,
    extras: |style, model| {
        utility::functions(style, model) + &utility::mask_operators("constexpr", model)
    },
    ..CPP
};

pub const C_SHARP: Style = Style {
    path: "spirv.cs",
    start: "namespace Spv\n{\n    public static class Specification\n    {\n",
    constant: "public const uint $N = $V;",
    margin: 8,
    open: "public enum $N\n{",
    end: "    }\n}\n",
    ..BRACES
};

pub const BEEF: Style = Style {
    path: "spirv.bf",
    start: "namespace Spv\n{\n    using System;\n\n    public static class Specification\n    {\n",
    constant: "public const uint32 $N = $V;",
    open: "[AllowDuplicates, CRepr] public enum $N\n{",
    ..C_SHARP
};

pub const JAVA: Style = Style {
    path: "org/khronos/spv/Spv.java",
    start: "package org.khronos.spv;\n\npublic class Spv {\n",
    constant: "public static final int $N = $V;",
    margin: 4,
    open: "public enum $N {",
    member: "$N($V)",
    last: ";",
    close: "\n    public final int value;\n\n    \
        $N(int value) {\n        this.value = value;\n    }\n}",
    end: "}\n",
    ..BRACES
};

pub const D: Style = Style {
    path: "spv.d",
    start: "module spv;\n\n",
    constant: "enum uint $N = $V;",
    open: "enum $N : uint\n{",
    naming: Naming::Underscored,
    ..BRACES
};

pub const LUA: Style = Style {
    path: "spirv.lua",
    comment: "--",
    start: "spv = {\n",
    constant: "$N = $V,",
    margin: 4,
    open: "$N = {",
    close: "},",
    end: "}\n",
    ..BRACES
};

pub const PYTHON: Style = Style {
    path: "spirv.py",
    comment: "#",
    constant: "'$N' : $V,",
    open: "'$N' : {",
    member: "'$N' : $V",
    has_max: false,
    ..LUA
};

fn fill(template: &str, name: &str, value: &str) -> String {
    template.replace("$N", name).replace("$V", value)
}

impl Style {
    pub fn print(&self, model: &Model<'_>) -> HeaderFile {
        let mut body = String::new();
        for constant in model.constants() {
            body += &fill(self.constant, constant.name, &constant.text);
            body += "\n";
        }
        for enumeration in &model.enumerations {
            // A mask is written twice: with the positions of its bits, and with their values.
            body += &self.values(enumeration);
            if enumeration.is_mask {
                body += &self.masks(enumeration);
            }
        }

        let indent = |line: &str| {
            format!("{:1$}{line}\n", "", if line.is_empty() { 0 } else { self.margin })
        };
        let parts = [
            format!("{} {NOTICE}\n\n", self.comment),
            fill(self.start, &model.revision.to_string(), &format!("{:#x}", model.version)),
            body.lines().map(indent).collect(),
            (self.extras)(self, model),
            self.end.into(),
        ];
        HeaderFile { path: self.path.into(), text: parts.concat() }
    }

    fn values(&self, enumeration: &Enumeration<'_>) -> String {
        let suffix = if enumeration.is_mask { "Shift" } else { "" };
        let member = |name, suffix, value: &str| {
            fill(self.member, &self.member_name(enumeration, name, suffix), value)
        };
        let mut members = Vec::new();
        for &(value, name) in &enumeration.values {
            members.push(member(name, suffix, &value.to_string()));
        }
        if self.has_max {
            members.push(member("Max", "", "0x7fffffff"));
        }
        self.enumeration(&format!("{}{suffix}", enumeration.name), &members)
    }

    fn masks(&self, enumeration: &Enumeration<'_>) -> String {
        let member = |name, suffix, value: &str| {
            fill(self.member, &self.member_name(enumeration, name, suffix), value)
        };
        let mut members = vec![member("MaskNone", "", "0")];
        for &(shift, name) in &enumeration.values {
            members.push(member(name, "Mask", &format!("{:#010x}", 1_u32 << shift)));
        }
        self.enumeration(&format!("{}Mask", enumeration.name), &members)
    }

    fn enumeration(&self, name: &str, members: &[String]) -> String {
        let last = if members.is_empty() { "" } else { self.last };
        let open = fill(self.open, name, "");
        let close = fill(self.close, name, "");
        format!("\n{open}\n    {}{last}\n{close}\n", members.join(",\n    "))
    }

    pub fn member_name(&self, enumeration: &Enumeration<'_>, name: &str, suffix: &str) -> String {
        match self.naming {
            // The name of an opcode already starts with `Op`.
            Naming::Flat(prefix) if enumeration.name == "Op" && name != "Max" => {
                format!("{prefix}{name}")
            }
            Naming::Flat(prefix) => format!("{prefix}{}{name}{suffix}", enumeration.name),
            Naming::Scoped => enumeration.identifier(name),
            Naming::Underscored => prefixed_if_digit("_", name),
        }
    }
}
