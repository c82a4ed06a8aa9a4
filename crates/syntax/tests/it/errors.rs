//! Each error of the preprocessor and the parser, with its line and the start of its message.

use crate::assert_reports;

#[test]
fn each_faulty_directive_is_one_error() {
    assert_reports(&[
        ("#bogus", "1: error: expected the name of a directive, found `bogus`"),
        ("#error stop  /* x */ here", "1: error: #error stop here"),
        ("\n/* open", "2: error: this comment has no `*/`"),
        // `#version`
        ("#version", "1: error: expected a version number"),
        ("#version 451", "1: error: 451 is not a version"),
        ("#version 310", "1: error: version 310 needs the profile `es`"),
        ("#version 120 core", "1: error: version 120 takes no profile"),
        ("#version 450 es", "1: error: version 450 takes the profile `core` or `compatibility`"),
        ("#version 450 core 1", "1: error: expected the end of the line after `#version`"),
        ("// note\n#version 310 es", "2: error: `#version 310 es` must be on the first line"),
        ("int a;\n#version 450", "2: error: `#version` must come before everything"),
        ("#version 450\n#version 450", "2: error: the shader has a `#version` already"),
        // `#extension`, `#pragma`, `#line` and `#include`
        ("#extension 1", "1: error: expected the name of an extension"),
        ("#extension GL_a enable", "1: error: expected `:`"),
        ("#extension GL_a : on", "1: error: expected `require`, `enable`, `warn` or `disable`"),
        ("#extension all : enable", "1: error: `all` can only have"),
        ("#pragma shader_stage(pixel)", "1: error: `pixel` is not a stage"),
        (
            "#pragma shader_stage(vertex)\n#pragma shader_stage(compute)",
            "2: error: an earlier `#pragma shader_stage`",
        ),
        (
            "int a;\n#pragma shader_stage(vertex)",
            "2: error: `#pragma shader_stage` must come before any code",
        ),
        ("#line", "1: error: expected an integer"),
        ("#line 1 2 3", "1: error: expected the end of the line after `#line`"),
        ("#include a", "1: error: expected `\"file\"` or `<file>`"),
        ("#include \"a\"\nnot code", "1: error: cannot include `a`: no such file"),
        // Conditionals
        ("#else", "1: error: this `#else` has no `#if`"),
        ("#if 1\n#else\n#elif 1\n#endif", "3: error: `#elif` cannot follow `#else`"),
        ("#if 1\n#endif x", "2: error: expected the end of the line after `#endif`"),
        ("#if 0\n\n", "3: error: the file ends without an `#endif`"),
        ("#ifdef\n#endif", "1: error: expected the name of a macro"),
        ("#if\n#endif", "1: error: expected an integer, found the end of the line"),
        ("#if 1 2\n#endif", "1: error: expected an operator"),
        ("#if (1\n#endif", "1: error: expected `)`"),
        ("#if 1.0\n#endif", "1: error: a directive needs an integer"),
        ("#if 1 / 0\n#endif", "1: error: division by zero"),
        ("#if defined()\n#endif", "1: error: expected the name of a macro after `defined`"),
        ("#define D defined A\n#if D\n#endif", "2: error: `defined` cannot come from a macro"),
        (
            "#version 100\n#if 1 || A\n#endif\n#if A\n#endif",
            "4: error: `A` is not a macro with a value",
        ),
    ]);
}

#[test]
fn each_faulty_macro_is_one_error() {
    assert_reports(&[
        ("#define 1", "1: error: expected the name of a macro"),
        ("#define defined", "1: error: `defined` cannot be the name"),
        ("#undef GL_A", "1: error: `GL_A` cannot be defined or undefined"),
        ("#define a__b", "1: warning: `a__b` is reserved"),
        ("#version 100\n#define a__b", "2: error: `a__b` is reserved"),
        ("#version 300 es\n#undef __LINE__", "2: error: `__LINE__` is reserved"),
        ("#define F(a b)", "1: error: expected `,` or `)`"),
        ("#define F(a,)", "1: error: expected the name of a parameter"),
        ("#define F(a, a)", "1: error: the macro has two parameters named `a`"),
        ("#define A 1+2\n#define A 1 + 2", "2: error: the macro `A` is redefined differently"),
        ("#define F(a) 1\n#define F(b) 1", "2: error: the macro `F` is redefined differently"),
        ("#define A ## b", "1: error: `##` needs a token on each side"),
        ("#define F(a) #b", "1: error: `#` must be followed by a parameter"),
        ("#version 310 es\n#define A a ## b", "2: error: version 310 es has no `##`"),
        ("#define A + ## /\nA", "2: error: pasting `+` and `/` does not give one valid token"),
        ("#define F(a)\nF(1, 2)", "2: error: the macro `F` takes 1 argument, but is given 2"),
        ("#define F()\nF(1)", "2: error: the macro `F` takes 0 arguments, but is given 1"),
        ("#define F(a)\nF(1\n", "3: error: expected `)` to end the call of the macro `F`"),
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
        // Declarations and statements.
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
        // Numbers and strings.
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
