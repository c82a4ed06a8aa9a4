//! What goes into the preprocessor and what comes out of it.

use crate::{Client, FileId, GlslVersion, SharedSource, Source, Span, Stage, Symbol};

/// A `-D` or `-U` of the command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    /// The name, with the parameters of a function-like macro.
    pub name: String,
    /// The body, or `None` to undefine the name.
    pub value: Option<String>,
}

/// All that the preprocessor is told besides the text.
#[derive(Clone, Copy)]
pub struct PreprocessorOptions<'a> {
    /// The stage, unless `#pragma shader_stage` is to give it.
    pub stage: Option<Stage>,
    /// The stage if neither `stage` nor the file gives one.
    pub default_stage: Option<Stage>,
    pub client: Client,
    /// The version of a file without `#version`.
    pub default_version: GlslVersion,
    /// A version that overrides the file's own.
    pub forced_version: Option<GlslVersion>,
    pub defines: &'a [Define],
    /// Text that is read after `#version` and `defines`.
    pub preamble: &'a str,
    /// Whether `#include` works without `GL_GOOGLE_include_directive` or
    /// `GL_ARB_shading_language_include`.
    pub always_include: bool,
    /// Whether extra tokens after a directive, and an undefined name in an `#if` of ESSL, are only
    /// warnings.
    pub relaxed_errors: bool,
    /// Whether an extension's macro is defined in a version. Only names that start with `GL_` are
    /// asked about.
    pub has_extension: &'a dyn Fn(&str, GlslVersion) -> bool,
}

impl Default for PreprocessorOptions<'_> {
    fn default() -> Self {
        Self {
            stage: None,
            default_stage: None,
            client: Client::None,
            default_version: GlslVersion::DESKTOP_110,
            forced_version: None,
            defines: &[],
            preamble: "",
            always_include: true,
            relaxed_errors: false,
            has_extension: &|_, _| false,
        }
    }
}

/// The form of an `#include`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IncludeKind {
    /// `#include "name"`
    Relative,
    /// `#include <name>`
    Standard,
}

/// One `#include`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IncludeRequest<'a> {
    /// What stands between the quotes or the angle brackets.
    pub name: &'a str,
    /// Which of the two it is.
    pub kind: IncludeKind,
    /// The name of the source that holds the directive.
    pub from: &'a str,
    /// 1 for a directive of the main file.
    pub depth: usize,
}

/// Finds included files. Sources with the same name are taken to be the same file.
pub trait Includer {
    /// The file, or the reason why there is none.
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Source, String>;

    /// What the preprocessor calls. An includer that keeps its files can spare it a copy here.
    fn include_shared(&mut self, request: &IncludeRequest<'_>) -> Result<SharedSource, String> {
        self.include(request).map(SharedSource::from)
    }

    /// Text that is the same for all names of one file, and for no other file. `#pragma once` goes
    /// by it.
    fn identity(&self, name: &str) -> String {
        name.into()
    }
}

impl<F: FnMut(&IncludeRequest<'_>) -> Result<Source, String>> Includer for F {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Source, String> {
        self(request)
    }
}

/// An includer that finds nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoIncludes;

impl Includer for NoIncludes {
    fn include(&mut self, _: &IncludeRequest<'_>) -> Result<Source, String> {
        Err("no includer was given".into())
    }
}

/// What follows the colon of an `#extension`: GLSL 3.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    Require,
    Enable,
    Warn,
    Disable,
}

/// A well-formed `#extension`. The name may be `all`, with `Warn` or `Disable`; no other name has
/// been checked.
#[derive(Clone, Copy, Debug)]
pub struct ExtensionDirective {
    pub name: Symbol,
    pub behavior: Behavior,
    pub span: Span,
    /// The directive governs the spans that start here or later.
    pub position: u32,
}

/// Any `#pragma` but `once`.
#[derive(Clone, Debug)]
pub struct Pragma {
    /// Its tokens, with a space only between two words: `use_storage_buffer`,
    /// `STDGL invariant(all)`.
    pub text: String,
    pub span: Span,
    /// The directive governs the spans that start here or later.
    pub position: u32,
}

/// One file after preprocessing.
#[derive(Clone, Debug)]
pub struct Preprocessed {
    pub file: FileId,
    /// A real version. It has been checked against the client and the stage, but not against what
    /// extensions need.
    pub version: GlslVersion,
    /// The `#version` directive, or else the start of the file.
    pub version_span: Span,
    /// The stage of the options, or else that of `#pragma shader_stage`, or else the default.
    pub stage: Option<Stage>,
    pub extensions: Vec<ExtensionDirective>,
    pub pragmas: Vec<Pragma>,
    /// All tokens. The last stands for the end of the file.
    pub tokens: Span,
    /// False if an error, such as a missing include, ended the work early.
    pub complete: bool,
}
