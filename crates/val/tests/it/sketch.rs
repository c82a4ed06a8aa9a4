//! Makes a whole module from a sketch of the few instructions that matter.
//!
//! A sketch is instructions with `;` between them. They go without `Op`, a word in lower case is an
//! id, and `:word` is kept as it is. Each is put into its section, or else into `main`. A result
//! that is not named gets a name. An id that is not defined comes from `rules/library.txt`, and
//! `u7` is the unsigned constant 7.
//!
//! Settings may stand before any instruction: `+Capability` (with its extension), `-Capability`,
//! `@` with an environment or an execution model, and a `--flag` of spirv-val. `@bare` leaves out
//! the extensions of capabilities, `@modeless` the usual execution modes, `@unlisted` the
//! interface, and `@raw` everything that is not written.

use std::collections::{BTreeMap, BTreeSet};

use spirant_asm::{AssembleOptions, assemble};
use spirant_spirv::{ExecutionModel, Grammar, KindId, TargetEnv, Version};
use spirant_val::{DescriptorLayout, Options};

const LIBRARY: &str = include_str!("../rules/library.txt");
/// The parts of the module, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Capabilities,
    Extensions,
    Imports,
    Models,
    EntryPoints,
    Modes,
    Debug,
    Annotations,
    Declarations,
    MainHead,
    MainBody,
    OtherFunctions,
}

struct Global {
    name: String,
    is_input_or_output: bool,
}

#[derive(Default)]
pub struct Sketch {
    pub options: Options,
    model: Option<String>,
    settings: BTreeSet<String>,
    capabilities: BTreeSet<String>,
    defined: BTreeSet<String>,
    sections: BTreeMap<Section, Vec<String>>,
    globals: Vec<Global>,
    is_in_function: bool,
    /// A counter, for the names of results that have none.
    unnamed: usize,
}

impl Sketch {
    pub fn new(text: &str) -> Sketch {
        let mut sketch = Sketch {
            options: Options::new(TargetEnv::universal(Version::V1_5)),
            ..Sketch::default()
        };
        sketch.defined.insert("main".into());
        sketch.add(text);
        if !sketch.settings.contains("@raw") {
            sketch.complete();
        }
        sketch
    }

    pub fn text(&self) -> String {
        self.sections.values().flatten().map(|line| format!("{line}\n")).collect()
    }

    pub fn words(&self) -> Vec<u32> {
        let text = self.text();
        let assembled = assemble(text.as_bytes(), Grammar::builtin(), &AssembleOptions::default());
        let mut words = assembled.unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
        words[1] = self.options.target_env.version.0;
        words
    }

    fn add(&mut self, text: &str) {
        let instructions: Vec<Vec<&str>> =
            text.split(';').map(|part| part.split_whitespace().collect()).collect();
        // The results are noted first, so that a use before its definition adds nothing from the
        // library.
        let results =
            instructions.iter().filter_map(|words| words.windows(2).find(|pair| pair[1] == "="));
        self.defined.extend(results.map(|pair| pair[0].to_string()));

        for words in instructions {
            let count = words.iter().take_while(|word| word.starts_with(['+', '-', '@'])).count();
            for word in &words[..count] {
                self.set(word);
            }
            if count < words.len() {
                self.instruction(&words[count..]);
            }
        }
    }

    fn set(&mut self, word: &str) {
        let options = &mut self.options;
        let name = &word[1..];
        let (flag, value) = word.split_once('=').unwrap_or((word, "0"));
        let number = value.parse().unwrap();
        match flag {
            _ if word.starts_with('+') => {
                self.capabilities.insert(name.into());
            }
            _ if word.starts_with('@') && name.starts_with(char::is_uppercase) => {
                self.model = Some(name.into())
            }

            "--relax-logical-pointer" => options.relax_logical_pointer = true,
            "--relax-block-layout" => options.relax_block_layout = true,
            "--uniform-buffer-standard-layout" => options.uniform_buffer_standard_layout = true,
            "--scalar-block-layout" => options.scalar_block_layout = true,
            "--workgroup-scalar-block-layout" => options.workgroup_scalar_block_layout = true,
            "--skip-block-layout" => options.skip_block_layout = true,
            "--relax-struct-store" => options.relax_struct_store = true,
            "--allow-localsizeid" => options.allow_local_size_id = true,
            "--allow-offset-texture-operand" => options.allow_offset_texture_operand = true,
            "--allow-vulkan-32-bit-bitwise" => options.allow_vulkan_32_bit_bitwise = true,
            "--before-hlsl-legalization" => options.before_hlsl_legalization = true,
            "--sampler-descriptor-layout" => {
                options.sampler_descriptor =
                    Some(DescriptorLayout { size: number, alignment: number })
            }

            "--max-struct-members" => options.limits.struct_members = number,
            "--max-struct-depth" => options.limits.struct_depth = number,
            "--max-local-variables" => options.limits.local_variables = number,
            "--max-global-variables" => options.limits.global_variables = number,
            "--max-switch-branches" => options.limits.switch_branches = number,
            "--max-function-args" => options.limits.function_args = number,
            "--max-control-flow-nesting-depth" => {
                options.limits.control_flow_nesting_depth = number
            }
            "--max-access-chain-indexes" => options.limits.access_chain_indexes = number,
            "--max-id-bound" => options.limits.id_bound = number,

            _ => match TargetEnv::parse(name) {
                Some(env) => options.target_env = env,
                None => {
                    self.settings.insert(word.into());
                }
            },
        }
    }

    /// The text of an operand. An id that the sketch does not define gets its definition here.
    fn operand(&mut self, word: &str) -> String {
        if !word.starts_with(char::is_lowercase) {
            return word.trim_start_matches(':').into();
        }
        if !self.defined.contains(word) {
            let definition = match word.strip_prefix('u').map(str::parse::<u32>) {
                Some(Ok(value)) => format!("{word} = Constant uint {value}"),
                _ => {
                    let listed = LIBRARY.lines().find(|line| line.split(' ').next() == Some(word));
                    listed.unwrap_or_default().into()
                }
            };
            let was_in_function = std::mem::take(&mut self.is_in_function);
            self.add(&definition);
            self.is_in_function = was_in_function;
        }
        format!("%{word}")
    }

    fn instruction(&mut self, words: &[&str]) {
        let (result, op, operands) = match words {
            [result, "=", op, operands @ ..] => (Some(result.to_string()), *op, operands),
            _ => (None, words[0], &words[1..]),
        };
        let spec =
            Grammar::builtin().instruction_named(op).unwrap_or_else(|| panic!("no opcode {op}"));
        self.unnamed += 1;

        let result = result.or(spec.has_result().then(|| format!("_{}", self.unnamed)));
        let text: Vec<String> = operands.iter().map(|word| self.operand(word)).collect();
        let is_global = op.contains("Variable") && operands[1] != "Function";
        if is_global && let Some(name) = result.clone() {
            let is_input_or_output = matches!(operands[1], "Input" | "Output");
            self.globals.push(Global { name, is_input_or_output });
        }

        // A graph is kept together, as a function is.
        self.is_in_function |=
            op == "Function" || spec.class() == "Graph" && op != "GraphConstantARM";
        let section = self.section(op, spec.class(), operands, is_global);
        self.is_in_function &= op != "FunctionEnd";
        let name = result.map_or(String::new(), |id| format!("%{id} = "));
        self.lines(section).push(format!("{name}Op{op} {}", text.join(" ")));
    }

    fn section(&self, op: &str, class: &str, operands: &[&str], is_global: bool) -> Section {
        match op {
            // One section keeps the order that is written.
            _ if self.settings.contains("@raw") => Section::Capabilities,
            _ if self.is_in_function => Section::OtherFunctions,
            "Extension" => Section::Extensions,
            "ExtInstImport" => Section::Imports,
            "MemoryModel" | "SamplerImageAddressingModeNV" => Section::Models,
            "EntryPoint" => Section::EntryPoints,
            _ if op.starts_with("ExecutionMode") => Section::Modes,
            _ if class == "Debug" && !op.ends_with("Line") => Section::Debug,
            _ if class == "Annotation" => Section::Annotations,
            _ if is_global || op.starts_with("Type") || op.contains("Constant") => {
                Section::Declarations
            }
            "ExtInst" if operands[0] == "void" && !self.settings.contains("@local") => {
                Section::Declarations
            }
            _ => Section::MainBody,
        }
    }

    fn lines(&mut self, section: Section) -> &mut Vec<String> {
        self.sections.entry(section).or_default()
    }

    /// Adds all that a module needs and the sketch leaves out.
    fn complete(&mut self) {
        self.is_in_function = false;
        let model = self.model.clone().unwrap_or("GLCompute".into());
        self.add_stage(&model);
        self.add_memory_model(&model);
        self.add_entry_point(&model);
        self.add_main();
        self.add_capabilities();
    }

    /// Adds the capability and the usual modes of an execution model.
    fn add_stage(&mut self, model: &str) {
        let grammar = Grammar::builtin();
        let stage = grammar.kind(KindId::ExecutionModel).enumerant_named(model).unwrap();
        let enabling = *stage.availability().capabilities().last().unwrap();
        let enabling = grammar.kind(KindId::Capability).enumerant(enabling).unwrap();
        self.capabilities.insert(enabling.name().into());

        let modes: &[&str] = match ExecutionModel(stage.value()) {
            _ if self.settings.contains("@modeless") => &[],
            ExecutionModel::GLCompute | ExecutionModel::TaskEXT => &["LocalSize 1 1 1"],
            ExecutionModel::Fragment => &["OriginUpperLeft"],
            ExecutionModel::Geometry => &["Triangles", "OutputPoints"],
            ExecutionModel::MeshEXT => {
                &["LocalSize 1 1 1", "OutputPoints", "OutputVertices 2", "OutputPrimitivesEXT 2"]
            }
            _ => &[],
        };
        for mode in modes {
            self.add(&format!("ExecutionMode main {mode}"));
        }
    }

    fn add_memory_model(&mut self, model: &str) {
        let has = |capability| self.capabilities.contains(capability);
        let mut addressing = if has("PhysicalStorageBufferAddresses") {
            "PhysicalStorageBuffer64"
        } else {
            "Logical"
        };
        let mut memory = if has("VulkanMemoryModel") { "Vulkan" } else { "GLSL450" };
        if model == "Kernel" {
            addressing = "Physical32";
            memory = "OpenCL";
            self.capabilities.insert("Addresses".into());
        }

        let lines = self.lines(Section::Models);
        if !lines.first().is_some_and(|line| line.starts_with("OpMemoryModel")) {
            lines.insert(0, format!("OpMemoryModel {addressing} {memory}"));
        }
    }

    fn add_entry_point(&mut self, model: &str) {
        let mut line = format!("OpEntryPoint {model} %main \"main\"");
        let lists_all = self.options.target_env.version >= Version::V1_4;
        for global in &self.globals {
            if (lists_all || global.is_input_or_output) && !self.settings.contains("@unlisted") {
                line += &format!(" %{}", global.name);
            }
        }
        self.lines(Section::EntryPoints).push(line);
    }

    fn add_main(&mut self) {
        let void = self.operand("void");
        let ty = self.operand("fn");
        let head = format!("%main = OpFunction {void} None {ty}\n%entry = OpLabel");
        self.lines(Section::MainHead).push(head);

        let body = self.lines(Section::MainBody);
        let terminators = ["OpReturn", "OpBranch", "OpKill", "OpAbort", "OpEmitMesh"];
        let is_terminator = |line: &String| terminators.iter().any(|op| line.starts_with(op));
        if !body.last().is_some_and(is_terminator) {
            body.push("OpReturn".into());
        }
        body.push("OpFunctionEnd".into());
    }

    fn add_capabilities(&mut self) {
        let known = Grammar::builtin().kind(KindId::Capability);
        for name in self.capabilities.clone() {
            if self.settings.contains(&format!("-{name}")) {
                continue;
            }
            let capability =
                known.enumerant_named(&name).unwrap_or_else(|| panic!("no capability {name}"));
            if let Some(extension) = capability.availability().extensions().next()
                && !self.settings.contains("@bare")
            {
                self.lines(Section::Extensions).push(format!("OpExtension \"{extension}\""));
            }
            self.lines(Section::Capabilities).push(format!("OpCapability {name}"));
        }
    }
}
