//! The tables under construction. Each entry is the Rust expression for it.

use std::collections::{BTreeMap, HashMap};

use crate::hash::{Namespace, SLOTS, slot_and_tag};

#[derive(Default)]
pub struct Tables {
    /// All strings, end to end.
    text: String,
    /// The entries of each table, by the name of their type.
    pools: BTreeMap<&'static str, Vec<String>>,
    /// Where each run starts in its pool.
    runs: HashMap<(&'static str, Vec<String>), usize>,
    /// The `Row`s of each name.
    names: BTreeMap<(Namespace, String), Vec<String>>,
}

impl Tables {
    /// The `Text` of a string, which shares its bytes with any earlier one that contains it.
    pub fn text(&mut self, text: &str) -> String {
        let start = self.text.find(text).unwrap_or_else(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("Text({start}, {})", text.len())
    }

    /// Adds an entry to a table, and gives its position.
    pub fn push(&mut self, pool: &'static str, item: String) -> usize {
        let pool = self.pools.entry(pool).or_default();
        pool.push(item);
        pool.len() - 1
    }

    /// The `Run` of these entries, shared with an equal one.
    pub fn run(&mut self, pool: &'static str, items: impl IntoIterator<Item = String>) -> String {
        let items: Vec<String> = items.into_iter().collect();
        let length = items.len();
        format!("Run::new({}, {length})", self.find_or_add(pool, items))
    }

    /// Where these entries stand side by side in a table.
    pub fn find_or_add(&mut self, name: &'static str, items: Vec<String>) -> usize {
        let pool = self.pools.entry(name).or_default();
        *self.runs.entry((name, items)).or_insert_with_key(|(_, items)| {
            let found = pool.windows(items.len().max(1)).position(|window| window == items);
            found.unwrap_or_else(|| {
                pool.extend_from_slice(items);
                pool.len() - items.len()
            })
        })
    }

    /// Gives a name one more meaning.
    pub fn define(&mut self, namespace: Namespace, name: &str, gate: &str, meaning: &str) {
        let row = format!("Row {{ gate: {gate}, meaning: Meaning::{meaning} }}");
        self.names.entry((namespace, name.into())).or_default().push(row);
    }

    pub fn len(&self, pool: &str) -> usize {
        self.pools.get(pool).map_or(0, Vec::len)
    }

    /// Adds an `Entry` for each name, and gives the hash table that finds them.
    fn index(&mut self) -> Vec<(usize, u16)> {
        // A search for an unknown name ends only at a free slot.
        assert!(self.names.len() < SLOTS, "`SLOTS` in src/builtins/hash.rs is too small");
        const FREE: (usize, u16) = (0, 0);
        let mut slots = vec![FREE; SLOTS];

        for ((namespace, name), rows) in std::mem::take(&mut self.names) {
            let entry = format!(
                "Entry {{ namespace: {}, name: {}, rows: Run::new({}, {}) }}",
                namespace as u8,
                self.text(&name),
                self.len("Row"),
                rows.len()
            );
            self.pools.entry("Row").or_default().extend(rows);

            let (mut slot, tag) = slot_and_tag(namespace as u8, &name);
            while slots[slot] != FREE {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = (self.push("Entry", entry) + 1, tag);
        }
        slots
    }

    pub fn render(mut self) -> String {
        let slots = self.index();
        let mut out = format!("// @generated\nconst TEXT: &str = {:?};\n", self.text);
        out += &format!("static INDEX: [(u16, u16); SLOTS] = {slots:?};\n");
        for (ty, items) in &self.pools {
            out += &format!("impl Pooled for {ty} {{ #[inline] fn all() -> &'static [Self] {{\n");
            out += &format!(
                "static ALL: [{ty}; {}] = [{}]; &ALL }} }}\n",
                items.len(),
                items.join(",\n")
            );
        }
        out
    }
}
