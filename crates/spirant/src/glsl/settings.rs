//! [`Compiler`] and the methods that configure it.

use spirant_glsl::{
    DebugInfo, DebugNotes, Options, ReflectionOptions, ResourceLimits, UnknownLimit,
};
use spirant_spirv::TargetEnv;
use spirant_syntax::{Define, GlslVersion};

use super::macro_body::macro_body;

/// What the optimizer aims for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Optimization {
    /// The optimizer does not run.
    #[default]
    None,
    /// `-O`
    Performance,
    /// `-Os`
    Size,
}

/// Which names the module keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Names {
    /// All, unless the module is optimized without debug information. This is what glslc does.
    #[default]
    UnlessOptimized,
    /// All, as glslang keeps them.
    All,
    /// Those that reflection needs: of interface variables, blocks, members and specialization
    /// constants.
    Interface,
    /// None, as with `-g0`.
    None,
}

/// The settings of a compilation. It holds no other state, so it is cheap to make and any number of
/// threads may share it.
///
/// A method that changes a setting takes the compiler and gives it back. A switch is off unless its
/// method says otherwise.
///
/// ```
/// use spirant::{Compiler, TargetEnv};
///
/// let mut compiler = Compiler::new().target(TargetEnv::VULKAN_1_3).auto_bindings(true);
/// if cfg!(debug_assertions) {
///     compiler = compiler.define("DEBUG", 1);
/// }
/// assert_eq!(compiler.get_target(), Some(TargetEnv::VULKAN_1_3));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compiler {
    /// The settings that the front end reads. The other fields concern what follows it.
    pub(super) options: Options,
    pub(super) optimization: Optimization,
    pub(super) names: Names,
    pub(super) preserves_bindings: bool,
    pub(super) is_for_reflection: bool,
    pub(super) ignores_warnings: bool,
    pub(super) denies_warnings: bool,
}

/// Writes a method for each row, which stores its one argument in the field after `=>`.
macro_rules! settings {
    ($($(#[$doc:meta])* $method:ident($value:ident: $ty:ty) => $($field:ident).+;)*) => {
        $(
            $(#[$doc])*
            #[must_use]
            pub fn $method(mut self, $value: $ty) -> Self {
                self.$($field).+ = $value.into();
                self
            }
        )*
    };
}
pub(super) use settings;

/// # Making a compiler, and what it generates
impl Compiler {
    /// A compiler for Vulkan 1.0 that does not optimize.
    pub fn new() -> Self {
        Self::default()
    }

    /// Like [`new`](Self::new), with the resource limits of glslc in place of those of glslang.
    pub fn with_shaderc_limits() -> Self {
        let mut compiler = Self::new();
        compiler.options.limits = ResourceLimits::shaderc();
        compiler
    }

    /// Compiles for this API and version of SPIR-V. GLSL has rules only for Vulkan and OpenGL 4.5,
    /// so a target without either counts as Vulkan 1.0 with that version of SPIR-V.
    ///
    /// With `None` nothing is generated: [`compile_program`](Self::compile_program) only checks the
    /// sources, as a driver of OpenGL or OpenGL ES would.
    #[must_use]
    pub fn target(mut self, target: impl Into<Option<TargetEnv>>) -> Self {
        self.options.set_target(target.into());
        self
    }

    /// Compiles shaders of any version, as a driver of OpenGL takes them, to SPIR-V 1.0 for tools
    /// such as SPIRV-Cross. No API takes those modules, since they lack the locations and bindings
    /// that the sources lack. This replaces the target.
    #[must_use]
    pub fn for_translation(self) -> Self {
        let mut compiler = self.target(TargetEnv::OPENGL_4_5);
        compiler.options.is_for_translation = true;
        compiler
    }

    /// Leaves the modules unvalidated, as `--skip-validation` does.
    #[must_use]
    pub fn skip_validation(mut self) -> Self {
        self.options.validate = false;
        self
    }

    settings! {
        /// Runs the optimizer on each module.
        optimize(optimization: Optimization) => optimization;
        /// Says more about the source in the module, for debuggers and profilers.
        debug_info(level: DebugInfo) => options.debug_info;
        /// Gives debug information a file name, a text or options in place of the compiler's own.
        debug_notes(notes: DebugNotes) => options.debug_notes;
        /// Picks which names the module keeps.
        names(names: Names) => names;
        /// Names the entry point in the module. The default is `main`.
        entry_point(name: impl Into<String>) => options.entry_point;
        /// Picks the function of the source that is the entry point. The default is `main`.
        source_entry_point(name: impl Into<String>) => options.source_entry_point;
        /// Makes the module a library, as `--no-link` does. It exports what it defines, imports
        /// what it only declares, and needs no `main`.
        library(on: bool) => options.library;
        /// Keeps the functions that nothing calls.
        keep_uncalled(on: bool) => options.keep_uncalled;
        /// Makes the optimizer keep the resources that nothing uses.
        preserve_bindings(on: bool) => preserves_bindings;
        /// Under [`TargetEnv::WEBGPU`], splits samplers but leaves blocks, inputs and code as the
        /// source has them. The module then has the host's types, and is not for naga.
        for_reflection(on: bool) => is_for_reflection;
        /// Negates `gl_Position.y` when a vertex leaves a vertex, tessellation evaluation or
        /// geometry shader.
        invert_y(on: bool) => options.invert_y;
        /// Makes `min`, `max` and `clamp` prefer the operand that is not NaN.
        nan_clamp(on: bool) => options.nan_clamp;
        /// From SPIR-V 1.6 on, makes `discard` end the invocation where it would become a helper.
        discard_terminates(on: bool) => options.discard_terminates;
    }

    /// The target that the modules are for, or `None` if the sources are only checked.
    pub fn get_target(&self) -> Option<TargetEnv> {
        self.options.target()
    }

    /// Each macro that is defined, with its body, or undefined.
    pub fn get_defines(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.options.defines.iter().map(|define| (&*define.name, define.value.as_deref()))
    }

    /// What the optimizer aims for.
    pub fn get_optimization(&self) -> Optimization {
        self.optimization
    }

    /// What the modules say about their source.
    pub fn get_debug_info(&self) -> DebugInfo {
        self.options.debug_info
    }
}

/// # How the sources are read and checked
impl Compiler {
    /// Defines a macro, as `-Dname=value` does. An `f32` or `f64` gives a floating-point constant,
    /// such as `1.0`.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.options.defines.push(Define { name: name.into(), value: Some(macro_body(value)) });
        self
    }

    /// Undefines a macro, as `-Uname` does. Definitions and these apply in the order of the calls.
    #[must_use]
    pub fn undefine(mut self, name: impl Into<String>) -> Self {
        self.options.defines.push(Define { name: name.into(), value: None });
        self
    }

    /// Adds lines that each source reads after its `#version` and the definitions.
    #[must_use]
    pub fn preamble(mut self, text: &str) -> Self {
        self.options.preamble.extend([text, "\n"]);
        self
    }

    settings! {
        /// Gives the version of a file without `#version`. The default is 110.
        default_version(version: GlslVersion) => options.default_version;
        /// Overrides the `#version` of each file.
        force_version(version: GlslVersion) => options.forced_version;
        /// Lets `#include` work without an extension. It is on by default, as in glslc.
        always_include(on: bool) => options.always_include;
        /// Makes warnings of a few errors whose meaning is plain, such as an extension that is used
        /// and not enabled.
        relaxed_errors(on: bool) => options.relaxed_errors;
        /// Drops warnings, as `-w` does, even if they are denied.
        ignore_warnings(on: bool) => ignores_warnings;
        /// Makes warnings errors, as `-Werror` does.
        deny_warnings(on: bool) => denies_warnings;
        /// Checks the files as one program, which needs a `main` in each stage. It is on by
        /// default, and only a compiler without a [target](Self::target) can do without.
        link(on: bool) => options.link;
        /// Requires an output of the stage before for each input that is used, even one that has a
        /// location.
        match_inputs(on: bool) => options.match_inputs;
        /// Makes private each output that the next stage does not declare.
        hide_unread_outputs(on: bool) => options.hide_unread_outputs;
        /// Asks for the listing of glslang's `-q` in [`Outcome::reflection`].
        ///
        /// [`Outcome::reflection`]: spirant_glsl::Outcome::reflection
        reflection(options: ReflectionOptions) => options.reflection;
    }

    /// Runs these lints, whose findings are warnings. By default none runs.
    ///
    /// ```
    /// use spirant::glsl::Code;
    ///
    /// let compiler = spirant::Compiler::new().lints(Code::lints());
    /// let shader = compiler.compile("a.comp", "#version 450\nvoid main() { int spare; }")?;
    /// assert_eq!(shader.warnings.reports[0].code, Code::UnusedVariable);
    /// # Ok::<(), spirant::Diagnostics>(())
    /// ```
    #[must_use]
    pub fn lints(mut self, lints: impl IntoIterator<Item = super::Code>) -> Self {
        self.options.lints = lints.into_iter().collect();
        self
    }

    /// Changes one resource limit, by its name in glslang's `.conf` files.
    ///
    /// ```
    /// let mut compiler = spirant::Compiler::new();
    /// compiler.set_limit("MaxDrawBuffers", 4)?;
    /// assert!(compiler.limits().any(|limit| limit == ("MaxDrawBuffers", 4)));
    /// assert!(compiler.set_limit("MaxDrawBufers", 4).is_err());
    /// # Ok::<(), spirant::glsl::UnknownLimit>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The name is none of those that [`limits`](Self::limits) gives. Nothing is changed then.
    pub fn set_limit(&mut self, name: &str, value: i32) -> Result<(), UnknownLimit> {
        self.options.limits.set(name, value)
    }

    /// Changes the resource limits, in the order of [`limits`](Self::limits).
    pub fn set_limits(&mut self, values: impl IntoIterator<Item = i32>) {
        self.options.limits.set_all(values);
    }

    /// The name and the value of each resource limit.
    pub fn limits(&self) -> impl Iterator<Item = (&'static str, i32)> {
        self.options.limits.iter()
    }
}
