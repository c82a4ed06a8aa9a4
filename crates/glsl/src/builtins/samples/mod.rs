//! A call of each overload of each built-in function, and each built-in variable, derived from the
//! tables.
//!
//! They are for tests and for generators of shaders.

mod instances;
mod setting;
mod variables;

use instances::{image_format, instances, parameter_type};
pub use setting::Setting;
use spirant_syntax::{Client, Stage};
pub use variables::{Variable, variables};

use super::*;
use crate::check::Instance;
use crate::ir::{ImageKind, Kind, Simple, Type};

/// The functions whose arguments must fit together have no [`Call`], and these compute shaders call
/// them.
pub const WRITTEN_OUT: [&str; 2] = [
    include_str!("../../../tests/shaders/cooperative.comp"),
    include_str!("../../../tests/shaders/messages.comp"),
];

/// One row of a built-in function, in one setting.
pub struct Overloads {
    /// The function's name.
    pub function: &'static str,
    /// Where it can be called.
    pub setting: Setting,
    /// All stages that have it.
    pub stages: Vec<Stage>,
    /// Declares the variables that a call names by their location.
    pub globals: String,
    /// Whether it begins or ends a critical section, which a shader can do only once.
    pub is_interlock: bool,
    /// `None` if the calls are in [`WRITTEN_OUT`].
    pub calls: Option<Vec<Call>>,
}

/// The arguments of one overload.
pub struct Call {
    /// In their order.
    pub arguments: Vec<Argument>,
    /// The name of the result's type, where the row tells it.
    pub result: Option<String>,
}

/// What can be passed for one parameter.
pub struct Argument {
    /// The name of its type.
    pub ty: String,
    /// Where it comes from.
    pub origin: Origin,
    /// Whether it can be left out.
    pub is_optional: bool,
}

/// Where an argument must come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// This constant expression.
    Constant(String),
    /// Any expression.
    Value,
    /// Any variable that can be written.
    Variable,
    /// A member of a buffer.
    Buffer,
    /// A global variable with these qualifiers.
    Global(String),
    /// A color attachment.
    TileImage,
}

impl Argument {
    /// Adds a variable for the argument to the globals or to the body. `lengths` may make it an
    /// array, as `[2]` does.
    pub fn declare(&self, name: &str, lengths: &str, globals: &mut String, body: &mut String) {
        let variable = format!("{} {name}{lengths};", self.ty);
        match &self.origin {
            Origin::Constant(_) => {}
            Origin::Value | Origin::Variable => *body += &format!("{variable}\n"),
            Origin::Buffer => *globals += &format!("buffer Of{name} {{ {variable} }};\n"),
            Origin::Global(qualifiers) => *globals += &format!("{qualifiers} {variable}\n"),
            Origin::TileImage => {
                *globals += &format!(
                    "layout(location = {}) tileImageEXT {variable}\n",
                    globals.lines().count()
                );
            }
        }
    }
}

/// Each row of each function. One that takes images comes once more, for the shapes that only
/// OpenGL has.
pub fn overloads() -> Vec<Overloads> {
    let mut all = Vec::new();
    for entry in Namespace::Names.entries() {
        for row in entry.rows.get() {
            let Meaning::Function(definition) = row.meaning else { continue };
            let availability = row.gate.get();
            let setting = Setting::of(row.gate);
            let is_for_both = setting.client == Client::Vulkan
                && availability.conditions & Availability::VULKAN == 0;
            let mut settings = Vec::new();
            if definition.shapes != 0 && is_for_both {
                settings.push(Setting { client: Client::OpenGl, ..setting.clone() });
            }
            settings.push(setting);

            for setting in settings {
                all.push(Overloads {
                    function: entry.name.get(),
                    stages: stages(row.gate),
                    globals: located_variables(&definition),
                    is_interlock: definition.has(FunctionRow::INTERLOCK),
                    calls: calls(&definition, &setting),
                    setting,
                });
            }
        }
    }
    all
}

fn stages(gate: Gate) -> Vec<Stage> {
    Stage::all().filter(|&stage| gate.get().has_stage(stage)).collect()
}

fn located_variables(row: &FunctionRow) -> String {
    let mut globals = String::new();
    for operand in row.operands.get() {
        if let Operand::Located(_, storage) = operand {
            globals += &format!("layout(location = 0) {} vec4 data;\n", storage.word());
        }
    }
    globals
}

/// `None` for a row whose types are not all given by its patterns.
fn calls(row: &FunctionRow, setting: &Setting) -> Option<Vec<Call>> {
    let is_open = |parameter: &Parameter| {
        matches!(parameter.ty.base, Base::Class(_) | Base::Any | Base::String)
    };
    if row.parameters.get().iter().any(is_open) || matches!(row.result.base, Base::Class(_)) {
        return None;
    }
    Some(instances(row, setting).iter().map(|instance| call(row, instance)).collect())
}

fn call(row: &FunctionRow, instance: &Instance) -> Call {
    let mut arguments = Vec::new();
    for (position, parameter) in row.parameters.get().iter().enumerate() {
        let Some((name, ty)) = parameter_type(row, parameter.ty, instance) else { continue };
        let origin = match constant(row, position, &name) {
            Some(text) => Origin::Constant(text),
            None => variable_origin(row, parameter, ty),
        };
        arguments.push(Argument {
            ty: name,
            origin,
            is_optional: parameter.count == Count::Optional,
        });
    }
    Call { arguments, result: parameter_type(row, row.result, instance).map(|(name, _)| name) }
}

/// The text of an argument that must be constant.
fn constant(row: &FunctionRow, position: usize, ty: &str) -> Option<String> {
    let parameter = &row.parameters.get()[position];
    let is_barrier = row.hook == Hook::ScopedBarrier;
    Some(match (parameter.mode, parameter.role()) {
        (_, Some(Role::Scope)) => "gl_ScopeSubgroup".into(),
        (_, Some(Role::Storage)) if is_barrier => "gl_StorageSemanticsShared".into(),
        (_, Some(Role::Semantics)) if is_barrier => "gl_SemanticsAcquireRelease".into(),
        (_, Some(Role::Storage | Role::Semantics)) => "0".into(),
        (_, Some(Role::Offsets)) => "ivec2[4](ivec2(0), ivec2(1), ivec2(2), ivec2(3))".into(),
        (_, Some(Role::Offset | Role::Component | Role::Lane | Role::Cluster)) => {
            format!("{ty}(1)")
        }
        // A barrier starts with its two scopes, and every stage has the scope of a subgroup.
        (Mode::Const, _) if is_barrier => (if position < 2 { "3" } else { "0" }).into(),
        (Mode::Const, _) => format!("{ty}(0)"),
        _ => return None,
    })
}

fn variable_origin(row: &FunctionRow, parameter: &Parameter, ty: Type) -> Origin {
    let global = |qualifiers: &str| Origin::Global(qualifiers.into());
    match (parameter.mode, ty.as_image().map(|image| image.kind)) {
        (_, Some(ImageKind::Storage)) => {
            global(&format!("layout({}) uniform", image_format(row, ty)))
        }
        (_, Some(ImageKind::Subpass)) => global("layout(input_attachment_index = 0) uniform"),
        (_, Some(ImageKind::Attachment)) => Origin::TileImage,
        (_, Some(_)) => global("uniform lowp"),
        _ if matches!(
            ty.kind(),
            Kind::Simple(Simple::AtomicCounter | Simple::AccelerationStructure)
        ) =>
        {
            global("uniform")
        }
        (Mode::Atomic, _) => Origin::Buffer,
        (Mode::Interpolant, _) if row.set == Set::Vertex => global("__explicitInterpAMD in"),
        (Mode::Interpolant, _) => global("flat in"),
        (Mode::In, _) => Origin::Value,
        _ => Origin::Variable,
    }
}
