//! What a predefined name can mean.

use spirant_fold::ScalarType;
use spirant_spirv::{BuiltIn, Capability, Op};
use spirant_syntax::Client;

use super::{At, Availability, FunctionRow, Gate, Namespace, Pattern, Pooled, Run, Text};
use crate::ir::{Class, Flags, Key, Precision, Storage, Type};

/// One meaning of a name, and where the name has it.
pub struct Row {
    pub gate: Gate,
    pub meaning: Meaning,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Type(Type),
    /// A type that takes arguments, with the kind of scalar where its name gives one.
    Template(Class, ScalarType),
    Qualifier(Word),
    Statement(Op),
    Reserved,
    Struct(At<StructRow>),
    Function(At<FunctionRow>),
    Constant(At<ConstantRow>),
    Variable(At<VariableRow>),
    /// A member of the block that has no instance name.
    Member(At<VariableRow>),
    Block(At<BlockRow>),
    Special(Special),
    Layout(At<LayoutRow>),
    /// Where it stands, its control bit or execution mode, and whether it takes a number.
    Attribute(AttributePlace, u32, bool),
    Extension(Extension),
}

impl Meaning {
    /// Whether the name is a keyword, which no declaration can take.
    pub fn is_keyword(self) -> bool {
        matches!(
            self,
            Self::Type(_)
                | Self::Template(..)
                | Self::Qualifier(_)
                | Self::Statement(_)
                | Self::Reserved
        )
    }
}

/// What a qualifier stands for.
#[derive(Clone, Copy)]
pub enum Word {
    Storage(Storage),
    Flags(Flags),
    Precision(Precision),
    Intrinsic(Intrinsic),
}

/// The qualifiers of `GL_EXT_spirv_intrinsics` that take arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intrinsic {
    Instruction,
    Mode,
    ModeId,
    StorageClass,
    Decorate,
    DecorateId,
    DecorateString,
}

/// A constant whose value the shader declares.
#[derive(Clone, Copy)]
pub enum Special {
    WorkgroupSize,
    OpacityMicromap,
}

/// What an attribute stands on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AttributePlace {
    Selection,
    Loop,
    Function,
    EntryPoint,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extension(pub u8);

pub struct ExtensionRow {
    pub name: Text,
    /// What a directive for this one also applies to.
    pub implies: Run<Extension>,
    /// Where its macro is defined.
    pub gate: Gate,
}

impl Extension {
    pub fn find(name: &str) -> Option<Self> {
        match Namespace::Extensions.rows(name).first()?.meaning {
            Meaning::Extension(extension) => Some(extension),
            _ => None,
        }
    }

    /// Whether it exists only in a shader that is checked, and for which no module is generated.
    pub fn is_only_checked(self) -> bool {
        self.row().gate.get().conditions & Availability::NOSPIRV != 0
    }

    pub fn exists_for(self, client: Client) -> bool {
        client == Client::None || !self.is_only_checked()
    }

    pub fn every() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub fn row(self) -> &'static ExtensionRow {
        &ExtensionRow::all()[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.row().name.get()
    }
}

/// A part of the language that has no name of its own.
#[derive(Clone, Copy)]
pub struct Feature(pub u8);

pub struct FeatureRow {
    pub about: Text,
    pub gate: Gate,
}

impl Feature {
    /// The one that brings arithmetic on a scalar type, unless every version has that.
    #[inline]
    pub fn for_arithmetic(scalar: ScalarType) -> Option<Feature> {
        Some(match scalar {
            ScalarType::I8 | ScalarType::U8 => Feature::Int8Arithmetic,
            ScalarType::I16 | ScalarType::U16 => Feature::Int16Arithmetic,
            ScalarType::I64 | ScalarType::U64 => Feature::Int64,
            ScalarType::F16 => Feature::Float16Arithmetic,
            ScalarType::F64 => Feature::Doubles,
            ScalarType::U32 => Feature::Unsigned,
            _ => return None,
        })
    }

    #[inline]
    pub fn row(self) -> &'static FeatureRow {
        &FeatureRow::all()[usize::from(self.0)]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Limit(pub u8);

pub struct LimitRow {
    pub name: Text,
    pub default: i32,
}

impl Limit {
    pub fn row(self) -> &'static LimitRow {
        &LimitRow::all()[usize::from(self.0)]
    }
}

/// One component of a built-in constant.
pub enum Value {
    Number(i32),
    Limit(Limit),
}

pub struct ConstantRow {
    pub ty: Pattern,
    pub values: Run<Value>,
}

pub struct Field {
    pub ty: Pattern,
    pub name: Text,
}

pub struct StructRow {
    pub name: Text,
    pub fields: Run<Field>,
}

/// What a module must declare, beyond what the grammar says of the instructions that it uses.
pub enum Need {
    Capability(Capability),
    Extension(Text),
}

pub struct VariableRow {
    pub name: Text,
    /// For a member, the group of blocks that it belongs to.
    pub group: Text,
    pub gate: Gate,
    pub storage: Storage,
    pub ty: Pattern,
    pub built_in: Option<BuiltIn>,
    pub flags: Flags,
    pub precision: Precision,
    /// The greatest size of an array.
    pub limit: Option<Limit>,
    pub needs: Run<Need>,
    pub redeclarable: bool,
    /// A member only of the blocks that have an instance name.
    pub arrayed_only: bool,
    pub outputs_only: bool,
}

pub struct BlockRow {
    pub storage: Storage,
    pub name: Text,
    /// Empty where the members are global names.
    pub instance: Text,
    pub group: Text,
    /// From the first member of its group to the last, with any other rows between them.
    pub members: Run<VariableRow>,
    pub gate: Gate,
    pub per_primitive: bool,
}

/// What a layout qualifier can stand on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Variable = 1,
    Block = 2,
    Member = 4,
    Default = 8,
    Function = 16,
}

pub struct LayoutRow {
    pub name: Text,
    pub key: Key,
    /// `None` where the shader gives it.
    pub value: Option<u32>,
    /// A bit for each [`Storage`] that it goes with.
    pub storages: u32,
    /// A union of [`Place`]s.
    pub places: u8,
}
