//! Each kind of row but `fn`.

use crate::expand::Line;
use crate::functions::{self, image_shape, needs, pattern, precision, stem};
use crate::tables::{Tables, constant_name};

pub fn add(tables: &mut Tables, line: &Line) {
    let words: Vec<&str> = line.text.split_whitespace().collect();
    let name = words[0];
    let when = line.availability.as_str();
    match line.kind.as_str() {
        "extension" => {
            let implied: Vec<_> = words
                .iter()
                .skip(2)
                .map(|word| format!("Extension::{}", constant_name(word)))
                .collect();
            let full = format!("GL_{name}");
            let text = tables.text(&full);
            let implies = tables.run("Extension", &implied);
            let gate = tables.gate(when);
            tables.extensions.push(name.into());

            let index = tables.push(
                "ExtensionRow",
                format!("ExtensionRow {{ name: {text}, implies: {implies}, gate: {gate} }}"),
            );
            tables.row('x', &full, when, &format!("Extension(Extension({index}))"));
        }
        "limit" => {
            for pair in words.chunks(2) {
                let row =
                    format!("LimitRow {{ name: {}, default: {} }}", tables.text(pair[0]), pair[1]);
                tables.push("LimitRow", row);
                tables.limits.push(pair[0].into());
            }
        }
        "feature" => {
            let about = tables.text(line.text[name.len()..].trim().trim_matches('"'));
            let row = format!("FeatureRow {{ about: {about}, gate: {} }}", tables.gate(when));
            tables.push("FeatureRow", row);
            tables.features.push(name.into());
        }
        "scalar" => {
            numeric(tables, when, name, words[3], 0, 0);
            for rows in 2..=4 {
                numeric(tables, when, &format!("{}{rows}", words[1]), words[3], 0, rows);
                numeric(tables, when, &format!("{}{rows}", words[2]), words[3], rows, rows);
                for columns in 2..=4 {
                    numeric(
                        tables,
                        when,
                        &format!("{}{columns}x{rows}", words[2]),
                        words[3],
                        columns,
                        rows,
                    )
                }
            }
        }
        "type" if words.len() == 4 => {
            numeric(
                tables,
                when,
                name,
                words[1],
                words[2].parse().expect("columns"),
                words[3].parse().expect("rows"),
            );
        }
        "type" => exact(tables, when, name, &format!("Type::simple(Simple::{})", words[1])),
        "opaque" => {
            for prefix in name.split(',').map(|prefix| prefix.trim_matches('-')) {
                let scalar =
                    [("i", "I32"), ("u", "U32"), ("f16", "F16"), ("i64", "I64"), ("u64", "U64")];
                let scalar =
                    scalar.iter().find(|pair| pair.0 == prefix).map_or("F32", |pair| pair.1);
                let kind = functions::image_kind(words[1]).expect("an image kind");
                let shape = image_shape(words[2]);
                let ty = format!(
                    "Type::image(ScalarType::{scalar}, Image::new(ImageKind::{kind}, {shape}))"
                );
                exact(
                    tables,
                    when,
                    &format!("{prefix}{}{}", words[1], words[2].trim_matches('-')),
                    &ty,
                );
            }
        }
        "template" => {
            tables.types.insert(name.into(), (format!("Class(Class::{})", words[1]), "One".into()));
            let scalar = words.get(2).unwrap_or(&"Bool");
            tables.row(
                'n',
                name,
                when,
                &format!("Template(Class::{}, ScalarType::{scalar})", words[1]),
            );
        }
        "struct" => {
            let fields = line.text[name.len() + 1..]
                .split(", ")
                .map(|field| field.split_once(' ').expect("a type and a name"));
            let fields: Vec<_> = fields
                .map(|(ty, name)| {
                    format!("Field {{ ty: {}, name: {} }}", pattern(tables, ty), tables.text(name))
                })
                .collect();
            let row = format!(
                "StructRow {{ name: {}, fields: {} }}",
                tables.text(name),
                tables.run("Field", &fields)
            );
            let index = tables.push("StructRow", row);
            tables.types.insert(name.into(), (format!("Struct(At::new({index}))"), "One".into()));
            tables.row('n', name, when, &format!("Struct(At::new({index}))"));
        }
        "qualifier" => {
            let (kind, value) = words[1].split_once('.').expect("a kind and a value");
            tables.row('n', name, when, &format!("Qualifier(Word::{kind}({kind}::{value}))"));
        }
        "statement" => tables.row('n', name, when, &format!("Statement(Op::{})", words[1])),
        "reserved" => tables.row('n', name, when, "Reserved"),
        "special" => tables.row('n', name, when, &format!("Special(Special::{})", words[1])),
        "attribute" => {
            let meaning = format!(
                "Attribute(AttributePlace::{}, {}, {})",
                words[1],
                number(words[2]),
                words.len() > 3
            );
            tables.row('a', name, when, &meaning);
        }
        "layout" => layout(tables, line, &words),
        "const" => {
            let value = |word: &&str| match word.contains('*') {
                true => format!(
                    "Value::Limit(Limit({}))",
                    tables.limit(&word.replace('*', &stem(words[1])))
                ),
                false => format!("Value::Number({word})"),
            };

            let values: Vec<_> = words[3..].iter().map(value).collect();
            let row = format!(
                "ConstantRow {{ ty: {}, values: {} }}",
                pattern(tables, name),
                tables.run("Value", &values)
            );
            let index = tables.push("ConstantRow", row);
            tables.row('n', words[1], when, &format!("Constant(At::new({index}))"));
        }
        "in" | "out" | "uniform" => {
            let index = variable(tables, when, &line.kind, "", &words);
            tables.row('n', words[1], when, &format!("Variable(At::new({index}))"));
        }
        "member" => {
            let index = variable(tables, when, "none", name, &words[1..]);
            if name == "Vertex" {
                tables.row('n', words[2], when, &format!("Member(At::new({index}))"));
            }
        }
        "block" => {
            let [block, instance, group] =
                [words[1], words[2].trim_matches('-'), words[3]].map(|word| tables.text(word));
            let storage = stem(name);
            let gate = tables.gate(when);
            let per_primitive = words.len() > 4;
            let row = format!(
                "BlockRow {{ storage: Storage::{storage}, name: {block}, instance: {instance}, group: {group}, gate: {gate}, per_primitive: {per_primitive} }}"
            );
            let meaning = format!("Block(At::new({}))", tables.push("BlockRow", row));
            if words[2] != "-" {
                tables.row('n', words[2], when, &meaning);
            }
        }
        "fn" => functions::add(tables, line),
        other => panic!("unknown kind of row `{other}`"),
    }
}

/// A number, or an enumerant such as `Scope.Device`.
pub fn number(word: &str) -> String {
    word.split_once('.').map_or(word.into(), |(kind, name)| format!("{kind}::{name}.0"))
}

fn numeric(tables: &mut Tables, when: &str, name: &str, scalar: &str, columns: u8, rows: u8) {
    if !name.starts_with('-') {
        tables.types.insert(
            name.into(),
            (format!("Scalar(ScalarType::{scalar})"), format!("Fixed({columns}, {rows})")),
        );
        tables.row(
            'n',
            name,
            when,
            &format!("Type(Type::numeric(ScalarType::{scalar}, {columns}, {rows}))"),
        );
    }
}

fn exact(tables: &mut Tables, when: &str, name: &str, ty: &str) {
    tables.types.insert(name.into(), (format!("Exact({ty})"), "One".into()));
    tables.row('n', name, when, &format!("Type({ty})"));
}

fn layout(tables: &mut Tables, line: &Line, words: &[&str]) {
    let masks: Vec<&str> = line.text.split(" : ").collect();
    let storages: String =
        masks[1].split(' ').map(|storage| format!("| 1 << Storage::{storage} as u32")).collect();
    let places: String =
        masks[2].split(' ').map(|place| format!("| Place::{} as u8", stem(place))).collect();
    let value = match words[2] {
        "=" => "None".into(),
        packing if packing.starts_with("Packing.") => {
            format!("Some({} as u32)", packing.replace('.', "::"))
        }
        word => format!("Some({})", number(word)),
    };
    let name = tables.text(words[0]);
    let key = words[1];
    let row = format!(
        "LayoutRow {{ name: {name}, key: Key::{key}, value: {value}, storages: 0 {storages}, places: 0 {places} }}"
    );
    let meaning = format!("Layout(At::new({}))", tables.push("LayoutRow", row));
    tables.row('l', &words[0].to_lowercase(), &line.availability, &meaning);
}

fn variable(tables: &mut Tables, when: &str, storage: &str, group: &str, words: &[&str]) -> usize {
    let built_in = match words.get(3) {
        None | Some(&"-") => "None".into(),
        Some(word) => format!("Some(BuiltIn::{})", word.replace('*', &stem(words[1]))),
    };
    let rest = words.get(4..).unwrap_or_default();
    let has = |word: &str| rest.contains(&word);
    let flags =
        [("flat", "FLAT"), ("patch", "PATCH"), ("perview", "PER_VIEW"), ("volatile", "VOLATILE")];
    let flags: String = flags
        .iter()
        .filter(|pair| has(pair.0))
        .map(|pair| format!(".with(Flags::{})", pair.1))
        .collect();
    let limit = rest.iter().find(|word| word.starts_with("Max")).map(|word| tables.limit(word));
    let row = format!(
        "VariableRow {{ name: {}, group: {}, gate: {}, storage: Storage::{}, ty: {}, built_in: {built_in}, flags: Flags::NONE{flags}, \
         precision: {}, limit: {}, needs: {}, redeclarable: {}, arrayed_only: {}, outputs_only: {} }}",
        tables.text(words[1]),
        tables.text(group),
        tables.gate(when),
        stem(storage),
        pattern(tables, words[0]),
        precision(rest),
        limit.map_or("None".into(), |limit| format!("Some(Limit({limit}))")),
        needs(tables, rest),
        has("redeclarable"),
        has("arrayed"),
        has("outputs"),
    );
    tables.push("VariableRow", row)
}
