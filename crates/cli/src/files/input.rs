//! Reads sources and modules.

use std::fs::{self, Metadata};
use std::io::Read;
use std::path::Path;

use spirant::Source;
use spirant::asm::bytes_from_hex_stream;
use spirant::glsl::name_from_path;
use spirant::spirv::{Grammar, HEADER_WORDS, MAGIC, Module, Op, words_from_bytes};

use super::streams;
use crate::error::{Error, Result};
use crate::paths::{input_name, is_standard_stream};

/// Whether the bytes start as those of a module that spirant writes.
pub fn is_module(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes())
}

/// Like [`is_module`], for a file.
pub fn holds_module(path: &Path) -> bool {
    let mut start = [0; 4];
    let status = fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    status.is_ok() && is_module(&start)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = if is_standard_stream(path) {
        let mut bytes = Vec::new();
        streams::input().and_then(|mut input| input.read_to_end(&mut bytes)).map(|_| bytes)
    } else {
        fs::read(path)
    };
    bytes.map_err(|error| Error::new(format!("cannot read {}: {error}", input_name(path))))
}

/// Reads text that may hold any bytes, such as assembly.
pub fn read_text(path: &Path) -> Result<Vec<u8>> {
    read(path).map(without_byte_order_mark)
}

/// Text that starts with a byte-order mark becomes UTF-8 without one. Some editors of Windows write
/// the mark, and the `>` of Windows PowerShell writes UTF-16.
pub fn without_byte_order_mark(bytes: Vec<u8>) -> Vec<u8> {
    match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned().into(),
        None => bytes,
    }
}

pub fn read_source(path: &Path) -> Result<Source> {
    Ok(source(path, &read(path)?))
}

/// The source whose bytes have been read from a path.
pub fn source(path: &Path, bytes: &[u8]) -> Source {
    let name =
        if is_standard_stream(path) { input_name(path).into() } else { name_from_path(path) };
    Source::from_bytes(name, bytes)
}

/// Reads a module that is binary or in hexadecimal, and finds its instructions.
pub fn read_module<'g>(path: &Path, grammar: &'g Grammar) -> Result<Module<'g>> {
    Module::parse(read_words(path)?, grammar).map_err(|error| Error::in_file(path, error))
}

/// Reads a module's words in either byte order, or from hexadecimal text.
pub fn read_words(path: &Path) -> Result<Vec<u32>> {
    if let Some(words) = read_usual_module(path) {
        return Ok(words);
    }
    let bytes = read(path)?;
    let bytes = bytes_from_hex_stream(&bytes).unwrap_or(bytes);
    words_from_bytes(&bytes).map_err(|error| Error::in_file(path, error))
}

/// The words of a plain file that is a little-endian module. Anything else gives `None`, and is
/// left to the general way, which also words the errors.
///
/// The file is converted a piece at a time, so that its bytes never take memory beside its words.
pub fn read_usual_module(path: &Path) -> Option<Vec<u32>> {
    read_usual_start(path, 8 << 10, true, |_| None)
}

/// Like [`read_module`], but it may stop after the last instruction that can hold source text.
pub fn read_up_to_sources<'g>(path: &Path, grammar: &'g Grammar) -> Result<Module<'g>> {
    let mut next = HEADER_WORDS;
    let mut has_debug_info = false;
    let find_end = |words: &[u32]| {
        // An instruction without words is left for the parser to report.
        while let Some(&first) = words.get(next).filter(|&first| first >> 16 != 0) {
            match Op(first as u16) {
                Op::Function => return Some(next),
                Op::Decorate | Op::TypeVoid if !has_debug_info => return Some(next),
                // The sources of a non-semantic set stand among the types.
                Op::ExtInstImport => {
                    has_debug_info |= words.get(next + 2)?.to_le_bytes() == *b"NonS"
                }
                _ => {}
            }
            next += (first >> 16) as usize;
        }
        None
    };
    let words =
        read_usual_start(path, 1 << 10, false, find_end).map_or_else(|| read_words(path), Ok)?;
    Module::parse(words, grammar).map_err(|error| Error::in_file(path, error))
}

/// Reads pieces of so many words until `find_end` gives a length.
fn read_usual_start(
    path: &Path,
    piece_words: usize,
    expects_all: bool,
    mut find_end: impl FnMut(&[u32]) -> Option<usize>,
) -> Option<Vec<u32>> {
    let size = fs::metadata(path).ok().filter(Metadata::is_file)?.len();
    if is_standard_stream(path) || size == 0 || size % 4 != 0 {
        return None;
    }

    let count = usize::try_from(size / 4).ok()?;
    let mut file = fs::File::open(path).ok()?;
    let mut words = Vec::new();
    words.try_reserve_exact(if expects_all { count } else { 0 }).ok()?;

    let mut buffer = vec![[0; 4]; count.min(piece_words)];
    while words.len() < count {
        let piece = &mut buffer[..(count - words.len()).min(piece_words)];
        file.read_exact(piece.as_flattened_mut()).ok()?;
        words.extend(piece.iter().map(|bytes| u32::from_le_bytes(*bytes)));
        if words[0] != MAGIC {
            return None;
        }
        if let Some(end) = find_end(&words) {
            words.truncate(end);
            break;
        }
    }
    Some(words)
}
