//! The value under which a page is stored: its text, or for a crowded page that text packed with LZ4.
//!
//! The synchronous methods need every page in memory before the brain is ready, and the time that this takes follows
//! the bytes. A packed page is unpacked only when one of its contacts is needed.

use crate::store::is_crowded;
use js_sys::{JsString, Uint8Array};
use lz4_flex::block;
use wasm_bindgen::{JsCast, JsValue};

/// No byte of LZ4 stands for more than this many.
const BEST_RATIO: usize = 255;

pub fn pack(name: &str, page: &str) -> JsValue {
    match is_crowded(name, page) {
        true => Uint8Array::from(block::compress_prepend_size(page.as_bytes()).as_slice()).into(),
        false => page.into(),
    }
}

/// The text of a stored page, unless it is damaged.
pub fn unpack(value: &JsValue) -> Option<JsString> {
    if let Some(text) = value.dyn_ref::<JsString>() {
        return Some(text.clone());
    }
    let bytes = value.dyn_ref::<Uint8Array>()?.to_vec();
    let (size, packed) = block::uncompressed_size(&bytes).ok().filter(|(size, _)| size / BEST_RATIO <= bytes.len())?;
    Some(str::from_utf8(&block::decompress(packed, size).ok()?).ok()?.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use wasm_bindgen_test::wasm_bindgen_test;

    fn unpacked(bytes: &[u8]) -> Option<String> {
        unpack(&Uint8Array::from(bytes).into()).map(String::from)
    }

    #[wasm_bindgen_test]
    fn only_a_crowded_page_is_packed_and_it_reads_the_same() {
        let (few, many) = ("{}\n\"小明\"\t{}".to_owned(), "{}".to_owned() + &"\n\"小明 😀\"\t{}".repeat(50));
        for (name, page, is_text) in [("notes:7", &few, true), ("notes:7", &many, false), ("setting:0", &many, true)] {
            let value = pack(name, page);
            assert_eq!((value.is_string(), unpack(&value).map(String::from).as_ref()), (is_text, Some(page)));
        }
    }

    #[wasm_bindgen_test]
    fn format_3_is_a_length_and_one_block() {
        assert_eq!(unpacked(b"\x13\0\0\0\x28ab\x02\0\x50cdefg").as_deref(), Some("abababababababcdefg"));
    }

    #[wasm_bindgen_test]
    fn damaged_bytes_are_no_page() {
        for bytes in [&b""[..], b"\xff\xff\xff\xff\x10a", b"\x13\0\0\0\x28ab\x09\0", b"\x01\0\0\0\x10\xff"] {
            assert_eq!(unpacked(bytes), None, "{bytes:?}");
        }
        assert_eq!(unpack(&7.into()), None);
    }
}
