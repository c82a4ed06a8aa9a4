//! From typed rows to the Rust expressions of the tables.

mod expressions;

use std::collections::HashMap;
use std::ops::Range;

use expressions::{mask, optional};

use crate::hash::Namespace;
use crate::rows::{
    Availability, Block, Definition, Function, Layout, Need, Owner, Position, Row, Variable,
};
use crate::tables::Tables;
use crate::vocabulary::{MIRRORED, VARIABLE_FLAG};

pub fn rust(rows: &[Row]) -> String {
    let mut emitter = Emitter { groups: groups(rows), ..Emitter::default() };
    for row in rows {
        emitter.row(row);
    }

    let Emitter { tables, mut items, .. } = emitter;
    for (ty, pool) in [
        ("Gate", "Availability"),
        ("Extension", "ExtensionRow"),
        ("Limit", "LimitRow"),
        ("Feature", "FeatureRow"),
    ] {
        items += &format!("impl {ty} {{ pub const COUNT: usize = {}; }}\n", tables.len(pool));
    }
    // A word that has lost its Rust item then fails at once, and not when a row first uses it.
    for vocabulary in MIRRORED {
        for (_, name) in vocabulary.entries() {
            items += &format!("const _: () = {{ let _ = {}::{name}; }};\n", vocabulary.rust_type);
        }
    }
    tables.render() + &items
}

/// Where the members of each group will lie in the table of variables. A block comes before them.
fn groups(rows: &[Row]) -> HashMap<String, Range<usize>> {
    let variables = rows.iter().filter_map(|row| match &row.definition {
        Definition::Variable(variable) => Some(variable),
        _ => None,
    });

    let mut groups = HashMap::new();
    for (position, variable) in variables.enumerate() {
        if let Owner::Group { name, .. } = &variable.owner {
            groups.entry(name.clone()).or_insert(position..position).end = position + 1;
        }
    }
    groups
}

#[derive(Default)]
struct Emitter {
    tables: Tables,
    /// The Rust items beside the tables.
    items: String,
    gates: HashMap<Availability, String>,
    groups: HashMap<String, Range<usize>>,
}

impl Emitter {
    fn row(&mut self, row: &Row) {
        let name = row.name.as_str();
        let gate = self.gate(&row.availability);
        let Some(meaning) = self.meaning(name, &gate, &row.definition) else { return };

        let (namespace, key) = match &row.definition {
            Definition::Extension { .. } => (Namespace::Extensions, format!("GL_{name}")),
            Definition::Attribute { .. } => (Namespace::Attributes, name.into()),
            // Layout qualifiers are looked up in lower case, as glslang ignores their case.
            Definition::Layout(_) => (Namespace::Layouts, name.to_lowercase()),
            Definition::Block(Block { instance: Some(instance), .. }) => {
                (Namespace::Names, instance.clone())
            }
            _ => (Namespace::Names, name.into()),
        };
        self.tables.define(namespace, &key, &gate, &meaning);
    }

    /// Adds a definition to its table. Gives its `Meaning`, if a shader can name it.
    fn meaning(&mut self, name: &str, gate: &str, definition: &Definition) -> Option<String> {
        Some(match definition {
            Definition::Extension { implies } => {
                let text = self.tables.text(&format!("GL_{name}"));
                let implies = self.extensions(implies);
                let fields = format!("name: {text}, implies: {implies}, gate: {gate}");
                let number = self.numbered("Extension", "ExtensionRow", name, &fields);
                format!("Extension(Extension({number}))")
            }
            Definition::Limit { default } => {
                let fields = format!("name: {}, default: {default}", self.tables.text(name));
                self.numbered("Limit", "LimitRow", name, &fields);
                return None;
            }
            Definition::Feature { about } => {
                let fields = format!("about: {}, gate: {gate}", self.tables.text(about));
                self.numbered("Feature", "FeatureRow", name, &fields);
                return None;
            }

            Definition::Type(ty) => format!("Type({ty})"),
            Definition::Template { class, scalar } => {
                format!("Template(Class::{class}, ScalarType::{scalar})")
            }
            Definition::Struct { fields } => {
                let fields: Vec<_> = fields
                    .iter()
                    .map(|(ty, name)| {
                        format!("Field {{ ty: {ty}, name: {} }}", self.tables.text(name))
                    })
                    .collect();
                let fields = format!(
                    "name: {}, fields: {}",
                    self.tables.text(name),
                    self.tables.run("Field", fields)
                );
                format!("Struct({})", self.add("StructRow", &fields))
            }

            Definition::Qualifier { kind, value } => {
                format!("Qualifier(Word::{kind}({kind}::{value}))")
            }
            Definition::Statement { opcode } => format!("Statement(Op({opcode}))"),
            Definition::Reserved => "Reserved".into(),
            Definition::Special(special) => format!("Special(Special::{special})"),
            Definition::Attribute { place, value, takes_number } => {
                format!("Attribute(AttributePlace::{place}, {value}, {takes_number})")
            }
            Definition::Layout(layout) => self.layout(name, layout),

            Definition::Constant { ty, values } => {
                let values = self.tables.run("Value", values.iter().map(ToString::to_string));
                format!(
                    "Constant({})",
                    self.add("ConstantRow", &format!("ty: {ty}, values: {values}"))
                )
            }
            Definition::Variable(variable) => return self.variable(name, gate, variable),
            Definition::Block(block) => return self.block(name, gate, block),
            Definition::Function(function) => self.function(function),
        })
    }

    /// Adds a structure with these fields to its table, and gives the `At` that refers to it.
    fn add(&mut self, pool: &'static str, fields: &str) -> String {
        format!("At::new({})", self.tables.push(pool, format!("{pool} {{ {fields} }}")))
    }

    /// Adds a structure to its table, and a constant of the type `ty` that holds its number.
    fn numbered(&mut self, ty: &str, pool: &'static str, name: &str, fields: &str) -> usize {
        let number = self.tables.push(pool, format!("{pool} {{ {fields} }}"));
        // An identifier cannot start with a digit, as `3DL_array_objects` does.
        let prefix = if name.starts_with(char::is_numeric) { "_" } else { "" };
        self.items +=
            &format!("impl {ty} {{ pub const {prefix}{name}: Self = Self({number}); }}\n");
        number
    }

    fn extensions(&mut self, numbers: &[Position]) -> String {
        self.tables.run("Extension", numbers.iter().map(|number| format!("Extension({number})")))
    }

    fn gate(&mut self, availability: &Availability) -> String {
        if let Some(gate) = self.gates.get(availability) {
            return gate.clone();
        }

        let versions = |versions: [Option<u16>; 2]| versions.map(|first| first.unwrap_or(u16::MAX));
        // Without a `+` version, an extension adds the row to every version of both languages.
        let extended = match availability.extended {
            [None, None] => [0, 0],
            listed => versions(listed),
        };
        // Sorted, so that lines which differ only in their order share a gate.
        let mut stages = availability.stages.clone();
        stages.sort_unstable();
        let stages = match stages.as_slice() {
            [] => "u16::MAX".into(),
            listed => mask(listed, |stage| format!("1 << Stage::{stage} as u16")),
        };

        let entry = format!(
            "Availability {{ from: {:?}, until: {:?}, extended: {extended:?}, stages: {stages}, \
             conditions: {}, extensions: {} }}",
            versions(availability.from),
            versions(availability.until),
            mask(&availability.conditions, |condition| format!("Availability::{condition}")),
            self.extensions(&availability.extensions),
        );
        let gate = format!("Gate({})", self.tables.find_or_add("Availability", vec![entry]));
        self.gates.insert(availability.clone(), gate.clone());
        gate
    }

    fn layout(&mut self, name: &str, layout: &Layout) -> String {
        let fields = format!(
            "name: {}, key: Key::{}, value: {}, storages: {}, places: {}",
            self.tables.text(name),
            layout.key,
            layout.value,
            mask(&layout.storages, |storage| format!("1 << Storage::{storage} as u32")),
            mask(&layout.places, |place| format!("Place::{place} as u8")),
        );
        format!("Layout({})", self.add("LayoutRow", &fields))
    }

    fn needs(&mut self, needs: &[Need]) -> String {
        let need = |need: &Need| match need {
            Need::Capability(value) => format!("Need::Capability(Capability({value}))"),
            Need::Extension(name) => format!("Need::Extension({})", self.tables.text(name)),
        };
        let needs: Vec<_> = needs.iter().map(need).collect();
        self.tables.run("Need", needs)
    }

    fn variable(&mut self, name: &str, gate: &str, variable: &Variable) -> Option<String> {
        let (storage, group) = match &variable.owner {
            Owner::Storage(storage) => (*storage, ""),
            Owner::Group { name, .. } => ("None", name.as_str()),
        };
        let has = |word: &str| variable.traits.others.contains(&word);
        let mut flags = String::from("Flags::NONE");
        for (_, flag) in VARIABLE_FLAG.entries().filter(|(_, flag)| has(flag)) {
            flags += &format!(".with(Flags::{flag})");
        }

        let fields = format!(
            "name: {}, group: {}, gate: {gate}, storage: Storage::{storage}, ty: {}, \
             built_in: {}, flags: {flags}, precision: Precision::{}, limit: {}, needs: {}, \
             redeclarable: {}, arrayed_only: {}, outputs_only: {}",
            self.tables.text(name),
            self.tables.text(group),
            variable.ty,
            optional("BuiltIn", variable.built_in),
            variable.traits.precision.unwrap_or("None"),
            optional("Limit", variable.max_length),
            self.needs(&variable.needs),
            has("redeclarable"),
            has("arrayed_only"),
            has("outputs_only"),
        );
        let row = self.add("VariableRow", &fields);
        match variable.owner {
            Owner::Storage(_) => Some(format!("Variable({row})")),
            Owner::Group { is_global: true, .. } => Some(format!("Member({row})")),
            Owner::Group { is_global: false, .. } => None,
        }
    }

    fn block(&mut self, name: &str, gate: &str, block: &Block) -> Option<String> {
        let members = self.groups.get(&block.group).cloned().unwrap_or_default();
        let fields = format!(
            "storage: Storage::{}, name: {}, instance: {}, group: {}, members: Run::new({}, {}), \
             gate: {gate}, per_primitive: {}",
            block.storage,
            self.tables.text(name),
            self.tables.text(block.instance.as_deref().unwrap_or_default()),
            self.tables.text(&block.group),
            members.start,
            members.len(),
            block.is_per_primitive,
        );
        let row = self.add("BlockRow", &fields);
        block.instance.is_some().then(|| format!("Block({row})"))
    }

    fn function(&mut self, function: &Function) -> String {
        let lowering = &function.lowering;
        let fields = format!(
            "parameters: {}, result: {}, scalars: {}, shapes: {}, hook: Hook::{}, set: Set::{}, \
             codes: {:?}, operands: {}, needs: {}, traits: {}, precision: Precision::{}",
            self.tables.run("Parameter", function.parameters.iter().map(ToString::to_string)),
            function.result,
            mask(&function.scalars, |scalar| format!("1 << ScalarType::{scalar} as u32")),
            mask(&function.shapes, |shape| format!("{shape}.bit()")),
            lowering.hook,
            lowering.set,
            lowering.codes,
            self.tables.run("Operand", lowering.operands.iter().map(ToString::to_string)),
            self.needs(&function.needs),
            mask(&function.traits.others, |name| format!("FunctionRow::{name}")),
            function.traits.precision.unwrap_or("None"),
        );
        format!("Function({})", self.add("FunctionRow", &fields))
    }
}
