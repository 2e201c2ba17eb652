//! Export and import.

use crate::world::*;
use snappy_brain::json::parse;

fn exported() -> Value {
    let mut world = World::new().recording();
    world.set(json!({"temperature": 0.3, "llmApiKey": "hunter2", "llmPort": 11434}));
    for contact in ["__proto__", "小明"] {
        world.say(contact, "my greyhound is called Biscuit");
        world.note(contact, "Likes jazz.").unwrap();
        world.store_fact(contact, json!({"key": "city", "value": "Leeds"})).unwrap();
    }
    world.brain().contacts.set_paused("小明", true);
    parse(&world.export()).unwrap()
}

#[test]
fn an_export_moves_to_another_browser_and_a_second_import_adds_nothing() {
    let (file, mut world) = (exported(), World::new());
    assert_eq!(world.import(&file.to_string()).unwrap().messages, 4);
    assert_eq!(parse(&world.export()).unwrap()["contacts"], file["contacts"]);
    assert_eq!(world.brain().shared.settings().temperature, 0.3);

    let stored = world.page.disk().dump();
    assert_eq!(world.import(&format!("\u{feff}{file:#}").replace('\n', "\r\n")).unwrap().messages, 0);
    assert_eq!(world.page.disk().dump(), stored);
    assert_eq!(world.say("小明", "hello there").code, Code::Muted);
}

#[test]
fn a_file_neither_tells_nor_decides_where_chats_go() {
    let mut file = exported();
    assert_eq!(file["settings"], json!({"temperature": 0.3}));
    file["settings"] = json!({"llmEndpoint": "elsewhere.example", "allowRemoteEndpoint": true});
    let mut world = World::new();
    world.import(&file.to_string()).unwrap();
    assert_eq!(world.brain().shared.settings().base_url(), "http://localhost:8080");

    file["settings"] = json!({"ai": {"llmEndpoint": "elsewhere.example", "allowRemoteEndpoint": true}});
    world.import(&file.to_string()).unwrap();
    assert_eq!(world.brain().shared.settings().base_url(), "http://localhost:8080");
}

#[test]
fn a_file_cannot_make_messages_expire() {
    let mut file = exported();
    file["settings"] = json!({"retentionDays": 1});
    let mut world = World::new();
    let before = world.brain().shared.settings().retention_days;
    world.import(&file.to_string()).unwrap();
    assert_eq!(world.brain().shared.settings().retention_days, before);
}

#[test]
fn where_both_have_a_value_this_browsers_stays() {
    let mut world = World::new();
    world.set(json!({"temperature": 1.2}));
    world.note("小明", "Plays chess.").unwrap();
    world.store_fact("小明", json!({"key": "city", "value": "York"})).unwrap();
    world.import(&exported().to_string()).unwrap();
    assert_eq!((world.brain().shared.settings().temperature, world.facts("小明")), (1.2, vec!["city=York".into()]));
    assert_eq!(world.notes("小明"), "Plays chess.\nLikes jazz.");
}

#[test]
fn the_hosts_own_store_can_be_imported() {
    let messages = json!([{"text": "my greyhound is called Biscuit", "from": "them", "timestamp": 5}]);
    let mut world = World::new();
    world.import(&json!({"Sam": {"username": "Sam", "messages": messages}}).to_string()).unwrap();
    assert_eq!(world.recall("Sam", "greyhound").len(), 1);
}

#[test]
fn a_file_with_one_fault_is_refused_whole() {
    for (place, wrong, cause) in [
        ("/version", json!(2), "version 2"),
        ("/contacts/1/messages/0/from", json!("nobody"), "小明"),
        ("/contacts/1/records/facts", json!("many"), "facts"),
        ("/settings/temperature", json!(9), "temperature"),
    ] {
        let (mut file, mut world) = (exported(), World::new());
        *file.pointer_mut(place).unwrap() = wrong;
        assert_has(&world.import(&file.to_string()).unwrap_err(), cause);
        assert!(world.page.disk().items.is_empty() && world.services.archived("__proto__").is_empty(), "{place}");
    }
}

#[test]
fn a_file_that_does_not_fit_changes_nothing() {
    let (mut file, mut world) = (exported(), World::new());
    world.chat("Ana", 3);
    world.page.disk().leave_room(10);
    let stored = world.page.disk().dump();
    file["contacts"][1]["records"]["notes"]["notes"] = "x".repeat(5000).into();
    assert_has(&world.import(&file.to_string()).unwrap_err(), "full");
    assert_eq!(world.page.disk().dump(), stored);
}

#[test]
fn a_secret_travels_encrypted_and_opens_with_its_passphrase() {
    let (mut here, mut there) = (World::new(), World::new());
    here.unlock("open sesame").unwrap();
    here.store_fact("Sam", json!({"key": "door_code", "value": "swordfish", "sensitive": true})).unwrap();
    there.import(&here.export()).unwrap();
    assert_eq!(there.facts("Sam"), ["door_code="]);
    there.unlock("open sesame").unwrap();
    assert_eq!(there.facts("Sam"), ["door_code=swordfish"]);
}
