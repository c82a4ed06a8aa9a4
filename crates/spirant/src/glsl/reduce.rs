//! Shrinks the source of a shader.

use spirant_glsl::{Detail, Unit};
use spirant_reduce::{Forms, ReduceError, Verdict, inline_includes, reduce_text};
use spirant_syntax::{Includer, Source, Stage};

use super::settings::Compiler;

/// # Reducing
impl Compiler {
    /// Gives the smallest source found that `test` finds interesting.
    ///
    /// If the shader compiles with these settings, so does each candidate. Includes are put in
    /// place and macros are expanded, unless the test then loses interest.
    ///
    /// ```
    /// use spirant::glsl::NoIncludes;
    /// use spirant::{Compiler, Source};
    ///
    /// let text = "#version 450\n#define TURN 6.28
    ///     void main() { float x = sin(TURN); gl_Position = vec4(x); }";
    /// let mut has_sine = |text: &str| text.contains("sin(").into();
    /// let source = Source::new("a.vert", text);
    /// let reduced = Compiler::new().reduce(source, None, &mut NoIncludes, &mut has_sine)?;
    /// assert_eq!(reduced, "#version 450\nvoid main() {\n    sin(6.28);\n}\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reduce(
        &self,
        source: Source,
        stage: Option<Stage>,
        includer: &mut dyn Includer,
        test: &mut dyn FnMut(&str) -> Verdict,
    ) -> Result<String, ReduceError> {
        let unit = Unit::new(source.clone()).stage(stage);
        let expanded = self.preprocess_unit(unit.clone(), includer).ok().map(|(text, _)| text);
        let tables = self.analyze(vec![unit], includer, Detail::Tables).tables;
        let inlined = tables.map(|tables| {
            let files: Vec<&str> = tables.files().map(|(_, file)| file.text.as_str()).collect();
            inline_includes(&files, tables.includes())
        });
        let inlined = inlined.unwrap_or_else(|| source.text.clone());
        let forms = Forms { original: source.text, inlined, expanded };

        let mut compiles = |text: &str| {
            self.compile_with(Source::new(&source.name, text), stage, includer).is_ok()
        };
        reduce_text(&forms, &mut compiles, test)
    }
}
