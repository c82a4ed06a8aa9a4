//! `grammar`, and `--grammar` in the other commands.

use crate::sandbox::Sandbox;

/// A core grammar with these instructions and capabilities, each kind on a line of its own.
fn core(instructions: &str, capabilities: &str) -> String {
    let start = r#"{"magic_number": "0x07230203", "major_version": 1, "minor_version": 6,"#;
    let base = r#"{"enumerant": "Base", "value": 0}"#;
    format!(
        r#"{start} "revision": 1, "instructions": [
{instructions}], "operand_kinds": [{{"kind": "IdRef", "category": "Id"}},
{{"kind": "Capability", "category": "ValueEnum", "enumerants": [{base}{capabilities}]}}]}}"#
    )
}

fn diff(old: &str, new: &str, flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", core(old, "")).write("b.json", core(new, ""));
    sandbox.succeeds(&format!("grammar diff a.json b.json {flags}"))
}

#[test]
fn the_built_in_grammars_pass_the_check() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../grammar")).unwrap();
    let paths = folder
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let output = Sandbox::new().command("grammar check").args(paths).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn check_gives_the_place_of_each_mistake() {
    let instructions = concat!(
        r#"{"opname": "OpA", "opcode": 1, "aliases": ["OpB"], "capabilities": ["Absent"]},"#,
        "\n",
        r#"{"opname": "OpB", "opcode": 1},"#,
        "\n",
        r#"{"opname": "OpC", "opcode": 2, "#,
        r#""operands": [{"kind": "IdRef", "quantifier": "*"}, {"kind": "Idref"}]}"#,
    );
    let mask = concat!(
        r#"]}, {"kind": "IdRef", "category": "BitEnum", "#,
        r#""enumerants": [{"enumerant": "Two", "value": "0x3"}"#,
    );

    let expected = "error: g.json:2:12: `OpA` names the unknown capability `Absent`
error: g.json:3:12: duplicate name `OpB`
error: g.json:3:12: `OpB` has the opcode 1 of `OpA`
error: g.json:4:92: unknown operand kind `Idref`
error: g.json:4:92: `OpC` has an operand after a variadic one
error: g.json:5:110: duplicate operand kind `IdRef`
error: g.json:5:171: the mask `Two` is 0x3, not a single bit
";
    assert_eq!(
        Sandbox::new().write("g.json", core(instructions, mask)).fails("grammar check g.json"),
        expected
    );
}

#[test]
fn a_file_that_is_no_grammar_is_refused_with_its_place() {
    for (text, expected) in [
        ("{\n\"instructions\": [,", "g.json:2:18: invalid JSON"),
        ("{}", "g.json:1:1: expected an object with the key `instructions`"),
        (r#"{"instructions": [{}]}"#, "g.json:1:2: expected an object with the key `opname`"),
        (r#"{"instructions": [ {"opname": "A"}]}"#, "g.json:1:20: expected an object with the key"),
        (r#"{"instructions": [7]}"#, "g.json:1:19: not a grammar"),
        (r#"{"instructions": [{"op\u006eame": "\u0020", "opcode": 1}]}"#, "1:35: expected a name"),
        (r#"{"instructions": [{"opname": "a */", "opcode": 1}]}"#, "g.json:1:30: expected a name"),
        (
            r#"{"instructions": [{"opname": "A", "opcode": -1}]}"#,
            "expected a 32-bit unsigned number",
        ),
        (
            r#"{"instructions": [{"opname": "A", "opcode": 1, "operands": [{"kind": "X"}]}]}"#,
            "unknown operand kind",
        ),
    ] {
        let message = Sandbox::new().write("g.json", text).fails("as --grammar g.json");
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_older_layout_means_the_same() {
    let old = r#"{"opname": "OpA", "opcode": 1, "operands": [{"kind": "IdRef", "name": "'x'"}]},
        {"opname": "OpAKHR", "opcode": 1, "operands": [{"kind": "IdRef"}]}"#;
    let new = r#"{"opname": "OpA", "aliases": ["OpAKHR"], "opcode": 1, "version": "1.0",
        "operands": [{"kind": "IdRef"}]}"#;
    assert_eq!(diff(old, new, "--exit-code"), "");
    Sandbox::new().write("g.json", core(old, "")).succeeds("grammar check g.json");
}

#[test]
fn diff_marks_what_breaks_modules() {
    let old = r#"{"opname": "OpA", "opcode": 1, "operands": [{"kind": "IdRef"}]}"#;
    // Each row replaces a piece of the old instruction.
    for (from, to, expected) in [
        (
            "}]",
            r#"}, {"kind": "IdRef"}]"#,
            "changed instruction OpA = 1: operands (IdRef) -> (IdRef, IdRef) [breaking]",
        ),
        (
            "}]",
            r#"}, {"kind": "IdRef", "quantifier": "?"}]"#,
            "changed instruction OpA = 1: operands (IdRef) -> (IdRef, IdRef?)",
        ),
        ("OpA", "OpB", "renamed instruction OpA = 1 to OpB [breaking]"),
        ("1,", "2,", "changed instruction OpA: number 1 -> 2 [breaking]"),
        ("1,", r#"1, "aliases": ["OpB"],"#, "changed instruction OpA = 1: aliases () -> (OpB)"),
        (
            "1,",
            r#"1, "capabilities": ["Base"],"#,
            "changed instruction OpA = 1: capabilities () -> (Base) [breaking]",
        ),
        (
            "1,",
            r#"1, "version": "1.3","#,
            "changed instruction OpA = 1: version 1.0 -> 1.3 [breaking]",
        ),
        (
            "1,",
            r#"1, "lastVersion": "1.3","#,
            "changed instruction OpA = 1: last version none -> 1.3 [breaking]",
        ),
        (
            "1,",
            r#"1, "version": "1.0", "extensions": ["E"],"#,
            "changed instruction OpA = 1: extensions () -> (E)",
        ),
        (old, "", "removed instruction OpA = 1 [breaking]"),
        ("]}", r#"]}, {"opname": "OpB", "opcode": 2}"#, "added instruction OpB = 2: version 1.0"),
    ] {
        assert_eq!(diff(old, &old.replace(from, to), "").trim_end(), expected);
    }

    let json: serde_json::Value = serde_json::from_str(&diff(old, "", "--json")).unwrap();
    assert_eq!((&json[0]["change"], &json[0]["breaking"]), (&"removed".into(), &true.into()));
}

#[test]
fn diff_exits_with_1_only_when_asked() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.json", core("", ""))
        .write("b.json", core("", r#", {"enumerant": "New", "value": 1}"#));
    assert_eq!(
        sandbox.succeeds("grammar diff a.json b.json"),
        "added Capability New = 1: version 1.0\n"
    );
    sandbox.fails("grammar diff --exit-code a.json b.json");
}

#[test]
fn show_finds_names_aliases_and_numbers() {
    let sandbox = Sandbox::new();
    let text = sandbox.succeeds("grammar show OpSDotKHR");
    assert!(text.starts_with("OpSDot = 4450\n") && text.contains("IdRef Vector 1\n"), "{text}");
    assert!(
        text.contains("SPV_KHR_integer_dot_product") && text.contains("core since  1.6"),
        "{text}"
    );
    assert!(
        sandbox
            .succeeds("grammar show Capability.1")
            .starts_with("Capability.Shader = 1\n  implies     Matrix")
    );
    assert!(sandbox.fails("grammar show FragCord").contains("did you mean `FragCoord`?"));
}

#[test]
fn a_grammar_file_adds_an_extended_set_to_every_tool() {
    let sandbox = Sandbox::new();
    let set = r#"{"revision": 1,
        "instructions": [{"opname": "Spin", "opcode": 3, "operands": [{"kind": "Scope"}]}]}"#;
    let text = "%1 = OpExtInstImport \"Acme.Widgets\"\n%3 = OpExtInst %2 %1 Spin Device\n";
    sandbox
        .write("extinst.acme.widgets.grammar.json", set)
        .write("a.spvasm", text)
        .fails("as a.spvasm");

    let flag = "--grammar extinst.acme.widgets.grammar.json";
    sandbox.succeeds(&format!("as {flag} a.spvasm"));
    assert_eq!(sandbox.succeeds(&format!("dis {flag} --no-header --no-indent out.spv")), text);
    sandbox.succeeds(&format!("headers {flag} --language c --out-dir out"));
    assert!(sandbox.text("out/acmewidgets.h").contains("acmewidgetsSpin = 3,"));
    assert!(!sandbox.has("out/spirv.py"));
}

#[test]
fn a_name_that_is_repeated_has_not_moved() {
    let twice = r#"{"opname": "OpA", "opcode": 1}, {"opname": "OpA", "opcode": 2}"#;
    assert_eq!(diff(twice, twice, ""), "");
}
