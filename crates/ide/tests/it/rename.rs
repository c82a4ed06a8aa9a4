//! References and renaming.

use crate::Fixture;

/// The places that are renamed, or the reason for refusing.
fn renamed_in(mut fixture: Fixture, name: &str) -> String {
    let result = fixture.workspace.rename(&fixture.path, fixture.offset, name);
    result.map_or_else(|reason| reason, |ranges| fixture.places(&ranges))
}

/// The lines of one shader that are renamed, or the reason. Its first line is the second of its
/// file.
fn renamed(text: &str, name: &str) -> String {
    renamed_in(Fixture::shader(text), name).replace("a.frag:", "")
}

#[test]
fn a_name_is_followed_into_every_shader_that_shares_it() {
    let user =
        |call: &str| format!("#version 450\n#include \"lib/b.h\"\nvoid main() {{ {call}; }}");
    let files = [
        ("a.frag", &*user("$0shade(1.0)")),
        ("deep/c.vert", &*user("LIT")),
        ("own.frag", "#version 450\nfloat shade; void main() {}"),
        (
            "lib/b.h",
            "float shade(float x) { return x; }\nint shade(int x) { return x; }\n#define LIT shade(2.0)",
        ),
    ];
    assert_eq!(renamed_in(Fixture::new(&files), "light"), "a.frag:3 lib/b.h:1 lib/b.h:3");

    let mut fixture = Fixture::new(&files);
    let uses = fixture.workspace.references(&fixture.path, fixture.offset, false);
    assert_eq!(fixture.places(&uses), "a.frag:3 lib/b.h:3");
}

#[test]
fn one_place_with_several_meanings_ties_them_together() {
    let user =
        |mark: &str| format!("#version 450\nfloat {mark}gain;\n#include \"b.h\"\nvoid main() {{}}");
    let files =
        [("a.frag", &*user("$0")), ("c.frag", &*user("")), ("b.h", "float f() { return gain; }")];
    assert_eq!(renamed_in(Fixture::new(&files), "power"), "a.frag:2 b.h:1 c.frag:2");

    let text = "#define NEXT (i + 1)\nint f(int $0i) { return NEXT; }\nint g(int i) { return NEXT; }\nint h(int i) { return i; }";
    assert_eq!(renamed(text, "n"), "2 3 4");
}

#[test]
fn text_that_is_not_compiled_is_renamed_where_nothing_else_can_be_meant() {
    let global = "float $0gain;\n#ifdef LOUD\nstruct S { float gain; };\nfloat f(S s) { return s.gain\n+ gain; }\n#endif\n\
        #define TWICE (gain * 2)\n#define SCALED(gain) gain\nlayout(location = 0) in float other;";
    assert_eq!(renamed(global, "power"), "2 6 8");

    let local = "void f() {\n#if 0\nint n;\n#else\nuint $0n;\n#endif\n#if 0\nn++;\n#endif\n}\nvoid g() { int n;\n#if 0\nn--;\n#endif\n}";
    assert_eq!(renamed(local, "count"), "4 6 9");

    let member = "struct S { float $0gain; } s;\n#if 0\nfloat gain = \ns.gain;\n#endif";
    assert_eq!(renamed(member, "power"), "2 5");
    assert_eq!(renamed("int $0location;\nlayout(location = 0) in float x;", "place"), "2");
    assert_eq!(renamed("struct S { float $0x; } s;\nfloat y = s.x\n+ vec2(1).x;", "first"), "2 3");

    let overloads = "void $0f(int x) {}\nvoid f(float x) {}\n#if 0\nvoid g() { f(y); }\n#endif";
    assert_eq!(renamed(overloads, "h"), "2 3 5");
}

#[test]
fn macros_and_their_parameters_are_renamed() {
    let text = "#ifndef $0COUNT\n#define COUNT 4\n#endif\nint a[COUNT];\n#undef COUNT";
    assert_eq!(renamed(&text.replace("$0", "").replace("a[", "a[$0"), "SIZE"), "2 3 5 6");
    assert_eq!(renamed("int x;\n#define F(x, y) \\\n ($0x + y)", "z"), "3 4");
    assert_eq!(renamed("#define F($0x, y) (x + y)", "y"), "the macro already has a `y`");
}

#[test]
fn a_rename_that_is_not_safe_is_refused_with_its_reason() {
    let changed = "in a.frag, a name would come to stand for something else";
    for (text, name, reason) in [
        ("float x = $0sin(1.0);", "s", "`sin` is built in"),
        ("void $0main() {}", "start", "`main` is the entry point"),
        ("int $0x;", "a b", "`a b` is not an identifier"),
        ("int $0x;", "vec3", "in a.frag, `vec3` is a keyword and cannot be a name"),
        ("int $0x, y;", "y", "in a.frag, `y` is already declared in this scope"),
        ("int y; int f(int $0x) { return x + y; }", "y", changed),
        ("#define Y z\nint $0x;", "Y", changed),
        (
            "#define GET(n) light##n\nint $0light1; int y = GET(1);",
            "z",
            "a macro makes the name `light1` by pasting",
        ),
        (
            "int $0x;\n#if 0\nint y;\n#endif",
            "y",
            "there is a `y` at 4, in text that is not compiled",
        ),
        (
            "struct A { int $0d; }; struct B { int d; };\n#if 0\nint x = q.d;\n#endif",
            "e",
            "the `d` at 4 is in text that is not compiled, and may be another one",
        ),
    ] {
        assert_eq!(renamed(text, name), reason, "{text}");
    }

    let shader = "#version 450\nstruct $0Half { int a; };\nTYPE x;";
    let files = [("a.frag", shader), ("spirant.toml", "defines = { TYPE = \"Half\" }")];
    assert_eq!(renamed_in(Fixture::new(&files), "Short"), "the command line of a.frag has `Half`");
}

#[test]
fn an_id_of_assembly_is_renamed() {
    let with = |name| {
        renamed_in(
            Fixture::new(&[("a.spvasm", "OpName %$01 \"%1\"\n%1 = OpTypeVoid\n%10 = OpTypeBool")]),
            name,
        )
    };
    assert_eq!(with("void"), "a.spvasm:1 a.spvasm:2");
    assert_eq!(with("10"), "there is a `%10` already");
}

#[test]
fn skipped_text_in_a_header_leads_on_to_the_skipped_text_of_its_other_shaders() {
    let shader =
        |start: &str| format!("#version 450\n{start}\n#include \"rows.h\"\nvoid main() {{}}");
    let files = [
        ("a.comp", &*shader("int $0rows;")),
        ("b.comp", &*shader("#ifdef SPARSE\nint rows;\n#endif")),
        ("rows.h", "#ifdef SPARSE\nint first() { return rows; }\n#endif"),
    ];
    assert_eq!(renamed_in(Fixture::new(&files), "count"), "a.comp:2 b.comp:3 rows.h:2");
}

/// Files of which each `.comp` has 40 jobs, with `KIND` from 0 on.
fn with_variants(files: &[(&str, &str)]) -> Fixture {
    let mut fixture = Fixture::new(files);
    let variants = |list: &std::path::Path| {
        let shaders = ["a.comp", "b.comp"].map(|name| list.with_file_name(name));
        let mut jobs = Vec::new();
        for path in shaders.iter().filter(|path| path.exists()) {
            for kind in 0..40 {
                let mut job = spirant_ide::Job::new(path);
                job.compiler = job.compiler.define("KIND", kind);
                jobs.push(job);
            }
        }
        Ok(jobs)
    };
    fixture.workspace = spirant_ide::Workspace::new(&[fixture.root.clone()], Some(variants));
    fixture
}

#[test]
fn each_listed_job_counts() {
    let text = "#version 450\nvoid main() {\n#if KIND == 19\nvec2 cache; cache.x = 1.0;\n#else\n\
        float $0cache;\n#endif\ncache *= 2.0; }";
    let fixture = with_variants(&[("a.comp", text), ("spirant.toml", "jobs = 'a.comp'")]);
    assert_eq!(renamed_in(fixture, "kept"), "a.comp:4 a.comp:4 a.comp:6 a.comp:8");
}

#[test]
fn a_header_ties_a_shader_that_includes_it_in_one_job_of_many() {
    let shader = |condition: &str, name: &str| {
        format!(
            "#version 450\nconst int {name} = 4;\n#if {condition}\n#include \"rows.h\"\n#endif\n\
             void main() {{}}"
        )
    };
    let files = [
        ("a.comp", &*shader("1", "$0SIZE")),
        ("b.comp", &*shader("KIND == 19", "SIZE")),
        ("rows.h", "shared int rows[SIZE];"),
        ("spirant.toml", "jobs = 'a.comp'"),
    ];
    assert_eq!(renamed_in(with_variants(&files), "COUNT"), "a.comp:2 b.comp:2 rows.h:1");
}
