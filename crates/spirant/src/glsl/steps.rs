//! Compiling in steps: check each file, link them, then generate each stage.

use spirant_glsl::{ActiveResources, CheckedUnit, ReflectionOptions, Unit};
use spirant_syntax::{Includer, Stage};

use super::diagnostics::Diagnostics;
use super::settings::Compiler;

impl Compiler {
    /// Checks one file by itself, for [`LinkedProgram::link`], and gives any warnings. All its
    /// includes are read now. The lints do not run.
    pub fn check(
        &self,
        unit: Unit,
        includer: &mut dyn Includer,
    ) -> Result<(CheckedUnit, Diagnostics), Diagnostics> {
        let (checked, reports) = spirant_glsl::check(unit, &self.options, includer);
        self.judge(checked, reports)
    }

    /// The module of one stage of a program. These settings must be those that the stage was linked
    /// under, but for [`optimize`](Self::optimize) and [`names`](Self::names).
    ///
    /// # Errors
    ///
    /// The program has no such stage or no target, or the module does not fit the target.
    pub fn generate(
        &self,
        program: &mut LinkedProgram,
        stage: Stage,
    ) -> Result<Vec<u32>, Diagnostics> {
        let mut words = program.0.generate(stage)?;
        self.finish(&mut words).map_err(|error| *error)?;
        Ok(words)
    }
}

/// Files that have been checked one by one, and linked. The modules are those of
/// [`Compiler::compile_program`], but each file may have settings of its own.
///
/// ```
/// use spirant::glsl::{LinkedProgram, NoIncludes, ResourceList, Unit};
/// use spirant::{Compiler, Source, Stage};
///
/// let text = "#version 450\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }";
/// let compiler = Compiler::new();
/// let (file, _) = compiler.check(Unit::new(Source::new("a.vert", text)), &mut NoIncludes)?;
///
/// let (mut program, _) = LinkedProgram::link([(file, &compiler)])?;
/// assert_eq!(program.reflect(Default::default())?.list(ResourceList::Inputs)[0].name, "p");
/// let words = compiler.generate(&mut program, Stage::Vertex)?;
/// assert_eq!(words, compiler.compile("a.vert", text)?.words);
/// # Ok::<(), spirant::Diagnostics>(())
/// ```
#[derive(Debug)]
pub struct LinkedProgram(spirant_glsl::LinkedProgram);

impl LinkedProgram {
    /// Links files, each under the settings beside it, and gives any warnings. Those of the first
    /// file of a stage count for its module.
    ///
    /// It is fastest if they are the settings that the file was checked with. Otherwise it is
    /// checked again, with the includes that it had.
    pub fn link<'a>(
        files: impl IntoIterator<Item = (CheckedUnit, &'a Compiler)>,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let mut first = None;
        let mut units = Vec::new();
        for (unit, compiler) in files {
            first.get_or_insert(compiler);
            units.push((unit, &compiler.options));
        }

        let (program, reports) = spirant_glsl::link_units(units);
        let program = program.map(Self);
        match first {
            Some(compiler) => compiler.judge(program, reports),
            None => Compiler::new().judge(program, reports),
        }
    }

    /// The active uniforms, blocks, inputs and outputs, as OpenGL's queries give them.
    ///
    /// # Errors
    ///
    /// There are too many variables to list.
    pub fn reflect(&mut self, options: ReflectionOptions) -> Result<ActiveResources, Diagnostics> {
        Ok(self.0.reflect(options)?)
    }
}
