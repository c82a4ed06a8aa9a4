//! The host's types and constants, in no particular language.

mod blocks;
mod constants;
mod shape;
mod structures;

use spirant_reflect::Pipeline;

use crate::BindingsError;

#[derive(Default)]
pub struct Model {
    /// Each comes after those that it holds.
    pub structures: Vec<Structure>,
    pub aliases: Vec<Alias>,
    pub constants: Vec<Constant>,
    pub tables: Vec<Table>,
}

pub fn build(pipeline: &Pipeline) -> Result<Model, BindingsError> {
    let mut model = Model { structures: blocks::structures(pipeline)?, ..Model::default() };
    constants::add(&mut model, pipeline);
    Ok(model)
}

/// Any text at first. `names::assign` makes it an identifier.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name {
    pub text: String,
    pub origin: Origin,
}

/// Of two names that clash, the one whose origin comes first here keeps its spelling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// The same in all bindings, so that generic code can rely on it.
    Fixed,
    Shader,
    /// Made up for padding, or for what has no name.
    Invented,
}

impl Name {
    pub fn fixed(text: &str) -> Name {
        Name { text: text.into(), origin: Origin::Fixed }
    }

    pub fn invented(text: impl Into<String>) -> Name {
        Name { text: text.into(), origin: Origin::Invented }
    }

    /// The shader's name, unless it has no letter or digit that an identifier could keep.
    pub fn or_else(text: &str, invent: impl FnOnce() -> String) -> Name {
        if text.contains(|c: char| c.is_ascii_alphanumeric()) {
            Name { text: text.into(), origin: Origin::Shader }
        } else {
            Name::invented(invent())
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Structure {
    pub name: Name,
    /// In order of offset, with no gap between them.
    pub fields: Vec<Field>,
    /// A runtime array that follows the fields. Its type is that of one element.
    pub tail: Option<Field>,
    pub size: u64,
    pub alignment: u64,
    /// Whether that alignment is less than the host would choose.
    pub is_packed: bool,
    /// Whether it only pads its first field to the stride of an array.
    pub is_wrapper: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Name,
    pub ty: HostType,
    pub offset: u64,
    /// What the type does not say. It holds no text of the module, and may be empty.
    pub note: String,
}

impl Field {
    /// A field that is no member of the shader's.
    pub fn part(name: &str, ty: HostType, offset: u64) -> Field {
        Field { name: Name::invented(name), ty, offset, note: String::new() }
    }
}

impl Structure {
    /// Fills the gaps around fields that are in order, and finds an alignment that moves none.
    pub fn padded(name: Name, given: Vec<Field>, tail: Option<Field>, size: u64) -> Structure {
        let mut fields = Vec::new();
        let mut end = 0;
        let mut gaps = 0;
        // C has no field without bytes. The `None` stands for the end of the structure.
        for field in given.into_iter().filter(|field| field.ty.size != 0).map(Some).chain([None]) {
            let start = field.as_ref().map_or(size, |field| field.offset);
            if start > end {
                let bytes = HostType::number(Element::Unsigned, 1).array(start - end);
                fields.push(Field::part(&format!("_pad{gaps}"), bytes, end));
                gaps += 1;
            }
            end = start + field.as_ref().map_or(0, |field| field.ty.size);
            fields.extend(field);
        }

        let all = || fields.iter().chain(&tail);
        let natural = all().map(|field| field.ty.alignment).max().unwrap_or(1);
        let fits = |alignment: u64| {
            size.is_multiple_of(alignment)
                && all().all(|field| field.offset.is_multiple_of(field.ty.alignment.min(alignment)))
        };
        let alignment = [8, 4, 2].into_iter().find(|&own| own <= natural && fits(own)).unwrap_or(1);
        let is_packed = alignment < natural;
        Structure { name, fields, tail, size, alignment, is_packed, is_wrapper: false }
    }
}

/// An element within any number of arrays. There is no padding that it does not spell out.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HostType {
    pub element: Element,
    /// From the outermost.
    pub lengths: Vec<u64>,
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Element {
    /// These three have a size in bytes.
    Signed(u64),
    Unsigned(u64),
    Float(u64),
    /// A position in [`Model::structures`].
    Structure(usize),
}

impl HostType {
    pub fn number(kind: fn(u64) -> Element, size: u64) -> HostType {
        HostType { element: kind(size), lengths: Vec::new(), size, alignment: size }
    }

    pub fn array(mut self, length: u64) -> HostType {
        self.lengths.insert(0, length);
        self.size *= length;
        self
    }
}

/// Another name for a type.
pub struct Alias {
    pub name: Name,
    pub ty: HostType,
}

pub struct Constant {
    pub name: Name,
    pub value: u64,
    /// Whether it counts bytes on the host. Otherwise it is one of Vulkan's 32-bit numbers.
    pub is_size: bool,
}

/// A constant array of structures whose fields are all 32-bit numbers.
pub struct Table {
    pub name: Name,
    /// The name of the constant for its length.
    pub count: Name,
    /// A position in [`Model::structures`].
    pub row_type: usize,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub values: Vec<u32>,
    /// What the numbers stand for. It holds no text of the module.
    pub note: String,
}
