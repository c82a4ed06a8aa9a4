//! The preprocessor, the parser and the reports, through the crate's interface.

mod errors;
mod limits;
mod parser;
mod preprocessor;
mod properties;
mod reports;
mod tree;

use spirant_syntax::ast::{DeclId, List};
use spirant_syntax::{Format, IncludeRequest, Preprocessed, PreprocessorOptions, Session, Source};

/// A file named `main` after preprocessing and, if asked, parsing.
struct Run {
    session: Session,
    file: Preprocessed,
}

impl Run {
    /// `files` are the names and texts that an `#include` can find.
    fn with(text: &str, options: &PreprocessorOptions<'_>, files: &[(&str, &str)]) -> Run {
        let mut includer = |request: &IncludeRequest<'_>| {
            let file = files.iter().find(|&&(name, _)| name == request.name);
            file.map(|&(name, text)| Source::new(name, text))
                .ok_or_else(|| "no such file".to_owned())
        };
        let mut session = Session::default();
        let file = session.preprocess(Source::new("main", text), options, &mut includer);
        Run { session, file }
    }

    /// Text without a `#version` is taken to be 450.
    fn new(text: &str) -> Run {
        let default_version = spirant_syntax::GlslVersion::parse("450").unwrap();
        Run::with(text, &PreprocessorOptions { default_version, ..Default::default() }, &[])
    }

    fn parse(&mut self) -> Option<List<DeclId>> {
        self.session.parse(&self.file)
    }

    fn text(&self) -> String {
        self.session.preprocessed_text(&self.file)
    }

    /// The code that is left, with one space for any white space.
    #[track_caller]
    fn code(&self) -> String {
        assert_eq!(self.messages(), "");
        let text = self.text();
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    fn render(&self, format: Format) -> String {
        self.session.reports().iter().map(|report| report.render(format)).collect()
    }

    fn messages(&self) -> String {
        self.render(Format::Short)
    }
}

/// Checks that each text gives one report, which starts as given after `main:`.
#[track_caller]
fn assert_reports(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let mut run = Run::new(text);
        run.parse();
        let messages = run.messages();
        assert!(messages.starts_with(&format!("main:{expected}")), "{text:?} gives {messages:?}");
        assert_eq!(messages.lines().count(), 1, "{text:?} gives {messages:?}");
    }
}
