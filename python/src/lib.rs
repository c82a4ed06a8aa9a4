//! What `spirant/__init__.py` calls. Options and diagnostics are JSON. Each call releases the
//! interpreter's lock while it works.

mod includes;

use pyo3::exceptions::{PyException, PyTypeError, PyValueError};
use pyo3::prelude::*;
use spirant_script::Failure;

pyo3::create_exception!(_native, InputFailure, PyException, "A message, and its diagnostics.");

fn exception(failure: Failure) -> PyErr {
    match failure {
        Failure::UnknownOption(message) => PyTypeError::new_err(message),
        Failure::Option(message) => PyValueError::new_err(message),
        Failure::Input { message, diagnostics } => InputFailure::new_err((message, diagnostics)),
    }
}

/// The text of a file, as the command reads it.
fn decode(bytes: &[u8]) -> String {
    spirant::Source::from_bytes("", bytes).text
}

#[pymodule]
mod _native {
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedBytes;
    use spirant::glsl::name_from_path;
    use spirant::spirv::bytes_from_words;
    use spirant_script::{self as script, diagnostics_json};

    #[pymodule_export]
    use super::InputFailure;
    use super::includes::Includes;
    use super::{decode, exception};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The name of the source at a path, which need not be UTF-8.
    #[pyfunction]
    fn source_name(path: PathBuf) -> String {
        name_from_path(&path)
    }

    #[pyfunction]
    fn compile(
        py: Python<'_>,
        source: &[u8],
        options: &str,
        callback: Option<Py<PyAny>>,
        folders: Option<Vec<PathBuf>>,
    ) -> PyResult<(Vec<u8>, String)> {
        let mut includes = Includes::new(callback, folders);
        let shader = py.detach(|| script::compile(&decode(source), options, &mut includes));
        includes.finish()?;
        let shader = shader.map_err(exception)?;
        Ok((shader.to_bytes(), diagnostics_json(&shader.warnings)))
    }

    #[pyfunction]
    fn preprocess(
        py: Python<'_>,
        source: &[u8],
        options: &str,
        callback: Option<Py<PyAny>>,
        folders: Option<Vec<PathBuf>>,
    ) -> PyResult<(String, String)> {
        let mut includes = Includes::new(callback, folders);
        let outcome = py.detach(|| script::preprocess(&decode(source), options, &mut includes));
        includes.finish()?;
        let (text, warnings) = outcome.map_err(exception)?;
        Ok((text, diagnostics_json(&warnings)))
    }

    #[pyfunction]
    fn assemble(py: Python<'_>, text: &[u8], options: &str) -> PyResult<Vec<u8>> {
        module_bytes(py.detach(|| script::assemble(&decode(text), options)))
    }

    #[pyfunction]
    fn disassemble(py: Python<'_>, module: &[u8], options: &str) -> PyResult<String> {
        py.detach(|| script::disassemble(module, options)).map_err(exception)
    }

    #[pyfunction]
    fn validate(py: Python<'_>, module: &[u8], options: &str) -> PyResult<()> {
        py.detach(|| script::validate(module, options)).map_err(exception)
    }

    #[pyfunction]
    fn optimize(py: Python<'_>, module: &[u8], options: &str) -> PyResult<Vec<u8>> {
        module_bytes(py.detach(|| script::optimize(module, options)))
    }

    #[pyfunction]
    fn link(py: Python<'_>, modules: Vec<PyBackedBytes>, options: &str) -> PyResult<Vec<u8>> {
        let modules: Vec<&[u8]> = modules.iter().map(AsRef::as_ref).collect();
        module_bytes(py.detach(|| script::link(&modules, options)))
    }

    #[pyfunction]
    fn reflect(py: Python<'_>, module: &[u8]) -> PyResult<String> {
        py.detach(|| script::reflect(module)).map_err(exception)
    }

    fn module_bytes(words: script::Result<Vec<u32>>) -> PyResult<Vec<u8>> {
        Ok(bytes_from_words(&words.map_err(exception)?))
    }
}
