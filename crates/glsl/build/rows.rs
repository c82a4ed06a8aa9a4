//! The typed rows that the parser makes. Every word in them has been checked.
//!
//! They mirror the types of `src/builtins`, where each field is described.

/// The Rust name of a word of the vocabulary, such as a variant of `Storage`.
pub type Known = &'static str;

/// The position of an extension, a limit or a structure among those of its kind.
pub type Position = usize;

pub struct Row {
    pub availability: Availability,
    pub name: String,
    pub definition: Definition,
}

/// The arrays hold the version for GLSL, then that for ESSL.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Availability {
    pub from: [Option<u16>; 2],
    pub until: [Option<u16>; 2],
    pub extended: [Option<u16>; 2],
    /// Empty for all stages.
    pub stages: Vec<Known>,
    pub conditions: Vec<Known>,
    pub extensions: Vec<Position>,
}

#[derive(Clone)]
pub enum Definition {
    Extension { implies: Vec<Position> },
    Limit { default: i32 },
    Feature { about: String },
    Type(Type),
    Template { class: Known, scalar: Known },
    Struct { fields: Vec<(Pattern, String)> },
    Qualifier { kind: Known, value: Known },
    Statement { opcode: u32 },
    Reserved,
    Special(Known),
    Attribute { place: Known, value: u32, takes_number: bool },
    Layout(Layout),
    Constant { ty: Pattern, values: Vec<Value> },
    Variable(Variable),
    Block(Block),
    Function(Function),
}

#[derive(Clone, Copy)]
pub enum Type {
    /// A scalar has no rows, and a vector no columns.
    Numeric {
        scalar: Known,
        columns: u8,
        rows: u8,
    },
    Simple(Known),
    Image {
        scalar: Known,
        kind: Known,
        shape: ImageShape,
    },
}

#[derive(Clone, Copy)]
pub struct ImageShape {
    pub dimensions: Known,
    pub is_arrayed: bool,
    pub is_shadow: bool,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    pub base: Base,
    pub shape: Shape,
    pub extent: Extent,
}

#[derive(Clone, Copy)]
pub enum Base {
    Scalar(Known),
    Exact(Type),
    Struct(Position),
    Image(Known),
    Class(Known),
    Role(Known),
    Argument(u8),
    /// One that needs no more than its name, such as `T` or `Any`.
    Plain(Known),
}

#[derive(Clone, Copy)]
pub enum Shape {
    Fixed { columns: u8, rows: u8 },
    Plain(Known),
}

#[derive(Clone, Copy)]
pub enum Extent {
    None,
    Any,
    Fixed(u8),
    Limit(Position),
}

#[derive(Clone)]
pub struct Layout {
    pub key: Known,
    pub value: LayoutValue,
    pub storages: Vec<Known>,
    pub places: Vec<Known>,
}

#[derive(Clone, Copy)]
pub enum LayoutValue {
    GivenByShader,
    Number(u32),
    Packing(Known),
}

#[derive(Clone, Copy)]
pub enum Value {
    Number(i32),
    Limit(Position),
}

#[derive(Clone)]
pub enum Need {
    Capability(u32),
    Extension(String),
}

#[derive(Clone)]
pub struct Variable {
    pub owner: Owner,
    pub ty: Pattern,
    pub built_in: Option<u32>,
    pub max_length: Option<Position>,
    pub traits: Traits,
    pub needs: Vec<Need>,
}

#[derive(Clone)]
pub enum Owner {
    /// A global variable of this storage.
    Storage(Known),
    /// A member of the blocks of a group. It is a global name too if one has no instance name.
    Group { name: String, is_global: bool },
}

/// The words after `with`.
#[derive(Clone, Default)]
pub struct Traits {
    pub precision: Option<Known>,
    pub others: Vec<Known>,
}

#[derive(Clone)]
pub struct Block {
    pub storage: Known,
    pub instance: Option<String>,
    pub group: String,
    pub is_per_primitive: bool,
}

#[derive(Clone)]
pub struct Function {
    pub scalars: Vec<Known>,
    pub shapes: Vec<ImageShape>,
    pub parameters: Vec<Parameter>,
    pub result: Pattern,
    pub lowering: Lowering,
    pub traits: Traits,
    pub needs: Vec<Need>,
}

#[derive(Clone)]
pub struct Parameter {
    /// Only the lowering and `typeof` use it.
    pub name: Option<String>,
    pub ty: Pattern,
    pub mode: Known,
    pub count: Known,
}

#[derive(Clone)]
pub struct Lowering {
    pub hook: Known,
    pub set: Known,
    /// For floats, signed integers, unsigned integers and Booleans. Zero where there is none.
    pub codes: [u32; 4],
    pub operands: Vec<Operand>,
}

/// Each `u8` is the position of a parameter.
#[derive(Clone, Copy)]
pub enum Operand {
    /// `last` is `u8::MAX` for all arguments from `first` on.
    Values {
        first: u8,
        last: u8,
    },
    Element {
        array: u8,
        index: u8,
    },
    Located {
        location: u8,
        storage: Known,
    },
    Literal(u32),
    LiteralOf(u8),
    Constant(u32),
    Flag(u8),
    LoadAccess(u8),
    StoreAccess(u8),
    Signs,
    Result(u8),
}

/// The names that one line defines.
pub type Defined = Vec<(String, Definition)>;

impl Definition {
    pub fn named(self, name: &str) -> Defined {
        vec![(name.into(), self)]
    }
}
