//! The Rust crate against naga, from the same text to the words of a module.

use naga::back::spv;
use naga::front::glsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use spirant::Stage;
use spirant::glsl::NoIncludes;

use crate::jobs::Job;
use crate::report::{Comparison, Times, record};
use crate::{Bench, Result, measure};

/// The back end needs what the validator finds out, so that always runs. All its optional checks
/// are off.
fn with_naga(job: &Job, text: &str) -> Result<Vec<u32>> {
    let stage = match job.stage {
        Stage::Vertex => naga::ShaderStage::Vertex,
        Stage::Fragment => naga::ShaderStage::Fragment,
        Stage::Compute => naga::ShaderStage::Compute,
        _ => return Err("naga lacks this stage".into()),
    };
    let options = glsl::Options { stage, defines: job.defines.iter().cloned().collect() };
    let module = glsl::Frontend::default().parse(&options, text)?;
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module)?;
    let options = spv::Options { force_loop_bounding: false, ..Default::default() };
    Ok(spv::write_vec(&module, &info, &options, None)?)
}

pub fn compare(bench: &Bench, comparisons: &mut Vec<Comparison>) -> Result<()> {
    for list in &bench.lists {
        let mut times = Times::default();
        for job in &list.jobs {
            let compiler = job.compiler();
            let unit = job.unit()?;
            let text: &str = &unit.source.text;
            // Some shaders that naga cannot compile make it panic.
            if std::panic::catch_unwind(|| with_naga(job, text).is_ok()).unwrap_or(false) {
                let reference = measure::call(|| with_naga(job, text))?;
                let ours =
                    measure::call(|| Ok(compiler.compile_unit(unit.clone(), &mut NoIncludes)?))?;
                times.add(reference, ours);
            }
        }

        let input = list.name.clone();
        record(
            comparisons,
            Comparison {
                interface: "Rust crate, warm",
                against: "naga",
                input,
                times,
                start_up: None,
            },
        );
    }
    Ok(())
}
