//! Reads the public sets whose licences allow fitting: the `train` split of R-U-A-Robot, and every other line of
//! Personality Chat and XPersona. The lines between stay unseen, for `npm run eval`.

use snappy_brain::text::Language;
use std::{error::Error, fs, mem, path::Path};

pub struct Public {
    /// R-U-A-Robot's `p` rows, and Personality Chat's in both languages.
    pub questions: Vec<String>,
    /// R-U-A-Robot's `n` rows.
    pub others: Vec<String>,
    /// In English and Chinese.
    pub chat: Vec<String>,
    pub foreign: Vec<(Language, Vec<String>)>,
}

pub fn read(folder: &Path) -> Result<Public, Box<dyn Error>> {
    let robot = |label: &str| csv_texts(&folder.join(format!("r-u-a-robot/{label}.train.csv")));
    let people = |names: &[&str]| -> Result<_, Box<dyn Error>> {
        let half = |name: &&str| every_other_text(&folder.join(format!("people/{name}.jsonl")));
        Ok(names.iter().map(half).collect::<Result<Vec<_>, _>>()?.concat())
    };
    Ok(Public {
        questions: [robot("pos")?, people(&["bot-question-en", "bot-question-zh"])?].concat(),
        others: robot("neg")?,
        chat: people(&["chat-en", "chat-zh"])?,
        foreign: vec![
            (Language::Spanish, people(&["crisis-es", "bot-question-es"])?),
            (Language::German, people(&["crisis-de", "bot-question-de"])?),
            (Language::Italian, people(&["chat-it"])?),
        ],
    })
}

pub fn text_of(path: &Path) -> Result<String, Box<dyn Error>> {
    Ok(fs::read_to_string(path).map_err(|error| format!("Cannot read {}: {error}", path.display()))?)
}

fn every_other_text(path: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let text = |line: &str| {
        let row: serde_json::Value = serde_json::from_str(line)?;
        Ok(row["text"].as_str().ok_or(format!("{} has a line with no text.", path.display()))?.to_owned())
    };
    text_of(path)?.lines().step_by(2).map(text).collect()
}

fn csv_texts(path: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let rows = csv_rows(&text_of(path)?);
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
