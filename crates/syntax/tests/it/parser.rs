//! The trees that the parser builds, in the notation of `tree.rs`.

use crate::Run;
use crate::tree::Printer;

/// The tree of a file, and the lines of its errors.
fn parse(text: &str) -> (String, Vec<u32>) {
    let mut run = Run::new(text);
    let declarations = run.parse().unwrap();
    let printer = Printer { session: &run.session };
    let lines =
        run.session.reports().into_iter().map(|report| report.place.unwrap().line).collect();
    (printer.join(declarations, " | ", |declaration| printer.declaration(declaration)), lines)
}

#[track_caller]
fn assert_declarations(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(parse(text), (expected.to_string(), Vec::new()));
    }
}

/// Each text is the body of a function, after the given first line.
#[track_caller]
fn assert_bodies(first_line: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_declarations(&[(
            &format!("{first_line}\nvoid f() {{ {text} }}"),
            &format!("void f(){{{expected}}}"),
        )]);
    }
}

#[test]
fn operators_bind_by_precedence() {
    assert_bodies(
        "",
        &[
            (
                "a || b ^^ c && d | e ^ f & g == h < i << j + k * l;",
                "(a || (b ^^ (c && (d | (e ^ (f & (g == (h < (i << (j + (k * l)))))))))))",
            ),
            ("a - b - c * (d - e);", "((a - b) - (c * (d - e)))"),
            ("a = b += c ? d, e : f = g, h;", "((a = (b += (c ? (d, e) : (f = g)))), h)"),
            ("-++a.b[1]--;", "(Negate (PreIncrement (PostDecrement (a.b at 1))))"),
            (
                "a[1][2].length(); f(void); T[2][](a, b)[0]; 1.0.xx;",
                "((a at 1) at 2).length(); f(); (T[2][](a, b) at 0); 1.0:None.xx",
            ),
            ("(a) - b; (a) * (b);", "(a - b); (a * b)"),
        ],
    );
}

#[test]
fn literals_keep_their_value_and_suffix() {
    assert_bodies(
        "",
        &[
            (
                "0, 017, 0xE+1, 4294967296U, 1l, 1Ul, 1s, 1us, true;",
                "(0, 15, (14 + 1), 4294967296U, 1L, 1Ul, 1S, 1Us, true)",
            ),
            ("1., .5f, 1e2LF, 2.5e-1hf, 09.0;", "(1.0:None, 0.5:F, 100.0:Lf, 0.25:Hf, 9.0:None)"),
            (
                "1.fe2m1, 1.fe2m3, 1.fe3m2, 1.fue8m0, 1.fmxint8;",
                "(1.0:Fe2m1, 1.0:Fe2m3, 1.0:Fe3m2, 1.0:Fue8m0, 1.0:Fmxint8)",
            ),
            // Rounding to a double first would give 1.0.
            ("1.00000005960464477539062500001;", "1.0000001:None"),
            (r#""a\n\"\x0041\102\\";"#, r#""a\n\"AB\\""#),
        ],
    );
}

#[test]
fn shape_tells_a_declaration_from_an_expression() {
    assert_bodies(
        "",
        &[
            (
                "T a; T[2] b = {c, {d},}, e[]; a[2] = b;",
                "T: a; T[2]: b = {c, {d}}, e[]; ((a at 2) = b)",
            ),
            (
                "highp int sample; sample = nonuniformEXT(sample);",
                "@highp int: sample; (sample = nonuniformEXT(sample))",
            ),
            ("struct patch { int a; }; patch b;", "struct patch{int: a}: ; patch: b"),
            (
                "layout(a); case = 1; precision lowp int;",
                "layout(a); (case = 1); precision lowp int",
            ),
            (
                "vector < a ? b : c; f(vector < a, b > (c));",
                "((vector < a) ? b : c); f((vector < a), (b > c))",
            ),
            (
                "coopmat<float, (a > b), c + 1> m = coopmat<int, 1>(m);",
                "coopmat<float, (a > b), (c + 1)>: m = coopmat<int, 1>(m)",
            ),
            ("int g(int);", "int g(int:)"),
        ],
    );

    // These two extensions change how the same shapes are read.
    assert_bodies(
        "#extension GL_EXT_long_vector : enable",
        &[("vector<int, 5>(1);", "vector<int, 5>(1)")],
    );
    assert_bodies(
        "#extension GL_NV_explicit_typecast : enable",
        &[(
            "(S)(int[2]) a.b + (vec2) -c + (d) - e;",
            "(((((a.b as int[2]) as S) + ((Negate c) as vec2)) + d) - e)",
        )],
    );
}

#[test]
fn statements_nest() {
    assert_bodies(
        "",
        &[
            (
                "if (a) b; else [[flatten]] if (c) if (d) e; else f; else ;",
                "if(a => b, #flatten() c => if(d => e, _ => f), _ => Empty)",
            ),
            (
                "[[unroll, peel(2)]] for (int i = 0; bool b = c; i++) break;",
                "#unroll() #peel(2) for(int: i = 0; bool: b = c; (PostIncrement i)) Break",
            ),
            (
                "for (;;) while (a) do continue; while (b);",
                "for(Empty; ; ) while(a) do Continue while b",
            ),
            (
                "switch (a) { case 1: default: discard; } return; return a;",
                "switch a{case 1; Default; Discard}; return(); return(a)",
            ),
        ],
    );
}

#[test]
fn declarations_of_every_form() {
    assert_declarations(&[
        (
            "layout(std140, set = 1) uniform B { mat4 a, b[2]; } c[];",
            "@layout(std140=, set=1) @uniform block B{mat4: a, b[2]}c[]",
        ),
        (
            "layout(shared) buffer; invariant a, b; ;",
            "@layout(shared=) @buffer on() | @invariant on(a, b) | empty",
        ),
        ("const struct { int a; } b = c;", "@const struct {int: a}: b = c"),
        (
            "[[a]] lowp int[2] f(in T b[3], int) [[c]];",
            "#a() #c() @lowp int[2] f(@in T:b[3], int:)",
        ),
        (
            "subroutine void T(); subroutine(T) void f() {}",
            "@subroutine void T() | @subroutine(=T) void f(){}",
        ),
        (
            "spirv_execution_mode(capabilities = [1, 2], 3);",
            "@spirv_execution_mode(capabilities={1, 2}, =3) on()",
        ),
        ("spirv_type(id = 1, spirv_id 2, int) a;", "spirv(id=1, spirv_id=2, =int): a"),
        (
            "resourceheap H { layout(a) buffer { int b; } c; };",
            "@resourceheap block H{@layout(a=) @buffer struct {int: b}: c}",
        ),
    ]);
}

#[test]
fn parsing_goes_on_after_an_error() {
    let text = "int a = (1, b;\nstruct S { int c d; int e; };\nvoid f(int) x { g; }\nvoid h() {\n\
        if (1 +) { i; } else { j; }\nfor (k; ]; l) m;\nint n = +;\no\n}";
    let expected =
        "error(a) | struct S{error: d; int: e}:  | error(f) | void h(){Error; Error; error(n); o}";
    let (tree, lines) = parse(text);
    assert_eq!((tree.as_str(), lines), (expected, vec![1, 2, 3, 5, 6, 7, 9]));
}

#[test]
fn a_faulty_literal_is_reported_each_time() {
    let mut run = Run::new("int a = 09, b = 1, c = 09;");
    run.parse();
    assert_eq!(run.messages().matches("must be octal").count(), 2);
}
