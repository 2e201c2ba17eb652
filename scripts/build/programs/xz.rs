//! Compresses a file to `.xz`, with the one checksum that the script's decoder knows.

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use std::error::Error;
use std::fs::{self, File};
use std::io::Write;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output, preset] = arguments.as_slice() else {
        return Err("usage: snappy-xz INPUT OUTPUT.xz PRESET".into());
    };
    let mut options = XzOptions::with_preset(preset.parse()?);
    options.set_check_sum_type(CheckType::Crc32);
    // WebAssembly is not aligned, so a byte's position says nothing about it.
    options.lzma_options.pb = 0;
    let mut writer = XzWriter::new(File::create(output)?, options)?;
    writer.write_all(&fs::read(input)?)?;
    writer.finish()?;
    Ok(())
}
