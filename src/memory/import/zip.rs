//! Finds the chats in a zip file. Only its directory is read here: the browser unpacks them.

use super::{ImportError, MOST_BYTES};
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ReaderAt, ZipArchive, ZipFileHeaderRecord, ZipLocator};
use std::ops::Range;

pub const SIGNATURE: &[u8] = b"PK";
/// With its media. A browser gives no larger file as one buffer.
pub const LARGEST: usize = 2_000_000_000;

#[derive(Debug, PartialEq)]
pub struct ZipEntry {
    pub bytes: Range<usize>,
    pub is_deflated: bool,
    pub checksum: u32,
    /// Once it is unpacked.
    pub size: usize,
}

/// The files that a messenger names as its chats, or failing those, any text or JSON file.
pub fn chats(file: &dyn ReaderAt, length: usize) -> Result<Vec<ZipEntry>, ImportError> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive =
        ZipLocator::new().locate_in_reader(file, &mut buffer, length as u64).or(Err(ImportError::DamagedZip))?;
    let (mut records, mut named, mut others) = (archive.entries(&mut buffer), Vec::new(), Vec::new());
    while let Some(record) = records.next_entry().or(Err(ImportError::DamagedZip))? {
        let path = String::from_utf8_lossy(record.file_path().as_bytes());
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let is_chat = matches!(name, "_chat.txt" | "result.json" | "chat_history.json")
            || (name.contains("WhatsApp") && name.ends_with(".txt"))
            || (name.starts_with("message_") && name.ends_with(".json"));
        if !name.starts_with('.') && (name.ends_with(".txt") || name.ends_with(".json")) {
            if is_chat { &mut named } else { &mut others }.push(entry(&archive, &record, length));
        }
    }
    let entries = if named.is_empty() { others } else { named }.into_iter().collect::<Result<Vec<_>, _>>()?;
    match entries.iter().fold(0, |total, entry| entry.size.saturating_add(total)) {
        _ if entries.is_empty() => Err(ImportError::NoChatInZip),
        size if size > MOST_BYTES => Err(ImportError::TooLarge),
        _ => Ok(entries),
    }
}

fn entry(
    archive: &ZipArchive<&dyn ReaderAt>,
    record: &ZipFileHeaderRecord,
    length: usize,
) -> Result<ZipEntry, ImportError> {
    if record.flags().is_encrypted() {
        return Err(ImportError::EncryptedZip);
    }
    let (start, end) = archive.get_entry(record.wayfinder()).or(Err(ImportError::DamagedZip))?.compressed_data_range();
    let is_deflated = record.compression_method() == CompressionMethod::DEFLATE;
    if end > length as u64 || !is_deflated && record.compression_method() != CompressionMethod::STORE {
        return Err(ImportError::DamagedZip);
    }
    let size = record.uncompressed_size_hint().try_into().unwrap_or(usize::MAX);
    Ok(ZipEntry { bytes: start as usize..end as usize, is_deflated, checksum: record.crc32(), size })
}
