//! What a GLSL file that is compiled on its own tells the linker.
//!
//! SPIR-V has no place for a layout without an entry point, or for an array whose size another file
//! decides. So each such fact is the name of an export, which any tool keeps:
//! `glsl;stage=5;layout=local_size_x;value=8`. The export is the variable or function that the fact
//! is about, or else a private variable that nothing uses.

use std::fmt;

use crate::{ExecutionMode, ExecutionModel};

const PREFIX: &str = "glsl;";

/// The names of the layouts that give a workgroup its size.
pub const LOCAL_SIZES: [&str; 3] = ["local_size_x", "local_size_y", "local_size_z"];
/// The names of those that let it be specialized.
pub const LOCAL_SIZE_IDS: [&str; 3] = ["local_size_x_id", "local_size_y_id", "local_size_z_id"];

/// The name of the layout that gives a transform feedback buffer its stride.
pub fn stride_name(buffer: u32) -> String {
    format!("xfb_stride of buffer {buffer}")
}

/// A fact, and the stage of the file that states it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileFact {
    /// See [`stage_of`].
    pub stage: ExecutionModel,
    /// What the file states.
    pub fact: Fact,
}

/// The execution model that stands for a stage. Task and mesh shaders have two each.
pub fn stage_of(model: ExecutionModel) -> ExecutionModel {
    match model {
        ExecutionModel::TaskNV => ExecutionModel::TaskEXT,
        ExecutionModel::MeshNV => ExecutionModel::MeshEXT,
        _ => model,
    }
}

/// One thing that a file states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// Every file states this.
    File(Dialect),
    /// An execution mode of the entry point.
    Mode(Mode),
    /// A layout, or anything else that all files which state it must agree on.
    Layout {
        /// What a message calls it.
        name: String,
        /// A number or a word.
        value: String,
    },
    /// The exported function gives the file's globals their values.
    Initializer {
        /// Whether the file has the entry point, which then calls it.
        is_called: bool,
    },
    /// A global. Unless it is a constant or a plain variable, the export is the global itself.
    Global(Declaration),
}

/// How a file was compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// Whether it is ESSL.
    pub is_es: bool,
    /// Whether it is for OpenGL and not Vulkan.
    pub is_opengl: bool,
    /// Whether a resource without a binding was given a free one.
    pub maps_bindings: bool,
}

/// An execution mode. If it takes ids, they are the parts of the export's initializer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mode {
    /// Which one.
    pub mode: ExecutionMode,
    /// Its operands, unless they are ids.
    pub literals: Vec<u32>,
    /// Whether it holds only where no file declares otherwise.
    pub is_default: bool,
}

/// What the module does not show of a global.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Declaration {
    /// The name by which files share it. That of a block starts with its storage qualifier.
    pub name: String,
    /// Its storage qualifier.
    pub storage: String,
    /// Its type as the file spells it.
    pub ty: String,
    /// The instance name of a block, as far as files must agree on it.
    pub instance: String,
    /// A hash of its initializer's value, as far as that is known.
    pub value: Option<u64>,
    /// Whether its initializer is no constant expression.
    pub is_computed: bool,
    /// The id of a specialization constant.
    pub constant_id: Option<u32>,
    /// Whether the export only stands for it. A variable that the file uses is then exported under
    /// its plain name.
    pub is_plain: bool,
    /// Whether it is part of the interface even if nothing uses it.
    pub is_kept: bool,
    /// Whether the file gives it a location.
    pub has_location: bool,
    /// Whether the file gives it a binding.
    pub has_binding: bool,
    /// Whether the file gives it a descriptor set.
    pub has_set: bool,
    /// Whether it is an array of no size. The module has the least size that the file needs.
    pub is_unsized: bool,
    /// The members of a block that are such arrays.
    pub unsized_members: Vec<u32>,
}

impl fmt::Display for FileFact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |numbers: &[u32]| numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        write!(f, "{PREFIX}stage={}", self.stage.0)?;

        // The fields with a value come first, and then the flags that are set.
        let flags: &[(&str, bool)] = match &self.fact {
            Fact::File(dialect) => &[
                ("file", true),
                ("es", dialect.is_es),
                ("opengl", dialect.is_opengl),
                ("maps", dialect.maps_bindings),
            ],
            Fact::Mode(Mode { mode, literals, is_default }) => {
                write!(f, ";mode={};literals={}", mode.0, list(literals))?;
                &[("default", *is_default)]
            }
            Fact::Layout { name, value } => return write!(f, ";layout={name};value={value}"),
            Fact::Initializer { is_called } => &[("initializer", true), ("called", *is_called)],
            Fact::Global(global) => {
                write!(f, ";global={};storage={};type={}", global.name, global.storage, global.ty)?;
                let optional = [
                    ("instance", global.instance.clone()),
                    ("value", global.value.map(|hash| hash.to_string()).unwrap_or_default()),
                    ("id", list(global.constant_id.as_slice())),
                    ("members", list(&global.unsized_members)),
                ];
                for (key, value) in optional.iter().filter(|(_, value)| !value.is_empty()) {
                    write!(f, ";{key}={value}")?;
                }

                &[
                    ("computed", global.is_computed),
                    ("plain", global.is_plain),
                    ("kept", global.is_kept),
                    ("location", global.has_location),
                    ("binding", global.has_binding),
                    ("set", global.has_set),
                    ("unsized", global.is_unsized),
                ]
            }
        };
        for &(flag, is_set) in flags {
            if is_set {
                write!(f, ";{flag}")?;
            }
        }
        Ok(())
    }
}

impl FileFact {
    /// Reads the name of an export. `None` if it is that of an ordinary one.
    pub fn parse(name: &str) -> Option<FileFact> {
        // A field is `key=value`, or a flag alone.
        let fields = name.strip_prefix(PREFIX)?.split(';');
        let fields = fields.map(|field| field.split_once('=').unwrap_or((field, "")));
        let get =
            |wanted: &str| fields.clone().find(|&(key, _)| key == wanted).map(|(_, value)| value);
        let has = |key| get(key).is_some();
        let text = |key| get(key).unwrap_or_default().to_owned();
        let list = |key| {
            let numbers = get(key).unwrap_or_default().split(',');
            numbers.filter_map(|number| number.parse().ok()).collect()
        };

        let fact = if has("file") {
            Fact::File(Dialect {
                is_es: has("es"),
                is_opengl: has("opengl"),
                maps_bindings: has("maps"),
            })
        } else if has("layout") {
            Fact::Layout { name: text("layout"), value: text("value") }
        } else if has("initializer") {
            Fact::Initializer { is_called: has("called") }
        } else if has("global") {
            Fact::Global(Declaration {
                name: text("global"),
                storage: text("storage"),
                ty: text("type"),
                instance: text("instance"),
                value: text("value").parse().ok(),
                is_computed: has("computed"),
                constant_id: text("id").parse().ok(),
                is_plain: has("plain"),
                is_kept: has("kept"),
                has_location: has("location"),
                has_binding: has("binding"),
                has_set: has("set"),
                is_unsized: has("unsized"),
                unsized_members: list("members"),
            })
        } else {
            let mode = ExecutionMode(get("mode")?.parse().ok()?);
            Fact::Mode(Mode { mode, literals: list("literals"), is_default: has("default") })
        };
        Some(FileFact { stage: ExecutionModel(get("stage")?.parse().ok()?), fact })
    }
}
