//! File names as text. A name on Unix, or from a C program, is any bytes, and an includer must get
//! the same ones back.
//!
//! Each byte that is not UTF-8 becomes a private-use character, as in the web's `x-user-defined`
//! encoding.

use std::borrow::Cow;

/// The byte `b`, from 0x80 on, is the character `BASE + b`.
const BASE: u32 = 0xF700;

fn escaped_byte(character: char) -> Option<u8> {
    let byte = u8::try_from(u32::from(character).checked_sub(BASE)?).ok()?;
    (!byte.is_ascii()).then_some(byte)
}

fn escape(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.iter().filter_map(|&byte| char::from_u32(BASE + u32::from(byte)))
}

/// The name for a [`Source`](crate::Source), from which [`name_to_bytes`] gives the same bytes
/// again.
pub fn name_from_bytes(bytes: &[u8]) -> String {
    if let Ok(name) = str::from_utf8(bytes)
        && name.is_ascii()
    {
        return name.into();
    }
    let mut name = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match escaped_byte(character) {
                // This character would be mistaken for an escape, so its own bytes are escaped.
                Some(_) => name.extend(escape(character.to_string().as_bytes())),
                None => name.push(character),
            }
        }
        name.extend(escape(chunk.invalid()));
    }
    name
}

/// The bytes that [`name_from_bytes`] made a name of.
pub fn name_to_bytes(name: &str) -> Cow<'_, [u8]> {
    if name.is_ascii() {
        return name.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(name.len());
    for character in name.chars() {
        match escaped_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into()
}

#[test]
fn any_bytes_come_back_and_plain_text_is_unchanged() {
    assert_eq!(name_from_bytes("café/a.h".as_bytes()), "café/a.h");
    for bytes in [&b"caf\xe9/a.h"[..], b"\xff\xc3", "\u{f7e9}é\u{f741}".as_bytes()] {
        assert_eq!(name_to_bytes(&name_from_bytes(bytes)), bytes);
    }
}
