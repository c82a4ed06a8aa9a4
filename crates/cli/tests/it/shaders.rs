//! A folder of small shaders, and ways to look at what comes of them.

use crate::sandbox::Sandbox;

pub const EMPTY: &str = "#version 450\nvoid main() {}\n";

pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let includes = "#version 450\n#extension GL_GOOGLE_include_directive : require\n\
        #include \"near.h\"\n#include <far.h>\n";
    sandbox
        .write("a.vert", EMPTY)
        .write("b.frag", EMPTY)
        .write("plain.glsl", EMPTY)
        .write(
            "rays.rgen",
            "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}\n",
        )
        .write("warns.vert", "#version 450\n#extension GL_none : enable\nvoid main() {}\n")
        .write("fails.vert", "#version 450\nvoid main() { ] }\n")
        .write("value.vert", "#version 450\nvoid main() { gl_Position = vec4(VALUE); }\n")
        .write("src/uses.frag", format!("{includes}void main() {{}}\n"))
        .write("src/near.h", "")
        .write("inc/far.h", "");
    sandbox
}

/// How a run ended.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Runs a command line that may fail.
    pub fn outcome(&self, arguments: &str) -> Outcome {
        let output = self.pipe(arguments, b"");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().unwrap();
        Outcome { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// The text of the valid module that a `compile` or `glslang` command line gives, with single
    /// spaces.
    #[track_caller]
    pub fn module(&self, arguments: &str) -> String {
        self.succeeds(&format!("{arguments} -o module.spv"));
        self.succeeds("val --relax-block-layout module.spv");
        self.succeeds("dis module.spv").split_whitespace().collect::<Vec<_>>().join(" ") + " "
    }

    /// Checks that the module of each command line holds each text after it, or lacks one that
    /// starts with `!`.
    #[track_caller]
    pub fn assert_modules(&self, cases: &[(&str, &[&str])]) {
        for (arguments, texts) in cases {
            let module = self.module(arguments);
            for text in *texts {
                let holds = match text.strip_prefix('!') {
                    Some(absent) => !module.contains(absent),
                    None => module.contains(text),
                };
                assert!(holds, "`{arguments}`: {text} in {module}");
            }
        }
    }

    /// Checks that each command line fails with status 1 and says the text after it.
    #[track_caller]
    pub fn assert_refusals(&self, cases: &[(&str, &str)]) {
        for (arguments, text) in cases {
            let message = self.fails(arguments);
            assert!(message.contains(text), "`{arguments}`: {message}");
        }
    }
}
