//! A shader: its settings, and its source once that has been checked.

use std::ffi::c_uint;
use std::sync::{Arc, Mutex};

use spirant::glsl::{CheckedUnit, Includer, Unit};
use spirant::{Compiler, Diagnostics, Source, Stage};

use super::dialect::Dialect;
use super::limits::Limits;
use super::log::{Text, attempt, error};
use super::settings::{Later, Parsing, Settings};
use super::{lock, stage_numbered};

pub struct Shader {
    /// A program shares it, so either may be deleted first.
    pub shared: Arc<SharedShader>,
    pub log: Text,
    pub preprocessed: Option<Text>,
}

#[derive(Default)]
pub struct SharedShader {
    /// `None` for a number that is no stage.
    pub stage: Option<Stage>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    settings: Settings,
    /// `None` unless the last `parse` succeeded.
    parsed: Option<Box<(Parsing, CheckedUnit)>>,
    /// The compiler that was made last, until a setting changes.
    made: Option<(Later, Arc<Compiler>)>,
}

/// All that `parse` and `preprocess` are given.
pub struct Request<'a> {
    pub source: Source,
    pub dialect: Dialect,
    pub limits: Option<&'a Limits>,
    pub preamble: String,
    pub includer: &'a mut dyn Includer,
}

/// A method of the compiler that gives a result with its warnings.
type Step<T> = fn(&Compiler, Unit, &mut dyn Includer) -> Result<(T, Diagnostics), Diagnostics>;

/// The result of a step, and what it was done with.
struct Done<T> {
    result: T,
    parsing: Parsing,
    compiler: Arc<Compiler>,
}

impl SharedShader {
    pub fn change(&self, change: impl FnOnce(&mut Settings)) {
        let mut state = lock(&self.state);
        state.made = None;
        change(&mut state.settings);
    }

    /// The compiler for what the shader was parsed with and what has been asked since.
    pub fn compiler(&self, later: Later) -> Result<Arc<Compiler>, Diagnostics> {
        let State { settings, parsed, made } = &mut *lock(&self.state);
        let (parsing, _) = parsed.as_deref().ok_or_else(not_parsed)?;
        let later = settings.effect_of(&parsing.dialect, later);
        match made {
            Some((asked, compiler)) if *asked == later => Ok(compiler.clone()),
            _ => {
                let compiler = Arc::new(settings.compiler(parsing, &later)?);
                Ok(made.insert((later, compiler)).1.clone())
            }
        }
    }

    pub fn hand_over(&self) -> Result<CheckedUnit, Diagnostics> {
        let mut state = lock(&self.state);
        let (_, unit) = state.parsed.as_deref_mut().ok_or_else(not_parsed)?;
        Ok(unit.hand_over())
    }
}

fn not_parsed() -> Diagnostics {
    error("a shader has not been parsed, or has errors")
}

impl Shader {
    pub fn new(stage: c_uint) -> Self {
        let shared = SharedShader { stage: stage_numbered(stage), state: Mutex::default() };
        Self { shared: Arc::new(shared), log: Text::default(), preprocessed: None }
    }

    pub fn preprocess(&mut self, request: Request<'_>) -> bool {
        let done = self.run(request, Compiler::preprocess_unit);
        self.preprocessed = done.map(|done| Text::new(done.result));
        self.preprocessed.is_some()
    }

    pub fn parse(&mut self, request: Request<'_>) -> bool {
        let later = Later::guess(request.dialect.messages);
        let done = self.run(request, Compiler::check);
        let mut state = lock(&self.shared.state);
        (state.parsed, state.made) = done
            .map(|done| (Box::new((done.parsing, done.result)), (later, done.compiler)))
            .unzip();
        state.parsed.is_some()
    }

    /// Does a step on the source, and adds its messages to the log.
    fn run<T>(&mut self, request: Request<'_>, step: Step<T>) -> Option<Done<T>> {
        let Request { source, dialect, limits, preamble, includer } = request;
        let outcome = attempt(|| {
            let stage = self.shared.stage.ok_or_else(|| error("the shader's stage is unknown"))?;
            let limits = *limits.ok_or_else(|| error("the resource limits are null"))?;
            let parsing = Parsing { dialect, limits, preamble };

            // The lock is not held while the caller's includer runs.
            let later = Later::guess(dialect.messages);
            let compiler = Arc::new(lock(&self.shared.state).settings.compiler(&parsing, &later)?);
            let (result, warnings) = step(&compiler, Unit::new(source).stage(stage), includer)?;
            Ok((Done { result, parsing, compiler }, warnings))
        });

        let (result, diagnostics) = match outcome {
            Ok((result, warnings)) => (Some(result), warnings),
            Err(errors) => (None, errors),
        };
        self.log.append(&diagnostics.render_with_count(dialect.messages.format()));
        if result.is_none() {
            self.log.append("\n");
        }
        result
    }
}
