//! Reads a file for import, with pauses so that the page never waits for it.

use super::archive::pause;
use super::js;
use crate::memory::import::{self, Import, Reading};
use js_sys::{JsString, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

/// How many UTF-16 units are copied from the page between two pauses.
const PIECE: u32 = 1 << 19;

/// Takes a string or bytes.
pub async fn read(file: &JsValue) -> Result<Import, String> {
    let string = file.dyn_ref::<JsString>();
    let size = js::get(file, "byteLength").as_f64().or(string.map(|text| text.length().into()));
    let size = size.ok_or("The file must be a string or bytes.")?;
    if size > import::MOST_BYTES as f64 {
        return Err(format!("The file is over the limit of {} bytes.", import::MOST_BYTES));
    }
    let text = match string {
        Some(string) => copy(string).await,
        None => import::decode(&bytes(file, size as u32))?,
    };

    let mut reading = Reading::new(text)?;
    loop {
        pause().await;
        if let Some(import) = reading.step()? {
            return Ok(import);
        }
    }
}

async fn copy(string: &JsString) -> String {
    let (mut text, mut at) = (String::with_capacity(string.length() as usize), 0);
    while at < string.length() {
        let splits_a_pair = (0xd800..0xdc00).contains(&(string.char_code_at(at + PIECE - 1) as u32));
        let end = at + PIECE + u32::from(splits_a_pair);
        text += &String::from(string.substring(at, end));
        at = end;
        pause().await;
    }
    text
}

fn bytes(file: &JsValue, size: u32) -> Vec<u8> {
    match js::get(file, "byteOffset").as_f64() {
        // A detached buffer has no bytes, and throws when it is viewed.
        _ if size == 0 => Vec::new(),
        Some(at) => Uint8Array::new_with_byte_offset_and_length(&js::get(file, "buffer"), at as u32, size).to_vec(),
        None => Uint8Array::new(file).to_vec(),
    }
}
