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
const MAIN: usize = 9;

#[derive(Default)]
pub struct Sketch {
    pub options: Options,
    model: Option<String>,
    settings: BTreeSet<String>,
    capabilities: BTreeSet<String>,
    defined: BTreeSet<String>,
    sections: BTreeMap<usize, Vec<String>>,
    globals: Vec<(String, bool)>,
    is_in_function: bool,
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
            _ if word.starts_with('+') => _ = self.capabilities.insert(name.into()),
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
                None => _ = self.settings.insert(word.into()),
            },
        }
    }

    fn operand(&mut self, word: &str) -> String {
        if !word.starts_with(char::is_lowercase) {
            return word.trim_start_matches(':').into();
        }
        if !self.defined.contains(word) {
            let constant = word.strip_prefix('u').filter(|value| value.parse::<u32>().is_ok());
            let listed = LIBRARY.lines().find(|line| line.split(' ').next() == Some(word));
            let was_in_function = std::mem::take(&mut self.is_in_function);
            self.add(&constant.map_or(listed.unwrap_or_default().into(), |value| {
                format!("{word} = Constant uint {value}")
            }));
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
        self.is_in_function |=
            op == "Function" || spec.class() == "Graph" && op != "GraphConstantARM";
        let section = match op {
            _ if self.settings.contains("@raw") => 0,
            _ if self.is_in_function => MAIN + 2,
            "Extension" => 1,
            "ExtInstImport" => 2,
            "MemoryModel" | "SamplerImageAddressingModeNV" => 3,
            "EntryPoint" => 4,
            _ if op.starts_with("ExecutionMode") => 5,
            _ if spec.class() == "Debug" && !op.ends_with("Line") => 6,
            _ if spec.class() == "Annotation" => 7,
            _ if is_global || op.starts_with("Type") || op.contains("Constant") => 8,
            "ExtInst" if operands[0] == "void" && !self.settings.contains("@local") => 8,
            _ => MAIN + 1,
        };
        self.is_in_function &= op != "FunctionEnd";
        self.globals.extend(
            result
                .clone()
                .filter(|_| is_global)
                .map(|id| (id, matches!(operands[1], "Input" | "Output"))),
        );
        let name = result.map_or(String::new(), |id| format!("%{id} = "));
        self.sections.entry(section).or_default().push(format!("{name}Op{op} {}", text.join(" ")));
    }

    fn complete(&mut self) {
        self.is_in_function = false;
        let model = self.model.clone().unwrap_or("GLCompute".into());
        let kinds = |kind| Grammar::builtin().kind(kind);
        let stage = kinds(KindId::ExecutionModel).enumerant_named(&model).unwrap();
        let enabling = kinds(KindId::Capability)
            .enumerant(*stage.availability().capabilities().last().unwrap())
            .unwrap();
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

        let addressing = if self.capabilities.contains("PhysicalStorageBufferAddresses") {
            "PhysicalStorageBuffer64"
        } else {
            "Logical"
        };
        let memory =
            if self.capabilities.contains("VulkanMemoryModel") { "Vulkan" } else { "GLSL450" };
        let models = if model == "Kernel" {
            "Physical32 OpenCL".into()
        } else {
            format!("{addressing} {memory}")
        };
        self.capabilities.extend((model == "Kernel").then(|| "Addresses".into()));
        if !self.sections.get(&3).is_some_and(|lines| lines[0].starts_with("OpMemoryModel")) {
            self.sections.entry(3).or_default().insert(0, format!("OpMemoryModel {models}"));
        }

        let lists_all = self.options.target_env.version >= Version::V1_4;
        let listed = self
            .globals
            .iter()
            .filter(|global| (lists_all || global.1) && !self.settings.contains("@unlisted"));
        let interface: String = listed.map(|global| format!(" %{}", global.0)).collect();
        self.sections
            .entry(4)
            .or_default()
            .push(format!("OpEntryPoint {model} %main \"main\"{interface}"));

        let void = self.operand("void");
        let ty = self.operand("fn");
        self.sections
            .insert(MAIN, vec![format!("%main = OpFunction {void} None {ty}\n%entry = OpLabel")]);
        let body = self.sections.entry(MAIN + 1).or_default();
        let has_end = body.last().is_some_and(|line| {
            ["OpReturn", "OpBranch", "OpKill", "OpAbort", "OpEmitMesh"]
                .iter()
                .any(|op| line.starts_with(op))
        });
        body.push(if has_end { "OpFunctionEnd" } else { "OpReturn\nOpFunctionEnd" }.into());

        for name in
            self.capabilities.iter().filter(|name| !self.settings.contains(&format!("-{name}")))
        {
            let needs = kinds(KindId::Capability)
                .enumerant_named(name)
                .unwrap_or_else(|| panic!("no capability {name}"))
                .availability();
            let extensions =
                needs.extensions().take(1).filter(|_| !self.settings.contains("@bare"));
            self.sections
                .entry(1)
                .or_default()
                .extend(extensions.map(|name| format!("OpExtension \"{name}\"")));
            self.sections.entry(0).or_default().push(format!("OpCapability {name}"));
        }
    }
}
