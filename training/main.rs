//! Fits the linear model's weights, for intents and for languages.
//!
//!     cargo run --release --example train -- DATA_DIR [--folds]
//!
//! It learns from the model-written, model-labelled lines in this folder, and from the public sets in `DATA_DIR`.
//! `--folds` also prints cross-validated rates. The same input gives the same bytes.

mod fit;
mod intent;
mod language;
mod public;

use std::path::Path;
use std::{env, error::Error, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("Give the folder that holds r-u-a-robot/ and people/.")?;
    let folds = if env::args().any(|argument| argument == "--folds") { 4 } else { 0 };
    let public = public::read(Path::new(&folder))?;
    fs::write(format!("{ROOT}/src/screen/intent/weights.bin"), intent::train(&public, folds)?.encode())?;
    fs::write(format!("{ROOT}/src/text/language.bin"), language::train(&public, folds)?.encode())?;
    Ok(())
}

/// The lines of one of our own files, by its path in this folder.
fn own_lines(path: &str) -> Result<Vec<String>, Box<dyn Error>> {
    Ok(public::text_of(Path::new(&format!("{ROOT}/training/{path}.txt")))?.lines().map(String::from).collect())
}
