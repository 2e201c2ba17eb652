use super::*;
use crate::json::{self, json};
use crate::memory::Speaker;
use crate::time::LATEST;
use proptest::prelude::*;

impl StoreText for Vec<u16> {
    fn length(&self) -> usize {
        self.len()
    }

    fn find(&self, needle: &str, from: usize) -> Option<usize> {
        let needle: Vec<u16> = needle.encode_utf16().collect();
        (from..self.len()).find(|&at| self[at..].starts_with(&needle))
    }

    fn slice(&self, start: usize, end: usize) -> String {
        String::from_utf16_lossy(&self[start.min(self.len())..end.min(self.len())])
    }
}

fn sliced(store: &str, name: &str) -> Option<HostHistory> {
    slice_history(&store.encode_utf16().collect::<Vec<_>>(), name)
}

fn parsed(store: &str, name: &str) -> HostHistory {
    json::parse(store).unwrap().get(name).map_or(HostHistory::Absent, |record| HostHistory::of(name, record))
}

/// Names and texts made of the pieces most likely to be mistaken for the store's own structure.
pub fn hostile() -> impl Strategy<Value = String> {
    let pieces = r#"bob|bob|a|小明|😀|__proto__|messages|username|text|me|settings|contacts|format|snappy_memories|"|\|\u0061|/|,|:|{|}|]|},| |":{"|"bob":{"username":"bob","messages":[]}"#;
    let pieces: Vec<_> = pieces.split('|').chain(["\n", "\0", "\u{fffd}", "\u{feff}"]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..3).prop_map(|pieces| pieces.concat())
}

pub fn messages() -> impl Strategy<Value = Vec<Message>> {
    let from = prop::sample::select(vec![Speaker::Them, Speaker::Me]);
    prop::collection::vec((from, hostile(), 0..LATEST).prop_map(|(from, text, at)| Message::new(from, text, at)), 0..4)
}

fn record() -> impl Strategy<Value = (String, Value)> {
    (hostile(), messages(), 0..12).prop_map(|(name, messages, shape)| {
        let record = match shape {
            0 => json!({"lastSeen": 2, "messages": messages, "username": name}),
            1 => json!({"username": name, "messages": messages, "extra": {"a": {}, "bob": {"messages": []}}}),
            2 => json!({"username": name, "messages": "gone"}),
            3 => json!(name),
            _ => json!({"username": name, "messages": messages, "firstSeen": 1, "lastSeen": 2}),
        };
        (name, record)
    })
}

/// One entry of a store, as one of several JSON writers would put it.
fn write(name: &str, record: &Value, style: u8) -> String {
    let key = json!(name);
    match style {
        0 => format!("\r\n  {key}: {record:#}\r\n"),
        1 => format!("{key} \t: {record}"),
        2 => format!("{0}{key}{0}:{record}", " ".repeat(40)),
        3 => format!("\"{}\":{record}", name.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect::<String>()),
        4 => format!("{key}:{record}").replace('/', "\\/"),
        5 => format!("{key}:{record}").replace('\u{fffd}', "\\ud83d"),
        _ => format!("{key}:{record}"),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn slicing_agrees_with_a_full_parse(
        entries in prop::collection::vec((record(), 0..14_u8), 0..6),
        stranger in hostile(),
        mark in "\u{feff}?",
    ) {
        let written: Vec<_> = entries.iter().map(|((name, record), style)| write(name, record, *style)).collect();
        let store = format!("{mark}{{{}}}", written.join(","));
        for name in entries.iter().map(|((name, _), _)| name.as_str()).chain([stranger.as_str(), "bob", "a"]) {
            if let Some(history) = sliced(&store, name) {
                prop_assert_eq!(history, parsed(&store, name), "{} in {}", name, store);
            }
        }
    }

    #[test]
    fn a_store_cut_off_anywhere_is_left_to_the_full_parse(cut in 0..STORE.len()) {
        let store = String::from_utf8_lossy(&STORE.as_bytes()[..cut]);
        prop_assert_eq!((sliced(&store, "Ann"), sliced(&store, "Zoe")), (None, None));
    }
}

const STORE: &str = r#"{"Ann":{"username":"Ann","messages":[{"text":"hi Zoe \ud83d","from":"them","timestamp":5}]},"小明":{"username":"小明","messages":[]},"__proto__":{"username":"__proto__","messages":[{"text":"Zoe","from":"me","timestamp":6}]}}"#;

#[test]
fn ordinary_stores_need_no_full_parse() {
    for store in [STORE.to_owned(), format!("\u{feff}{:#}\n", json::parse(STORE).unwrap())] {
        for name in ["Ann", "小明", "__proto__", "Zoe", "nn"] {
            assert_eq!(sliced(&store, name), Some(parsed(&store, name)), "{name}");
        }
    }
}

#[test]
fn a_long_record_is_read_whole() {
    let messages = vec![Message::new(Speaker::Them, "😀".repeat(9000), 1); 5];
    let store = json!({"Ann": {"username": "Ann", "messages": messages}}).to_string();
    assert_eq!(sliced(&store, "Ann"), Some(HostHistory::Found(messages)));
}

#[test]
fn a_bad_message_does_not_spoil_the_good_ones() {
    let record = json!({"messages": [
        null, {"text": 1, "from": "me", "timestamp": 1}, {"text": "a", "from": "you", "timestamp": 1},
        {"text": "b", "from": "me", "timestamp": 1e300}, {"text": "c", "from": "them", "timestamp": -1.5},
    ]});
    let good = vec![Message::new(Speaker::Me, "b", LATEST), Message::new(Speaker::Them, "c", 0)];
    assert_eq!(HostHistory::of("Ann", &record), HostHistory::Found(good));
    assert!(matches!(HostHistory::of("Ann", &json!(7)), HostHistory::Damaged(why) if why.contains("\"Ann\"")));
}
