//! Compiles `rules/<language>/<file>.rules` into the constants of `crate::rules::<file>`, and their examples into tests.
//!
//! `docs/contributing/rules.md` describes the format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs, process};

const LONGEST_LINE: usize = 100;

/// A file whose name starts with one of these is built only with that Cargo feature.
const FEATURES: [&str; 2] = ["health", "legal"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Matched against a `Passage`.
    Pattern,
    /// Matched against the tokens as they were written.
    PlainPattern,
    Words,
    Table,
    Line,
}

/// One line of a file, with those that continue it.
#[derive(Clone)]
struct Entry {
    place: String,
    text: String,
}

/// A rule in one language.
struct Block {
    place: String,
    language: String,
    kind: Kind,
    body: Vec<Entry>,
    examples: Vec<(bool, Entry)>,
}

/// The blocks of each rule, by file and name.
type Rules = BTreeMap<String, BTreeMap<String, Vec<Block>>>;

pub struct Mistake {
    pub place: String,
    pub cause: String,
}

fn mistake<T>(place: &str, cause: impl fmt::Display) -> Result<T, Mistake> {
    Err(Mistake { place: place.into(), cause: cause.to_string() })
}

fn main() {
    println!("cargo::rerun-if-changed=rules");
    match compile(Path::new("rules")) {
        Ok(code) => {
            let path = Path::new(&env::var("OUT_DIR").expect("Cargo sets OUT_DIR")).join("rules.rs");
            fs::write(path, code).expect("OUT_DIR is writable");
        }
        Err(Mistake { place, cause }) => {
            eprintln!("{place}: {cause}");
            process::exit(1);
        }
    }
}

/// The Rust source for a folder of rules.
pub fn compile(root: &Path) -> Result<String, Mistake> {
    generate(&read_all(root)?)
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn read_all(root: &Path) -> Result<Rules, Mistake> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut rules = Rules::new();
    for folder in children(root) {
        for path in children(&folder).iter().filter(|path| path.extension().is_some_and(|it| it == "rules")) {
            for (name, block) in parse(&entries(path)?, &stem(&folder))? {
                let blocks = rules.entry(stem(path)).or_default().entry(name).or_default();
                if let Some(other) = blocks.iter().find(|it| it.language == block.language || it.kind != block.kind) {
                    return mistake(&block.place, format!("this name is already used at {}", other.place));
                }
                blocks.push(block);
            }
        }
    }
    Ok(rules)
}

fn entries(path: &Path) -> Result<Vec<Entry>, Mistake> {
    let source = fs::read_to_string(path).or_else(|error| mistake(&path.display().to_string(), error))?;
    let mut entries: Vec<Entry> = Vec::new();
    for (index, line) in source.trim_start_matches('\u{feff}').lines().enumerate() {
        let place = format!("{}:{}", path.display(), index + 1);
        if line.chars().count() > LONGEST_LINE {
            return mistake(&place, format!("over {LONGEST_LINE} characters: continue on a line indented by 4"));
        }
        match (entries.last_mut(), line.trim()) {
            (_, text) if text.is_empty() || text.starts_with("//") => {}
            (Some(last), text) if line.starts_with("    ") && last.text.starts_with(' ') => {
                // Chinese has no spaces, also after its own punctuation.
                if !last.text.ends_with(['|', '，', '。', '；', '：', '、', '！', '？']) {
                    last.text.push(' ');
                }
                last.text.push_str(text);
            }
            _ => entries.push(Entry { place, text: line.trim_end().into() }),
        }
    }
    Ok(entries)
}

fn parse(entries: &[Entry], language: &str) -> Result<Vec<(String, Block)>, Mistake> {
    let mut blocks: Vec<(String, Block)> = Vec::new();
    for Entry { place, text } in entries {
        if !text.starts_with(char::is_whitespace) {
            let (kind, name) =
                header(text).map_or_else(|| mistake(place, "expected `pattern|words|table|line NAME`"), Ok)?;
            let block = Block { place: place.clone(), language: language.into(), kind, body: vec![], examples: vec![] };
            blocks.push((name.into(), block));
            continue;
        }
        let Some((_, block)) = blocks.last_mut() else { return mistake(place, "this line belongs to no rule") };
        let entry = |text: &str| Entry { place: place.clone(), text: text.trim().into() };
        match (block.kind, text.trim().split_once(' ')) {
            (Kind::Pattern | Kind::PlainPattern, Some((sign @ ("+" | "-"), sentence))) => {
                block.examples.push((sign == "+", entry(sentence)));
            }
            _ => block.body.push(entry(text)),
        }
    }
    match blocks.iter().find(|(_, block)| block.body.is_empty()) {
        Some((name, block)) => mistake(&block.place, format!("{name} is empty")),
        None => Ok(blocks),
    }
}

fn header(text: &str) -> Option<(Kind, &str)> {
    let (kind, name) = match *text.split_whitespace().collect::<Vec<_>>() {
        ["pattern", name] => (Kind::Pattern, name),
        ["pattern", name, "plain"] => (Kind::PlainPattern, name),
        ["words", name] => (Kind::Words, name),
        ["table", name] => (Kind::Table, name),
        ["line", name] => (Kind::Line, name),
        _ => return None,
    };
    name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_').then_some((kind, name))
}

fn generate(rules: &Rules) -> Result<String, Mistake> {
    let mut code = String::new();
    for (file, named) in rules {
        if let Some(feature) = FEATURES.iter().find(|feature| file.starts_with(*feature)) {
            code += &format!("#[cfg(feature = {feature:?})]\n");
        }
        code += &format!("pub mod {file} {{\n");
        for (name, blocks) in named {
            code += &constant(Scope { rules, file, language: "", depth: 0 }, name, blocks)?;
            code += &test(name, blocks)?;
        }
        code += "}\n";
    }
    Ok(code)
}

fn constant(scope: Scope, name: &str, blocks: &[Block]) -> Result<String, Mistake> {
    let each = |compile: &dyn Fn(Scope, &Entry) -> Result<String, Mistake>, separator| {
        let entries = blocks.iter().flat_map(|block| block.body.iter().map(move |entry| (&block.language, entry)));
        let parts: Result<Vec<_>, _> = entries.map(|(language, it)| compile(Scope { language, ..scope }, it)).collect();
        parts.map(|parts| parts.join(separator))
    };
    let (kind, fields) = match blocks[0].kind {
        Kind::Pattern | Kind::PlainPattern => {
            ("Pattern", format!("({:?})", each(&|scope, entry| scope.pattern(entry), ";")?))
        }
        Kind::Words => {
            let text = each(&|scope, entry| scope.words(entry), "|")?;
            ("Words", format!("{{ text: {text:?}, words: &{:?} }}", sorted_starts(&text, text.split('|'))))
        }
        Kind::Table => {
            let text = each(&|_, entry| rows(entry), "\n")?;
            let rows = || text.split('\n').filter_map(|row| row.split_once('\t'));
            let keys = sorted_starts(&text, rows().map(|(key, _)| key));
            let words = sorted_starts(&text, rows().flat_map(|(_, value)| value.split(' ')));
            ("Table", format!("{{ text: {text:?}, keys: &{keys:?}, value_words: &{words:?} }}"))
        }
        Kind::Line => ("Line", format!("({})", translations(blocks)?)),
    };
    Ok(format!("pub const {name}: super::kinds::{kind} = super::kinds::{kind}{fields};\n"))
}

/// Where these parts of `text` first start, in their sorted order, so that one can be found by bisection.
fn sorted_starts<'a>(text: &str, parts: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let mut starts = BTreeMap::new();
    for part in parts.filter(|part| !part.is_empty()) {
        starts.entry(part).or_insert(part.as_ptr().addr() - text.as_ptr().addr());
    }
    starts.into_values().collect()
}

fn test(name: &str, blocks: &[Block]) -> Result<String, Mistake> {
    let runner = match blocks[0].kind {
        Kind::Pattern => "check_on_passages",
        Kind::PlainPattern => "check_on_tokens",
        _ => return Ok(String::new()),
    };
    let mut examples = Vec::new();
    for block in blocks {
        if ![true, false].iter().all(|wanted| block.examples.iter().any(|(fires, _)| fires == wanted)) {
            return mistake(&block.place, format!("{name} needs a `+` example and a `-` example"));
        }
        examples.extend(block.examples.iter().map(|(fires, entry)| (&entry.place, *fires, unescape(&entry.text))));
    }
    let function = name.to_lowercase();
    Ok(format!("#[test]\nfn {function}_examples() {{ crate::text::examples::{runner}({name}, &{examples:?}); }}\n"))
}

fn unescape(text: &str) -> String {
    text.replace("\\n", "\n").replace("\\s", " ")
}

fn rows(entry: &Entry) -> Result<String, Mistake> {
    let Some((keys, value)) = entry.text.split_once(" =") else {
        return mistake(&entry.place, "expected `key = value`");
    };
    let row = |key: &str| format!("{}\t{}", key.trim(), value.trim()).replace("\\s", " ");
    Ok(keys.split('|').map(row).collect::<Vec<_>>().join("\n"))
}

/// Each language's code and wording, with English first.
fn translations(blocks: &[Block]) -> Result<String, Mistake> {
    let wording = |block: &Block| block.body.iter().map(|entry| unescape(&entry.text)).collect::<Vec<_>>().join("\n");
    let mut wordings: Vec<_> = blocks.iter().map(|block| (block.language.as_str(), wording(block))).collect();
    wordings.sort_by_key(|(language, _)| *language != "en");
    if wordings[0].0 != "en" {
        return mistake(&blocks[0].place, "this line has no English wording to fall back on");
    }
    Ok(format!("&{wordings:?}"))
}

/// Where an `@LIST` is looked up.
#[derive(Clone, Copy)]
struct Scope<'a> {
    rules: &'a Rules,
    file: &'a str,
    language: &'a str,
    /// How many lists led here.
    depth: usize,
}

impl Scope<'_> {
    fn words(self, entry: &Entry) -> Result<String, Mistake> {
        if entry.text.contains('|') {
            return mistake(&entry.place, "spaces separate the words of a list, not `|`");
        }
        self.expand(entry.text.split_whitespace(), &entry.place)
    }

    /// The choices with `|` between them, and each `@LIST` replaced by its words.
    fn expand<'a>(self, choices: impl Iterator<Item = &'a str>, place: &str) -> Result<String, Mistake> {
        let expand = |choice: &str| match choice.strip_prefix('@') {
            Some(reference) if !reference.is_empty() => self.list(reference, place),
            _ => Ok(choice.into()),
        };
        Ok(choices.map(expand).collect::<Result<Vec<_>, _>>()?.join("|"))
    }

    /// The list's words in this language, or in every language where this one has none.
    fn list(self, reference: &str, place: &str) -> Result<String, Mistake> {
        let (file, name) = reference.split_once('.').unwrap_or((self.file, reference));
        let found = self.rules.get(file).and_then(|named| named.get(name));
        let Some(blocks) = found.filter(|blocks| blocks[0].kind == Kind::Words) else {
            return mistake(place, format!("{file}.rules has no word list {name}"));
        };
        if self.depth > 8 {
            return mistake(place, format!("the list {name} includes itself"));
        }
        let has_own = blocks.iter().any(|block| block.language == self.language);
        let entries = blocks.iter().filter(|block| !has_own || block.language == self.language).flat_map(|it| &it.body);
        let inner = Scope { file, depth: self.depth + 1, ..self };
        Ok(entries.map(|entry| inner.words(entry)).collect::<Result<Vec<_>, _>>()?.join("|"))
    }

    fn pattern(self, entry: &Entry) -> Result<String, Mistake> {
        let slots = entry.text.split_whitespace().map(|slot| self.slot(slot, &entry.place));
        Ok(slots.collect::<Result<Vec<_>, _>>()?.join(" "))
    }

    fn slot(self, slot: &str, place: &str) -> Result<String, Mistake> {
        let (before, choices, after) = match (slot.strip_prefix('!'), slot.strip_suffix('?')) {
            _ if matches!(slot, "^" | "$" | "~") => return Ok(slot.into()),
            (Some(banned), _) => ("!", banned, ""),
            (None, Some(optional)) => ("", optional, "?"),
            (None, None) => ("", slot, ""),
        };
        let choices = self.expand(choices.split('|'), place)?;
        match choices.split('|').find(|choice| !is_choice(choice)) {
            Some(choice) => mistake(place, format!("`{choice}` in `{slot}` can never match: write lower-case words")),
            None => Ok([before, &choices, after].concat()),
        }
    }
}

/// Whether the tokenizer could ever give these words.
fn is_choice(choice: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase());
    matches!(choice, "." | "#" | "/") || choice.strip_suffix('*').unwrap_or(choice).split('_').all(is_word)
}
