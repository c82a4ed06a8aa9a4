//! `fn` rows: signatures and lowerings.

use crate::expand::Line;
use crate::rows::number;
use crate::tables::Tables;

const ROLES: [&str; 24] = [
    "coord",
    "proj",
    "proj4",
    "icoord",
    "compare",
    "bias",
    "lod",
    "level",
    "sample",
    "dx",
    "dy",
    "offset",
    "offsets",
    "component",
    "clamp",
    "texel",
    "datum",
    "size",
    "scope",
    "storage",
    "semantics",
    "lane",
    "cluster",
    "index",
];
const MODES: [&str; 7] = ["const", "out", "inout", "ref", "atomic", "memory", "interpolant"];
const TRAITS: [&str; 10] = [
    "splat",
    "scalars",
    "first",
    "reads",
    "writes",
    "subgroup",
    "placed",
    "interlock",
    "cooperative",
    "late",
];
const SETS: [(&str, &str); 5] = [
    ("glsl", "GLSLstd450"),
    ("trinary", "AMD_shader_trinary_minmax"),
    ("gcn", "AMD_gcn_shader"),
    ("ballot", "AMD_shader_ballot"),
    ("vertex", "AMD_shader_explicit_vertex_parameter"),
];

/// What `*` stands for: the name, capitalized, without `gl_` and its vendor.
pub fn stem(name: &str) -> String {
    let name = name.trim_start_matches("gl_");
    let name = ["EXT", "NV", "ARB", "AMD", "QCOM", "ARM"]
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .unwrap_or(name);
    name[..1].to_uppercase() + &name[1..]
}

pub fn image_kind(word: &str) -> Option<&'static str> {
    let kinds = [
        ("sampler", "Combined"),
        ("texture", "Texture"),
        ("image", "Storage"),
        ("subpassInput", "Subpass"),
        ("attachmentEXT", "Attachment"),
    ];
    kinds.iter().find(|pair| pair.0 == word).map(|pair| pair.1)
}

pub fn image_shape(word: &str) -> String {
    let shadow = word.ends_with("Shadow");
    let arrayed = word.contains("Array");
    let dimensions = match word.trim_end_matches("Shadow").trim_end_matches("Array") {
        "1D" => "One",
        "2D" | "-" => "Two",
        "3D" => "Three",
        "2DRect" => "Rect",
        "2DMS" | "MS" => "Multisample",
        "ExternalOES" => "External",
        "External2DY2YEXT" => "Yuv",
        other => other,
    };
    format!("ImageShape::new(Dimensions::{dimensions}, {arrayed}, {shadow})")
}

pub fn precision(words: &[&str]) -> &'static str {
    let precisions = [
        ("lowp", "Precision::Low"),
        ("mediump", "Precision::Medium"),
        ("highp", "Precision::High"),
    ];
    precisions.iter().find(|pair| words.contains(&pair.0)).map_or("Precision::None", |pair| pair.1)
}

pub fn needs(tables: &mut Tables, words: &[&str]) -> String {
    let need = |name: &str| match name.starts_with("SPV_") {
        true => format!("Need::Extension({})", tables.text(name)),
        false => format!("Need::Capability(Capability::{name})"),
    };
    let needs: Vec<_> = words.iter().filter_map(|word| word.strip_prefix('+')).map(need).collect();
    tables.run("Need", &needs)
}

pub fn pattern(tables: &Tables, text: &str) -> String {
    let (text, extent) = match text.trim_end_matches(']').split_once('[') {
        None => (text, "None".into()),
        Some((text, "")) => (text, "Any".into()),
        Some((text, size)) if size.starts_with("Max") => {
            (text, format!("Limit(Limit({}))", tables.limit(size)))
        }
        Some((text, size)) => (text, format!("Fixed({size})")),
    };
    let (name, shape) = text.split_once(':').unwrap_or((text, ""));
    let (base, own_shape) = match name {
        "T" | "signed" | "unsigned" | "any" | "string" | "function" => (stem(name), "One".into()),
        _ if ROLES.contains(&name) => (format!("Role(Role::{})", stem(name)), "One".into()),
        _ if name.starts_with('$') => (format!("Argument({})", &name[1..]), "One".into()),
        _ => match name.split_once('<').and_then(|(kind, _)| image_kind(kind)) {
            Some(kind) => (format!("Image(ImageKind::{kind})"), "One".into()),
            None => {
                tables.types.get(name).unwrap_or_else(|| panic!("unknown type `{name}`")).clone()
            }
        },
    };
    let shapes = [
        ("g", "General"),
        ("n", "Vector"),
        ("long", "Long"),
        ("CxR", "Matrix"),
        ("RxC", "Transposed"),
        ("CxC", "Square"),
        ("C", "Columns"),
        ("R", "Rows"),
    ];
    let shape = match shapes.iter().find(|pair| pair.0 == shape) {
        Some(pair) => pair.1.into(),
        None if shape.is_empty() => own_shape,
        None => format!("Fixed(0, {shape})"),
    };
    format!("Pattern {{ base: Base::{base}, shape: Shape::{shape}, extent: Extent::{extent} }}")
}

fn parameter(tables: &Tables, text: &str) -> String {
    let (mode, text) =
        text.split_once(' ').filter(|(mode, _)| MODES.contains(mode)).unwrap_or(("in", text));
    let (text, count) = match (text.strip_suffix("..."), text.strip_suffix('?')) {
        (Some(text), _) => (if text.is_empty() { "any" } else { text }, "Many"),
        (_, Some(text)) => (text, "Optional"),
        _ => (text, "One"),
    };
    format!(
        "Parameter {{ ty: {}, mode: Mode::{}, count: Count::{count} }}",
        pattern(tables, text),
        stem(mode)
    )
}

fn operand(word: &str) -> Option<String> {
    let (sigil, rest) = word.split_at(1);
    Some(match (sigil, rest.split_once(':'), rest.split_once("..")) {
        ("$", _, Some((first, last))) => {
            format!("Values({first}, {})", if last.is_empty() { "255" } else { last })
        }
        ("$", ..) => format!("Values({rest}, {rest})"),
        ("&", Some((array, index)), _) => format!("Element({array}, {index})"),
        ("&", ..) => format!("Values({rest}, {rest})"),
        ("@", Some((index, storage)), _) => format!("Located({index}, Storage::{storage})"),
        ("#", ..) if rest.starts_with('$') => format!("LiteralOf({})", &rest[1..]),
        ("#", ..) => format!("Literal({})", number(rest)),
        ("%", ..) => format!("Constant({})", number(rest)),
        ("?", ..) => format!("Flag({rest})"),
        (">", ..) => format!("Result({rest})"),
        ("l", Some((_, index)), _) => format!("LoadAccess({index})"),
        ("s", Some((_, index)), _) => format!("StoreAccess({index})"),
        _ if word == "signs" => "Signs".into(),
        _ if word == "none" => "Values(255, 255)".into(),
        _ => return None,
    })
}

pub fn add(tables: &mut Tables, line: &Line) {
    let (signature, lowering) = line.text.split_once(" = ").expect("a lowering");
    let (head, rest) = signature.split_once('(').expect("parameters");
    let (parameters, result) = rest.rsplit_once(") ").expect("a result");
    let (name, scalars) = head.trim_end_matches('>').split_once('<').unwrap_or((head, ""));
    let scalar_bit =
        |name: &str| format!("| 1 << {} as u32", &tables.types[name].0["Scalar".len()..]);
    let scalars: String = scalars.split_whitespace().map(scalar_bit).collect();
    let shapes = parameters
        .split_once('<')
        .and_then(|(_, rest)| rest.split_once('>'))
        .map_or("", |pair| pair.0);
    let shapes: String =
        shapes.split_whitespace().map(|shape| format!("| {}.bit()", image_shape(shape))).collect();
    let parameters = parameters.split(", ").filter(|text| !text.is_empty());
    let parameters: Vec<_> =
        parameters.map(|text| parameter(tables, if text == "R" { result } else { text })).collect();

    let mut words: Vec<&str> = lowering.split_whitespace().collect();
    let hook = words[0].strip_prefix("hook.").inspect(|_| _ = words.remove(0)).unwrap_or("None");
    let codes = words.first().filter(|word| {
        word.starts_with(|c: char| c.is_uppercase() || "*-".contains(c))
            || word.contains('.') && operand(word).is_none()
    });
    let (set, codes) = codes.map_or(("", "-"), |word| word.split_once('.').unwrap_or(("", word)));
    let ty = SETS.iter().find(|pair| pair.0 == set).map_or("Op", |pair| pair.1);
    let code = |code: &str| {
        if code == "-" {
            "0".into()
        } else {
            format!("{ty}::{}.0 as u16", code.replace('*', &stem(name)))
        }
    };

    let mut codes: Vec<String> = codes.split('/').map(code).collect();
    codes.resize(4, codes[codes.len() - 1].clone());
    let operands: Vec<_> = words
        .iter()
        .filter_map(|word| operand(word))
        .map(|operand| format!("Operand::{operand}"))
        .collect();
    let traits: String = TRAITS
        .iter()
        .filter(|word| words.contains(word))
        .map(|word| format!("| FunctionRow::{}", word.to_uppercase()))
        .collect();
    let row = format!(
        "FunctionRow {{ parameters: {}, result: {}, scalars: 0 {scalars}, shapes: 0 {shapes}, hook: Hook::{hook}, set: Set::{}, \
         codes: [{}], operands: {}, needs: {}, traits: 0 {traits}, precision: {} }}",
        tables.run("Parameter", &parameters),
        pattern(tables, result),
        if set.is_empty() { "Core".into() } else { stem(set) },
        codes.join(", "),
        tables.run("Operand", &operands),
        needs(tables, &words),
        precision(&words),
    );
    let meaning = format!("Function(At::new({}))", tables.push("FunctionRow", row));
    tables.row('n', name, &line.availability, &meaning);
}
