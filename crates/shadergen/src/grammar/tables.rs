//! Reads the rows in `tables/`, whose format `tables/README.md` gives.

use std::collections::BTreeMap;
use std::sync::LazyLock;

const FILES: [&str; 6] = [
    include_str!("../../tables/shaders.def"),
    include_str!("../../tables/types.def"),
    include_str!("../../tables/storages.def"),
    include_str!("../../tables/expressions.def"),
    include_str!("../../tables/statements.def"),
    include_str!("../../tables/calls.def"),
];

pub static TABLES: LazyLock<BTreeMap<&str, Vec<Row>>> = LazyLock::new(parse);

pub struct Row {
    /// All must hold.
    pub conditions: Vec<Condition>,
    pub template: &'static str,
    /// What follows ` :: `.
    pub note: Option<&'static str>,
}

pub struct Condition {
    /// One must be true.
    pub facts: Vec<&'static str>,
    pub is_negated: bool,
    /// Whether it is now and then ignored, so that the compiler also meets what it should refuse.
    pub is_loose: bool,
}

impl Condition {
    fn parse(word: &'static str) -> Self {
        let facts = word.trim_start_matches(['~', '!']).split('|').collect();
        Self { facts, is_negated: word.contains('!'), is_loose: word.starts_with('~') }
    }
}

pub fn rows(table: &str) -> &'static [Row] {
    TABLES.get(table).unwrap_or_else(|| panic!("there is no table `{table}`"))
}

fn parse() -> BTreeMap<&'static str, Vec<Row>> {
    let mut tables: BTreeMap<&str, Vec<Row>> = BTreeMap::new();
    let mut table = "";
    let mut section = "";
    for line in FILES.iter().flat_map(|file| file.lines()) {
        if let Some(name) = line.strip_prefix("= ") {
            table = name;
            section = "";
        } else if let Some(conditions) = line.strip_prefix('@') {
            section = conditions;
        } else if !line.is_empty() && !line.starts_with("# ") {
            tables.entry(table).or_default().push(parse_row(section, line));
        }
    }
    tables
}

fn parse_row(section: &'static str, line: &'static str) -> Row {
    let (own, rest) = line.split_once(" => ").unwrap_or(("", line));
    let conditions =
        section.split_whitespace().chain(own.split_whitespace()).map(Condition::parse).collect();
    let (template, note) =
        rest.split_once(" :: ").map_or((rest, None), |(template, note)| (template, Some(note)));
    Row { conditions, template: if template == "-" { "" } else { template }, note }
}
