//! Reads a file for import, with pauses so that the page never waits for it. The browser decodes and unpacks it.

use super::js::{self, pause};
use crate::memory::import::{Choices, Import, ImportError, Importing, MOST_BYTES, zip};
use crate::time::{MINUTE, Millis};
use js_sys::{Array, Date, JsString, Promise, Uint8Array};
use std::io::Write;
use std::ops::Range;
use wasm_bindgen::{JsCast, JsValue};

/// How many UTF-16 units or bytes are copied from the page between two pauses.
const PIECE: u32 = 1 << 19;
/// Text packs to a tenth of its size or less, and each piece is unpacked in one go.
const PACKED_PIECE: usize = 1 << 15;

/// Takes a string or bytes. `progress` gets the share that is read, from 0 to 1.
pub async fn read_file(file: &JsValue, choices: &Choices, progress: &dyn Fn(f64)) -> Result<Import, ImportError> {
    let mut reading = Importing::new(choices.clone(), to_utc);
    if let Some(string) = file.dyn_ref::<JsString>() {
        read_text(&mut reading, copy(string).await?, progress).await?;
        return reading.finish();
    }
    let bytes = view(file).ok_or(ImportError::NotAFile)?;
    if part(&bytes, 0..2).to_vec() != zip::SIGNATURE {
        read_text(&mut reading, decode(&bytes).await?, progress).await?;
        return reading.finish();
    }
    let entries = zip::chats(&InPage(&bytes), bytes.length() as usize)?;
    for (done, entry) in entries.iter().enumerate() {
        let unpacked = unpack(&bytes, entry).await.ok_or(ImportError::DamagedZip)?;
        let progress = |share| progress((done as f64 + share) / entries.len() as f64);
        read_text(&mut reading, decode(&unpacked).await?, &progress).await?;
    }
    reading.finish()
}

/// A file that stays in the page's memory. Only what is asked for is copied.
struct InPage<'a>(&'a Uint8Array);

impl rawzip::ReaderAt for InPage<'_> {
    fn read_at(&self, mut buffer: &mut [u8], offset: u64) -> std::io::Result<usize> {
        let start = offset.min(self.0.length().into()) as usize;
        buffer.write(&part(self.0, start..start.saturating_add(buffer.len())).to_vec())
    }
}

async fn read_text(reading: &mut Importing, text: String, progress: &dyn Fn(f64)) -> Result<(), ImportError> {
    reading.open(text)?;
    while let Some(share) = reading.step()? {
        progress(share);
        pause().await;
    }
    progress(1.0);
    pause().await;
    Ok(())
}

/// By the offset of that day, so that a file gives the same instants in summer and in winter.
fn to_utc(local: Millis) -> Millis {
    let offset = |instant: Millis| Date::new(&(instant as f64).into()).get_timezone_offset() as Millis * MINUTE;
    local + offset(local + offset(local))
}

async fn copy(string: &JsString) -> Result<String, ImportError> {
    if string.length() as usize > MOST_BYTES {
        return Err(ImportError::TooLarge);
    }
    let (mut text, mut at) = (String::with_capacity(string.length() as usize), 0);
    while at < string.length() {
        let splits_a_pair = (0xd800..0xdc00).contains(&(string.char_code_at(at + PIECE - 1) as u32));
        let end = at + PIECE + u32::from(splits_a_pair);
        text += &String::from(string.substring(at, end));
        at = end;
        pause().await;
    }
    if !text.chars().take(4).any(|c| c == '\0') {
        return Ok(text);
    }
    decode(&misread_bytes(&text).ok_or(ImportError::MisreadUtf16)?.as_slice().into()).await
}

/// The bytes of a UTF-16 file that the caller read as Latin-1 or UTF-8, unless that lost some.
fn misread_bytes(text: &str) -> Option<Vec<u8>> {
    match text.strip_prefix("\u{fffd}\u{fffd}") {
        Some(body) => (!body.contains('\u{fffd}')).then(|| body.into()),
        None => text.chars().map(|c| u8::try_from(c).ok()).collect(),
    }
}

async fn decode(bytes: &Uint8Array) -> Result<String, ImportError> {
    if bytes.length() as usize > MOST_BYTES {
        return Err(ImportError::TooLarge);
    }
    // TextDecoder reads no byte order mark. A file without one starts with an ASCII character.
    let encoding = match part(bytes, 0..2).to_vec()[..] {
        [0xff, 0xfe] | [_, 0] => "utf-16le",
        [0xfe, 0xff] | [0, _] => "utf-16be",
        _ => "utf-8",
    };
    let strict = js::object(&[("fatal", &(encoding == "utf-8").into())]);
    let decoder = js::construct("TextDecoder", &[&encoding.into(), &strict]).ok_or(ImportError::NotText)?;
    let mut text = String::with_capacity(bytes.length() as usize);
    for at in (0..bytes.length()).step_by(PIECE as usize) {
        let more = js::object(&[("stream", &(at + PIECE < bytes.length()).into())]);
        let piece = js::invoke(&decoder, "decode", &[&bytes.subarray(at, at + PIECE), &more]);
        text += &piece.ok().and_then(|piece| piece.as_string()).ok_or(ImportError::NotText)?;
        pause().await;
    }
    Ok(text)
}

/// The entry is dressed as a gzip stream, so that the browser checks its checksum and size too.
async fn unpack(file: &Uint8Array, entry: &zip::ZipEntry) -> Option<Uint8Array> {
    if !entry.is_deflated {
        return Some(part(file, entry.bytes.clone()));
    }
    let stream = js::construct("DecompressionStream", &[&"gzip".into()])?;
    let writer = js::invoke(&js::get(&stream, "writable"), "getWriter", &[]).ok()?;
    let reader = js::invoke(&js::get(&stream, "readable"), "getReader", &[]).ok()?;
    let writes = Array::new();
    let write = |bytes: Uint8Array| writes.push(&js::invoke(&writer, "write", &[&bytes]).unwrap_or_default());
    write([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0].as_slice().into());
    for at in entry.bytes.clone().step_by(PACKED_PIECE) {
        write(part(file, at..entry.bytes.end.min(at + PACKED_PIECE)));
    }
    write([entry.checksum, entry.size as u32].map(u32::to_le_bytes).as_flattened().into());
    writes.push(&js::invoke(&writer, "close", &[]).ok()?);
    // A fault also reaches the reader, and must not be reported to the page as unhandled.
    drop(Promise::all_settled(&writes));

    let (unpacked, mut at) = (Uint8Array::new_with_length(entry.size as u32), 0);
    loop {
        let read = js::settled(js::invoke(&reader, "read", &[])).await.ok()?;
        let Some(chunk) = view(&js::get(&read, "value")) else { return Some(unpacked) };
        js::invoke(&unpacked, "set", &[&chunk, &at.into()]).ok()?;
        at += chunk.length();
        pause().await;
    }
}

/// Any buffer or view of one, as bytes.
fn view(file: &JsValue) -> Option<Uint8Array> {
    let size = js::get(file, "byteLength");
    let view = match js::get(file, "buffer") {
        // A detached buffer has no bytes, and throws when it is viewed.
        _ if size.as_f64()? == 0.0 => js::construct("Uint8Array", &[]),
        buffer if buffer.is_undefined() => js::construct("Uint8Array", &[file]),
        buffer => js::construct("Uint8Array", &[&buffer, &js::get(file, "byteOffset"), &size]),
    };
    view.map(JsCast::unchecked_into)
}

fn part(bytes: &Uint8Array, range: Range<usize>) -> Uint8Array {
    bytes.subarray(range.start as u32, range.end as u32)
}
