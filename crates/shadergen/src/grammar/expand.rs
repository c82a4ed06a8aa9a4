//! Chooses a row of a table, and fills in its template.

use spirant::Stage;
use spirant::spirv::Version;

use super::Writer;
use super::places::Place;
use super::tables::{self, Row};
use super::types::Type;

/// How many rows of a table are tried before it is given up.
const TRIES: usize = 5;
/// Nothing that nests starts deeper than this.
const MAX_DEPTH: usize = 3;

impl Writer {
    /// The text of some row that suits the type. `None` if each row that was tried needs what the
    /// shader lacks.
    pub(super) fn table(&mut self, table: &str, ty: &Type) -> Option<String> {
        let rows = self.fitting_rows(table, ty);
        (0..TRIES.min(2 * rows.len())).find_map(|_| {
            let row = self.random.pick(&rows);
            self.row(row, ty)
        })
    }

    /// Adds the text of some row as a line, unless none suits the type.
    pub(super) fn add_line(&mut self, text: &mut String, table: &str, ty: &Type) {
        if let Some(line) = self.table(table, ty) {
            text.extend([&line, "\n"]);
        }
    }

    pub(super) fn fitting_rows(&mut self, table: &str, ty: &Type) -> Vec<&'static Row> {
        self.is_careless = self.random.one_in(16);
        tables::rows(table).iter().filter(|row| self.fits(row, ty)).collect()
    }

    pub(super) fn fits(&self, row: &Row, ty: &Type) -> bool {
        row.conditions.iter().all(|condition| {
            let is_true = |fact: &&str| {
                self.is(fact, ty).unwrap_or_else(|| panic!("there is no fact `{fact}`"))
            };
            condition.is_loose && self.is_careless
                || condition.facts.iter().any(is_true) != condition.is_negated
        })
    }

    /// Whether a fact is true of the type or of the shader. `None` if there is no such fact.
    fn is(&self, fact: &str, ty: &Type) -> Option<bool> {
        ty.is(fact).or_else(|| match fact {
            "shallow" => Some(self.depth < MAX_DEPTH),
            "constant" => Some(self.is_constant),
            "returning" => Some(self.result.is_some()),
            "es" => Some(self.is_es),
            "vulkan" => Some(self.case.target.is_vulkan()),
            "spirv1.3" => Some(self.case.target.version >= Version::V1_3),
            "spirv1.4" => Some(self.case.target.version >= Version::V1_4),
            "automatic" => Some(self.case.places_automatically),
            "rays" => Some(self.case.stage.extension().starts_with('r')),
            "relaxed" => Some(self.case.flag.is_some_and(|flag| flag.name == "-R")),
            "vendor" => Some(
                self.extensions
                    .iter()
                    .any(|name| ["GL_NV_mesh_shader", "GL_NV_ray_tracing"].contains(name)),
            ),
            _ => Stage::from_name(fact).map(|stage| stage == self.case.stage),
        })
    }

    /// The text of a row. The place that it declares comes into scope.
    pub(super) fn row(&mut self, row: &Row, ty: &Type) -> Option<String> {
        let name = self.new_name("v");
        let outer = self.places.len();
        let Some(text) = self.expand(&row.template.replace("$name", &name), ty) else {
            self.places.truncate(outer);
            return None;
        };
        if let Some(note) = row.note {
            self.places.push(Place::declared(&note.replace("$name", &name), &text, ty));
        }
        Some(text)
    }

    pub(super) fn new_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Makes the choices in a template, and fills its holes from left to right.
    pub(super) fn expand(&mut self, template: &str, ty: &Type) -> Option<String> {
        // A choice is written `a|b`, so every second piece is one.
        let mut chosen = String::new();
        for (index, piece) in template.split('`').enumerate() {
            let is_choice = index % 2 == 1;
            chosen += if is_choice { self.random.choose(piece.split('|'))? } else { piece };
        }

        let chosen = chosen.replace(" \\n ", "\n");
        let mut pieces = chosen.split('$');
        let mut text = pieces.next()?.to_string();
        for piece in pieces {
            let (hole, rest) = split_hole(piece);
            text += &self.fill(hole, ty)?;
            text += rest;
        }
        Some(text)
    }
}

/// Splits what follows a `$` into the hole and the text after it.
fn split_hole(piece: &str) -> (&str, &str) {
    let is_in_hole = |letter: char| letter.is_ascii_lowercase() || letter == '_' || letter == ':';
    let hole = piece[..piece.find(|letter| !is_in_hole(letter)).unwrap_or(piece.len())]
        .trim_end_matches(':');
    piece.split_at(hole.len())
}

#[test]
fn every_fact_and_hole_is_known() {
    let mut random = crate::random::Random::new(0);
    let mut writer = Writer::new(crate::case::Case::new(Stage::Compute, &mut random), random);
    let ty = super::float();
    for row in tables::TABLES.values().flatten() {
        for fact in row.conditions.iter().flat_map(|condition| &condition.facts) {
            assert!(writer.is(fact, &ty).is_some(), "there is no fact `{fact}`");
        }
        for piece in row.template.split('$').skip(1).filter(|piece| !piece.starts_with("name")) {
            // This panics if the hole is neither a table nor one that the code fills.
            writer.fill(split_hole(piece).0, &ty);
        }
    }
}
