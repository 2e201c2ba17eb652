//! Fits the guards' two linear models.
//!
//!     cargo run --release --example train -- DATA_DIR/r-u-a-robot
//!
//! Each learns from the `train` split of R-U-A-Robot and from the text files in its folder. It prints cross-validated
//! rates, and writes its `weights.bin` in `src/guard/`. The same input gives the same bytes.

mod bot_question;
mod intent;
mod robot;

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("Give the folder that holds pos.train.csv and neg.train.csv.")?;
    let train = robot::train(Path::new(&folder))?;
    for (model, weights) in [("bot_question", bot_question::weights(&train)), ("intent", intent::weights(&train)?)] {
        fs::write(format!("{}/src/guard/{model}/weights.bin", env!("CARGO_MANIFEST_DIR")), weights)?;
    }
    Ok(())
}
