//! The tables under construction. Each entry is the Rust expression for it.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use crate::hash::{SLOTS, slot_and_tag};

const STAGES: [&str; 14] = [
    "vert", "tesc", "tese", "geom", "frag", "comp", "rgen", "rint", "rahit", "rchit", "rmiss",
    "rcall", "task", "mesh",
];

#[derive(Default)]
pub struct Tables {
    text: String,
    /// By element type.
    pools: BTreeMap<&'static str, Vec<String>>,
    /// The rows of each name, which starts with the letter of its namespace.
    names: BTreeMap<String, Vec<String>>,
    pub extensions: Vec<String>,
    pub limits: Vec<String>,
    pub features: Vec<String>,
    /// The `Base` and `Shape` of each type name.
    pub types: HashMap<String, (String, String)>,
}

impl Tables {
    pub fn text(&mut self, text: &str) -> String {
        let start = self.text.find(text).unwrap_or_else(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("Text({start}, {})", text.len())
    }

    pub fn push(&mut self, pool: &'static str, item: String) -> usize {
        let pool = self.pools.entry(pool).or_default();
        pool.push(item);
        pool.len() - 1
    }

    /// The `Run` of these items, shared with an equal one.
    pub fn run(&mut self, pool: &'static str, items: &[String]) -> String {
        format!("Run::new({}, {})", self.find_or_add(pool, items), items.len())
    }

    fn find_or_add(&mut self, pool: &'static str, items: &[String]) -> usize {
        let pool = self.pools.entry(pool).or_default();
        pool.windows(items.len().max(1)).position(|window| window == items).unwrap_or_else(|| {
            pool.extend_from_slice(items);
            pool.len() - items.len()
        })
    }

    pub fn row(&mut self, namespace: char, name: &str, availability: &str, meaning: &str) {
        let row =
            format!("Row {{ gate: {}, meaning: Meaning::{meaning} }}", self.gate(availability));
        self.names.entry(format!("{namespace}{name}")).or_default().push(row);
    }

    pub fn limit(&self, name: &str) -> usize {
        self.limits
            .iter()
            .position(|limit| limit == name)
            .unwrap_or_else(|| panic!("unknown limit {name}"))
    }

    pub fn gate(&mut self, clause: &str) -> String {
        const NEVER: &str = "u16::MAX";
        let mut from = [NEVER; 2];
        let mut until = [NEVER; 2];
        let mut extended = [None; 2];
        let mut stages = 0;
        let mut conditions = Vec::new();
        let mut extensions = Vec::new();

        for word in clause.split_whitespace() {
            let bare = word.trim_start_matches('+');
            if let Some(profile) = ["gl", "es"].iter().position(|prefix| bare.starts_with(prefix)) {
                let (first, last) = bare[2..].split_once('-').unwrap_or((&bare[2..], NEVER));
                until[profile] = until[profile].min(last);
                if bare == word {
                    from[profile] = first;
                } else {
                    extended[profile] = Some(first);
                }
            } else if let Some(stage) = STAGES.iter().position(|&stage| stage == word) {
                stages |= 1 << stage;
            } else if word.starts_with(char::is_lowercase) {
                conditions.push(format!("| Availability::{}", word.to_uppercase()));
            } else {
                extensions.push(format!("Extension::{}", constant_name(word)));
            }
        }

        let extended =
            extended.map(|first| first.unwrap_or(if extended == [None; 2] { "0" } else { NEVER }));
        let availability = format!(
            "Availability {{ from: [{}], until: [{}], extended: [{}], stages: {}, conditions: 0 {}, extensions: {} }}",
            from.join(", "),
            until.join(", "),
            extended.join(", "),
            if stages == 0 { u16::MAX } else { stages },
            conditions.concat(),
            self.run("Extension", &extensions),
        );
        format!("Gate({})", self.find_or_add("Availability", &[availability]))
    }

    pub fn render(mut self) -> String {
        let mut slots = vec![(0, 0); SLOTS];
        for (name, rows) in std::mem::take(&mut self.names) {
            let (first, tag) = slot_and_tag(name.as_bytes()[0], &name[1..]);
            let free = (first..SLOTS)
                .chain(0..first)
                .find(|&slot| slots[slot].0 == 0)
                .expect("SLOTS is too small");
            let text = self.text(&name[1..]);
            let start = self.pools.get("Row").map_or(0, Vec::len);
            let entry = format!(
                "Entry {{ namespace: b'{}', name: {text}, rows: Run::new({start}, {}) }}",
                &name[..1],
                rows.len()
            );
            self.pools.entry("Row").or_default().extend(rows);
            slots[free] = (self.push("Entry", entry) + 1, tag);
        }

        let mut out = format!(
            "// @generated\nconst TEXT: &str = {:?};\nstatic INDEX: [(u16, u16); SLOTS] = \
             {slots:?};\n",
            self.text
        );
        for (ty, items) in &self.pools {
            let count = items.len();
            let items = items.join(",\n");
            let _ =
                writeln!(out, "impl Pooled for {ty} {{ #[inline] fn all() -> &'static [Self] {{");
            let _ = writeln!(out, "static ALL: [{ty}; {count}] = [{items}]; &ALL }} }}");
        }

        let _ = writeln!(
            out,
            "impl Gate {{ pub const COUNT: usize = {}; }}",
            self.pools["Availability"].len()
        );
        for (ty, names) in
            [("Extension", &self.extensions), ("Limit", &self.limits), ("Feature", &self.features)]
        {
            let _ = writeln!(out, "impl {ty} {{ pub const COUNT: usize = {};", names.len());
            for (index, name) in names.iter().enumerate() {
                let _ = writeln!(out, "pub const {}: Self = Self({index});", constant_name(name));
            }
            out.push_str("}\n");
        }
        out
    }
}

pub fn constant_name(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name.into() }
}
