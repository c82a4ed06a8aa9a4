//! The errors of all tools, in the one form of `--diagnostics=json`.

use serde_json::{Value, json};
use spirant::Diagnostics;
use spirant::asm::AssembleError;
use spirant::glsl::{Code, Format, Report};
use spirant::opt::OptimizeError;
use spirant::reflect::ReflectError;
use spirant::spirv::ParseError;
use spirant::val::ValidationError;

/// Why a call has no result.
#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    /// The caller gave an option that does not exist.
    UnknownOption(String),
    /// The caller gave an option a value that it cannot have.
    Option(String),
    /// The shader or the module is at fault.
    Input {
        /// All that is wrong, for a person to read.
        message: String,
        /// The same as a JSON array.
        diagnostics: String,
    },
}

/// A JSON array of the reports.
pub fn diagnostics_json(diagnostics: &Diagnostics) -> String {
    let objects: Vec<String> =
        diagnostics.reports.iter().map(|report| report.render(Format::Json)).collect();
    format!("[{}]", objects.join(","))
}

/// The JSON of an error that has no place yet.
fn error_json(code: Code, message: &str) -> Value {
    let mut report = Report::error(message);
    report.code = code;
    serde_json::from_str(&report.render(Format::Json)).unwrap_or_default()
}

fn place_json(file: &str, line: usize, column: usize, length: usize) -> Value {
    json!({ "file": file, "line": line, "column": column, "length": length, "label": "" })
}

impl Failure {
    fn of_one(message: String, diagnostic: Value) -> Failure {
        Failure::Input { message, diagnostics: format!("[{diagnostic}]") }
    }

    fn without_place(code: Code, message: String) -> Failure {
        let diagnostic = error_json(code, &message);
        Failure::of_one(message, diagnostic)
    }

    pub(crate) fn in_assembly(file: &str, error: &AssembleError) -> Failure {
        let mut diagnostic = error_json(Code::Syntax, &error.message);
        diagnostic["place"] = place_json(file, error.line, error.column, error.bytes.len());
        Failure::of_one(error.render(file).trim_end().into(), diagnostic)
    }
}

/// A JSON object with the `message`, and the `diagnostics` if the input is at fault.
impl From<Failure> for String {
    fn from(failure: Failure) -> String {
        match failure {
            Failure::UnknownOption(message) | Failure::Option(message) => {
                json!({ "message": message }).to_string()
            }
            Failure::Input { message, diagnostics } => {
                format!(r#"{{"message":{},"diagnostics":{diagnostics}}}"#, json!(message))
            }
        }
    }
}

impl From<Diagnostics> for Failure {
    fn from(errors: Diagnostics) -> Failure {
        Failure::Input { message: errors.to_string(), diagnostics: diagnostics_json(&errors) }
    }
}

impl From<ValidationError> for Failure {
    fn from(error: ValidationError) -> Failure {
        let mut diagnostic = error_json(Code::InvalidModule, &error.message);
        let instruction = error.instruction.as_ref().map(|instruction| {
            format!("instruction {}: {}", instruction.index + 1, instruction.text)
        });
        diagnostic["notes"] = instruction.into_iter().chain(error.vuid.clone()).collect();
        if let Some(source) = &error.source {
            let column = source.column.max(1) as usize;
            diagnostic["place"] = place_json(&source.file, source.line as usize, column, 0);
        }
        Failure::of_one(error.to_string(), diagnostic)
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Failure {
        Failure::without_place(Code::InvalidModule, error.to_string())
    }
}

impl From<ReflectError> for Failure {
    fn from(error: ReflectError) -> Failure {
        Failure::without_place(Code::InvalidModule, error.to_string())
    }
}

impl From<OptimizeError> for Failure {
    fn from(error: OptimizeError) -> Failure {
        Failure::without_place(Code::Other, error.to_string())
    }
}
