//! `spirant.toml`. A mistake in it is noted with its place, and the rest still holds.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use rustc_hash::FxHashMap;
use spirant::Stage;
use spirant::glsl::NAMES_IGNORE_CASE;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::choices::hint;
use super::{Choices, Job, JobsReader, Project};
use crate::Diagnostic;

const KEYS_OF_FILE: &[&str] =
    &["jobs", "shaders", "target", "stage", "include", "defines", "allow"];
const KEYS_OF_SECTION: &[&str] = &["files", "target", "stage", "include", "defines", "allow"];

type Value<'t> = Spanned<DeValue<'t>>;

/// What holds for some shaders.
#[derive(Default)]
struct Section {
    /// `None` for all shaders.
    files: Option<Vec<Pattern>>,
    choices: Choices,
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
    pub fn parse(folder: &Path, text: &str, project: &Project) -> Settings {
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
        if let (Some(jobs), Some(reader)) = (table.get("jobs"), project.jobs_reader) {
            settings.add_jobs(jobs, reader, &project.choices);
        }
        settings.mistakes.sort_by_key(|mistake| mistake.bytes.start);
        // What the parser makes up for a missing value is no second mistake.
        settings.mistakes.dedup_by_key(|mistake| mistake.bytes.start);
        settings
    }

    /// What the sections for a file say, in order.
    pub fn choices<'s>(&'s self, path: &'s Path) -> impl Iterator<Item = &'s Choices> {
        let relative = path.strip_prefix(&self.folder).unwrap_or(path);
        let options = MatchOptions {
            // A `*` stays within one folder, and `**` does not.
            require_literal_separator: true,
            case_sensitive: !NAMES_IGNORE_CASE,
            ..MatchOptions::new()
        };
        let fits = move |pattern: &Pattern| pattern.matches_path_with(relative, options);
        let holds = move |section: &&Section| {
            section.files.as_ref().is_none_or(|files| files.iter().any(fits))
        };
        self.sections.iter().filter(holds).map(|section| &section.choices)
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
                    let hint = hint(name, keys);
                    self.mistake(key.span(), format!("unknown setting `{name}`; {hint}"));
                }
                "files" => {
                    let pattern = |text: &str| Pattern::new(text).map_err(|error| error.msg.into());
                    section.files = Some(self.each(value, pattern));
                }
                "target" => section.choices.target = self.one(value, Choices::parse_target),
                "stage" => section.choices.stage = self.one(value, stage),
                "include" => {
                    let base = self.folder.clone();
                    let folder = |text: &str| {
                        Some(base.join(text))
                            .filter(|folder| folder.is_dir())
                            .ok_or(format!("there is no folder `{text}`"))
                    };
                    section.choices.include = self.each(value, folder);
                }
                "defines" => section.choices.defines = self.defines(value),
                "allow" => section.choices.allow = self.each(value, Choices::parse_lint),
                _ => {}
            }
        }
        self.sections.push(section);
    }

    /// A listed job says all of how it is compiled, so only `allow` holds for it.
    fn add_jobs(&mut self, value: &Value<'_>, reader: JobsReader, for_all: &Choices) {
        let base = self.folder.clone();
        let jobs = self.each(value, |name| reader(&base.join(name))).concat();
        let mut bodies: FxHashMap<PathBuf, Arc<BTreeSet<String>>> = FxHashMap::default();
        for job in &jobs {
            let own = job.compiler.get_defines().filter_map(|(_, body)| body.map(String::from));
            Arc::make_mut(bodies.entry(job.path.clone()).or_default()).extend(own);
        }

        for mut job in jobs {
            job.macro_bodies = bodies[&job.path].clone();
            job.allowed = self.choices(&job.path).flat_map(|own| own.allow.clone()).collect();
            for_all.apply(&mut job);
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

fn stage(text: &str) -> Result<Stage, String> {
    Stage::from_name(text).ok_or(format!("unknown stage `{text}`; expected one such as `frag`"))
}
