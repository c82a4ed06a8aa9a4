//! Shrinks examples of each kind of fault, ranks the kinds, and saves them.

use std::error::Error;
use std::fmt::Write;
use std::fs;

use spirant::glsl::{DebugInfo, Optimization};
use spirant_shadergen::case::Case;
use spirant_shadergen::{lines, shrink};

use super::examine::{Fault, ONLY_REFERENCE, PANIC, REFUSED, Verdict};
use super::tally::Tally;
use super::workers::{CRASH, HANG, Worker};
use super::{Bench, Settings};

/// The most urgent comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Panic,
    ValidForGlslang,
    MissedByOurValidator,
    InvalidModule,
    RefusedButValidForGlslang,
}

struct Example {
    rank: Rank,
    /// The generator and the seed.
    origin: (&'static str, u64),
    case: Case,
    detail: String,
}

struct Finding {
    kind: String,
    count: usize,
    /// There is at least one, and the most urgent is the first.
    examples: Vec<Example>,
}

/// Prints the kinds of finding, and gives their number.
pub fn report(bench: &Bench, settings: &Settings, tally: &Tally) -> Result<usize, Box<dyn Error>> {
    let mut findings = Vec::new();
    let refusals = tally.refusals.iter().filter(|_| settings.asks_refused);
    let refusals = refusals.map(|(kind, shaders)| (format!("{REFUSED}: {kind}"), shaders));
    for (kind, shaders) in
        tally.faults.iter().map(|(kind, shaders)| (kind.clone(), shaders)).chain(refusals)
    {
        // Workers finish in any order, and the report must not depend on it.
        let mut shaders = shaders.clone();
        shaders.sort_by_key(|&(generator, seed)| (seed, generator));
        let mut examples = Vec::new();
        for &origin in shaders.iter().take(settings.examples) {
            examples.extend(example(bench, &kind, origin)?);
        }
        examples.sort_by_key(|example| (example.rank, example.case.files.concat().len()));
        if !examples.is_empty() {
            findings.push(Finding { kind, count: shaders.len(), examples });
        }
    }

    findings.sort_by_key(|finding| (finding.examples[0].rank, std::cmp::Reverse(finding.count)));
    for (number, finding) in findings.iter().enumerate() {
        println!(
            "{number:03} {:?}, {} times: {}",
            finding.examples[0].rank, finding.count, finding.kind
        );
        match &settings.out {
            Some(out) => save(finding, &out.join(format!("{number:03}")))?,
            None => println!("{}", describe(&finding.examples[0])),
        }
    }
    Ok(findings.len())
}

/// `None` for a refusal that glslang agrees with.
fn example(
    bench: &Bench,
    kind: &str,
    origin: (&'static str, u64),
) -> Result<Option<Example>, Box<dyn Error>> {
    let (generator, seed) = origin;
    let generated = bench.generate(generator, seed);
    if kind == HANG || kind.starts_with(CRASH) {
        // To compile it would end this process too, and to shrink a hang would take hours.
        let mut worker = Worker::start(true)?;
        let still_crashes = |case: &Case| {
            worker.ask(generator, seed, &case.files).is_ok_and(|entry| entry.fault == kind)
        };
        let case = if kind == HANG { generated } else { with_less_text(generated, still_crashes) };
        return Ok(Some(Example { rank: Rank::Panic, origin, case, detail: kind.into() }));
    }

    let is_refusal = kind.starts_with(REFUSED);
    let whole = if is_refusal {
        with_one_refused_line(bench, generated)
    } else {
        bench.try_out(generated).case
    };
    if is_refusal && !bench.is_valid_for_glslang(&whole)? {
        return Ok(None);
    }

    let smaller = shrunk(bench, &whole, kind);
    // Shrinking may drop something that only glslang needs.
    let (case, is_valid_for_glslang) = if bench.is_valid_for_glslang(&smaller)? {
        (smaller, true)
    } else if is_refusal || bench.is_valid_for_glslang(&whole)? {
        (whole, true)
    } else {
        (smaller, false)
    };

    let rank = match kind {
        _ if kind.starts_with(PANIC) => Rank::Panic,
        _ if is_refusal => Rank::RefusedButValidForGlslang,
        _ if is_valid_for_glslang => Rank::ValidForGlslang,
        _ if kind.starts_with(ONLY_REFERENCE) => Rank::MissedByOurValidator,
        _ => Rank::InvalidModule,
    };
    let detail = fault(bench, &case).map(|fault| fault.detail).unwrap_or_default();
    Ok(Some(Example { rank, origin, case, detail }))
}

/// What compiles of a shader, with the first line that was refused put back.
fn with_one_refused_line(bench: &Bench, generated: Case) -> Case {
    let trial = bench.try_out(generated.clone());
    let mut case = trial.case;
    let Some(place) = trial.first_error.and_then(|error| error.place) else { return case };
    let Some(index) = (0..case.files.len()).find(|&index| case.file_name(index) == place.file)
    else {
        return case;
    };

    let original: Vec<&str> = generated.files[index].split('\n').collect();
    let mut kept: Vec<&str> = case.files[index].split('\n').collect();
    if let Some(extent) = lines::extents(&original).get((place.line as usize).wrapping_sub(1)) {
        kept[extent.clone()].copy_from_slice(&original[extent.clone()]);
    }
    case.files[index] = kept.join("\n");
    case
}

/// Here a refusal counts as a fault too.
fn fault(bench: &Bench, case: &Case) -> Option<Fault> {
    match bench.examine(case) {
        Verdict::Valid => None,
        Verdict::Refused(errors) => {
            let messages: Vec<String> = errors.into_iter().map(|error| error.message).collect();
            Some(Fault::new(REFUSED, messages.join("\n")))
        }
        Verdict::Faulty(fault) => Some(fault),
    }
}

fn shrunk(bench: &Bench, whole: &Case, kind: &str) -> Case {
    // A refusal of one kind has many causes, so it must keep its very words, and the rest must
    // still compile.
    let words = fault(bench, whole).filter(|_| kind.starts_with(REFUSED)).map(|fault| fault.detail);
    let is_same = |fault: Fault| {
        fault.kind == kind && words.as_ref().is_none_or(|words| *words == fault.detail)
    };
    let has_sound_rest = |case: &Case| {
        words.is_none() || matches!(bench.try_out(case.clone()).verdict, Verdict::Valid)
    };
    let still_fails = |case: &Case| fault(bench, case).is_some_and(is_same) && has_sound_rest(case);

    let mut case = whole.clone();
    let simplifications: [fn(&mut Case); 4] = [
        |case| case.flag = None,
        |case| case.optimization = Optimization::None,
        |case| case.debug_info = DebugInfo::None,
        |case| case.places_automatically = false,
    ];
    for simplify in simplifications {
        let mut simpler = case.clone();
        simplify(&mut simpler);
        if still_fails(&simpler) {
            case = simpler;
        }
    }
    with_less_text(case, still_fails)
}

fn with_less_text(mut case: Case, mut still_fails: impl FnMut(&Case) -> bool) -> Case {
    for mark in [lines::mark_lines, lines::mark_words, lines::mark_lines] {
        for index in 0..case.files.len() {
            let mut smaller = case.clone();
            case.files[index] = shrink::shrink(&mark(&case.files[index]), |text| {
                smaller.files[index] = text.into();
                still_fails(&smaller)
            });
        }
    }
    case
}

/// The command and the files of a case.
pub fn listing(case: &Case) -> String {
    let mut text = format!("// {}\n", case.command());
    for (index, file) in case.files.iter().enumerate() {
        if index > 0 {
            let _ = writeln!(text, "// {}", case.file_name(index));
        }
        text += file;
    }
    text
}

fn describe(example: &Example) -> String {
    let (generator, seed) = example.origin;
    let detail = example.detail.trim_end().replace('\n', "\n// ");
    format!(
        "// {:?}, from {generator} {seed}\n// {detail}\n{}",
        example.rank,
        listing(&example.case)
    )
}

/// Writes the files of the first example, and `finding.txt` with all examples.
fn save(finding: &Finding, folder: &std::path::Path) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let case = &finding.examples[0].case;
    for (index, text) in case.files.iter().enumerate() {
        fs::write(folder.join(case.file_name(index)), text)?;
    }
    let examples: Vec<String> = finding.examples.iter().map(describe).collect();
    fs::write(folder.join("finding.txt"), format!("{}\n\n{}", finding.kind, examples.join("\n")))
}
