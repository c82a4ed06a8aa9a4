//! A generated shader with the settings to compile it under.

use spirant::glsl::{DebugInfo, Optimization, Unit};
use spirant::spirv::{TargetEnv, Version};
use spirant::{Compiler, Source, Stage};

use crate::random::Random;

/// A flag of `glslang` that changes the module.
pub struct Flag {
    pub name: &'static str,
    set: fn(Compiler, bool) -> Compiler,
}

static FLAGS: [Flag; 7] = [
    Flag { name: "-R", set: Compiler::relaxed_rules },
    Flag { name: "--auto-sampled-textures", set: Compiler::combine_samplers },
    Flag { name: "--discard-is-terminate", set: Compiler::discard_terminates },
    Flag { name: "--hlsl-offsets", set: Compiler::hlsl_offsets },
    Flag { name: "--invert-y", set: Compiler::invert_y },
    Flag { name: "--ku", set: Compiler::keep_uncalled },
    Flag { name: "--nan-clamp", set: Compiler::nan_clamp },
];

#[derive(Clone)]
pub struct Case {
    /// The files of one stage.
    pub files: Vec<String>,
    pub stage: Stage,
    pub target: TargetEnv,
    pub optimization: Optimization,
    pub debug_info: DebugInfo,
    /// Whether the compiler gives the bindings and locations that the source leaves out.
    pub places_automatically: bool,
    pub flag: Option<&'static Flag>,
    /// Whether the files are also compiled apart, and their modules linked.
    pub links_modules: bool,
}

impl Case {
    /// A case that has no file yet, with any settings that suit the stage.
    pub fn new(stage: Stage, random: &mut Random) -> Self {
        // Mesh and ray tracing shaders need SPIR-V 1.4.
        let oldest = if stage > Stage::Compute { Version::V1_4 } else { Version::V1_0 };
        let targets = TargetEnv::ALL
            .iter()
            .copied()
            .filter(|target| target.is_vulkan() || *target == opengl());
        let target =
            random.choose(targets.filter(|target| target.version >= oldest)).expect("a target");

        let optimization =
            random.pick(&[Optimization::None, Optimization::Performance, Optimization::Size]);
        let debug_info = match random.below(8) {
            0 => DebugInfo::Lines,
            1 => DebugInfo::Variables,
            2 => DebugInfo::VariablesAndSource,
            _ => DebugInfo::None,
        };
        Self {
            files: Vec::new(),
            stage,
            target,
            optimization,
            debug_info,
            places_automatically: random.one_in(3),
            flag: random.choose(&FLAGS).filter(|_| random.one_in(3)),
            links_modules: false,
        }
    }

    pub fn file_name(&self, index: usize) -> String {
        format!("{index}.{}", self.stage.extension())
    }

    pub fn units(&self) -> Vec<Unit> {
        let unit = |(index, text): (usize, &String)| {
            Unit::new(Source::new(self.file_name(index), text.as_str())).stage(self.stage)
        };
        self.files.iter().enumerate().map(unit).collect()
    }

    pub fn compiler(&self) -> Compiler {
        let compiler = Compiler::new()
            .target(self.target)
            .optimize(self.optimization)
            .debug_info(self.debug_info)
            .auto_bindings(self.places_automatically)
            .auto_locations(self.places_automatically);
        match self.flag {
            Some(flag) => (flag.set)(compiler, true),
            None => compiler,
        }
    }

    /// The arguments of `glslang` that compile the files, without optimization or debug
    /// information.
    pub fn glslang_arguments(&self) -> Vec<String> {
        let flags = match self.target.to_string().split_once("spv") {
            _ if self.target.is_opengl() => "-G".into(),
            Some((api, spirv)) => format!("-V --target-env {api} --target-env spirv{spirv}"),
            None => format!("-V --target-env {}", self.target),
        };
        let mut arguments: Vec<String> = flags.split(' ').map(String::from).collect();
        if self.places_automatically {
            arguments.extend(["--amb".into(), "--aml".into()]);
        }
        if let Some(flag) = self.flag {
            arguments.push(flag.name.into());
        }
        arguments.extend((0..self.files.len()).map(|index| self.file_name(index)));
        arguments
    }

    /// The command that compiles the files with all the settings.
    pub fn command(&self) -> String {
        let optimization = match self.optimization {
            Optimization::Performance => " -O",
            Optimization::Size => " -Os",
            _ => "",
        };
        let debug_info = match self.debug_info {
            DebugInfo::Lines => " -g",
            DebugInfo::Variables => " -gV",
            DebugInfo::VariablesAndSource => " -gVS",
            _ => "",
        };
        let linking = if self.links_modules {
            ", or each file with --no-link and then spirant link"
        } else {
            ""
        };
        format!(
            "spirant glslang{optimization}{debug_info} {}{linking}",
            self.glslang_arguments().join(" ")
        )
    }
}

pub fn opengl() -> TargetEnv {
    TargetEnv::OPENGL_4_5
}
