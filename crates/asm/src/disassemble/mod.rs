//! Turns a module into text. This file lays out the lines, and `line` prints each.

mod blocks;
mod comments;
mod line;
mod namer;
mod names;
mod quick;
mod single;
mod suggestions;

use spirant_spirv::grammar::generator_name;
use spirant_spirv::{Header, Instruction, Module, Op, ParseError, ParseErrorKind};

use comments::Comments;
use line::Printer;
pub use names::Names;
use quick::Buffer;
pub use single::LinePrinter;

/// The column of the opcodes.
const INDENT: usize = 15;
/// Deeper blocks are indented no further, which keeps the text in step with the size of the module.
const MAX_NESTING: usize = 4096;

/// The default is spirv-dis's: a header, aligned opcodes and friendly names.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DisassembleOptions {
    /// Leaves out the comments that show the module's header.
    pub no_header: bool,
    /// Does not align the opcodes.
    pub no_indent: bool,
    /// Prints ids as numbers.
    pub raw_ids: bool,
    /// Indents blocks by their depth in structured control flow.
    pub nested_indent: bool,
    /// Prints blocks in the order of structured control flow.
    pub reorder_blocks: bool,
    /// Notes the byte offset of each instruction.
    pub offsets: bool,
    /// Adds section headings, and notes decorations beside their targets.
    pub comments: bool,
    /// Adds a terminal's escape sequences for colour.
    pub color: bool,
    /// Prints what the grammar lacks as `OpUnknown`, where that is otherwise an error.
    pub handle_unknown_opcodes: bool,
    /// Replaces control characters in strings, for text that goes to a terminal.
    pub escape_controls: bool,
}

impl DisassembleOptions {
    spirant_spirv::setters! {
        no_header: bool,
        no_indent: bool,
        raw_ids: bool,
        nested_indent: bool,
        reorder_blocks: bool,
        offsets: bool,
        comments: bool,
        color: bool,
        handle_unknown_opcodes: bool,
        escape_controls: bool,
    }
}

/// How much text gathers before it is handed on. A small buffer stays in the cache and touches few
/// pages.
const PIECE_BYTES: usize = 64 << 10;

/// The text of a module. It is UTF-8 if the module's strings are.
pub fn disassemble(
    module: &Module<'_>,
    options: &DisassembleOptions,
) -> Result<Vec<u8>, ParseError> {
    let mut text = Vec::with_capacity(module.words().len() * 16);
    disassemble_in_pieces(module, options, &mut |piece| text.extend_from_slice(piece))?;
    Ok(text)
}

/// Like [`disassemble`], but hands the text to `sink` a few lines at a time. An error may follow
/// some of it.
pub fn disassemble_in_pieces(
    module: &Module<'_>,
    options: &DisassembleOptions,
    sink: &mut dyn FnMut(&[u8]),
) -> Result<(), ParseError> {
    if let Some(second) = module.first_redefinition() {
        let id = second.result_id().unwrap_or_default();
        return Err(ParseError::new(second.offset(), ParseErrorKind::Redefinition(id)));
    }

    let names = if options.raw_ids { Names::default() } else { Names::new(module) };
    let printer = Printer {
        module,
        names: &names,
        out: Vec::with_capacity(2 * PIECE_BYTES),
        indent: if options.no_indent { 0 } else { INDENT },
        color: options.color,
        escape_controls: options.escape_controls,
    };
    let mut listing = Listing { printer, options, comments: Comments::default(), sink };
    if !options.no_header {
        listing.printer.push(&header_text(module.header()));
    }
    listing.instructions()?;
    (listing.sink)(&listing.printer.out);
    Ok(())
}

/// The text of one instruction, for a message. A malformed one is shown as its words.
pub fn instruction_text(
    module: &Module<'_>,
    names: &Names,
    instruction: Instruction<'_>,
) -> String {
    let options = DisassembleOptions::default().no_indent(true).escape_controls(true);
    let mut printer = LinePrinter::new(module, names, &options);
    let line = printer.line(instruction);
    String::from_utf8_lossy(&line[..line.len() - 1]).into_owned()
}

/// The five lines of comments that show a module's header.
pub fn header_text(Header { version, generator, bound, schema }: Header) -> String {
    let tool = (generator >> 16) as u16;
    let tool_version = generator as u16;
    let tool = generator_name(tool).map_or_else(|| format!("Unknown({tool})"), String::from);
    format!(
        "; SPIR-V\n; Version: {}.{}\n; Generator: {tool}; {tool_version}\n; Bound: {bound}\n\
         ; Schema: {schema}\n",
        version.major(),
        version.minor(),
    )
}

struct Listing<'m> {
    printer: Printer<'m>,
    options: &'m DisassembleOptions,
    comments: Comments,
    sink: &'m mut dyn FnMut(&[u8]),
}

impl Listing<'_> {
    fn instructions(&mut self) -> Result<(), ParseError> {
        let module = self.printer.module;
        let options = self.options;
        let walks_blocks = options.nested_indent || options.reorder_blocks;
        let is_plain = !(options.color || options.comments || options.offsets);
        let Printer { names, indent, .. } = self.printer;
        let mut buffer = [0; size_of::<Buffer>()];

        let mut index = 0;
        while index < module.instruction_count() {
            let instruction = module.instruction(index);
            if walks_blocks && instruction.op() == Op::Label {
                index += self.function_body(index)?;
                continue;
            }

            if is_plain
                && let Some(text) = quick::line(module, names, instruction, indent, &mut buffer)
            {
                self.printer.out.extend_from_slice(text);
            } else {
                self.line(instruction, 0)?;
            }
            self.hand_on();
            index += 1;
        }
        Ok(())
    }

    /// Prints the blocks of a function from the label at `first`, nested or reordered. Gives the
    /// number of their instructions.
    fn function_body(&mut self, first: usize) -> Result<usize, ParseError> {
        let module = self.printer.module;
        let DisassembleOptions { nested_indent, reorder_blocks, .. } = *self.options;
        let mut count = 0;
        for block in blocks::function_blocks(module, first, reorder_blocks) {
            count += block.instructions.len();
            let level = block.level.unwrap_or(0).min(MAX_NESTING);
            for instruction in block.instructions.map(|index| module.instruction(index)) {
                let is_label = instruction.op() == Op::Label;
                if is_label && nested_indent {
                    self.printer.push("\n");
                }
                let nesting = 2 * (level + usize::from(!is_label));
                self.line(instruction, if nested_indent { nesting } else { 0 })?;
                self.hand_on();
            }
        }
        Ok(count)
    }

    /// Hands the text to the sink, once there is enough.
    #[inline]
    fn hand_on(&mut self) {
        if self.printer.out.len() >= PIECE_BYTES {
            (self.sink)(&self.printer.out);
            self.printer.out.clear();
        }
    }

    /// Prints any instruction with any options.
    #[inline(never)]
    fn line(&mut self, instruction: Instruction<'_>, nesting: usize) -> Result<(), ParseError> {
        let Listing { printer, options, comments, .. } = self;
        if options.comments {
            comments.heading(printer, instruction, options);
        }

        let start = printer.out.len();
        match printer.instruction(instruction, nesting) {
            Ok(()) if options.comments || options.offsets => {
                comments.note(printer, instruction, start, options)?
            }
            Ok(()) => {}
            Err(error)
                if options.handle_unknown_opcodes && error.kind().is_unknown_to_grammar() =>
            {
                printer.out.truncate(start);
                printer.unknown_instruction(instruction);
                printer.push("  ; note: ID bound may be incorrect after reassembly");
            }
            Err(error) => return Err(error),
        }
        printer.out.push(b'\n');
        Ok(())
    }
}
