//! The encodings in which editors and shells save a file.

/// The text of a file in UTF-8 or UTF-16, with or without a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    super::check_size(bytes.len())?;
    // JSON starts with an ASCII character, so in UTF-16 one of its first two bytes is zero.
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [_, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_owned()),
            Err(error) => Err(format!("The file is not UTF-8 or UTF-16 text: see byte {}.", error.valid_up_to() + 1)),
        },
    }
}

/// Half an emoji becomes U+FFFD, as it does everywhere else.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err("The file is UTF-16 text that was cut off inside a character.".into());
    };
    Ok(char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(|c| c.unwrap_or('\u{fffd}')).collect())
}

/// Undoes the reading of a UTF-16 file as UTF-8 or Latin-1, which leaves a NUL beside each ASCII character.
pub fn recover(text: String) -> Result<String, String> {
    if !text.chars().take(4).any(|c| c == '\0') {
        return Ok(text);
    }
    // As UTF-8, each byte of the mark turned into U+FFFD. Any later one stands for bytes that are lost.
    let body = text.strip_prefix("\u{fffd}\u{fffd}").unwrap_or(&text);
    let latin: Option<Vec<u8>> = body.chars().map(|c| u8::try_from(c).ok()).collect();
    match latin {
        Some(bytes) if body.is_ascii() || body.starts_with(['ÿ', 'þ']) => decode(&bytes),
        _ if body.len() < text.len() && !body.contains('\u{fffd}') => decode(body.as_bytes()),
        _ => Err("The file is UTF-16, but was read as another encoding, which lost some of its characters. \
            Import it in the overlay, or save it as UTF-8."
            .into()),
    }
}
