use crate::tree::Printer;
use crate::{Run, assert_reports};

/// The tree of a file, and the lines of its errors.
fn parse(text: &str) -> (String, Vec<u32>) {
    let mut run = Run::new(text);
    let declarations = run.parse().unwrap();
    let printer = Printer(&run.session);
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
fn each_syntax_error_is_one_report() {
    assert_reports(&[
        ("int a\nint b;", "2: error: expected `;`, found `int`"),
        ("int a = ;", "1: error: expected an expression, found `;`"),
        ("int if;", "1: error: expected a name, found the keyword `if`"),
        ("int a = f(1 2);", "1: error: expected `,` or `)`, found `2`"),
        ("int a = b[];", "1: error: expected an index"),
        ("int a = b.length(1);", "1: error: expected `)`, as a method takes no arguments"),
        ("int a = $;", "1: error: expected an expression, found `$`"),
        ("int a = \"b;", "1: error: expected an expression, found a string that does not end"),
        (
            "int a; #define B",
            "1: error: expected a declaration, found `#`; a directive must be first",
        ),
        ("}", "1: error: expected a declaration"),
        ("main() {}", "1: error: expected a name, found `(`"),
        ("struct S {};", "1: error: expected at least one member"),
        ("struct S { int a = 1; };", "1: error: expected `;`, found `=`"),
        ("layout() in;", "1: error: expected the name of a layout qualifier"),
        ("precision fast float;", "1: error: expected `lowp`, `mediump` or `highp`"),
        ("void f() {\n", "2: error: expected `}`, found the end of the file"),
        ("void f() { void g() {} }", "1: error: a function cannot be defined inside another"),
        ("void f() { [[a]] b; }", "1: error: expected `if`, `switch` or a loop"),
        ("void f() { do ; until; }", "1: error: expected `while`"),
        ("void f() { while (bool b) ; }", "1: error: expected `=`"),
        ("int a = 09;", "1: error: `09` starts with 0"),
        ("int a = 0x;", "1: error: `0x` has no digits"),
        (
            "int a = 18446744073709551616;",
            "1: error: the integer `18446744073709551616` does not fit",
        ),
        ("int a = 1x;", "1: error: `x` is not a suffix of an integer"),
        ("int a = 1f;", "1: error: `1f` needs a decimal point"),
        ("int a = 1.0h;", "1: error: `h` is not a suffix of a floating-point number"),
        ("int a = 1e;", "1: error: the exponent of `1e` has no digits"),
        (r#"int a = "\0";"#, r"1: error: `\0` is not a character"),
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
