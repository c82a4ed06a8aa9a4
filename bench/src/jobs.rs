//! Lists of glslc command lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use spirant::glsl::Unit;
use spirant::{Compiler, FileIncluder, Source, Stage, TargetEnv};

use crate::Result;

/// Up to `most` of the items, evenly spread.
pub fn even_sample<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = most.min(items.len());
    (0..count).map(move |index| &items[index * items.len() / count])
}

/// One code base.
pub struct List {
    pub name: String,
    /// Where the paths of the jobs start.
    pub folder: PathBuf,
    /// Each line as it stands.
    pub lines: Vec<String>,
    /// The sample.
    pub jobs: Vec<Job>,
}

impl List {
    pub fn read(path: &Path, sample: usize) -> Result<Self> {
        let text =
            fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let folder = fs::canonicalize(path)?.with_file_name("");
        let lines: Vec<String> = text
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
            .map(String::from)
            .collect();
        if lines.is_empty() || sample == 0 {
            return Err(format!("{}: there are no jobs to run", path.display()).into());
        }

        let jobs = even_sample(&lines, sample)
            .map(|line| {
                Job::parse(line, &folder)
                    .map_err(|error| format!("{}: `{line}`: {error}", path.display()))
            })
            .collect::<std::result::Result<_, _>>()?;
        Ok(Self {
            name: path.file_stem().unwrap_or_default().display().to_string(),
            folder,
            lines,
            jobs,
        })
    }

    /// The jobs of the sample that compile. Real code bases hold a few broken shaders.
    pub fn sound_jobs(&self) -> Result<Vec<&Job>> {
        let mut jobs = Vec::new();
        for job in &self.jobs {
            match job.compiler().compile_unit(job.unit()?, &mut job.includer()) {
                Ok(_) => jobs.push(job),
                Err(_) => eprintln!("left out, since it does not compile: {}", job.path.display()),
            }
        }
        if jobs.is_empty() {
            Err(format!("nothing of {} compiles", self.name).into())
        } else {
            Ok(jobs)
        }
    }
}

/// One compilation. Only `words` has its level of optimization and its debug information.
#[derive(Clone)]
pub struct Job {
    /// The arguments as the line has them.
    pub words: Vec<String>,
    pub path: PathBuf,
    pub stage: Stage,
    pub target: TargetEnv,
    pub defines: Vec<(String, String)>,
    pub include_folders: Vec<PathBuf>,
    /// The stage, the target, the defines and the folders, for a command line.
    flags: Vec<String>,
    folder: PathBuf,
}

impl Job {
    fn parse(line: &str, folder: &Path) -> Result<Self> {
        let mut path = None;
        let mut stage = None;
        let mut target = TargetEnv::VULKAN_1_0;
        let mut defines = Vec::new();
        let mut include_folders = Vec::new();
        let mut flags = Vec::new();
        let all_words = shlex::split(line).ok_or("a quote is not closed")?;
        let mut words = all_words.iter().cloned();

        while let Some(mut word) = words.next() {
            if word == "-I" {
                word += &words.next().unwrap_or_default();
            }
            if let Some(define) = word.strip_prefix("-D") {
                let (name, value) = define.split_once('=').unwrap_or((define, ""));
                defines.push((name.into(), value.into()));
            } else if let Some(include_folder) = word.strip_prefix("-I") {
                include_folders.push(folder.join(include_folder));
            } else if let Some(name) = word.strip_prefix("-fshader-stage=") {
                stage = Stage::from_name(name);
            } else if let Some(name) = word.strip_prefix("--target-env=") {
                target = name.parse()?;
            } else if let Some(name) = word.strip_prefix("--target-spv=") {
                target.version = name.parse::<TargetEnv>()?.version;
            } else if ["-O", "-Os", "-O0", "-g"].contains(&word.as_str()) {
                // Each part of the benchmark picks these itself.
                continue;
            } else if word.starts_with('-') {
                return Err(format!("the benchmark does not take {word}").into());
            } else {
                path = Some(folder.join(word));
                continue;
            }
            flags.push(word);
        }

        let path = path.ok_or("there is no file")?;
        let stage = stage
            .or(Stage::from_file_name(&path.to_string_lossy()))
            .ok_or("the stage is not known")?;
        let folder = folder.into();
        Ok(Self { words: all_words, path, stage, target, defines, include_folders, flags, folder })
    }

    /// Adds the job to a run of glslc or of `spirant compile`.
    pub fn command(&self, mut compiler: Command, flags: &[&str], output: &Path) -> Command {
        compiler
            .current_dir(&self.folder)
            .args(&self.flags)
            .args(flags)
            .arg(&self.path)
            .arg("-o")
            .arg(output);
        compiler
    }

    pub fn compiler(&self) -> Compiler {
        let compiler = Compiler::with_shaderc_limits().target(self.target);
        self.defines.iter().fold(compiler, |compiler, (name, value)| compiler.define(name, value))
    }

    pub fn includer(&self) -> FileIncluder {
        self.include_folders.iter().fold(FileIncluder::new(), FileIncluder::search)
    }

    pub fn unit(&self) -> Result<Unit> {
        let source = Source::from_bytes(self.path.to_string_lossy(), &fs::read(&self.path)?);
        Ok(Unit::new(source).stage(self.stage))
    }
}
