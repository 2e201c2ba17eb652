//! The stored formats of `docs/reference/storage.md`. People's browsers hold records like these fixtures, so a fixture is never
//! edited: a new format gets a new one beside it.

use crate::world::*;
use snappy_brain::facts::vault::VaultState;
use snappy_brain::json::parse;

/// Each key of localStorage, with its JSON parsed to be legible. A string is a value that is not JSON.
const RECORDS: &str = include_str!("../fixtures/storage/records-v1.json");
const EXPORT: &str = include_str!("../fixtures/storage/export-v1.json");
/// Each key of the database, with the lines of its value.
const DATABASE: &str = include_str!("../fixtures/storage/database-v2.json");
const PASSPHRASE: &str = "open sesame";

/// Writes one record of every kind.
fn lived_in() -> World {
    let mut world = World::with(json!({"profile": "legal"}));
    world.set(json!({"maxRepliesPerHour": 2}));
    world.brain().facts.set_user_memory("Sam", &json!({"notes": "Likes jazz.", "facts": ["Works nights"]})).unwrap();
    world.brain().facts.set_summary("Sam", "Old school friend.").unwrap();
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
    let memory = brain.facts.user_memory("Sam").unwrap();
    assert_eq!((memory.notes.as_str(), memory.facts), ("Likes jazz.", vec!["Works nights".into()]));
    assert_eq!(
        (brain.facts.summary("Sam").as_str(), brain.shared.settings().max_replies_per_hour),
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

#[test]
fn every_record_of_version_1_is_read() {
    let mut world = with_stored_records();
    assert_eq!(world.brain().facts.vault_state(), VaultState::Locked);
    assert!(world.unlock("guess").is_err());
    assert_knows_sam(&mut world);
    let item = world.brain().inbox.items().remove(0);
    assert_eq!((item.user_id.as_str(), item.code, item.message.as_str()), ("小明", Code::OptOut, "stop messaging me"));
    assert_eq!(world.brain().contacts.sent()[0].text, "When did that happen?");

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
fn a_database_of_version_2_is_read() {
    let mut world = World::new();
    for (key, lines) in parse(DATABASE).unwrap().as_object().unwrap() {
        let lines: Vec<_> = lines.as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
        world.page.disk().database.items.insert(key.clone(), lines.join("\n"));
    }
    world.reload();
    assert_eq!(world.brain().inbox.items()[0].code, Code::OptOut);
    assert_knows_sam(&mut world);
}

/// The path of every field. Text and numbers are no part of the format.
fn fields(value: &Value, path: &str, found: &mut Vec<String>) {
    for (name, field) in value.as_object().into_iter().flatten() {
        found.push(format!("{path}.{name}"));
        fields(field, &format!("{path}.{name}"), found);
    }
    value.as_array().into_iter().flatten().for_each(|item| fields(item, path, found));
}

fn stored_fields(database: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for (key, lines) in database.as_object().unwrap() {
        for (_, raw) in lines.as_array().unwrap().iter().filter_map(|line| line.as_str()?.split_once('\t')) {
            fields(&parse(raw).unwrap(), key, &mut found);
        }
    }
    found
}

/// A field may be added. One that is renamed or moved needs a reader for its old place, and a new fixture.
#[test]
fn what_is_written_has_every_field_of_the_fixtures() {
    let mut world = lived_in();
    world.stored();
    let items = world.page.disk().database.items.clone();
    let database: Value = items.iter().map(|(key, page)| (key.clone(), page.lines().collect::<Value>())).collect();
    let path = format!("{}/database.json", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, format!("{database:#}\n")).unwrap();

    let (mut written, mut promised) = (stored_fields(&database), stored_fields(&parse(DATABASE).unwrap()));
    fields(&parse(&world.export()).unwrap(), "export", &mut written);
    fields(&parse(EXPORT).unwrap(), "export", &mut promised);
    promised.retain(|field| !written.contains(field));
    assert_eq!(promised, [""; 0], "see {path}");
}
