//! Runs the generators.

mod examine;
pub mod findings;
mod reference;
mod settings;
mod tally;
pub mod workers;

use std::error::Error;
use std::path::PathBuf;

use reference::ReferenceValidator;
pub use settings::Settings;
use spirant_shadergen::case::Case;
use spirant_shadergen::grammar;
use spirant_shadergen::mutants::Originals;

const GENERATORS: [&str; 6] = ["types", "calls", "variables", "mutants", "pairs", "libraries"];

/// What it takes to generate a shader and to judge it.
pub struct Bench {
    originals: Originals,
    validator: Option<ReferenceValidator>,
    glslang: Option<PathBuf>,
}

impl Bench {
    pub fn new(settings: &Settings) -> Result<Self, Box<dyn Error>> {
        examine::record_panics();
        let validator =
            settings.spirv_tools.as_deref().map(ReferenceValidator::load).transpose()?;
        Ok(Self {
            originals: Originals::read(&settings.originals)?,
            validator,
            glslang: settings.glslang.clone(),
        })
    }

    pub fn generate(&self, generator: &str, seed: u64) -> Case {
        match generator {
            "types" => grammar::generate(seed),
            "calls" => grammar::calls::generate(seed),
            "variables" => grammar::variables::generate(seed),
            "mutants" => self.originals.mutant(seed),
            "pairs" => self.originals.pair(seed),
            "libraries" => Case { links_modules: true, ..self.originals.pair(!seed) },
            _ => unreachable!("the command line names only known generators"),
        }
    }
}
