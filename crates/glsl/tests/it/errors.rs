//! Invalid shaders. In the files of `tests/errors`, `=== STAGE TARGET VERSION EXTENSION…` starts a
//! program and `+++ STAGE` a further file of it. Exactly the lines that end in `//~` must get an
//! error.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use spirant_syntax::{Severity, Stage};

use crate::run;

/// The messages for one program, each after the line that it is about.
fn messages(case: &str) -> String {
    let (header, rest) = case.split_once('\n').unwrap();
    let words: Vec<&str> = header.split(' ').collect();
    let extensions: String =
        words[3..].iter().map(|name| format!("#extension GL_{name} : require\n")).collect();
    let version = words[2].replace("es", " es").replace("compatibility", " compatibility");
    let mut files = Vec::new();
    for file in format!("{}\n{rest}", words[0]).split("+++ ") {
        let (stage, text) = file.split_once('\n').unwrap();
        let start = if text.starts_with("#version") {
            String::new()
        } else {
            format!("#version {version}\n{extensions}")
        };
        files.push((Stage::from_name(stage).unwrap(), start + text.trim_end()));
    }

    let outcome = run(
        &files.iter().map(|(stage, text)| (*stage, text.as_str())).collect::<Vec<_>>(),
        words[1],
    );
    let mut text = String::new();
    let mut found = Vec::new();
    for report in outcome.reports.iter().filter(|report| report.severity == Severity::Error) {
        let line = report.place.as_ref().map(|place| {
            files[place.file.parse::<usize>().unwrap()]
                .1
                .lines()
                .nth(place.line as usize - 1)
                .unwrap()
        });
        found.extend(line);

        let help = report
            .help
            .iter()
            .chain(&report.notes)
            .map(|note| format!("    {note}\n"))
            .collect::<String>();
        let line = line.unwrap_or("").trim().trim_end_matches(" //~");
        _ = write!(text, "{line}\n    {} [{}]\n{help}", report.message, report.code);
    }

    let marked: Vec<&str> = rest.lines().filter(|line| line.ends_with("//~")).collect();
    let odd: Vec<_> = marked
        .iter()
        .chain(&found)
        .filter(|line| {
            [&marked, &found].map(|lines| lines.iter().filter(|own| own == line).count()) != [1, 1]
        })
        .collect();
    assert!(
        outcome.has_errors() && odd.is_empty(),
        "in `{header}`, not one error each: {odd:#?}\n{text}"
    );
    text
}

fn messages_of(path: &Path) -> String {
    std::fs::read_to_string(path)
        .unwrap()
        .replace('\r', "")
        .split("=== ")
        .skip(1)
        .map(messages)
        .collect()
}

#[test]
fn each_mistake_gets_one_error_on_its_line() {
    insta::glob!("..", "errors/*.glsl", |path| insta::assert_snapshot!(messages_of(path)));
}

/// Inputs past a limit, which are too long to write out.
fn past_limits() -> String {
    let repeat = |count: usize, item: &dyn Fn(usize) -> String, glue: &str| {
        (0..count).map(item).collect::<Vec<_>>().join(glue)
    };
    let doubling = repeat(
        24,
        &|n| format!("struct S{} {{ S{n} a, b; }}; const S{0} c{0} = S{0}(c{n}, c{n});", n + 1),
        "",
    );
    let sources = [
        format!(
            "struct S0 {{ int a; }}; {}",
            repeat(255, &|n| format!("struct S{} {{ S{n} a; }};", n + 1), "")
        ),
        format!("struct S {{ {} }};", repeat(16_384, &|n| format!("int m{n};"), "")),
        format!("void f({});", repeat(256, &|_| "int".into(), ",")),
        format!(
            "void f(int i) {{ switch (i) {{ {} break; }} }}",
            repeat(16_384, &|n| format!("case {n}:"), "")
        ),
        format!("const int a[] = int[]({});", repeat(65_533, &|_| "1".into(), ",")),
        format!("struct S0 {{ int a; }}; const S0 c0 = S0(1); {doubling}"),
    ];
    let message = |source: &String| {
        run(&[(Stage::Vertex, &format!("#version 460\n{source}"))], "check").reports[0]
            .message
            .clone()
            + "\n"
    };
    sources.iter().map(message).collect()
}

#[test]
fn a_limit_is_named_when_it_is_passed() {
    insta::assert_snapshot!(past_limits());
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

/// The first string in the rest of a statement, with its continued lines joined.
fn first_literal(code: &str) -> Option<String> {
    let (before, rest) = code.split_once('"')?;
    let (literal, _) = rest.split_once('"')?;
    let lines = literal.split("\\\n").map(str::trim_start);
    (!before.contains(';')).then(|| lines.collect())
}

#[test]
fn every_error_of_the_checker_has_a_case() {
    let given = files_in("tests/errors").iter().map(|path| messages_of(path)).collect::<String>()
        + &past_limits();
    let is_given = |format: &str| {
        let pieces = || format.split(['{', '}']).step_by(2);
        given.lines().any(|line| {
            pieces()
                .try_fold(line, |rest, piece| rest.split_once(piece).map(|parts| parts.1))
                .is_some()
        })
    };

    let mut missing = Vec::new();
    for path in [files_in("src/check"), files_in("src/link")].concat() {
        // What only options can cause is tested through the commands.
        if path.ends_with("arrange.rs") || path.ends_with("relaxed.rs") {
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        let calls = ["error!(", "invalid!(", "impossible!(", " report("]
            .iter()
            .flat_map(|call| source.split(call).skip(1));
        for call in
            calls.filter(|call| !call.starts_with(['$', '&']) && !call.starts_with("session: "))
        {
            let Some(literal) = first_literal(call) else { continue };
            if !is_given(&literal.replace("{{}}", "{}")) {
                missing.push(literal);
            }
        }
    }
    assert!(missing.is_empty(), "no case gives:\n{}", missing.join("\n"));
}

#[test]
fn a_value_of_the_wrong_type_is_underlined() {
    for statement in ["int i; i = 1.5 * 2.0;", "int i = 1.5 * 2.0;", "int i[1]; i[0] =\n1.5 * 2.0;"]
    {
        let source = format!("#version 460\nvoid main() {{ {statement} }}");
        let outcome = run(&[(Stage::Vertex, &source)], "check");
        let place = outcome.reports[0].place.as_ref().unwrap();
        assert_eq!(&source[place.bytes.clone()], "1.5 * 2.0");
    }
}
