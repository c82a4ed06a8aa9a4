//! Conversions between bytes, words and the strings inside instructions.

use crate::{MAGIC, ParseError, ParseErrorKind};

/// The words of a module in either byte order, which its magic number tells.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>, ParseError> {
    let (chunks, tail) = bytes.as_chunks::<4>();
    let words: Vec<u32> = match chunks.first().map(|&first| u32::from_le_bytes(first)) {
        Some(MAGIC) | None => chunks.iter().map(|chunk| u32::from_le_bytes(*chunk)).collect(),
        Some(first) if first == MAGIC.swap_bytes() => {
            chunks.iter().map(|chunk| u32::from_be_bytes(*chunk)).collect()
        }
        Some(first) => return Err(ParseError::new(0, ParseErrorKind::BadMagic(first))),
    };
    if tail.is_empty() {
        Ok(words)
    } else {
        Err(ParseError::new(words.len(), ParseErrorKind::PartialWord))
    }
}

/// The words as little-endian bytes.
pub fn bytes_from_words(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// The words taken by the string that starts `words`, or `None` if it has no terminator.
#[inline]
pub fn string_word_count(words: &[u32]) -> Option<usize> {
    words.iter().position(|&word| zero_bytes(word) != 0).map(|index| index + 1)
}

/// A mask whose lowest bit, if it has any, is in the first byte of a word that is 0.
#[inline]
fn zero_bytes(word: u32) -> u32 {
    // Subtracting 1 sets the top bit of a byte that lacked it only from such a byte on.
    word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080
}

/// The bytes of the string that starts `words`.
#[inline]
pub fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> + Clone {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

/// Appends the bytes of the string that starts `words`.
#[inline]
pub fn append_string(words: &[u32], out: &mut Vec<u8>) {
    let count = string_word_count(words).unwrap_or(words.len());
    out.extend(words[..count].iter().flat_map(|word| word.to_le_bytes()));
    // The last word ends in the terminator and its padding, unless the string is cut short.
    let Some(last) = words[..count].last() else { return };
    let kept = zero_bytes(*last).trailing_zeros() as usize / 8;
    out.truncate(out.len() - (4 - kept));
}

/// The string that starts `words`, with invalid UTF-8 replaced.
pub fn string_from_words(words: &[u32]) -> String {
    let mut bytes = Vec::new();
    append_string(words, &mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
