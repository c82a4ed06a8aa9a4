//! Reads, writes, passes and redeclares the built-in variables.

use std::fmt::Write;
use std::rc::Rc;
use std::sync::LazyLock;

use spirant_glsl::samples::{self, Variable};
use spirant_syntax::Client;

use super::places::Place;
use super::types::{Length, Type};
use super::{Writer, in_turn};
use crate::case::Case;
use crate::random::Random;

/// The variables that a module can have.
static VARIABLES: LazyLock<Vec<Variable>> = LazyLock::new(|| {
    let mut variables = samples::variables();
    variables.retain(|variable| variable.setting.client != Client::None);
    variables
});

pub fn generate(seed: u64) -> Case {
    let first = in_turn(&VARIABLES, seed);
    let mut random = Random::new(seed);
    let stage = random.pick(&first.stages);
    let mut writer = Writer::for_setting(&first.setting, stage, random);

    let is_beside = |other: &&Variable| {
        other.stages.contains(&stage) && other.setting.client == first.setting.client
    };
    let mut chosen = vec![first];
    for _ in 0..writer.random.below(3) {
        chosen.extend(writer.random.choose(VARIABLES.iter().filter(is_beside)));
    }

    let mut body = String::new();
    let types: Vec<Type> =
        chosen.iter().filter_map(|variable| writer.add_built_in(variable)).collect();
    for ty in &types {
        writer.declare("global", ty);
    }
    for ty in &types {
        writer.add_line(&mut body, "local", ty);
    }

    // The latest places are the likeliest, and these should be the built-in ones.
    writer.places.reverse();
    let count = 3 + writer.random.below(4);
    body += &writer.statements(count);
    writer.finish(&body)
}

impl Writer {
    /// Brings a variable into scope, now and then with a declaration, and gives its type.
    fn add_built_in(&mut self, variable: &Variable) -> Option<Type> {
        let is_redeclared = self.random.one_in(if variable.is_redeclarable { 2 } else { 12 });
        let element = Type::parse(&variable.ty)?;
        let ty = match variable.length {
            None => element,
            Some(Some(length)) => Type::Array(Rc::new(element), Length::literal(length)),
            Some(None) if is_redeclared => {
                Type::Array(Rc::new(element), Length::literal(1 + self.random.below(3)))
            }
            Some(None) => Type::Array(Rc::new(element), Length { text: String::new(), count: 1 }),
        };
        self.extensions.extend(&variable.setting.extensions);

        let (block, instance) = variable.block.unwrap_or_default();
        if is_redeclared {
            let table =
                if variable.block.is_some() { "member_redeclaration" } else { "redeclaration" };
            let array = if instance.is_empty() { String::new() } else { format!("{instance}[]") };
            let text = self
                .table(table, &ty)?
                .replace("STORAGE", if variable.is_output { "out" } else { "in" });
            let text = text
                .replace("NAME", variable.name)
                .replace("BLOCK", block)
                .replace("INSTANCE", &array);
            let _ = writeln!(self.globals, "{text}");
        }

        let accesses = if variable.is_output { "rw" } else { "r" };
        let holder = match instance {
            "" => String::new(),
            "gl_out" => "gl_out[gl_InvocationID].".into(),
            _ => format!("{instance}[$index]."),
        };
        let mut place = Place::declared(&format!("{accesses} {holder}{}", variable.name), "", &ty);
        place.is_global = true;
        self.places.push(place);
        Some(ty)
    }
}
