//! The stored formats of `docs/storage.md`. People's browsers hold records like these fixtures, so a fixture is never
//! edited: a new format gets a new one beside it.

use crate::world::*;
use snappy_brain::facts::vault::VaultState;
use snappy_brain::json::parse;

/// Each key of localStorage, with its JSON parsed to be legible. A string is a value that is not JSON.
const RECORDS: &str = include_str!("../fixtures/storage/records-v1.json");
const EXPORT: &str = include_str!("../fixtures/storage/export-v1.json");
const PASSPHRASE: &str = "open sesame";

/// Writes one record of every kind.
fn lived_in() -> World {
    let mut world = World::with(json!({"profile": "legal"}));
    world.set(json!({"maxRepliesPerHour": 2}));
    world.page.disk().items.insert("snappy_brain:notes:Sam".into(), "{\"v\":1,\"da".into());
    world.brain().contacts.set_user_memory("Sam", &json!({"notes": "Likes jazz.", "facts": ["Works nights"]})).unwrap();
    world.brain().contacts.set_summary("Sam", "Old school friend.").unwrap();
    world.unlock(PASSPHRASE).unwrap();
    world.store_fact("Sam", json!({"key": "city", "value": "York"})).unwrap();
    world.store_fact("Sam", json!({"key": "city", "value": "Leeds"})).unwrap();
    world.store_fact("Sam", json!({"key": "pin", "value": "swordfish", "sensitive": true})).unwrap();

    let case = json!({"title": "Dismissal", "caseType": "employment", "description": "Sacked without notice"});
    let call = json!({"id": "a", "function": {"name": "create_case", "arguments": case}});
    world.server.will(Response::ends(json!({"tool_calls": [call]}), "tool_calls")).will_say("When did that happen?");
    world.say("Sam", "I was sacked without notice");
    world.store_fact("Sam", json!({"caseId": 1, "factType": "party", "key": "employer", "value": "Acme"})).unwrap();
    world.say("小明", "stop messaging me");
    world
}

fn with_stored_records() -> World {
    let mut world = World::new();
    for (key, value) in parse(RECORDS).unwrap().as_object().unwrap() {
        world.page.disk().items.insert(key.clone(), value.as_str().map_or_else(|| value.to_string(), String::from));
    }
    world.wait(MINUTE);
    world.reload();
    world
}

/// What both the records and the export hold.
#[track_caller]
fn assert_knows_sam(world: &mut World) {
    let brain = world.brain();
    let memory = brain.contacts.user_memory("Sam").unwrap();
    assert_eq!((memory.notes.as_str(), memory.facts), ("Likes jazz.", vec!["Works nights".into()]));
    assert_eq!(
        (brain.contacts.summary("Sam").as_str(), brain.shared.settings().max_replies_per_hour),
        ("Old school friend.", 2)
    );
    assert_eq!(brain.facts.list("Sam", None, None)[0].superseded, ["York"]);
    let case = brain.facts.cases("Sam").remove(0);
    assert_eq!((case.title.as_str(), case.case_type.as_str()), ("Dismissal", "employment"));
    assert_eq!(brain.facts.list("Sam", Some(case.id), None)[0].value, "Acme");
    assert_eq!(world.facts("Sam"), ["city=Leeds", "pin="]);
    world.unlock(PASSPHRASE).unwrap();
    assert_eq!(world.facts("Sam"), ["city=Leeds", "pin=swordfish"]);
    assert_eq!(world.say("小明", "hello there").code, Code::Muted);
    assert_eq!(world.warnings(), "");
}

/// Where the two differ, the path of a copy of what was written.
fn drift(written: &Value, fixture: &str, name: &str) -> Option<String> {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, format!("{written:#}\n")).unwrap();
    // The sentence for the owner is no part of the format.
    let lines = |value: &Value| -> Vec<_> {
        format!("{value:#}").lines().filter(|line| !line.contains("\"detail\":")).map(String::from).collect()
    };
    (lines(written) != lines(&parse(fixture).unwrap())).then_some(path)
}

#[test]
fn every_record_of_version_1_is_read() {
    let mut world = with_stored_records();
    assert_eq!(world.brain().facts.vault_state(), VaultState::Locked);
    assert!(world.unlock("guess").is_err());
    assert_knows_sam(&mut world);
    let item = world.brain().inbox.items().remove(0);
    assert_eq!((item.user_id.as_str(), item.code, item.message.as_str()), ("小明", Code::OptOut, "stop messaging me"));
    assert_eq!(world.brain().chats.sent()[0].text, "When did that happen?");

    assert_eq!(world.say("Sam", "last week").code, Code::Ok);
    assert_has(&world.server.last().text(), "I was sacked without notice\nWhen did that happen?\nlast week");
    assert_eq!(world.say("Ana", "hello there").code, Code::RateLimited);

    assert_has(&world.page.disk().dump(), "aside:notes:Sam:");
    world.forget("Sam").unwrap();
    assert_lacks(&world.page.disk().dump(), "aside:");
}

#[test]
fn an_export_of_version_1_is_read() {
    let mut world = World::new();
    let report = world.import(EXPORT).unwrap();
    assert_eq!((report.contacts, report.messages), (2, 3));
    assert_eq!(world.services.archived("Sam"), ["I was sacked without notice", "When did that happen?"]);
    assert_knows_sam(&mut world);
}

#[test]
fn what_is_written_has_not_drifted() {
    let mut world = lived_in();
    let items = world.page.disk().items.clone();
    let records = items.into_iter().map(|(key, raw)| (key, parse(&raw).unwrap_or(raw.into()))).collect();
    let export = parse(&world.export()).unwrap();
    assert_eq!([drift(&records, RECORDS, "records.json"), drift(&export, EXPORT, "export.json")], [None, None]);
}
