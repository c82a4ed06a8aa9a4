//! `fmt`.

use crate::sandbox::{Sandbox, native};

const UNTIDY: &str = "void main(){\nint a=1;\n}";
const TIDY: &str = "void main() {\n    int a = 1;\n}\n";

#[test]
fn the_shaders_of_a_folder_are_checked_or_formatted_in_place() {
    let sandbox = Sandbox::new();
    sandbox.write("src/A.FRAG", UNTIDY).write("src/lib/b.glsl", TIDY).write("src/host.h", UNTIDY);
    let check = sandbox.pipe("fmt --check src", b"");
    assert_eq!((check.status.code(), &*check.stdout), (Some(1), native("src/A.FRAG\n").as_bytes()));
    assert_eq!(sandbox.text("src/A.FRAG"), UNTIDY);

    sandbox.succeeds("fmt src");
    assert_eq!([sandbox.text("src/A.FRAG"), sandbox.text("src/host.h")], [TIDY, UNTIDY]);
    sandbox.succeeds("fmt --check src");
    let piped = sandbox.pipe("fmt --indent tab", UNTIDY.as_bytes());
    assert_eq!(piped.stdout, TIDY.replace("    ", "\t").as_bytes());
}

#[test]
fn a_file_keeps_its_encoding_and_its_bytes() {
    let latin = |text: &str| [b"// \xE9\xFF\n", text.as_bytes()].concat();
    let wide = |text: &str| {
        format!("\u{FEFF}// é\n{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let crlf = |text: &str| text.replace('\n', "\r\n").into_bytes();
    for encode in [&latin as &dyn Fn(&str) -> Vec<u8>, &wide, &crlf] {
        let sandbox = Sandbox::new();
        sandbox.write("a.frag", encode(UNTIDY)).succeeds("fmt a.frag");
        assert_eq!(sandbox.read("a.frag"), encode(TIDY));
    }
}

#[test]
fn a_file_that_cannot_be_read_is_left_alone_and_the_others_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.frag", "int  a;\n}").write("b.frag", UNTIDY);
    assert_eq!(
        sandbox.fails("fmt a.frag b.frag"),
        "error: a.frag: line 2: this `}` closes nothing\n"
    );
    assert_eq!([sandbox.text("a.frag"), sandbox.text("b.frag")], ["int  a;\n}", TIDY]);
}
