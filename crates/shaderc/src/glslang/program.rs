//! A program: shaders that are linked, mapped, reflected and turned into modules.

use std::borrow::Cow;
use std::ffi::{c_char, c_uint};
use std::io::Write;
use std::sync::Arc;

use spirant::glsl::{DebugInfo, LinkedProgram, Names, Optimization};
use spirant::{Compiler, Diagnostics};

use super::dialect::Messages;
use super::log::{Text, attempt, error};
use super::reflection::Reflection;
use super::settings::{Later, Mapping, Settings};
use super::shader::{Shader, SharedShader};
use super::stage_numbered;
use crate::ffi::terminated_text;

/// `glslang_spv_options_t`. Modules are always validated, and have no bound on ids but SPIR-V's.
#[repr(C)]
pub struct SpvOptions {
    generate_debug_info: bool,
    strip_debug_info: bool,
    disable_optimizer: bool,
    optimize_size: bool,
    optimize_performance: bool,
    disassemble: bool,
    _validate: bool,
    emit_nonsemantic_debug_info: bool,
    emit_nonsemantic_debug_source: bool,
    compile_only: bool,
    _allow_expanded_id_bound: bool,
    compiler_signature: *const c_char,
    command_line_arguments: *const c_char,
    _working_directory: *const c_char,
}

impl SpvOptions {
    // SAFETY: zeros are `false` and null.
    pub const NONE: Self = unsafe { std::mem::zeroed() };

    fn debug_info(&self) -> DebugInfo {
        match self {
            Self { strip_debug_info: true, .. } => DebugInfo::None,
            Self { emit_nonsemantic_debug_source: true, .. } => DebugInfo::VariablesAndSource,
            Self { emit_nonsemantic_debug_info: true, .. } => DebugInfo::Variables,
            Self { generate_debug_info: true, .. } => DebugInfo::Lines,
            _ => DebugInfo::None,
        }
    }

    fn optimization(&self) -> Optimization {
        match self {
            Self { disable_optimizer: true, .. } => Optimization::None,
            Self { optimize_size: true, .. } => Optimization::Size,
            Self { optimize_performance: true, .. } => Optimization::Performance,
            _ => Optimization::None,
        }
    }

    fn apply_to<'a>(&self, compiler: &'a Compiler) -> Cow<'a, Compiler> {
        if self.optimization() == Optimization::None && !self.strip_debug_info {
            return Cow::Borrowed(compiler);
        }
        let names = if self.strip_debug_info { Names::None } else { Names::All };
        Cow::Owned(compiler.clone().optimize(self.optimization()).names(names))
    }
}

/// A result of linking, and the compiler that each shader had then.
struct Linked {
    program: LinkedProgram,
    compilers: Vec<Arc<Compiler>>,
}

#[derive(Default)]
pub struct Program {
    shaders: Vec<Arc<SharedShader>>,
    pub log: Text,
    /// What `link` was given, if it succeeded.
    link_messages: Option<Messages>,
    has_tried_to_link: bool,
    mapping: Mapping,
    linked: Option<Linked>,
    pub reflection: Option<Reflection>,
}

impl Program {
    /// One shader that is generated without a program. Its errors of linking show then.
    pub fn of_shader(shader: &Shader) -> Self {
        let shaders = vec![shader.shared.clone()];
        Self { shaders, link_messages: Some(Messages::default()), ..Self::default() }
    }

    /// A null shader counts as one that has not been parsed, so linking fails.
    pub fn add(&mut self, shader: Option<&Shader>) {
        if !self.has_tried_to_link {
            self.shaders.push(shader.map_or_else(Arc::default, |shader| shader.shared.clone()));
        }
    }

    pub fn link(&mut self, messages: Messages) -> bool {
        if std::mem::replace(&mut self.has_tried_to_link, true) {
            return self.logged(|_| Err(error("the program has been linked already")));
        }
        self.link_messages = Some(messages);
        let succeeded = self.logged(|this| this.linked_for(&Later::guess(messages)).map(drop));
        self.link_messages = succeeded.then_some(messages);
        succeeded
    }

    pub fn map(&mut self, mapping: Mapping) -> bool {
        self.logged(|this| {
            this.linked_for(&Later { mapping, ..this.asked()? })?;
            this.mapping = mapping;
            Ok(())
        })
    }

    pub fn reflect(&mut self, flags: c_uint) -> bool {
        self.logged(|this| {
            this.reflection =
                Some(Reflection::new(&mut this.linked_for(&this.asked()?)?.program, flags)?);
            Ok(())
        })
    }

    /// Changes the settings that count for the module of a stage.
    pub fn change_stage(&self, stage: c_uint, change: impl FnOnce(&mut Settings)) {
        let stage = stage_numbered(stage);
        if let Some(shader) = self.shaders.iter().find(|shader| shader.stage == stage) {
            shader.change(change);
        }
    }

    /// The module, or the text of the errors.
    pub unsafe fn generate(
        &mut self,
        stage: c_uint,
        options: &SpvOptions,
    ) -> Result<Vec<u32>, String> {
        let outcome = attempt(|| {
            let stage = stage_numbered(stage).ok_or_else(|| error("the stage is unknown"))?;
            let later = Later {
                is_generating: true,
                debug_info: options.debug_info(),
                is_library: options.compile_only,
                compiler_name: unsafe { terminated_text(options.compiler_signature) },
                arguments: unsafe { terminated_text(options.command_line_arguments) },
                ..self.asked()?
            };
            let position = self.shaders.iter().position(|shader| shader.stage == Some(stage));
            let position =
                position.ok_or_else(|| error(format!("the program has no {stage} stage")))?;
            let Linked { program, compilers } = self.linked_for(&later)?;
            let words = options.apply_to(&compilers[position]).generate(program, stage)?;

            if options.disassemble {
                let text =
                    spirant::disassemble(&words).map_err(|fault| error(fault.to_string()))?;
                _ = std::io::stdout().write_all(text.as_bytes());
            }
            Ok(words)
        });
        outcome.map_err(|errors| errors.render(Messages::default().format()))
    }

    /// What has been asked of a linked program so far.
    fn asked(&self) -> Result<Later, Diagnostics> {
        let not_linked = || error("the program has not been linked, or has errors");
        let link_messages = self.link_messages.ok_or_else(not_linked)?;
        Ok(Later { link_messages, mapping: self.mapping, ..Later::default() })
    }

    /// Links the shaders, unless that has been done with the same settings.
    fn linked_for(&mut self, later: &Later) -> Result<&mut Linked, Diagnostics> {
        let compilers = self.shaders.iter().map(|shader| shader.compiler(later.clone()));
        let compilers = compilers.collect::<Result<Vec<_>, _>>()?;

        let linked = match self.linked.take() {
            Some(linked) if linked.compilers == compilers => linked,
            earlier => {
                let units = self.shaders.iter().map(|shader| shader.hand_over());
                let units = units.collect::<Result<Vec<_>, _>>()?;
                let (program, warnings) =
                    LinkedProgram::link(units.into_iter().zip(compilers.iter().map(Arc::as_ref)))?;
                if earlier.is_none() {
                    self.log.append(&warnings.render(later.link_messages.format()));
                }
                Linked { program, compilers }
            }
        };
        Ok(self.linked.insert(linked))
    }

    /// Does a step, and adds its errors to the log.
    fn logged(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Diagnostics>) -> bool {
        let Err(errors) = attempt(|| step(self)) else { return true };
        self.log.append(&errors.render(self.link_messages.unwrap_or_default().format()));
        false
    }
}
