//! The names that the definitions declare for each other.

use std::collections::BTreeMap;

use crate::cursor::Cursor;
use crate::rows::{Base, Definition, Extent, Pattern, Position, Shape, Type};
use crate::source::Result;

pub struct Scope {
    pub extensions: Numbered,
    pub limits: Numbered,
    pub features: Numbered,
    pub types: BTreeMap<String, Pattern>,
    struct_count: usize,
    /// The groups of members, and for each whether one of its blocks has no instance name.
    pub groups: BTreeMap<String, bool>,
}

impl Scope {
    pub fn new() -> Self {
        let numbered = |what| Numbered { what, names: Vec::new() };
        Self {
            extensions: numbered("extension"),
            limits: numbered("limit"),
            features: numbered("feature"),
            types: BTreeMap::new(),
            struct_count: 0,
            groups: BTreeMap::new(),
        }
    }

    /// Lets later rows use this name as a type, if it is one.
    pub fn note_type(&mut self, name: &str, definition: &Definition) {
        let one = Shape::Plain("One");
        let (base, shape) = match *definition {
            Definition::Type(Type::Numeric { scalar, columns, rows }) => {
                (Base::Scalar(scalar), Shape::Fixed { columns, rows })
            }
            Definition::Type(ty) => (Base::Exact(ty), one),
            Definition::Template { class, .. } => (Base::Class(class), one),
            Definition::Struct { .. } => {
                self.struct_count += 1;
                (Base::Struct(self.struct_count - 1), one)
            }
            _ => return,
        };
        self.types.insert(name.into(), Pattern { base, shape, extent: Extent::None });
    }
}

/// Names that become numbered Rust constants, such as `Limit::MaxLights`.
pub struct Numbered {
    what: &'static str,
    names: Vec<String>,
}

impl Numbered {
    /// Reads a new name.
    pub fn declare<'a>(&mut self, cursor: &mut Cursor<'a>) -> Result<&'a str> {
        let name = cursor.name()?;
        if self.position(name).is_some() {
            return Err(cursor.error(name, format!("`{name}` is declared twice")));
        }
        if self.names.len() == usize::from(u8::MAX) {
            let message = format!("one {} too many: their numbers must fit a byte", self.what);
            return Err(cursor.error(name, message));
        }
        self.names.push(name.into());
        Ok(name)
    }

    /// Reads a declared name.
    pub fn read(&self, cursor: &mut Cursor<'_>) -> Result<Position> {
        let name = cursor.word(&format!("the {}", self.what))?;
        self.find(cursor, name)
    }

    pub fn find(&self, cursor: &Cursor<'_>, name: &str) -> Result<Position> {
        self.position(name).ok_or_else(|| cursor.unknown(self.what, name, self.names()))
    }

    fn position(&self, name: &str) -> Option<Position> {
        self.names.iter().position(|known| known == name)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }
}
