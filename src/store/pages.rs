//! The records of a kind are spread over pages, because IndexedDB reads 2,000 pages three times as fast as their 80,000
//! records. A page's first line maps each id to its time. Each other line is an id, a tab and a record.

use super::backend::StoreError;
use super::record::{Kind, time_of};
use crate::json::{self, Lookup, Map, Value};
use crate::text;
use crate::time::Millis;

pub const HEAD: &str = "head";
/// What the keys of the journal start with, in the database and in localStorage.
pub const JOURNAL: &str = "journal:";
/// A page that cannot be unpacked is kept under this, its name and the time, before another takes its place.
pub const DAMAGED: &str = "damaged:";
const VERSION: u64 = 3;
const PAGES: u64 = 512;
/// These are listed for every message, and are few.
const ON_ONE_PAGE: [Kind; 5] = [Kind::SETTING, Kind::TAB, Kind::WORKING, Kind::MODEL, Kind::ASIDE];
/// The pages of a kind fill up like this from about 2,000 contacts.
const CROWD: usize = 4;
/// A tab that is further behind than this many pages reads everything.
const RECENT_PAGES: usize = 150;
const APPLIED_ENTRIES: usize = 300;

/// The same for all of a contact's records, so that work in this order stays on few pages.
pub fn page_number(id: &str) -> u64 {
    let hash = text::hash(id);
    (hash ^ hash >> 32) % PAGES
}

pub fn page_of(key: &str) -> String {
    let (kind, id) = key.split_once(':').unwrap_or((key, ""));
    let number = if is_on_one_page(key) { 0 } else { page_number(id) };
    format!("{kind}:{number}")
}

fn is_on_one_page(key: &str) -> bool {
    ON_ONE_PAGE.iter().any(|kind| kind.has(key))
}

/// Whether this is one of the pages that make a large store slow to load.
pub fn is_crowded(name: &str, page: &str) -> bool {
    !is_on_one_page(name) && page.lines().nth(CROWD).is_some()
}

pub fn id_of(key: &str) -> &str {
    key.split_once(':').map_or("", |(_, id)| id)
}

/// What comes before the record. JSON has no raw newline or tab, so no text in a record can pass for it.
pub fn line_start(id: &str) -> String {
    format!("\n{}\t", Value::from(id))
}

/// The id and time of each record, from the first line of their page.
pub fn times(line: &str) -> Vec<(String, Millis)> {
    let Ok(Value::Object(times)) = json::parse(line) else { return Vec::new() };
    times.into_iter().filter_map(|(id, time)| Some((id, time.as_i64()?))).collect()
}

/// The records of a page, by id.
pub fn read(page: &str) -> Map<String, Value> {
    let record = |line: &str| {
        let (id, raw) = line.split_once('\t')?;
        Some((json::parse(id).ok()?.as_str()?.to_owned(), raw.into()))
    };
    page.lines().skip(1).filter_map(record).collect()
}

/// An empty page is not stored.
pub fn write(records: &Map<String, Value>) -> Option<String> {
    let (mut times, mut lines) = (Map::new(), String::new());
    for (id, raw) in records.iter().filter_map(|(id, raw)| Some((id, raw.as_str()?))) {
        times.insert(id.clone(), time_of(raw).into());
        lines.extend([line_start(id).as_str(), raw]);
    }
    (!times.is_empty()).then(|| Value::Object(times).to_string() + &lines)
}

/// Changes with every commit, so a tab that still has the stored head has the stored records.
#[derive(Clone, Default)]
pub struct StoreHead {
    pub raw: Option<String>,
    /// Names the tab that made the database. Another epoch means that it was deleted since.
    pub epoch: String,
    /// How many pages were ever written.
    pub revision: u64,
    /// The last of those pages, and hashes of the last journal entries that were committed. Oldest first.
    recent: Vec<String>,
    applied: Vec<String>,
}

impl StoreHead {
    pub fn read(raw: Option<&str>) -> Result<Self, StoreError> {
        let head = raw.and_then(|raw| json::parse(raw).ok()).unwrap_or_default();
        if head.at("v").as_u64() > Some(VERSION) {
            return Err(StoreError::Newer);
        }
        let words = |field| head.text(field).split_terminator(' ').map(str::to_owned).collect();
        Ok(Self {
            raw: raw.map(str::to_owned),
            epoch: head.text("epoch").into(),
            revision: head.at("revision").as_u64().unwrap_or_default(),
            recent: words("recent"),
            applied: words("applied"),
        })
    }

    /// The head once `writer` has written these pages and journal entries.
    pub fn after(&self, writer: &str, pages: &[String], entries: &[String]) -> Self {
        let extended = |old: &[String], new: &[String], most: usize| {
            let mut all = [old, new].concat();
            all.drain(..all.len().saturating_sub(most));
            all
        };
        let entries: Vec<String> = entries.iter().map(|key| short_hash(key)).collect();
        let (recent, applied) =
            (extended(&self.recent, pages, RECENT_PAGES), extended(&self.applied, &entries, APPLIED_ENTRIES));
        let epoch = if self.epoch.is_empty() { writer.to_owned() } else { self.epoch.clone() };
        let revision = self.revision.saturating_add(pages.len() as u64);
        let raw = json::object([
            ("v", VERSION.into()),
            ("epoch", epoch.as_str().into()),
            ("revision", revision.into()),
            ("recent", recent.join(" ").into()),
            ("applied", applied.join(" ").into()),
        ]);
        Self { raw: Some(raw.to_string()), epoch, revision, recent, applied }
    }

    /// The pages that were written since, or `None` where any may have been.
    pub fn changed_since(&self, older: &Self) -> Option<&[String]> {
        let count = usize::try_from(self.revision.checked_sub(older.revision)?).ok()?;
        self.recent.get(self.recent.len().checked_sub(count)?..).filter(|_| self.epoch == older.epoch)
    }

    pub fn has_applied(&self, entry: &str) -> bool {
        self.applied.contains(&short_hash(entry))
    }
}

fn short_hash(key: &str) -> String {
    format!("{:x}", text::hash(key) & 0xff_ffff_ffff)
}
