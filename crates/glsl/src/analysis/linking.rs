//! The steps of linking, in order, for stages that were checked together or apart.

use spirant_syntax::{Client, Code, Diagnostic, Session, Span, Stage};

use super::Analysis;
use crate::ir::Program;
use crate::link::{self, Mapped, Side};
use crate::{ActiveResources, Options, ReflectionOptions, reflection};

/// The stages of one program.
pub(crate) struct Linker<'a> {
    /// Their stages are in order, and no stage is in two of them.
    pub parts: &'a mut [Analysis],
    pub options_of: &'a dyn Fn(Stage) -> &'a Options,
}

impl Linker<'_> {
    /// Each step runs only if those before it found no error, since it would give false ones.
    pub fn link(&mut self) {
        let first = self.sides().first().map(|side| side.program.stage);
        let Some(common) = first.map(self.options_of).filter(|_| !self.has_errors()) else {
            return;
        };

        self.each_stage(link::link_stage);
        self.compare_stages(common);
        if self.has_errors() {
            return;
        }

        self.arrange(common);
        if common.client != Client::None && !self.has_errors() {
            self.each_stage(|session, program, options, end| {
                link::check_target(session, program, options, end)
            });
        }
    }

    /// It reports an error if there is too much to list.
    #[cold]
    pub fn reflect(&mut self, shown: ReflectionOptions) -> Option<ActiveResources> {
        let with_options = |side: &Side<'_>| (self.options_of)(side.program.stage);
        let sides = self.sides();
        let stages: Vec<_> = sides.iter().map(|side| (*side, with_options(side))).collect();
        let resources = reflection::reflect(&stages, shown);
        if resources.is_none() {
            let message = "the program has too many variables to list";
            let error = Diagnostic::error(Code::Limit, Span::NONE, message);
            self.parts[0].session.diagnostics.push(error);
        }
        resources
    }

    pub fn has_errors(&self) -> bool {
        self.parts.iter().any(|part| part.session.has_errors())
    }

    fn sides(&self) -> Vec<Side<'_>> {
        let mut sides = Vec::new();
        for Analysis { session, stages, .. } in &*self.parts {
            let names = &session.names;
            sides.extend(stages.iter().map(|stage| Side { program: &stage.program, names }));
        }
        sides
    }

    fn each_stage(&mut self, step: impl Fn(&mut Session, &mut Program, &Options, Span)) {
        for Analysis { session, stages, .. } in &mut *self.parts {
            for stage in stages {
                let options = (self.options_of)(stage.program.stage);
                step(session, &mut stage.program, options, stage.end);
            }
        }
    }

    fn compare_stages(&mut self, common: &Options) {
        let are_apart = self.parts.len() > 1;
        for (stage, mut error) in link::link_stages(&self.sides(), common) {
            // The label's span would mean something else in this session.
            if are_apart {
                error.labels.clear();
            }
            if let Some(part) = self.parts.iter_mut().find(|part| part.stage(stage).is_some()) {
                part.session.diagnostics.push(error);
            }
        }
    }

    /// What the options do to the linked stages before their code is generated.
    fn arrange(&mut self, common: &Options) {
        if common.is_relaxed() {
            for Analysis { session, stages, .. } in &mut *self.parts {
                let mut programs: Vec<_> =
                    stages.iter_mut().map(|stage| &mut stage.program).collect();
                link::apply_relaxed_rules(session, &mut programs, common);
            }
        }
        self.each_stage(|session, program, options, _| link::place(session, program, options));

        let mut mapped = Vec::new();
        for Analysis { session, stages, .. } in &mut *self.parts {
            for stage in stages {
                let options = (self.options_of)(stage.program.stage);
                mapped.push(Mapped { program: &mut stage.program, names: &session.names, options });
            }
        }
        if common.placement.across_stages {
            link::map_across_stages(&mut mapped);
        }
        for stage in &mut mapped {
            link::arrange(stage.program, stage.options);
        }
        if common.hide_unread_outputs {
            let mut programs: Vec<_> = mapped.into_iter().map(|stage| stage.program).collect();
            link::hide_unread_outputs(&mut programs);
        }
    }
}
