//! Compiling in steps: check each file, link them, then generate each stage.

use spirant_glsl::{ActiveResources, CheckedUnit, ReflectionOptions, Unit};
use spirant_syntax::{Includer, Stage};

use super::diagnostics::Diagnostics;
use super::settings::{Compiler, Names, Optimization};

impl Compiler {
    /// Checks one file by itself, for [`LinkedProgram::link`], and gives any warnings. All its
    /// includes are read now. The lints do not run.
    pub fn check(
        &self,
        unit: Unit,
        includer: &mut dyn Includer,
    ) -> Result<(CheckedUnit, Diagnostics), Diagnostics> {
        let (checked, reports) = spirant_glsl::check(unit, self.options.clone(), includer);
        self.judge(checked, reports)
    }
}

/// Files that have been checked one by one, and linked. The modules are those of
/// [`Compiler::compile_program`], but each file may have settings of its own.
///
/// ```
/// use spirant::glsl::{LinkedProgram, Names, NoIncludes, Optimization, ResourceList, Unit};
/// use spirant::{Compiler, Source, Stage};
///
/// let text = "#version 450\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }";
/// let compiler = Compiler::new();
/// let (file, _) = compiler.check(Unit::new(Source::new("a.vert", text)), &mut NoIncludes)?;
///
/// let (mut program, _) = LinkedProgram::link([(file, &compiler)])?;
/// assert_eq!(program.reflect(Default::default())?.list(ResourceList::Inputs)[0].name, "p");
/// let words = program.generate(Stage::Vertex, Optimization::None, Names::All)?;
/// assert_eq!(words, compiler.compile("a.vert", text)?.words);
/// # Ok::<(), spirant::Diagnostics>(())
/// ```
#[derive(Debug)]
pub struct LinkedProgram {
    program: spirant_glsl::LinkedProgram,
    /// The settings of each file.
    compilers: Vec<(Stage, Compiler)>,
}

impl LinkedProgram {
    /// Links files, each under the settings beside it, and gives any warnings. Those of the first
    /// file of a stage count for its module.
    ///
    /// It is fastest if they are the settings that the file was checked with. Otherwise it is
    /// checked again, with the includes that it had.
    pub fn link<'a>(
        files: impl IntoIterator<Item = (CheckedUnit, &'a Compiler)>,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let mut units = Vec::new();
        let mut compilers = Vec::new();
        for (unit, compiler) in files {
            compilers.push((unit.stage(), compiler.clone()));
            units.push((unit, &compiler.options));
        }

        let (program, reports) = spirant_glsl::link_units(units);
        let policy = compilers.first().map(|(_, compiler)| compiler);
        let (program, warnings) = policy.unwrap_or(&Compiler::new()).judge(program, reports)?;
        Ok((Self { program, compilers }, warnings))
    }

    /// The active uniforms, blocks, inputs and outputs, as OpenGL's queries give them.
    ///
    /// # Errors
    ///
    /// There are too many variables to list.
    pub fn reflect(&mut self, options: ReflectionOptions) -> Result<ActiveResources, Diagnostics> {
        Ok(self.program.reflect(options)?)
    }

    /// The module of one stage. These two choices count in place of those of the settings.
    ///
    /// # Errors
    ///
    /// The program has no such stage or no target, or the module does not fit its target.
    pub fn generate(
        &mut self,
        stage: Stage,
        optimization: Optimization,
        names: Names,
    ) -> Result<Vec<u32>, Diagnostics> {
        let mut words = self.program.generate(stage)?;
        if let Some((_, compiler)) = self.compilers.iter_mut().find(|(own, _)| *own == stage) {
            compiler.optimization = optimization;
            compiler.names = names;
            compiler.finish(&mut words).map_err(|error| *error)?;
        }
        Ok(words)
    }
}
