//! Prints a difference in the ids of the old module.

use std::io::Write;

use spirant_asm::{DisassembleOptions, LinePrinter, Names, header_text};
use spirant_spirv::Header;

use super::side::Side;
use super::{Diff, DiffLine};

const RED: &[u8] = b"\x1b[31m";
const GREEN: &[u8] = b"\x1b[32m";
const RESET: &[u8] = b"\x1b[0m";

/// How much text gathers before it is handed on.
const PIECE_BYTES: usize = 32 << 10;

struct Output<'a> {
    text: Vec<u8>,
    sink: &'a mut dyn FnMut(&[u8]),
    color: bool,
}

impl Output<'_> {
    /// Each line of a string gets the sign too, so that none can pass for a change.
    #[inline]
    fn line(&mut self, sign: u8, text: &[u8]) {
        let is_colored = self.color && sign != b' ';
        if is_colored {
            self.text.extend_from_slice(if sign == b'-' { RED } else { GREEN });
        }

        let text = text.strip_suffix(b"\n").unwrap_or(text);
        self.text.push(sign);
        // Only an instruction with a string can have several lines.
        if text.contains(&b'\n') {
            for &byte in text {
                self.text.push(byte);
                if byte == b'\n' {
                    self.text.push(sign);
                }
            }
        } else {
            self.text.extend_from_slice(text);
        }

        if is_colored {
            self.text.extend_from_slice(RESET);
        }
        self.text.push(b'\n');
        if self.text.len() >= PIECE_BYTES {
            (self.sink)(&self.text);
            self.text.clear();
        }
    }
}

impl Diff<'_> {
    /// Hands the text to `sink`, a few lines at a time. Each line starts with `-`, `+` or a space.
    /// An id that only the new module has gets a number above those of the old.
    pub fn write(&self, sink: &mut dyn FnMut(&[u8])) {
        let text = Vec::with_capacity(2 * PIECE_BYTES);
        let mut output = Output { text, sink, color: self.options.color };
        if self.options.with_id_map {
            self.write_id_map(&mut output.text);
        }

        let shows_header = !self.options.no_header && self.options.context.is_none();
        for (old, new) in self.header_lines() {
            if old != new {
                output.line(b'-', old.as_bytes());
                output.line(b'+', new.as_bytes());
            } else if shows_header {
                output.line(b' ', old.as_bytes());
            }
        }
        if self.listing.is_reordered {
            output.line(
                b'+',
                b"; The same instructions, but declarations or functions in another order",
            );
        }

        self.write_instructions(&mut output);
        (output.sink)(&output.text);
    }

    /// The lines of the two headers, side by side.
    pub(super) fn header_lines(&self) -> Vec<(String, String)> {
        let old = self.old.module.header();
        let mut new = self.new.module.header();
        if self.options.no_header {
            new.generator = old.generator;
        }
        // A bound follows from the numbers of the ids, unless it is too low for them.
        let is_too_low = |side: &Side<'_>| side.highest_id() >= side.module.header().bound;
        let faults = [&self.old, &self.new].map(is_too_low);
        if faults[0] == faults[1] {
            new.bound = old.bound;
        }

        let lines = |header: Header, is_too_low: bool| -> Vec<String> {
            let mut lines: Vec<String> = header_text(header).lines().map(String::from).collect();
            // The other two bytes of the version are not printed, and should be 0.
            if header.version.0 & 0xFF00_00FF != 0 {
                lines[1] += &format!(" ({:#010x})", header.version.0);
            }
            if is_too_low {
                lines[3] += " (too low)";
            }
            lines
        };
        lines(old, faults[0]).into_iter().zip(lines(new, faults[1])).collect()
    }

    fn write_id_map(&self, text: &mut Vec<u8>) {
        let mut rows: Vec<_> = self
            .old
            .module
            .instructions()
            .filter_map(|definition| {
                let id = definition.result_id()?;
                Some((id, self.new_id(id)?, definition.op()))
            })
            .collect();
        rows.sort_unstable();

        text.extend_from_slice(b" Src ->  Dst\n");
        for (old, new, op) in rows {
            let spec = self.old.module.grammar().instruction(op.0);
            let name = spec.map_or("", |spec| spec.name().trim_start_matches("Op"));
            let _ = writeln!(text, "{:4} -> {:4} [{name}]", old.0, new.0);
        }
    }

    fn write_instructions(&self, output: &mut Output<'_>) {
        let options = DisassembleOptions::default()
            .no_indent(self.options.no_indent)
            .escape_controls(self.options.escape_controls);
        let old_names = Names::default();
        let new_names = self.names_of_added();
        let mut old = LinePrinter::new(self.old.module, &old_names, &options);
        let mut new = LinePrinter::new(self.new.module, &new_names, &options);

        for hunk in self.hunks() {
            if self.options.context.is_some() {
                output.text.extend_from_slice(b"@@\n");
            }
            for &line in hunk {
                match line {
                    DiffLine::Same { old: index, .. } => {
                        output.line(b' ', old.line(self.old.instruction(index)));
                    }
                    DiffLine::Removed(index) => {
                        output.line(b'-', old.line(self.old.instruction(index)))
                    }
                    DiffLine::Added(index) => {
                        output.line(b'+', new.line(self.new.instruction(index)))
                    }
                }
            }
        }
    }

    /// The runs of lines that are printed.
    fn hunks(&self) -> Vec<&[DiffLine]> {
        let lines = self.lines();
        let Some(context) = self.options.context else { return vec![lines] };
        let mut ranges: Vec<std::ops::Range<usize>> = Vec::new();
        for change in (0..lines.len()).filter(|&at| !matches!(lines[at], DiffLine::Same { .. })) {
            let start = change.saturating_sub(context);
            let end = (change + 1).saturating_add(context).min(lines.len());
            match ranges.last_mut() {
                Some(last) if start <= last.end => last.end = end,
                _ => ranges.push(start..end),
            }
        }
        ranges.into_iter().map(|range| &lines[range]).collect()
    }

    /// The numbers under which the ids of added instructions are printed.
    fn names_of_added(&self) -> Names {
        let mut slots = Vec::new();
        for line in self.lines() {
            if let DiffLine::Added(index) = *line {
                slots.push(index);
                slots.extend(self.new.uses(index));
            }
        }
        if slots.is_empty() {
            return Names::default();
        }
        slots.sort_unstable();
        slots.dedup();

        let highest = self.old.highest_id().max(self.old.module.header().bound.saturating_sub(1));
        let mut last_fresh = u64::from(highest);
        let numbers = slots.into_iter().filter_map(|slot| {
            let id = self.new.id(slot)?;
            let old_id = self.matching.old_of(slot).and_then(|partner| self.old.id(partner));
            last_fresh += u64::from(old_id.is_none());
            Some((id, old_id.map_or(last_fresh, |old_id| old_id.0.into())))
        });
        Names::renumbered(self.new.module, numbers)
    }
}
