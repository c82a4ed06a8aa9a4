//! Modules written out as hexadecimal text, as in a C array or a debugger's dump.

/// The bytes of a module written as words (`0x07230203, …`) or bytes (`03 02 23 07 …`), or `None`
/// for other input.
pub fn bytes_from_hex_stream(input: &[u8]) -> Option<Vec<u8>> {
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || *byte == b',';
    // A binary module starts with a control character, so it is turned down without a scan.
    input.first().filter(|byte| !byte.is_ascii_control() || is_separator(byte))?;
    let mut bytes = Vec::new();
    let mut unit = None;
    for token in input.split(is_separator).filter(|token| !token.is_empty()) {
        let token = str::from_utf8(token).ok()?.trim_start_matches('\u{FEFF}');
        let digits = ["0x", "0X", "x", "X"]
            .iter()
            .find_map(|prefix| token.strip_prefix(prefix))
            .unwrap_or(token);
        let size = *unit.get_or_insert(if digits.len() <= 2 { 1 } else { 4 });
        for chunk in digits.as_bytes().chunks(size * 2) {
            let value = chunk
                .iter()
                .try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))?;
            bytes.extend_from_slice(&value.to_le_bytes()[..size]);
        }
    }
    unit.map(|_| bytes)
}
