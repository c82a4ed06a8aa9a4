//! The tests of the build script. Cargo does not test a build script, so this is a second root for
//! its modules.

mod cursor;
mod emit;
mod expand;
#[path = "../src/builtins/hash.rs"]
mod hash;
mod parse;
mod rows;
mod source;
mod tables;
mod vocabulary;

use source::File;

/// What the rows of a test can name.
const PRELUDE: &str = "\
let REAL = float
limit MaxLights = 32
@ gl110
extension EXT_example
type void = Void
numeric F32: scalar float, vectors vec
numeric I32: scalar int
numeric Bool: scalar bool
block out gl_PerVertex = members(Vertex)
";

fn compile(text: &str) -> Result<String, String> {
    let files = [
        File { name: "prelude.def".into(), text: PRELUDE.into() },
        File { name: "test.def".into(), text: text.into() },
    ];
    let rows = expand::plain_lines(&files).and_then(|lines| parse::rows(&lines));
    rows.map(|rows| emit::rust(&rows)).map_err(|error| error.to_string())
}

/// The tables for rows that apply everywhere.
fn tables(rows: &str) -> String {
    compile(&format!("@ gl110\n{rows}")).expect("valid rows")
}

/// Each row must be refused on its own line, with a message that starts as given.
#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (row, message) in cases {
        let error = compile(&format!("@ gl110\n{row}\nreserved last")).expect_err(row);
        assert!(error.starts_with(&format!("test.def:2: {message}")), "{row}: {error}");
    }
}

#[test]
fn a_lowering_names_its_operands() {
    let rust = tables(
        "fn load(out float result, memory any[] buffer, index element, const int layout) void\n  \
         = Load(address(buffer[element]), literal(layout), load_access(buffer),\n  \
         constant(MemorySemantics.Release + ImageMemory), element...) -> result",
    );
    let operands = [
        "Element(1, 2)",
        "LiteralOf(3)",
        "LoadAccess(1)",
        "Constant(2052)",
        "Values(2, 255)",
        "Result(0)",
    ];
    assert!(rust.contains(&operands.map(|operand| format!("Operand::{operand}")).join(",\n")));
    assert!(rust.contains("codes: [61, 61, 61, 61]"));
}

#[test]
fn an_instruction_can_depend_on_the_scalar() {
    let codes = |lowering: &str, expected: &str| {
        let rust = tables(&format!("fn min<REAL int>(T, T) T = {lowering}"));
        assert!(rust.contains(&format!("codes: {expected}")), "{lowering}");
    };
    codes("by_type(float: glsl.F*, signed: glsl.S*, unsigned: glsl.U*)", "[37, 39, 38, 38]");
    codes("by_type(integer: IEqual, bool: LogicalEqual)", "[0, 170, 170, 164]");
    codes("hook.Dot", "[0, 0, 0, 0]");
}

#[test]
fn alternatives_and_continuations_mean_the_same_as_plain_rows() {
    let plain = "const int a1 = 1\nconst int a2 = 1\nconst int b1 = 2\nconst int b2 = 2";
    assert_eq!(tables("const int {a|\n    b}[1|2]\n    = {1|2}"), tables(plain));
    assert_eq!(
        compile("@ {vert|frag}\nreserved {a|b}"),
        compile("@ vert\nreserved a\n@ frag\nreserved b")
    );
}

#[test]
fn an_error_points_at_the_line_of_its_word() {
    let error = compile("# A comment.\n@ gl110\n\nfn f(float) float\n  = Nop\n  with reeds");
    assert_eq!(error.unwrap_err(), "test.def:6: unknown trait `reeds`; did you mean `reads`?");
}

#[test]
fn faults_of_lines_are_refused() {
    let error = |text| compile(text).unwrap_err();
    assert_eq!(error("reserved a"), "test.def:1: a row needs an `@` line before it");
    assert_eq!(
        error("@ gl110\n\n  reserved a"),
        "test.def:3: an indented line must continue the line above it"
    );
    assert_refused(&[
        (&format!("reserved {}", "a".repeat(92)), "the line is wider than 100 columns"),
        ("let Lower = float", "expected `let NAME = text`"),
        ("let REAL = int", "`REAL` is declared twice"),
        ("reserved {a|b} {c|d|e}", "one `{}` group has 3 alternatives and another has 2"),
        ("func f() void = Nop", "unknown kind of row `func`"),
        ("type a = Void Void", "expected the end of the row, found `Void`"),
        ("type a Void", "expected `=`, found `Void`"),
        ("type a =", "expected the simple type, but the row ends"),
        ("type a-b = Void", "expected a name, found `a-b`"),
        ("feature A \"open", "expected text in quotes"),
    ]);
}

#[test]
fn faults_of_availability_are_refused() {
    assert_refused(&[
        ("@ gl401", "unknown version `gl401`"),
        ("@ es100-330", "unknown version `es330`"),
        ("@ gl400 gl410", "`gl410` contradicts an earlier version"),
        ("@ +frag", "expected a version after `+`, found `frag`"),
        ("@ farg", "unknown stage or condition `farg`; did you mean `frag`?"),
        ("@ EXT_exampel", "unknown extension `EXT_exampel`; did you mean `EXT_example`?"),
        ("@ RAYZ", "unknown extension `RAYZ`; no `let` before this row has that name"),
    ]);
}

#[test]
fn faults_of_declarations_are_refused() {
    let long_text = format!("feature A \"{}\"", vec!["a".repeat(80); 4].join("\n "));
    let digits = "0|1|2|3|4|5|6|7|8|9|a|b|c|d|e|f";
    assert_refused(&[
        ("extension EXT_example", "`EXT_example` is declared twice"),
        ("extension EXT_a implies EXT_other", "unknown extension `EXT_other`"),
        (&format!("extension E{{{digits}}}[{digits}]"), "one extension too many"),
        ("limit MaxSize = 3000000000", "`3000000000` is not a number in range"),
        (&long_text, "the text is longer than 255 bytes"),
        ("numeric F33: scalar a", "unknown scalar `F33`"),
        ("numeric F32: vector a", "expected `scalar`, `vectors` or `matrices`, found `vector`"),
        ("type a = Viod", "unknown simple type `Viod`"),
        ("opaque xsampler2D", "`xsampler2D` is not a prefix, a kind and a shape"),
        ("opaque sampler4D", "`sampler4D` is not a prefix, a kind and a shape"),
        ("template a = Matrix", "unknown class of types `Matrix`"),
        ("struct A: flaot a", "unknown type `flaot`"),
        ("statement a = Kil", "unknown opcode `Kil`; did you mean `Kill`?"),
    ]);
}

#[test]
fn faults_of_qualifiers_are_refused() {
    assert_refused(&[
        ("qualifier a = Flag.FLAT", "unknown kind of qualifier `Flag`"),
        ("qualifier a = Flags.FALT", "unknown flag `FALT`"),
        ("layout a = Locaton for In on block", "unknown layout key `Locaton`"),
        ("layout a = Packing(Std141) for In on block", "unknown packing `Std141`"),
        ("layout a = Mode(Modes.Quads) for In on block", "unknown kind of operand `Modes`"),
        ("layout a = Mode(Quads) for In on block", "expected a number or `Kind.Enumerant`"),
        ("layout a = Mode(ExecutionMode.Quad) for In on block", "unknown ExecutionMode `Quad`"),
        ("layout a = Set for Inn on block", "unknown storage `Inn`"),
        ("layout a = Set for In on blok", "unknown place `blok`"),
        ("attribute a = Scope.Device", "unknown kind of attribute `Scope`"),
    ]);
}

#[test]
fn faults_of_variables_are_refused() {
    assert_refused(&[
        ("const int gl_MaxLihgts = limit(*)", "unknown limit `MaxLihgts`"),
        ("const vec3 a = 1, 2", "`a` needs one value for each component"),
        ("special a = Size", "unknown special constant `Size`"),
        ("in float[MaxLamps] a", "unknown limit `MaxLamps`"),
        ("in vec4 gl_FragCord = *", "unknown BuiltIn `FragCord`; did you mean `FragCoord`?"),
        ("in float a with falt", "unknown trait `falt`"),
        ("in float a with lowp highp", "`highp` is a second precision"),
        ("in float a needs Shadre", "unknown Capability `Shadre`"),
        ("in float a needs SPV_KHR_multivew", "unknown SPIR-V extension `SPV_KHR_multivew`"),
        ("member Vertx: float a", "unknown group of members `Vertx`"),
        ("block in A = members(A) with flat", "expected `per_primitive`, found `flat`"),
    ]);
}

#[test]
fn faults_of_signatures_are_refused() {
    assert_refused(&[
        ("fn f<RAEL>(T) T = Nop", "unknown scalar type `RAEL`"),
        ("fn f<vec2>(T) T = Nop", "`vec2` is not a scalar type"),
        ("fn f(T) void = Nop", "`T` needs `<scalars>` after the function's name"),
        ("fn f(cord) void = Nop", "unknown type or role `cord`; did you mean `coord`?"),
        ("fn f(cnst int) void = Nop", "unknown type or role `cnst`"),
        ("fn f(int:gne) void = Nop", "unknown shape `gne`"),
        ("fn f(int float) void = Nop", "`float` cannot name a parameter; is a comma missing?"),
        ("fn f(int a, int a) void = Nop", "`a` is declared twice"),
        ("fn f(int a) typeof(b) = Nop", "unknown parameter `b`"),
        ("fn f(smapler<2D>) void = Nop", "unknown kind of image `smapler`"),
        ("fn f(sampler<2DAray>) void = Nop", "unknown shape of image `2DAray`"),
        ("fn f(int, sampler<2D>) void = Nop", "only the first parameter can list shapes"),
    ]);
}

#[test]
fn faults_of_lowerings_are_refused() {
    assert_refused(&[
        ("fn f() void =", "expected an opcode, but the row ends"),
        ("fn f() void = hook.Smaple", "unknown hook `Smaple`; did you mean `Sample`?"),
        ("fn f() void = hook.Sample reads", "unknown opcode `reads`"),
        ("fn f() void = gls.Sin", "unknown instruction set `gls`"),
        ("fn sine() void = glsl.*", "unknown opcode `Sine`"),
        ("fn f() void = by_type(real: FAdd)", "unknown class of scalars `real`"),
        ("fn f() void = by_type(float: FAdd, bool: glsl.Sin)", "the instructions of `by_type`"),
        ("fn f(int a) void = Nop(b)", "unknown parameter `b`"),
        ("fn f(int a, int b) void = Nop(b..a)", "a range of parameters runs backwards"),
        ("fn f(ref int a) void = Nop(adress(a))", "unknown form of operand `adress`"),
        ("fn f(ref int a) void = Nop(a)", "the parameter `a` is not passed by value"),
        ("fn f(int a) void = Nop(address(a))", "the parameter `a` is not a pointer"),
        ("fn f(int a) void = Nop(literal(a))", "the parameter `a` is not `const`"),
        ("fn f(int a) void = Nop() -> a", "the parameter `a` is not an output"),
        ("fn f(const int a) void = Nop(variable_at(a, Paylod))", "unknown storage `Paylod`"),
        ("fn f() void = Nop with folds_lat", "unknown trait `folds_lat`"),
    ]);
}

/// Whatever is cut from a row, the parser gives rows or an error, and does not panic.
#[test]
fn a_damaged_row_gives_an_error_with_a_place() {
    let row = "fn f<int>(out T:2[3] a, const int? b) typeof(a) = by_type(signed: *Add)(b...) -> a";
    for cut in 1..row.len() {
        for damaged in [row[..cut].to_string(), format!("{}é{}", &row[..cut], &row[cut + 1..])] {
            if let Err(error) = compile(&format!("@ gl110\n{damaged}")) {
                assert!(error.starts_with("test.def:2: "), "{damaged}: {error}");
            }
        }
    }
}
