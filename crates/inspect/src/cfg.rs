//! The control flow of a module in Graphviz's language.

use spirant_analysis::sources::SourceLines;
use spirant_analysis::{Block, Function, ending, for_each_target, functions};
use spirant_asm::{DisassembleOptions, LinePrinter, Names};
use spirant_spirv::{Id, Module, Op, ParseError};

use crate::{check_definitions, shortened};

/// Longer lines are cut short. Graphviz cannot lay out a node of any width.
const MAX_LINE: usize = 160;

const LEGEND: &str = "\
legend_merge_src [shape=plaintext, label=\"\"];
legend_merge_dest [shape=plaintext, label=\"\"];
legend_merge_src -> legend_merge_dest [label=\" merge\",style=dashed];
legend_continue_src [shape=plaintext, label=\"\"];
legend_continue_dest [shape=plaintext, label=\"\"];
legend_continue_src -> legend_continue_dest [label=\" continue\",style=dotted];
";

/// What a graph shows. The default is spirv-cfg's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GraphOptions {
    /// Shows the instructions of each block, and the source lines that they came from.
    pub code: bool,
}

impl GraphOptions {
    spirant_spirv::setters! {
        code: bool,
    }
}

/// A graph with a node for each block, named by its id. A branch is a solid edge, the edge to a
/// merge block is dashed, and that to a continue target is dotted.
///
/// Only the framing of the module must be sound. An instruction that is not is shown as its words.
pub fn graphviz(module: &Module<'_>, options: &GraphOptions) -> Result<String, ParseError> {
    check_definitions(module)?;
    let names = if options.code { Names::new(module) } else { Names::of_code(module) };
    let text_options = DisassembleOptions::default().no_indent(true);
    let mut graph = Graph {
        module,
        names: &names,
        printer: LinePrinter::new(module, &names, &text_options),
        lines: options.code.then(|| SourceLines::read(module)),
        text: format!("digraph {{\n{LEGEND}"),
    };

    for function in functions(module) {
        for block in &function.blocks {
            graph.add_node(&function, block);
            graph.add_edges(block);
        }
    }
    Ok(graph.text + "}\n")
}

struct Graph<'m> {
    module: &'m Module<'m>,
    /// These have only letters, digits and `_`, so they need no escapes.
    names: &'m Names,
    printer: LinePrinter<'m>,
    /// `None` unless the code is shown.
    lines: Option<SourceLines<'m>>,
    text: String,
}

impl Graph<'_> {
    fn push_id(&mut self, id: Id) {
        self.text += itoa::Buffer::new().format(id.0);
    }

    fn push_name(&mut self, id: Id) {
        if self.names.has_name(id) { self.text += &self.names.name(id) } else { self.push_id(id) }
    }

    fn add_node(&mut self, function: &Function, block: &Block) {
        let is_entry = block.instructions.start == function.blocks[0].instructions.start;
        self.push_id(block.label);
        self.text += " [label=\"";
        self.push_name(block.label);
        if is_entry {
            self.text += "\nFn ";
            self.push_name(function.id);
            self.text += " entry";
        }

        if self.lines.is_some() {
            self.text += "\\n";
            self.add_code(block);
            self.text += "\", shape=box, fontname=monospace";
            self.text += if is_entry { ", style=bold];\n" } else { "];\n" };
        } else {
            self.text += if is_entry { "\", shape=box];\n" } else { "\"];\n" };
        }
    }

    fn add_code(&mut self, block: &Block) {
        let Graph { module, printer, lines: Some(lines), text, .. } = self else { return };
        let mut last_line = None;
        for index in block.instructions.clone().skip(1) {
            let instruction = module.instruction(index);
            if lines.is_marker(instruction) {
                continue;
            }
            if let Some(position) = lines.position(index)
                && last_line.replace((position.file, position.line))
                    != Some((position.file, position.line))
            {
                let file = lines.file_name(position);
                let source = shortened(lines.text(position).unwrap_or_default(), 2 * MAX_LINE);
                let comment = format!(
                    "; {}:{}  {}",
                    shortened(&file, MAX_LINE / 2),
                    position.line,
                    source.trim()
                );
                push_line(&comment, text);
            }
            push_line(&String::from_utf8_lossy(printer.line(instruction)), text);
        }
    }

    fn add_edges(&mut self, block: &Block) {
        let module = self.module;
        let Some((branch, merge)) = ending(module, block.instructions.clone()) else { return };
        let mut edge = |target: Id, ending: &str| {
            self.push_id(block.label);
            self.text += " -> ";
            self.push_id(target);
            self.text += ending;
        };

        for_each_target(module, branch, |target| edge(target, ";\n"));
        if let Some(merge) = merge {
            edge(merge.id(1), " [style=dashed];\n");
            if merge.op() == Op::LoopMerge {
                edge(merge.id(2), " [style=dotted];\n");
            }
        }
    }
}

/// Adds a line to the label that is open. Each is a string of its own, since Graphviz limits their
/// length.
fn push_line(line: &str, text: &mut String) {
    *text += "\"\n  + \"";
    let line = shortened(line.trim_end(), MAX_LINE);
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'&');
    if line.bytes().all(is_plain) {
        *text += &line;
    } else {
        for character in line.chars() {
            match character {
                '"' | '\\' => text.extend(['\\', character]),
                // Graphviz reads entities such as `&lt;` in any label.
                '&' => *text += "&amp;",
                '\t' => text.push(' '),
                // These could not stand in SVG, or would control a terminal.
                '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}' => {
                    text.push('\u{FFFD}')
                }
                _ if character.is_control() => text.push('\u{FFFD}'),
                _ => text.push(character),
            }
        }
    }
    *text += "\\l";
}
