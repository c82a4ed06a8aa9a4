//! Counts what became of the shaders of a run.

use std::collections::BTreeMap;

/// What a worker says about one shader.
#[derive(Default)]
pub struct Entry {
    /// How many lines were generated.
    pub lines: usize,
    /// How many of them are in the shader that compiled, or 0 if none did.
    pub compiled_lines: usize,
    /// The kind of the first error of the checker, or nothing.
    pub refusal: String,
    /// The kind of the fault, or nothing.
    pub fault: String,
}

impl Entry {
    pub fn to_line(&self) -> String {
        format!("{}\t{}\t{}\t{}", self.lines, self.compiled_lines, self.refusal, self.fault)
    }

    pub fn from_line(line: &str) -> Option<Self> {
        let mut fields = line.trim_end_matches('\n').splitn(4, '\t');
        Some(Self {
            lines: fields.next()?.parse().ok()?,
            compiled_lines: fields.next()?.parse().ok()?,
            refusal: fields.next()?.into(),
            fault: fields.next()?.into(),
        })
    }
}

#[derive(Default)]
struct Shares {
    shaders: usize,
    whole: usize,
    compiled: usize,
    lines: usize,
    compiled_lines: usize,
}

/// The generator and the seed of each shader, by the kind of its message.
pub type Kinds = BTreeMap<String, Vec<(&'static str, u64)>>;

#[derive(Default)]
pub struct Tally {
    shares: BTreeMap<&'static str, Shares>,
    pub refusals: Kinds,
    pub faults: Kinds,
}

impl Tally {
    pub fn add(&mut self, generator: &'static str, seed: u64, entry: Entry) {
        let shares = self.shares.entry(generator).or_default();
        shares.shaders += 1;
        shares.whole += usize::from(entry.compiled_lines > 0 && entry.refusal.is_empty());
        shares.compiled += usize::from(entry.compiled_lines > 0);
        shares.lines += entry.lines;
        shares.compiled_lines += entry.compiled_lines;

        for (kind, kinds) in [(entry.refusal, &mut self.refusals), (entry.fault, &mut self.faults)]
        {
            if !kind.is_empty() {
                kinds.entry(kind).or_default().push((generator, seed));
            }
        }
    }

    pub fn print_shares(&self, lists_refusals: bool) {
        for (generator, shares) in &self.shares {
            println!(
                "{generator}: {} shaders, {}% compile ({}% whole, the others without their \
                 refused lines), {}% of all lines",
                shares.shaders,
                100 * shares.compiled / shares.shaders,
                100 * shares.whole / shares.shaders,
                100 * shares.compiled_lines / shares.lines.max(1),
            );
        }

        if lists_refusals {
            let mut refusals: Vec<_> = self.refusals.iter().collect();
            refusals.sort_by_key(|(_, shaders)| std::cmp::Reverse(shaders.len()));
            for (kind, shaders) in refusals {
                let (generator, seed) = shaders[0];
                println!("{:7} refused: {kind} ({generator} {seed})", shaders.len());
            }
        }
    }
}
