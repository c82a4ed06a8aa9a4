//! `spirant.toml`. A mistake in it is noted with its place, and the rest still holds.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glob::{MatchOptions, Pattern};
use rustc_hash::FxHashMap;
use spirant::grammar::nearest;
use spirant::{Stage, TargetEnv};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Job, JobsReader};
use crate::Diagnostic;

const KEYS_OF_FILE: &[&str] = &["jobs", "shaders", "target", "stage", "include", "defines"];
const KEYS_OF_SECTION: &[&str] = &["files", "target", "stage", "include", "defines"];

type Value<'t> = Spanned<DeValue<'t>>;

/// What holds for some shaders.
#[derive(Default)]
struct Section {
    /// `None` for all shaders.
    files: Option<Vec<Pattern>>,
    /// The inner `None` is a check without a target.
    target: Option<Option<TargetEnv>>,
    stage: Option<Stage>,
    include: Vec<PathBuf>,
    defines: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Settings {
    /// Where the file is. Its paths start there.
    pub folder: PathBuf,
    /// A later one adds to the earlier ones, and wins over them.
    sections: Vec<Section>,
    /// The jobs of the jobs file, by their main file.
    pub jobs: FxHashMap<PathBuf, Vec<Rc<Job>>>,
    pub mistakes: Vec<Diagnostic>,
}

impl Settings {
    pub fn parse(folder: &Path, text: &str, jobs_reader: Option<JobsReader>) -> Settings {
        let mut settings = Settings { folder: folder.into(), ..Settings::default() };
        let (table, errors) = DeTable::parse_recoverable(text);
        for error in errors {
            settings.mistake(error.span().unwrap_or_default(), error.message());
        }

        let table = table.get_ref();
        settings.add_section(table, KEYS_OF_FILE);
        if let Some(shaders) = table.get("shaders") {
            settings.add_sections(shaders);
        }
        if let (Some(jobs), Some(reader)) = (table.get("jobs"), jobs_reader) {
            settings.add_jobs(jobs, reader);
        }
        settings.mistakes.sort_by_key(|mistake| mistake.bytes.start);
        // What the parser makes up for a missing value is no second mistake.
        settings.mistakes.dedup_by_key(|mistake| mistake.bytes.start);
        settings
    }

    /// Gives a job what the sections for its file say, and gives whether that includes a target.
    pub fn apply(&self, job: &mut Job) -> bool {
        let relative = job.path.strip_prefix(&self.folder).unwrap_or(&job.path).to_path_buf();
        // A `*` stays within one folder, and `**` does not.
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let fits = |pattern: &Pattern| pattern.matches_path_with(&relative, options);
        let holds =
            |section: &&Section| section.files.as_ref().is_none_or(|files| files.iter().any(fits));

        let mut has_target = false;
        for section in self.sections.iter().filter(holds) {
            let mut compiler = std::mem::take(&mut job.compiler);
            if let Some(target) = section.target {
                compiler = compiler.target(target);
                has_target = true;
            }
            for (name, value) in &section.defines {
                compiler = compiler.define(name, value);
            }
            job.compiler = compiler;
            job.stage = section.stage.or(job.stage);
            for folder in &section.include {
                job.includer = std::mem::take(&mut job.includer).search(folder);
            }
        }
        has_target
    }

    fn mistake(&mut self, bytes: Range<usize>, message: impl Into<String>) {
        self.mistakes.push(Diagnostic::error(bytes, "settings", message.into()));
    }

    fn add_sections(&mut self, shaders: &Value<'_>) {
        let Some(sections) = shaders.get_ref().as_array() else {
            return self.mistake(shaders.span(), "write `[[shaders]]`, with two brackets");
        };
        for section in sections.iter() {
            match section.get_ref().as_table().filter(|table| table.contains_key("files")) {
                Some(table) => self.add_section(table, KEYS_OF_SECTION),
                None => self.mistake(section.span(), "this needs `files`, such as `\"**/*.frag\"`"),
            }
        }
    }

    fn add_section(&mut self, table: &DeTable<'_>, keys: &[&'static str]) {
        let mut section = Section::default();
        for (key, value) in table {
            match &**key.get_ref() {
                name if !keys.contains(&name) => {
                    let hint = match nearest(name, keys.iter().copied()) {
                        Some(known) => format!("did you mean `{known}`?"),
                        None => format!("those here are `{}`", keys.join("`, `")),
                    };
                    self.mistake(key.span(), format!("unknown setting `{name}`; {hint}"));
                }
                "files" => {
                    let pattern = |text: &str| Pattern::new(text).map_err(|error| error.msg.into());
                    section.files = Some(self.each(value, pattern));
                }
                "target" => section.target = self.one(value, target),
                "stage" => section.stage = self.one(value, stage),
                "include" => {
                    let base = self.folder.clone();
                    let folder = |text: &str| {
                        Some(base.join(text))
                            .filter(|folder| folder.is_dir())
                            .ok_or(format!("there is no folder `{text}`"))
                    };
                    section.include = self.each(value, folder);
                }
                "defines" => section.defines = self.defines(value),
                _ => {}
            }
        }
        self.sections.push(section);
    }

    fn add_jobs(&mut self, value: &Value<'_>, reader: JobsReader) {
        let base = self.folder.clone();
        for job in self.each(value, |name| reader(&base.join(name))).into_iter().flatten() {
            self.jobs.entry(job.path.clone()).or_default().push(Rc::new(job));
        }
    }

    /// What `read` makes of a string.
    fn one<T>(&mut self, value: &Value<'_>, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        let text = value.get_ref().as_str().ok_or("expected a string".to_owned());
        text.and_then(read).map_err(|message| self.mistake(value.span(), message)).ok()
    }

    /// The same for a string, or for each in a list.
    fn each<T>(&mut self, value: &Value<'_>, read: impl Fn(&str) -> Result<T, String>) -> Vec<T> {
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items);
        items.iter().filter_map(|item| self.one(item, &read)).collect()
    }

    fn defines(&mut self, value: &Value<'_>) -> Vec<(String, String)> {
        let Some(table) = value.get_ref().as_table() else {
            self.mistake(value.span(), "expected a table, such as `{ SAMPLES = 4 }`");
            return Vec::new();
        };

        let mut defines = Vec::new();
        for (name, body) in table {
            let text = match body.get_ref() {
                DeValue::String(text) => text.to_string(),
                DeValue::Integer(number) => number.to_string(),
                DeValue::Float(number) => number.to_string(),
                &DeValue::Boolean(is_on) => u8::from(is_on).to_string(),
                _ => {
                    self.mistake(body.span(), "expected a string, a number, `true` or `false`");
                    continue;
                }
            };
            defines.push((name.get_ref().to_string(), text));
        }
        defines
    }
}

fn target(text: &str) -> Result<Option<TargetEnv>, String> {
    match TargetEnv::parse(text) {
        None if text != "none" => {
            Err(format!("unknown target `{text}`; expected one such as `vulkan1.3`, or `none`"))
        }
        target => Ok(target),
    }
}

fn stage(text: &str) -> Result<Stage, String> {
    Stage::from_name(text).ok_or(format!("unknown stage `{text}`; expected one such as `frag`"))
}
