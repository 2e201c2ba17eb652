use super::*;
use crate::json::json;

fn resolve(source: Value) -> Result<Settings, String> {
    let (patch, errors) = Patch::read(&source);
    let (settings, conflict) = Settings::resolve(&[&patch]);
    errors.into_iter().chain(conflict).next().map_or(Ok(settings), |error| Err(error.to_string()))
}

#[test]
fn every_default_passes_its_own_check() {
    assert_eq!(*resolve(defaults()).unwrap(), *Settings::default());
    assert_eq!(Settings::default().base_url(), "http://localhost:8080");
}

#[test]
fn endpoints_are_read_as_people_type_them() {
    for (typed, url) in [
        (" LocalHost ", "http://localhost:9000"),
        ("127.0.0.1:11434", "http://127.0.0.1:11434"),
        ("http://localhost:1234/v1/", "http://localhost:1234"),
        ("HTTP://localhost : 1234/llm/v1/chat/completions", "http://localhost:1234/llm"),
        ("[::1]", "http://[::1]:9000"),
        ("::1", "http://[::1]:9000"),
        ("https://[::1]:5/", "https://[::1]:5"),
        ("0.0.0.0:8081", "http://127.0.0.1:8081"),
    ] {
        assert_eq!(resolve(json!({"llmEndpoint": typed, "llmPort": " 9000 "})).unwrap().base_url(), url);
    }
}

#[test]
fn a_host_that_only_looks_local_needs_permission() {
    for typed in ["192.168.1.5", "localhost.example.com", "127.0.0.1.example.com", "127.example.com", "[::2]"] {
        assert!(resolve(json!({"llmEndpoint": typed})).unwrap_err().contains("allowRemoteEndpoint"), "{typed}");
        assert!(resolve(json!({"llmEndpoint": typed, "allowRemoteEndpoint": true})).is_ok());
    }
}

#[test]
fn malformed_endpoints_are_refused_even_with_permission() {
    for typed in ["", "localhost@a.com", "a.com#@localhost", "localhost\\@a.com", "ftp://localhost", "a:0", "a/?b"] {
        let error = resolve(json!({"llmEndpoint": typed, "allowRemoteEndpoint": true})).unwrap_err();
        assert!(error.starts_with("llmEndpoint "), "{typed}");
    }
}

#[test]
fn the_hosts_shape_is_read_and_its_secrets_are_not() {
    let host = json!({"ai": {"temperature": ".5", "apiKey": "sk-1"}, "maxRepliesPerMinute": 0, "cookies": "c"});
    let settings = resolve(host).unwrap();
    assert_eq!((settings.temperature, settings.max_replies_per_minute), (0.5, 0));
    assert!(!settings.values().to_string().contains("sk-1"));
}

#[test]
fn active_hours_wrap_midnight() {
    let hours = |start, end| resolve(json!({"activeHours": {"start": start, "end": end}}));
    let night = hours("22:00", "6:00").unwrap().active_hours.clone().unwrap();
    assert_eq!([1319, 1320, 0, 359, 360].map(|minute| night.contains(minute)), [false, true, true, true, false]);
    assert!(hours("00:00", "23:59").unwrap().active_hours.as_ref().unwrap().contains(1439));
    assert!(hours("25:00", "06:00").is_err());
}

#[test]
fn times_are_read_as_people_write_them_or_called_unclear() {
    let hours = |start, end| resolve(json!({"activeHours": {"start": start, "end": end}}));
    for (start, end) in
        [("9", "17"), ("9am", "5 PM"), ("9:00 a.m.", "17.00"), ("0900", "17h"), ("９：００", "5:00\u{202f}pm")]
    {
        let read = hours(start, end).unwrap().active_hours.clone().unwrap();
        assert_eq!((&*read.start, &*read.end), ("09:00", "17:00"), "{start} {end}");
    }
    assert_eq!(hours("12am", "12pm").unwrap().values().at("activeHours"), &json!({"start": "00:00", "end": "12:00"}));
    for (start, end) in [("9", "5"), ("09:00", "5:30"), ("6pm", "11"), ("1", "5pm")] {
        assert!(hours(start, end).unwrap_err().contains("am or pm"), "{start} {end}");
    }
    for start in ["", "13pm", "9:5", "9:60", "é9", "9éé", "soon", "-1"] {
        assert!(hours(start, "23:00").unwrap_err().contains("a start and an end"), "{start}");
    }
}

#[test]
fn a_night_belongs_to_the_day_on_which_it_starts() {
    use crate::time::{DAY, HOUR, Now};
    let on = |days| resolve(json!({"activeHours": {"start": "22:00", "end": "06:00", "days": days}}));
    let hours = on(json!(["Sunday", "FRI", "fri"])).unwrap().active_hours.clone().unwrap();
    assert_eq!(hours.days.as_deref().unwrap(), ["fri", "sun"]);
    // 2 January 1970 was a Friday. The clock is two hours ahead of UTC.
    let at = |hour: i64| hours.is_active(Now { wall: DAY + (hour - 2) * HOUR, zone: 2 * HOUR, steady: 0 });
    assert_eq!([3, 21, 23, 27, 31, 47, 71].map(at), [false, false, true, true, false, false, true]);
    for days in [json!([]), json!(["someday"]), json!([1]), json!(true)] {
        assert!(on(days).unwrap_err().contains("at least one day"));
    }
}

#[test]
fn numbers_are_read_as_meant_or_refused() {
    for typed in ["1.000", "1,000", "1 000", "1\u{a0}000", "1'000", "１０００", "1000.0"] {
        assert_eq!(resolve(json!({"retentionDays": typed})).unwrap().retention_days, 1000, "{typed}");
    }
    for typed in ["1.5", "1,50", "100%", "0.001", ""] {
        assert!(resolve(json!({"retentionDays": typed})).is_err(), "{typed}");
    }
    for typed in ["10%", "10 %", "0,1", ".1"] {
        assert_eq!(resolve(json!({"randomSkipProbability": typed})).unwrap().random_skip_probability, 0.1);
    }
    assert!(resolve(json!({"randomSkipProbability": "10"})).unwrap_err().contains("such as 10%"));
}

#[test]
fn names_are_parted_by_lines_and_commas_unless_quoted() {
    let settings = resolve(json!({"denyList": "Sam, Priya;Lee\r\n\n“Smith, Jo”\n小明、小红\n\"A\", \"B\""})).unwrap();
    assert_eq!(settings.deny_list, ["Sam", "Priya", "Lee", "Smith, Jo", "小明", "小红", "A", "B"]);
    assert_eq!(read_names(&name_as_line("Smith, Jo")), ["Smith, Jo"]);
    assert_eq!(resolve(json!({"denyList": ["Smith, Jo"]})).unwrap().deny_list, ["Smith, Jo"]);
}

#[test]
fn a_key_is_read_in_any_case_and_a_misspelt_one_is_named() {
    for key in ["reviewmode", "review_mode", "REVIEW-MODE"] {
        assert!(resolve(json!({key: true})).unwrap().review_mode);
    }
    for key in ["reveiwMode", "reviewMod", "reviewModes", "reviewNode"] {
        assert_eq!(
            resolve(json!({key: true})).unwrap_err(),
            format!("{key} is not a setting. Did you mean reviewMode?")
        );
    }
    assert!(resolve(json!({"siteMode": "x", "": 1, "ai": {"provider": "local"}})).is_ok());
}

#[test]
fn only_replies_that_a_patch_brings_are_new() {
    let old = resolve(json!({"holdingReply": "Soon", "replyRules": [{"match": "a", "reply": "old"}]})).unwrap();
    let rules = json!([{"match": "b", "reply": "old"}, {"match": "c", "reply": "new"}]);
    let (patch, _) = Patch::read(&json!({"holdingReply": "Soon", "replyRules": rules}));
    assert_eq!(patch.new_replies(&old), [("replyRules item 2".into(), "new")]);
}

#[test]
fn the_matching_rule_of_highest_priority_wins() {
    let settings = resolve(json!({"replyRules": [
        {"match": "price", "reply": "first"},
        {"match": "PRICE", "reply": "exact", "priority": 9, "caseSensitive": true},
        {"match": regex_to_json("^p", "i"), "reply": "pattern", "priority": "1"},
    ]}))
    .unwrap();
    let best = |text, regex| ReplyRule::best(&settings.reply_rules, text, &|_, _| regex).map(|rule| &*rule.reply);
    assert_eq!(best("the Price?", false), Some("first"));
    assert_eq!(best("Price?", true), Some("pattern"));
    assert_eq!(best("PRICE?", true), Some("exact"));
    assert_eq!(best("hello", false), None);
    assert_eq!(resolve(json!({"replyRules": [{"match": "a"}]})).unwrap_err(), "replyRules item 1 needs a reply.");
}

#[test]
fn a_text_rule_matches_whole_words_in_scripts_that_have_spaces() {
    for (words, message, fires) in [
        ("hi", "Hi!", true),
        ("hi", "this one, hi", true),
        ("hi", "how much is shipping?", false),
        ("hi ", "hi", true),
        ("opening  hours", "opening\nhours?", true),
        ("$5", "only$5", true),
        ("$5", "$50", false),
        ("да", "когда", false),
        ("cafe", "cafe\u{301}", false),
        ("价格", "这个价格多少", true),
        ("ok", "那就ok吧", true),
        ("ราคา", "ราคาเท่าไหร่", true),
        ("가격", "가격은 얼마", true),
        (" ", "a b", false),
    ] {
        let settings = resolve(json!({"replyRules": [{"match": words, "reply": "yes"}]})).unwrap();
        assert_eq!(
            ReplyRule::best(&settings.reply_rules, message, &|_, _| false).is_some(),
            fires,
            "{words}: {message}"
        );
    }
}
