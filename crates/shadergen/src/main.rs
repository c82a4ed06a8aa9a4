//! Compiles generated shaders, and reports each kind of panic and of invalid module with a shrunk
//! example.

mod runner;

use std::error::Error;
use std::process::ExitCode;

use runner::{Bench, Settings, findings, workers};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let settings = Settings::from_arguments()?;
    let bench = Bench::new(&settings)?;
    if settings.is_worker {
        workers::serve(&bench)?;
        return Ok(ExitCode::SUCCESS);
    }
    if settings.prints {
        for (generator, seed) in settings.shaders() {
            print!("{}", findings::listing(&bench.generate(generator, seed)));
        }
        return Ok(ExitCode::SUCCESS);
    }

    let tally = workers::run(&settings)?;
    tally.print_shares(settings.lists_refusals);
    let kinds = findings::report(&bench, &settings, &tally)?;
    println!("{kinds} kinds of finding");
    Ok(ExitCode::from(u8::from(kinds > 0)))
}
