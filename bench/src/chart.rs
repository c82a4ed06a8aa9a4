//! The README's chart: a bar for each interface.

use crate::report::{Comparison, times_as_fast};

const WIDTH: usize = 820;
const TOP: usize = 64;
const ROW: usize = 30;
const BARS_START: f64 = 290.0;
const LONGEST_BAR: f64 = 340.0;

const STYLE: &str = "\
    text { font: 14px system-ui, sans-serif; fill: #1f2328 } \
    .title { font-size: 16px; font-weight: 600 } \
    .note { font-size: 12px; fill: #59636e } .paper { fill: #fff } .bar { fill: #0969da } \
    @media (prefers-color-scheme: dark) { \
    text { fill: #f0f6fc } .note { fill: #9198a1 } .paper { fill: #0d1117 } \
    .bar { fill: #4493f8 } }";
const NOTE: &str = "Whole processes unless marked warm. \
    A solid bar ends at the worst input, and a pale one at the best.";

/// The comparisons of one interface follow each other.
pub fn draw(comparisons: &[Comparison]) -> String {
    let groups: Vec<&[Comparison]> =
        comparisons.chunk_by(|a, b| a.interface == b.interface).collect();
    let range = |group: &[Comparison]| {
        let ratios = group.iter().map(|comparison| comparison.times.ratio());
        ratios.fold((f64::MAX, 0.0_f64), |(least, most), ratio| (least.min(ratio), most.max(ratio)))
    };
    let (_, greatest) = range(comparisons);
    let scale = LONGEST_BAR / greatest;
    let height = TOP + ROW * groups.len() + 10;

    let size = format!(r#"width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}""#);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">
<title>How many times as fast spirant is</title>
<style>{STYLE}</style>
<rect class="paper" width="100%" height="100%" rx="6"/>
<text class="title" x="16" y="26">How many times as fast spirant is, by CPU time</text>
<text class="note" x="16" y="46">{NOTE}</text>
"#
    );

    for (index, group) in groups.iter().enumerate() {
        let Comparison { interface, against, .. } = &group[0];
        let (least, most) = range(group);
        let top = TOP + ROW * index;
        let baseline = top + 15;
        let mut label = times_as_fast(least);
        if group.len() > 1 {
            label += &format!(" to {}", times_as_fast(most));
        }

        let solid = least * scale;
        let pale = most * scale;
        let name_end = BARS_START - 10.0;
        let label_start = BARS_START + pale + 8.0;
        let name = format!(r#"{interface}<tspan class="note" dx="6">vs {against}</tspan>"#);
        svg += &format!(
            r#"<text x="{name_end}" y="{baseline}" text-anchor="end">{name}</text>
<rect class="bar" x="{BARS_START}" y="{top}" width="{pale:.1}" height="20" opacity="0.35"/>
<rect class="bar" x="{BARS_START}" y="{top}" width="{solid:.1}" height="20"/>
<text x="{label_start:.1}" y="{baseline}">{label}</text>
"#
        );
    }
    svg + "</svg>\n"
}
