//! The tests of the optimizer and the linker, and the helpers that they share.

mod convert;
mod extending;
mod generator;
mod inlining;
mod interpreter;
mod link;
mod meaning;
mod memory_model;
mod module_passes;
mod random;
mod rules;
mod single;
mod structure;

use std::hash::{BuildHasher, RandomState};

use spirant_asm::{AssembleOptions, DisassembleOptions, assemble, disassemble};
use spirant_opt::{KeepDebug, Level, OptimizeOptions, Pass, optimize};
use spirant_spirv::{Grammar, Module};

/// Assembles a module. With `SPIRANT_SAVE=FOLDER` it is also saved there, text and binary, as a
/// seed for fuzzing.
fn words(text: &str) -> Vec<u32> {
    let result = assemble(text.as_bytes(), Grammar::builtin(), &AssembleOptions::default());
    let words = result.unwrap_or_else(|error| panic!("{error}\n{text}"));
    if let Some(folder) = std::env::var_os("SPIRANT_SAVE") {
        let path =
            std::path::Path::new(&folder).join(format!("{:x}", RandomState::new().hash_one(text)));
        std::fs::write(path.with_extension("spvasm"), text).unwrap();
        std::fs::write(path.with_extension("spv"), spirant_spirv::bytes_from_words(&words))
            .unwrap();
    }
    words
}

/// The text of a module, with one instruction to a line.
fn listing(words: &[u32]) -> String {
    let options = DisassembleOptions::default().no_header(true).no_indent(true);
    String::from_utf8(
        disassemble(&Module::parse(words, Grammar::builtin()).unwrap(), &options).unwrap(),
    )
    .unwrap()
}

#[track_caller]
fn assert_valid(words: &[u32]) {
    if let Err(error) = spirant_val::validate(words, &spirant_val::Options::default()) {
        panic!("{error}\n{}", listing(words));
    }
}

/// The text of a module after a transformation. Both modules must be valid.
#[track_caller]
fn transformed(text: &str, options: &OptimizeOptions) -> String {
    let input = words(text);
    assert_valid(&input);
    let output = optimize(&input, options).unwrap();
    assert_valid(&output);
    listing(&output)
}

/// The text of a module after some passes.
#[track_caller]
fn after(passes: &[Pass], text: &str) -> String {
    transformed(text, &OptimizeOptions::default().passes(passes.to_vec()))
}

/// The text of a module after `-O`, with its names.
#[track_caller]
fn optimized(text: &str) -> String {
    transformed(text, &OptimizeOptions::level(Level::Performance, KeepDebug::All))
}

/// A fragment shader that is put together from parts. `%x`, `%y` and `%f` are loaded before `body`.
#[derive(Clone, Copy, Default)]
struct Shader<'a> {
    capabilities: &'a str,
    modes: &'a str,
    notes: &'a str,
    globals: &'a str,
    body: &'a str,
    functions: &'a str,
}

impl Shader<'_> {
    fn text(self) -> String {
        let Shader { capabilities, modes, notes, globals, body, functions } = self;
        let names = ["x", "y", "f", "out", "fout", "data"]
            .map(|name| format!("OpName %{name} \"{name}\"\n"))
            .concat();

        format!(
            r#"; Version: 1.3
            OpCapability Shader {capabilities}
            %glsl = OpExtInstImport "GLSL.std.450"
            OpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %main "main" %xin %yin %fin %out %fout
            OpExecutionMode %main OriginUpperLeft {modes}
            {names}
            OpDecorate %Data Block  OpMemberDecorate %Data 0 Offset 0
            OpDecorate %words ArrayStride 4 {notes}
            %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %int = OpTypeInt 32 1
            %float = OpTypeFloat 32  %uvec3 = OpTypeVector %uint 3
            %words = OpTypeRuntimeArray %uint  %Data = OpTypeStruct %words
            %true = OpConstantTrue %bool  %false = OpConstantFalse %bool
            %u0 = OpConstant %uint 0  %u1 = OpConstant %uint 1  %u2 = OpConstant %uint 2
            %u3 = OpConstant %uint 3  %f0 = OpConstant %float 0  %f1 = OpConstant %float 1
            %f3 = OpConstant %float 3  %in_uint = OpTypePointer Input %uint
            %in_float = OpTypePointer Input %float  %out_uint = OpTypePointer Output %uint
            %out_float = OpTypePointer Output %float  %local = OpTypePointer Function %uint
            %cell = OpTypePointer StorageBuffer %uint  %buffer = OpTypePointer StorageBuffer %Data
            %data = OpVariable %buffer StorageBuffer  %xin = OpVariable %in_uint Input
            %yin = OpVariable %in_uint Input  %fin = OpVariable %in_float Input
            %out = OpVariable %out_uint Output  %fout = OpVariable %out_float Output
            %action = OpTypeFunction %void  %unary = OpTypeFunction %uint %uint
            {globals}
            %main = OpFunction %void None %action  %entry = OpLabel
            {variables}
            %x = OpLoad %uint %xin  %y = OpLoad %uint %yin  %f = OpLoad %float %fin
            {code}
            OpReturn OpFunctionEnd
            {functions}"#,
            variables = body.split_once("---").map_or("", |(variables, _)| variables),
            code = body.rsplit("---").next().unwrap_or_default(),
        )
    }

    #[track_caller]
    fn optimized(self) -> String {
        optimized(&self.text())
    }
}

/// The optimized text of a shader that has only a body. Variables go before a `---`.
#[track_caller]
fn body(body: &str) -> String {
    Shader { body, ..Shader::default() }.optimized()
}

/// How often a text has a word, such as an opcode.
fn count(text: &str, word: &str) -> usize {
    text.split_whitespace().filter(|&found| found == word).count()
}
