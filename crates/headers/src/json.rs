//! `spirv.json`. A grammar's names are letters, digits and `_`, so none needs an escape.

use crate::model::{Enumeration, Model};
use crate::{HeaderFile, NOTICE};

pub fn print(model: &Model<'_>) -> HeaderFile {
    let mut meta = vec![format!("\"Comment\": [[\"{NOTICE}\"]]")];
    for constant in model.constants() {
        meta.push(format!("\"{}\": {}", constant.name, constant.value));
    }
    let meta = block("\"meta\": {", meta);
    let enumerations = block("\"enum\": [", model.enumerations.iter().map(enumeration));
    HeaderFile {
        path: "spirv.json".into(),
        text: block("{", [block("\"spv\": {", [meta, enumerations])]) + "\n",
    }
}

fn enumeration(enumeration: &Enumeration<'_>) -> String {
    let values = enumeration
        .values
        .iter()
        .map(|(value, name)| format!("\"{}\": {value}", enumeration.identifier(name)));
    let ty = if enumeration.is_mask { "Bit" } else { "Value" };
    let fields = [
        format!("\"Name\": \"{}\"", enumeration.name),
        format!("\"Type\": \"{ty}\""),
        block("\"Values\": {", values),
    ];
    block("{", fields)
}

/// The items, indented, between `open` and the bracket that closes it.
fn block(open: &str, items: impl IntoIterator<Item = String>) -> String {
    let items = items.into_iter().collect::<Vec<_>>().join(",\n").replace('\n', "\n    ");
    format!("{open}\n    {items}\n{}", if open.ends_with('[') { ']' } else { '}' })
}
