//! Writes shaders from the rows in `tables/`: every kind of type, in every storage, parameter and
//! operation.
//!
//! Each declaration and statement has a line of its own, so that a runner can drop those that the
//! compiler refuses.

pub mod calls;
mod expand;
mod holes;
mod new_types;
mod places;
mod tables;
mod types;
pub mod variables;

use std::fmt::Write;

use places::Place;
use spirant::Stage;
use spirant::spirv::Version;
use spirant_glsl::samples::Setting;
use spirant_syntax::Client;
use tables::Row;
use types::Type;

use crate::case::{self, Case};
use crate::random::Random;

/// The state of one shader as it is written.
struct Writer {
    random: Random,
    case: Case,
    /// The extensions to enable, beside those that the rows ask for.
    extensions: Vec<&'static str>,
    /// Whether the language is ESSL.
    is_es: bool,
    /// The declarations and functions so far.
    globals: String,
    /// What can be read or written in the present scope.
    places: Vec<Place>,
    /// What the present function returns.
    result: Option<Type>,
    /// How deep the present expression, block or call is nested.
    depth: usize,
    /// Whether the present expression must be constant.
    is_constant: bool,
    /// Whether the present row may break its loose conditions.
    is_careless: bool,
    names: usize,
    bindings: usize,
    locations: usize,
}

pub fn generate(seed: u64) -> Case {
    let mut random = Random::new(seed);
    let any_stage = random.choose(Stage::all()).expect("a stage");
    let stage = random.pick(&[Stage::Compute, Stage::Fragment, any_stage, any_stage]);
    let case = Case::new(stage, &mut random);
    let is_es = case.target.is_vulkan() && stage <= Stage::Compute && random.one_in(8);
    let mut writer = Writer { is_es, ..Writer::new(case, random) };

    writer.declare("prelude", &float());
    let subjects: Vec<Type> = (0..=writer.random.below(2)).map(|_| writer.new_type(0)).collect();
    for ty in &subjects {
        for _ in 0..2 + writer.random.below(3) {
            writer.declare("global", ty);
        }
    }

    // Some types can only be local, so each gets a local variable too.
    let mut body = String::new();
    for ty in &subjects {
        writer.add_line(&mut body, "local", ty);
    }
    let count = 4 + writer.random.below(6);
    body += &writer.statements(count);
    writer.finish(&body)
}

/// The row whose turn it is. Any run of as many seeds as there are rows meets each.
fn in_turn<T>(rows: &[T], seed: u64) -> &T {
    // A large prime, so that a short run meets rows from all over the tables.
    const STRIDE: u128 = 1_000_003;
    &rows[(u128::from(seed) * STRIDE % rows.len() as u128) as usize]
}

fn float() -> Type {
    Type::scalar("float").expect("a scalar")
}

impl Writer {
    fn new(case: Case, random: Random) -> Self {
        Self {
            random,
            case,
            extensions: Vec::new(),
            is_es: false,
            globals: String::new(),
            places: Vec::new(),
            result: None,
            depth: 0,
            is_constant: false,
            is_careless: false,
            names: 0,
            bindings: 0,
            locations: 0,
        }
    }

    /// Starts a shader in which a built-in exists.
    fn for_setting(setting: &Setting, stage: Stage, mut random: Random) -> Self {
        let mut case = Case::new(stage, &mut random);
        case.places_automatically = true;
        if setting.client == Client::OpenGl {
            case.target = case::opengl();
        }

        // The oldest targets lack many built-ins, so they are rarer here.
        while setting.client == Client::Vulkan
            && case.target.version < Version::V1_4
            && !random.one_in(4)
        {
            case.target = Case::new(stage, &mut random).target;
        }

        let mut writer = Self::new(case, random);
        writer.extensions.clone_from(&setting.extensions);
        writer.declare("prelude", &float());
        writer
    }

    /// Adds a row of a table to the global scope.
    fn declare(&mut self, table: &str, ty: &Type) {
        // A global initializer cannot see what is local.
        let locals: Vec<Place> = self.places.extract_if(.., |place| !place.is_global).collect();
        let outer = self.places.len();
        if let Some(text) = self.table(table, ty) {
            let _ = writeln!(self.globals, "{text}");
        }
        for place in &mut self.places[outer..] {
            place.is_global = true;
        }
        self.places.extend(locals);
    }

    /// The whole shader, with the extensions and declarations that its words need.
    fn finish(mut self, body: &str) -> Case {
        let mut text = format!("{}void main() {{\n{body}}}\n", self.globals);
        for declaration in self.needed_by(&text, "helper") {
            text = format!("{declaration}\n{text}");
        }

        let mut head = self.table("version", &float()).expect("a version") + "\n";
        for name in self.needed_by(&text, "extension") {
            let _ = writeln!(head, "#extension GL_{name} : enable");
        }
        for name in &self.extensions {
            let _ = writeln!(head, "#extension {name} : enable");
        }
        for _ in 0..self.random.below(3) {
            self.add_line(&mut head, "pragma", &float());
        }

        // Qualifiers that were left out leave their spaces behind.
        let words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
        self.case.files = vec![head + &words.join(" ").replace("\n ", "\n")];
        self.case
    }

    /// The rows that have no note, or a word in their note that the text holds.
    fn needed_by(&mut self, text: &str, table: &str) -> Vec<String> {
        let is_needed = |row: &&Row| {
            row.note.is_none_or(|words| words.split(' ').any(|word| text.contains(word)))
        };
        let rows = self.fitting_rows(table, &float());
        rows.into_iter()
            .filter(is_needed)
            .filter_map(|row| self.expand(row.template, &float()))
            .collect()
    }
}
