use super::*;
use crate::json::json;

fn resolve(source: Value) -> Result<Settings, String> {
    let (patch, errors) = Patch::read(&source);
    let (settings, conflict) = Settings::resolve(&[&patch]);
    errors.into_iter().chain(conflict).next().map_or(Ok(settings), Err)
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
    assert!(hours("25:00", "06:00").is_err() && hours("9", "17").is_err());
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
