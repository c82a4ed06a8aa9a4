//! What a SPIR-V module needs from its client: entry points, descriptors, block layouts, push
//! constants, stage inputs and outputs, and specialization constants.
//!
//! ```
//! use spirant_reflect::{Kind, reflect};
//! use spirant_spirv::Grammar;
//!
//! let text = r#"
//!     OpName %linear "linear"  OpDecorate %linear DescriptorSet 1  OpDecorate %linear Binding 4
//!     %sampler = OpTypeSampler  %pointer = OpTypePointer UniformConstant %sampler
//!     %linear = OpVariable %pointer UniformConstant"#;
//! let words = spirant_asm::assemble(text.as_bytes(), Grammar::builtin(), &Default::default()).unwrap();
//!
//! let reflection = reflect(&words).unwrap();
//! let linear = reflection.descriptors().next().unwrap();
//! assert_eq!((linear.kind, linear.set, linear.binding), (Kind::Sampler, Some(1), Some(4)));
//! ```
//!
//! A module need not be valid. What an invalid one gives is unspecified, but nothing panics.

#![deny(missing_docs)]

mod constants;
mod entry_points;
mod json;
mod table;
mod types;
mod variables;

use std::collections::BTreeMap;
use std::fmt;

use spirant_analysis::{DebugNames, Decorations, TooManyDecorations};
use spirant_spirv::{BuiltIn, ExecutionModel, Grammar, Id, ImageFormat, Module, ParseError};

/// The most arrays that may be directly within each other.
pub const MAX_DIMENSIONS: usize = 255;

/// The interface of a module. `Display` prints it as tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reflection {
    /// In the module's order.
    pub entry_points: Vec<EntryPoint>,
    /// The global variables that the client or another stage sees, in the module's order.
    pub variables: Vec<Variable>,
    /// In the module's order.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// Every structure type.
    pub structures: BTreeMap<Id, Structure>,
}

/// A function that a pipeline can start at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// The name that the client gives.
    pub name: String,
    /// Its stage.
    pub model: ExecutionModel,
    /// The size in x, y and z, for a stage that runs in workgroups.
    pub workgroup_size: Option<[Length; 3]>,
}

/// A global variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its id in the module.
    pub id: Id,
    /// Empty if the module gives none, as for a block without an instance name.
    pub name: String,
    /// What the client binds to it.
    pub kind: Kind,
    /// What it holds.
    pub ty: Type,
    /// The descriptor set.
    pub set: Option<u32>,
    /// The binding within the set.
    pub binding: Option<u32>,
    /// The first location of an input or an output.
    pub location: Option<u32>,
    /// The first component within that location.
    pub component: Option<u32>,
    /// The input of the blend equation, for a fragment output.
    pub index: Option<u32>,
    /// The offset of an atomic counter, or in a transform feedback buffer.
    pub offset: Option<u32>,
    /// For a subpass input.
    pub input_attachment_index: Option<u32>,
    /// The built-in that it is. For a block of built-ins, see the members.
    pub built_in: Option<BuiltIn>,
    /// For a storage image or a storage texel buffer.
    pub format: Option<ImageFormat>,
    /// What the variable, or else every member of its block, is decorated with.
    pub access: Access,
    /// The positions of the entry points that statically use it.
    pub used_by: Vec<usize>,
}

/// The sort of a variable. The first eleven are Vulkan's descriptor types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// `sampler`
    Sampler,
    /// Such as `sampler2D`.
    CombinedImageSampler,
    /// Such as `texture2D`.
    SampledImage,
    /// Such as `image2D`.
    StorageImage,
    /// `samplerBuffer` or `textureBuffer`
    UniformTexelBuffer,
    /// `imageBuffer`
    StorageTexelBuffer,
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// `subpassInput`
    InputAttachment,
    /// `accelerationStructureEXT`
    AccelerationStructure,
    /// `tensorARM`
    Tensor,
    /// OpenGL's `atomic_uint`.
    AtomicCounter,
    /// OpenGL's uniform outside a block.
    PlainUniform,
    /// A `shaderRecordEXT` block.
    ShaderRecord,
    /// A `push_constant` block.
    PushConstant,
    /// What the stage before gives.
    Input,
    /// What the stage after gets.
    Output,
}

/// The memory qualifiers of GLSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// It is never written.
    pub readonly: bool,
    /// It is never read.
    pub writeonly: bool,
    /// No other variable reaches the same memory.
    pub restrict: bool,
    /// Other invocations see its writes.
    pub coherent: bool,
    /// It may change at any time.
    pub volatile: bool,
}

/// A type, with the arrays around it apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    /// What is left without the arrays, or what that points to.
    pub base: Base,
    /// The length of each array, from the outermost.
    pub array: Vec<Length>,
    /// Whether each element is a buffer reference to the base.
    pub is_pointer: bool,
}

/// A type that is no array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Base {
    /// As GLSL spells it, such as `mat3x2` or `usampler2DArray`.
    Named(String),
    /// A key of [`Reflection::structures`].
    Structure(Id),
}

/// The length of an array, or one side of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// A constant.
    Fixed(u32),
    /// A specialization constant, or an expression of some.
    Specialized {
        /// Its id in the module.
        id: Id,
        /// The number by which the client sets it, unless it is an expression.
        constant_id: Option<u32>,
        /// Its value if the client sets no constant, where that can be worked out.
        default: Option<u32>,
    },
    /// That of a runtime array.
    Unbounded,
}

/// A structure or a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Structure {
    /// Empty if the module gives none.
    pub name: String,
    /// Whether it is an interface block.
    pub is_block: bool,
    /// In order of declaration.
    pub members: Vec<Member>,
    /// Where its last member ends, if it has an explicit layout. A runtime array counts as empty.
    pub size: Option<u64>,
}

/// A member of a structure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Empty if the module gives none.
    pub name: String,
    /// What it holds.
    pub ty: Type,
    /// In bytes from the start of the structure.
    pub offset: Option<u32>,
    /// In bytes, if it has an offset.
    pub size: Option<u64>,
    /// The stride of its outermost array.
    pub array_stride: Option<u32>,
    /// The stride between the columns, or the rows, of a matrix.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored by rows.
    pub is_row_major: bool,
    /// For a member of an input or an output.
    pub location: Option<u32>,
    /// The built-in that it is.
    pub built_in: Option<BuiltIn>,
}

/// A constant that the client may set.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecializationConstant {
    /// Its id in the module.
    pub id: Id,
    /// The number by which the client sets it.
    pub constant_id: u32,
    /// Empty if the module gives none.
    pub name: String,
    /// As GLSL spells it.
    pub type_name: String,
    /// Its value if the client does not set it.
    pub default: Value,
}

/// The value of a scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A boolean.
    Bool(bool),
    /// A signed integer of any width.
    Signed(i64),
    /// An unsigned integer of any width.
    Unsigned(u64),
    /// A float of any width.
    Float(f64),
}

/// Why a module cannot be reflected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Its encoding is broken.
    Malformed(ParseError),
    /// This array has more than [`MAX_DIMENSIONS`].
    TooManyDimensions(Id),
    /// Its decoration groups stand for more decorations than a module of its size can need.
    TooManyDecorations,
}

/// Reflects a module's words, in either byte order.
pub fn reflect(words: &[u32]) -> Result<Reflection, Error> {
    reflect_module(&Module::parse(words, Grammar::builtin())?)
}

/// Like [`reflect`], for a module that is already parsed, perhaps with another grammar.
pub fn reflect_module(module: &Module<'_>) -> Result<Reflection, Error> {
    let names = DebugNames::read(module);
    let decorations = Decorations::read(module).map_err(|_| Error::TooManyDecorations)?;
    let mut types = types::Types::new(module, &names, &decorations);
    types.read()?;
    let (entry_points, mut users) = entry_points::read(module, &decorations, &types)?;
    let variables = variables::read(module, &names, &decorations, &types, &mut users)?;
    Ok(Reflection {
        entry_points,
        variables,
        specialization_constants: types.specialization_constants(),
        structures: types.structures,
    })
}

impl Reflection {
    /// The variables that descriptors are bound to, in order of set and binding.
    pub fn descriptors(&self) -> impl Iterator<Item = &Variable> {
        let mut found: Vec<&Variable> =
            self.variables.iter().filter(|variable| variable.kind <= Kind::AtomicCounter).collect();
        found.sort_by_key(|it| (it.set, it.binding));
        found.into_iter()
    }

    /// The variables of one kind.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(move |variable| variable.kind == kind)
    }

    /// The structure that a type is, is an array of, or points to.
    pub fn structure(&self, ty: &Type) -> Option<&Structure> {
        match &ty.base {
            Base::Structure(id) => self.structures.get(id),
            Base::Named(_) => None,
        }
    }
}

impl Variable {
    /// The number of descriptors, with specialization constants at their defaults. A runtime array
    /// has no number.
    pub fn count(&self) -> Option<u64> {
        self.ty
            .array
            .iter()
            .try_fold(1u64, |count, length| count.checked_mul(length.value()?.into()))
    }
}

impl Access {
    /// The qualifiers that it has, as GLSL spells them.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let all = [
            (self.readonly, "readonly"),
            (self.writeonly, "writeonly"),
            (self.restrict, "restrict"),
            (self.coherent, "coherent"),
            (self.volatile, "volatile"),
        ];
        all.into_iter().filter(|it| it.0).map(|it| it.1)
    }
}

impl Length {
    /// The value, or the default of a specialization constant.
    pub fn value(self) -> Option<u32> {
        match self {
            Length::Fixed(value) => Some(value),
            Length::Specialized { default, .. } => default,
            Length::Unbounded => None,
        }
    }
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Error {
        Error::Malformed(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Malformed(error) => error.fmt(f),
            Error::TooManyDecorations => TooManyDecorations.fmt(f),
            Error::TooManyDimensions(id) => {
                write!(f, "the array {id} has more dimensions than the limit of {MAX_DIMENSIONS}")
            }
        }
    }
}

impl std::error::Error for Error {}
