//! Runs glslc, on many programs at once since it takes longer to start than to compile.

use std::error::Error;
use std::fs;
use std::process::Command;

use spirant::spirv::words_from_bytes;

/// A module, or else what the compiler printed.
type Compiled = Result<Vec<u32>, String>;

pub fn compile(glslc: &str, env: &str, sources: &[&str]) -> Vec<Compiled> {
    let mut modules = together(glslc, env, sources)
        .unwrap_or_else(|error| vec![Err(error.to_string()); sources.len()]);

    // A crash on one source must not count against those after it.
    for (module, source) in modules.iter_mut().zip(sources) {
        if module.is_err() && sources.len() > 1 {
            *module = compile(glslc, env, &[source]).remove(0);
        }
    }
    modules
}

fn together(glslc: &str, env: &str, sources: &[&str]) -> Result<Vec<Compiled>, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let names: Vec<String> = (0..sources.len()).map(|number| format!("{number}.comp")).collect();
    for (name, source) in names.iter().zip(sources) {
        fs::write(folder.path().join(name), source)?;
    }

    let mut command = Command::new(glslc);
    command.args(["-c", &format!("--target-env={env}")]).args(&names).current_dir(&folder);
    let output = command.output().map_err(|error| format!("cannot run {glslc}: {error}"))?;

    let module = |name: &String| {
        words_from_bytes(&fs::read(folder.path().join(format!("{name}.spv"))).ok()?).ok()
    };
    let messages = || format!("{}{}", String::from_utf8_lossy(&output.stderr), output.status);
    Ok(names.iter().map(|name| module(name).ok_or_else(messages)).collect())
}
