//! The signatures of `fn` rows.

use super::lowerings::{lowering, parameter_named};
use super::qualifiers::traits;
use super::scope::Scope;
use super::spirv;
use super::types::{extent, image_shape};
use crate::cursor::Cursor;
use crate::rows::{
    Base, Defined, Definition, Extent, Function, ImageShape, Known, Parameter, Pattern, Shape,
};
use crate::source::Result;
use crate::vocabulary::{
    DIMENSIONS, GENERIC_TYPE, IMAGE_KIND, MODE, OPEN_TYPE, ROLE, SHAPE, TRAIT, Vocabulary,
};

/// `fn NAME[<SCALAR...>](PARAMETER, ...) RESULT = LOWERING [with TRAIT...] [needs NEED...]`
pub fn function(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    let mut signature =
        Signature { scope, scalars: Vec::new(), shapes: Vec::new(), parameters: Vec::new() };
    if cursor.eat("<") {
        signature.scalars = cursor.several(&[], |cursor| scalar(cursor, scope))?;
        cursor.expect(">")?;
    }

    cursor.expect("(")?;
    if cursor.peek() != ")" {
        cursor.separated(|cursor| signature.add_parameter(cursor))?;
    }
    cursor.expect(")")?;
    let result = signature.pattern(cursor)?;
    let Signature { scalars, shapes, parameters, .. } = signature;

    cursor.expect("=")?;
    let lowering = lowering(cursor, name, &parameters)?;
    let traits = traits(cursor, &[&TRAIT])?;
    let needs = spirv::needs(cursor, name)?;
    let function = Function { scalars, shapes, parameters, result, lowering, traits, needs };
    Ok(Definition::Function(function).named(name))
}

/// Reads one of the scalars that `T` can be.
fn scalar(cursor: &mut Cursor<'_>, scope: &Scope) -> Result<Known> {
    let name = cursor.word("a scalar type")?;
    match scope.types.get(name) {
        Some(&Pattern {
            base: Base::Scalar(scalar), shape: Shape::Fixed { rows: 0, .. }, ..
        }) => Ok(scalar),
        Some(_) => Err(cursor.error(name, format!("`{name}` is not a scalar type"))),
        None => Err(cursor.unknown("scalar type", name, scope.types.keys().map(String::as_str))),
    }
}

/// A signature, as far as it has been read.
struct Signature<'a> {
    scope: &'a Scope,
    scalars: Vec<Known>,
    shapes: Vec<ImageShape>,
    parameters: Vec<Parameter>,
}

impl Signature<'_> {
    /// `[MODE] PATTERN[?|...] [NAME]`
    fn add_parameter(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let mode = if MODE.find(cursor.peek()).is_some() { cursor.one_of(&MODE)? } else { "In" };
        let type_word = cursor.peek();
        let ty = self.pattern(cursor)?;
        let count = if cursor.eat("?") {
            "Optional"
        } else if cursor.eat("...") {
            "Many"
        } else {
            "One"
        };

        let name = if cursor.at_word() {
            Some(self.new_name(cursor)?)
        } else {
            // A role is a good enough name.
            ROLE.find(type_word).and(Some(type_word))
        };
        self.parameters.push(Parameter { name: name.map(String::from), ty, mode, count });
        Ok(())
    }

    fn new_name<'a>(&self, cursor: &mut Cursor<'a>) -> Result<&'a str> {
        let name = cursor.name()?;
        // Otherwise a forgotten comma would drop a parameter without a word.
        if !name.starts_with(char::is_lowercase) || self.type_words().any(|word| word == name) {
            return Err(cursor
                .error(name, format!("`{name}` cannot name a parameter; is a comma missing?")));
        }
        if self.parameters.iter().any(|earlier| earlier.name.as_deref() == Some(name)) {
            return Err(cursor.error(name, format!("`{name}` is declared twice")));
        }
        Ok(name)
    }

    /// Every word that a pattern can start with.
    fn type_words(&self) -> impl Iterator<Item = &str> {
        let mut words: Vec<&str> = self.scope.types.keys().map(String::as_str).collect();
        for word in [ROLE, GENERIC_TYPE, OPEN_TYPE].iter().flat_map(Vocabulary::words) {
            words.push(word);
        }
        words.into_iter()
    }

    /// `BASE[:SHAPE][[EXTENT]]`
    fn pattern(&mut self, cursor: &mut Cursor<'_>) -> Result<Pattern> {
        let mut pattern = self.base(cursor)?;
        if cursor.eat(":") {
            pattern.shape = if cursor.at_number() {
                Shape::Fixed { columns: 0, rows: cursor.number()? }
            } else {
                Shape::Plain(cursor.one_of(&SHAPE)?)
            };
        }
        pattern.extent = extent(cursor, self.scope)?;
        Ok(pattern)
    }

    fn base(&mut self, cursor: &mut Cursor<'_>) -> Result<Pattern> {
        let single = |base| Ok(Pattern { base, shape: Shape::Plain("One"), extent: Extent::None });
        if cursor.peek_second() == "<" {
            return single(self.image(cursor)?);
        }

        let word = cursor.word("a type")?;
        if word == "typeof" {
            let position =
                cursor.in_parentheses(|cursor| parameter_named(cursor, &self.parameters))?;
            single(Base::Argument(position))
        } else if let Some(generic) = GENERIC_TYPE.find(word) {
            if self.scalars.is_empty() {
                return Err(cursor
                    .error(word, format!("`{word}` needs `<scalars>` after the function's name")));
            }
            single(Base::Plain(generic))
        } else if let Some(open) = OPEN_TYPE.find(word) {
            single(Base::Plain(open))
        } else if let Some(role) = ROLE.find(word) {
            single(Base::Role(role))
        } else {
            let declared = self.scope.types.get(word).copied();
            declared.ok_or_else(|| cursor.unknown("type or role", word, self.type_words()))
        }
    }

    /// `KIND<SHAPE...>`
    fn image(&mut self, cursor: &mut Cursor<'_>) -> Result<Base> {
        let word = cursor.peek();
        let kind = cursor.one_of(&IMAGE_KIND)?;
        // The roles of the other parameters take their types from the first argument.
        if !self.parameters.is_empty() {
            return Err(
                cursor.error(word, "only the first parameter can list shapes of images".into())
            );
        }

        cursor.expect("<")?;
        self.shapes = cursor.several(&[], |cursor| {
            let word = cursor.word("a shape of image")?;
            image_shape(word)
                .ok_or_else(|| cursor.unknown(DIMENSIONS.what, word, DIMENSIONS.words()))
        })?;
        cursor.expect(">")?;
        Ok(Base::Image(kind))
    }
}
