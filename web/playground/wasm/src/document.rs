//! One shader in a workspace of the `ide` crate.

use std::path::Path;

use spirant::{Stage, TargetEnv};
use spirant_ide::{Choices, CompletionKind, DefinitionKind, HighlightKind, Severity, Workspace};

use crate::links::Outline;
use crate::text::Text;
use crate::{Checked, Completion, Completions, Fix, Hover, Mark, Problem};

/// No file has this name. The workspace knows its buffer by it.
const PATH: &str = "shader.glsl";

#[derive(Default)]
pub struct Document {
    workspace: Workspace,
    text: Text,
    settings: Option<(Stage, TargetEnv)>,
}

impl Document {
    /// What has been worked out is kept if nothing changes.
    pub fn open(&mut self, source: String, stage: &str, target: &str) -> Result<(), String> {
        let stage = Stage::from_name(stage).ok_or(format!("unknown stage `{stage}`"))?;
        let target =
            TargetEnv::parse_for_glsl(target).ok_or(format!("unknown target `{target}`"))?;
        if self.settings.replace((stage, target)) != Some((stage, target)) {
            let mut choices = Choices::default();
            choices.stage = Some(stage);
            choices.target = Some(Some(target));
            self.workspace.choose_for_all(choices);
        } else if source == self.text.content {
            return Ok(());
        }

        self.workspace.set_buffer(Path::new(PATH), source.clone());
        self.text = Text::new(source);
        Ok(())
    }

    pub fn check(&mut self) -> Checked {
        let diagnostics = self.workspace.diagnostics(Path::new(PATH));
        let problems = diagnostics.into_iter().map(|diagnostic| self.problem(diagnostic)).collect();

        let mut marks = Vec::new();
        for highlight in self.workspace.highlights(Path::new(PATH)) {
            let kind = match highlight.kind {
                HighlightKind::Inactive => "inactive",
                HighlightKind::Name(DefinitionKind::Macro) => "macro",
                HighlightKind::Name(DefinitionKind::Type | DefinitionKind::Block) => "type",
                HighlightKind::Name(_) => continue,
            };
            marks.push(Mark { span: self.text.span(&highlight.bytes), kind });
        }
        Checked { problems, marks }
    }

    fn problem(&self, diagnostic: spirant_ide::Diagnostic) -> Problem {
        let fixes = diagnostic.fixes.into_iter().map(|fix| Fix {
            title: fix.title,
            span: self.text.span(&fix.edit.bytes),
            text: fix.edit.text,
        });
        // The reason that the file system gives would mean nothing here.
        let message = match diagnostic.message.split_once("`: ") {
            Some((start, _)) if start.starts_with("cannot include") => {
                format!("{start}`: the playground has only this file")
            }
            _ => diagnostic.message,
        };
        Problem {
            span: self.text.span(&diagnostic.bytes),
            severity: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
            code: diagnostic.code,
            message,
            fixes: fixes.collect(),
        }
    }

    pub fn hover(&mut self, offset: usize) -> Option<Hover> {
        let hover = self.workspace.hover(Path::new(PATH), self.text.to_bytes(offset))?;
        Some(Hover { span: self.text.span(&hover.bytes), code: hover.code, notes: hover.notes })
    }

    pub fn complete(&mut self, offset: usize) -> Completions {
        let found = self.workspace.completions(Path::new(PATH), self.text.to_bytes(offset));
        let items = found.items.into_iter().map(|item| Completion {
            label: item.label,
            kind: kind_name(item.kind),
            detail: item.detail,
        });
        Completions { span: self.text.span(&found.bytes), items: items.collect() }
    }

    pub fn outline(&mut self) -> Outline {
        let symbols = self.workspace.symbols(Path::new(PATH));
        Outline::new(&self.text, symbols, &self.workspace.highlights(Path::new(PATH)))
    }
}

fn kind_name(kind: CompletionKind) -> &'static str {
    match kind {
        CompletionKind::Name(DefinitionKind::Function) => "function",
        CompletionKind::Name(DefinitionKind::Type | DefinitionKind::Block) => "type",
        CompletionKind::Name(DefinitionKind::Member) => "property",
        CompletionKind::Name(DefinitionKind::Macro) => "constant",
        CompletionKind::Name(_) => "variable",
        CompletionKind::Word | CompletionKind::File | CompletionKind::Folder => "keyword",
    }
}
