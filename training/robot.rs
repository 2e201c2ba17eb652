//! Reads the `train` split of R-U-A-Robot.

use std::{fs, mem, path::Path};

pub struct Split {
    /// The `p` rows.
    pub questions: Vec<String>,
    /// The `n` rows.
    pub others: Vec<String>,
}

pub fn train(folder: &Path) -> Result<Split, String> {
    Ok(Split { questions: texts(&folder.join("pos.train.csv"))?, others: texts(&folder.join("neg.train.csv"))? })
}

fn texts(path: &Path) -> Result<Vec<String>, String> {
    let file = fs::read_to_string(path).map_err(|error| format!("Cannot read {}: {error}", path.display()))?;
    let rows = csv_rows(&file);
    let column = rows.first().and_then(|header| header.iter().position(|title| title == "text"));
    let column = column.ok_or(format!("{} has no text column.", path.display()))?;
    Ok(rows.iter().skip(1).filter_map(|row| row.get(column).cloned()).collect())
}

fn csv_rows(file: &str) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut field, mut quoted) = (Vec::new(), Vec::new(), String::new(), false);
    for c in file.chars() {
        match c {
            // A doubled quote is dropped, which the features would do anyway.
            '"' => quoted = !quoted,
            ',' | '\n' if !quoted => row.push(mem::take(&mut field)),
            _ => field.push(c),
        }
        if c == '\n' && !quoted {
            rows.push(mem::take(&mut row));
        }
    }
    rows
}
