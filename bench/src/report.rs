//! Results as Markdown tables.

use std::time::Duration;

/// The times of the two sides, summed over the same inputs.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub reference: Duration,
    pub spirant: Duration,
    pub count: u32,
}

impl Times {
    pub fn add(&mut self, reference: Duration, spirant: Duration) {
        self.reference += reference;
        self.spirant += spirant;
        self.count += 1;
    }

    pub fn ratio(self) -> f64 {
        self.reference.div_duration_f64(self.spirant)
    }
}

pub struct Comparison {
    pub interface: &'static str,
    pub against: &'static str,
    pub input: String,
    pub times: Times,
    /// The times of one run on an empty shader.
    pub start_up: Option<Times>,
}

impl Comparison {
    /// The ratio without each side's start-up, if the input is large enough to tell the two apart.
    pub fn net_ratio(&self) -> Option<f64> {
        let times = self.times;
        let start_up = self.start_up?;
        let reference = times.reference.checked_sub(start_up.reference * times.count)?;
        let spirant = times.spirant.checked_sub(start_up.spirant * times.count)?;
        (spirant > times.spirant / 10).then(|| reference.div_duration_f64(spirant))
    }
}

/// With three digits, or more from a second on.
pub fn milliseconds(time: Duration) -> String {
    let value = time.as_secs_f64() * 1e3;
    let decimals = match value {
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{value:.decimals$} ms")
}

pub fn times_as_fast(ratio: f64) -> String {
    let decimals = if ratio < 10.0 { 1 } else { 0 };
    format!("{ratio:.decimals$}×")
}

pub fn print_table(title: &str, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    println!("{title}\n\n| {} |\n|{}", headings.join(" | "), " --- |".repeat(headings.len()));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
    println!();
}

pub fn print_comparisons(comparisons: &[Comparison]) {
    if comparisons.is_empty() {
        return;
    }
    let headings = [
        "Interface",
        "Against",
        "Input",
        "Count",
        "Reference",
        "spirant",
        "As fast",
        "Net of start-up",
    ];

    let rows = comparisons.iter().map(|comparison| {
        vec![
            comparison.interface.into(),
            comparison.against.into(),
            comparison.input.clone(),
            comparison.times.count.to_string(),
            milliseconds(comparison.times.reference / comparison.times.count),
            milliseconds(comparison.times.spirant / comparison.times.count),
            times_as_fast(comparison.times.ratio()),
            comparison.net_ratio().map(times_as_fast).unwrap_or_default(),
        ]
    });
    print_table("Mean CPU time for each input that the reference accepts:", &headings, rows);
}

/// Adds a comparison, unless the reference refused every input.
pub fn record(comparisons: &mut Vec<Comparison>, comparison: Comparison) {
    if comparison.times.count == 0 {
        eprintln!("{} accepts nothing of {}", comparison.against, comparison.input);
    } else {
        comparisons.push(comparison);
    }
}
