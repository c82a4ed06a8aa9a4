//! How a host spells the way to a number. It learns from the generated text, as a programmer
//! would, where an element is in a `Padded` or a `Split` structure. It knows no offsets.

use std::collections::HashMap;

use crate::random::Step;

/// A type's innermost name, and the number of arrays around that.
type Type<'a> = (&'a str, usize);

/// The type of each field by the names of its structure and itself, and of each alias.
pub struct Types<'a>(HashMap<(&'a str, &'a str), Type<'a>>);

fn parse_type(text: &str) -> Type<'_> {
    let name = text.trim_start_matches('[').split([';', ',']).next().unwrap();
    (name, text.matches('[').count())
}

impl<'a> Types<'a> {
    pub fn read(rust: &'a str) -> Self {
        let mut types = HashMap::new();
        let mut structure = "";
        for line in rust.lines().filter_map(|line| line.trim().strip_prefix("pub ")) {
            if let Some(rest) = line.strip_prefix("struct ") {
                structure = rest.trim_end_matches(" {");
            } else if let Some(rest) = line.strip_prefix("type ") {
                let (alias, ty) = rest.split_once(" = ").unwrap();
                types.insert((alias, ""), parse_type(ty));
            } else if let Some((field, ty)) = line.split_once(": ") {
                types.insert((structure, field), parse_type(ty));
            }
        }
        Types(types)
    }

    /// Such as `.m0[1].value[2]`, from a structure or an alias.
    pub fn path(&self, start: &str, steps: &[Step]) -> String {
        let mut text = String::new();
        let mut ty = self.0.get(&(start, "")).copied().unwrap_or((start, 0));
        let field = |text: &mut String, ty: Type<'_>, name: &str| {
            *text += &format!(".{name}");
            self.0[&(ty.0, name)]
        };
        let is = |ty: Type<'_>, helper: &str| ty.1 == 0 && ty.0.starts_with(helper);

        for step in steps.iter().map(Some).chain([None]) {
            if is(ty, "Padded") {
                ty = field(&mut text, ty, "value");
            }
            match step {
                Some(Step::Member(name)) => ty = field(&mut text, ty, name),
                Some(&Step::Index(index, length)) if is(ty, "Split") && index + 1 == length => {
                    ty = field(&mut text, ty, "last");
                }
                Some(Step::Index(index, _)) => {
                    if is(ty, "Split") {
                        ty = field(&mut text, ty, "first");
                    }
                    text += &format!("[{index}]");
                    ty.1 -= 1;
                }
                None => {}
            }
        }
        text
    }
}
