//! The tables of an analysis, and the codes of its reports.

use spirant_glsl::{Analysis, DefinitionKind, Detail, Options, SourceTables, Unit, analyze};
use spirant_syntax::{Code, FileId, IncludeRequest, Location, Source};

const HEADER: &str = "\
#define SCALE 2.0
struct Light { vec3 direction; float power; }; // One of many.
float square(float base);
";

/// It has a missing include, an undeclared name, a wrong type and a syntax error.
const SHADER: &str = "\
#version 450
#include \"lights.glsl\"
#include \"missing.glsl\"
#define TWICE(x) ((x) * SCALE + bias)
layout(binding = 0) uniform Scene { Light sun; } scene;
layout(push_constant) uniform Push { float bias; };
layout(location = 0) out vec4 colour;
#ifndef SCALE
skipped text /* with a comment */
#endif
float square(float value) { return value * value; }
int square(int whole) { return whole * whole; }
void main() {
    float shade = TWICE(scene.sun.power) + square(gl_FragCoord.x);
    int wrong = square(nowhere);
    bool mismatch = shade;
    shade = = 1;
    { uint shade = square(gl_MaxDrawBuffers); colour = vec4(max(shade, 1u)); }
    colour.xy = vec2(shade, __LINE__);
}
";

fn analysis_of(text: &str, detail: Detail) -> Analysis {
    let mut includer = |request: &IncludeRequest<'_>| match request.name {
        "lights.glsl" => Ok(Source::new(request.name, HEADER)),
        _ => Err("there is no such file".to_owned()),
    };
    let units = vec![Unit::new(Source::new("a.frag", text))];
    analyze(units, &Options::default(), &mut includer, detail)
}

fn tables_of(text: &str) -> SourceTables {
    analysis_of(text, Detail::Tables).tables.unwrap()
}

/// A place as `file:line:column`.
fn place(tables: &SourceTables, location: &Location) -> String {
    let (_, source) = tables.files().nth(location.file.0 as usize).unwrap();
    let before = &source.text[..location.bytes.start];
    let column = before.len() - before.rfind('\n').map_or(0, |end| end + 1) + 1;
    format!("{}:{}:{column}", source.name, before.matches('\n').count() + 1)
}

fn texts<'t>(tables: &'t SourceTables, locations: &[Location]) -> Vec<&'t str> {
    locations.iter().map(|location| tables.text(location).unwrap()).collect()
}

#[test]
fn each_name_has_its_definition_and_its_type() {
    let tables = tables_of(SHADER);
    let mut listing = String::new();
    for occurrence in tables.occurrences() {
        let definition = &tables.definitions()[occurrence.definition];
        assert_eq!(tables.text(&occurrence.location), Some(definition.name.as_str()));

        let origin = match &definition.location {
            Some(location) if *location == occurrence.location => "here".into(),
            Some(location) => place(&tables, location),
            None => "built in".into(),
        };
        let ty = definition.ty.as_deref().unwrap_or("-");
        let at = place(&tables, &occurrence.location);
        listing += &format!("{at} {} {:?} {ty}, {origin}\n", definition.name, definition.kind);
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn no_name_of_the_code_is_left_out() {
    let tables = tables_of(SHADER);
    let code = SHADER.find("float square").unwrap();
    let mut unresolved = Vec::new();
    for word in SHADER[code..].split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
        let offset = word.as_ptr().addr() - SHADER.as_ptr().addr();
        let is_name = word.starts_with(|first: char| !first.is_numeric());
        if is_name && tables.definition_at(FileId(0), offset).is_none() {
            unresolved.push(word);
        }
    }

    // Keywords, swizzles, the undeclared name, and the statement that cannot be parsed.
    assert_eq!(unresolved, ["return", "return", "x", "nowhere", "shade", "xy"]);
}

#[test]
fn reports_have_codes_and_a_missing_include_ends_only_a_build() {
    let codes = |detail| -> Vec<Code> {
        analysis_of(SHADER, detail).reports.iter().map(|report| report.code).collect()
    };
    assert_eq!(codes(Detail::Reports), [Code::Include]);
    assert_eq!(
        codes(Detail::Tables),
        [Code::Include, Code::UndeclaredName, Code::TypeMismatch, Code::Syntax]
    );
    assert!(analysis_of(SHADER, Detail::Reports).tables.is_none());
}

#[test]
fn an_expression_has_its_type() {
    let tables = tables_of(SHADER);
    let around = |context: &str, mark: char| {
        let offset = SHADER.find(context).unwrap() + context.find(mark).unwrap();
        let (location, ty) = tables.expression_at(FileId(0), offset)?;
        Some((tables.text(location)?, ty))
    };
    assert_eq!(around("colour.xy", 'x'), Some(("colour.xy", "vec2")));
    assert_eq!(around("scene.sun.power", 'u'), Some(("scene.sun", "Light")));
    assert_eq!(around("value * value", '*'), Some(("value * value", "float")));
    assert_eq!(around("shade, 1u", ','), Some(("max(shade, 1u)", "uint")));
    assert_eq!(around("nowhere", 'n'), None);
}

#[test]
fn includes_skipped_lines_and_comments_are_kept() {
    let tables = tables_of(SHADER);
    let includes: Vec<_> = tables
        .includes()
        .iter()
        .map(|include| (tables.text(&include.location).unwrap(), include.file))
        .collect();
    assert_eq!(includes, [("\"lights.glsl\"", Some(FileId(1))), ("\"missing.glsl\"", None)]);
    assert_eq!(texts(&tables, tables.inactive_regions()), ["skipped text /* with a comment */\n"]);
    assert_eq!(texts(&tables, tables.comments()), ["/* with a comment */", "// One of many."]);
}

#[test]
fn locations_count_the_bytes_as_they_were_given() {
    let text = "#version 450\r\n#line 90\r\n// é\r\nfloat \\\r\nlev\\\r\nel\\\r\n;\r\n\
        void main() { level; }";
    let tables = tables_of(text);
    let definition = tables.definition_at(FileId(0), text.rfind("level").unwrap()).unwrap();
    assert_eq!(definition.kind, DefinitionKind::Global);
    assert_eq!(tables.text(definition.location.as_ref().unwrap()), Some("lev\\\r\nel"));
    assert_eq!(texts(&tables, tables.comments()), ["// é"]);
}

#[test]
fn a_shader_that_is_half_typed_has_tables() {
    for end in 0..SHADER.len() {
        let tables = tables_of(&SHADER[..end]);
        for occurrence in tables.occurrences() {
            let name = &tables.definitions()[occurrence.definition].name;
            assert_eq!(tables.text(&occurrence.location), Some(name.as_str()), "after {end} bytes");
        }
    }
}

/// The page is the promise that the codes are stable. `BLESS=1` rewrites its table.
#[test]
fn the_docs_list_each_code() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/diagnostics.md");
    let page = std::fs::read_to_string(path).unwrap();
    let (introduction, _) = page.split_once("| Code |").unwrap();

    let mut expected = format!("{introduction}| Code | Meaning |\n| --- | --- |\n");
    for code in Code::ALL {
        expected += &format!("| `{code}` | {} |\n", code.about());
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, &expected).unwrap();
    } else {
        assert_eq!(page, expected);
    }
}

#[test]
fn each_use_of_a_subroutine_leads_to_its_declaration() {
    let text = "#version 400
        subroutine void Step();
        subroutine(Step) void idle() { }
        subroutine uniform Step steps[2];
        void main() { steps[steps.length() - 1](); }";
    let mut options = Options::default();
    options.set_target(None);
    let units = vec![Unit::new(Source::new("a.frag", text))];
    let analysis = analyze(units, &options, &mut spirant_syntax::NoIncludes, Detail::Tables);
    let tables = analysis.tables.unwrap();

    for name in ["Step", "steps"] {
        let offsets: Vec<usize> = text.match_indices(name).map(|(offset, _)| offset).collect();
        assert_eq!(offsets.len(), 3);
        for &offset in &offsets {
            let definition = tables.definition_at(FileId(0), offset).unwrap();
            assert_eq!(definition.location.as_ref().unwrap().bytes.start, offsets[0]);
        }
    }
}
