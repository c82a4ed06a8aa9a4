//! Modules written out as hexadecimal text, as in a C array or a debugger's dump.

/// The bytes of a module written as words (`0x07230203, …`) or bytes (`03 02 23 07 …`), or `None`
/// for other input.
pub fn bytes_from_hex_stream(input: &[u8]) -> Option<Vec<u8>> {
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || *byte == b',';
    // A binary module starts with a control character, so it is turned down without a scan.
    if input.first().is_some_and(|first| first.is_ascii_control() && !is_separator(first)) {
        return None;
    }

    let mut bytes = Vec::new();
    // The first token tells whether all are bytes or words.
    let mut unit = None;
    for token in input.split(is_separator).filter(|token| !token.is_empty()) {
        let token = str::from_utf8(token).ok()?.trim_start_matches('\u{FEFF}');
        let unprefixed =
            ["0x", "0X", "x", "X"].iter().find_map(|prefix| token.strip_prefix(prefix));
        let digits = unprefixed.unwrap_or(token);
        let size = *unit.get_or_insert(if digits.len() <= 2 { 1 } else { 4 });
        for chunk in digits.as_bytes().chunks(size * 2) {
            let mut value = 0u32;
            for &digit in chunk {
                value = value << 4 | char::from(digit).to_digit(16)?;
            }
            bytes.extend_from_slice(&value.to_le_bytes()[..size]);
        }
    }
    unit.is_some().then_some(bytes)
}
