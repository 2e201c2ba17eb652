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

    let stored = world.export();
    assert_eq!(world.import(&format!("\u{feff}{file:#}").replace('\n', "\r\n")).unwrap().messages, 0);
    assert_eq!(world.export(), stored);
    assert_eq!(world.say("小明", "hello there").code, Code::Muted);
}

#[test]
fn the_inbox_a_deletion_by_the_host_and_every_mute_travel_and_are_reported() {
    let mut here = World::new().recording();
    ["Sam", "Kit"].into_iter().for_each(|contact| here.chat(contact, 2));
    here.page.host().chats.remove("Sam");
    here.say("Ana", "would you take $40 for it?");
    here.say("Bo", "stop messaging me");
    here.forget("Bo").unwrap();
    here.brain().contacts.set_paused("Never wrote", true);
    here.set(json!({"temperature": 0.3}));

    let (file, mut there) = (here.export(), World::new());
    let report = there.import(&file).unwrap();
    assert_eq!((report.settings, report.paused), (vec!["temperature".into()], vec!["Never wrote".into()]));
    assert_eq!(there.brain().inbox.items(), here.brain().inbox.items());
    assert_eq!(there.brain().contacts.sent().len(), here.brain().contacts.sent().len());
    let contacts = there.call(async |brain| brain.contacts.list().await);
    assert_eq!(contacts.iter().filter(|it| it.deleted_by_host).map(|it| &it.user_id).collect::<Vec<_>>(), ["Sam"]);
    assert_eq!(["Bo", "Never wrote"].map(|it| there.say(it, "hello there").code), [Code::Muted; 2]);
    let again = there.import(&file).unwrap();
    assert!(again.settings.is_empty() && again.paused.is_empty() && there.brain().inbox.items().len() == 1);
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
    let messages = json!([{"text": "my greyhound is called Biscuit", "from": "them", "timestamp": 5},
        {"text": "a fine greyhound", "from": "Me", "timestamp": "2024-03-04T18:20:05Z"}]);
    let mut world = World::new();
    world.import(&json!({"Sam": {"username": "Sam", "messages": messages}}).to_string()).unwrap();
    assert_eq!(world.recall("Sam", "greyhound").len(), 2);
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
        assert!(world.stored().is_empty() && world.services.archived("__proto__").is_empty(), "{place}");
    }
}

#[test]
fn a_file_that_does_not_fit_changes_nothing() {
    let (mut file, mut world) = (exported(), World::new());
    world.has_own_storage = true;
    world.reload();
    world.chat("Ana", 3);
    world.page.disk().leave_room(10);
    let stored = world.stored();
    file["contacts"][1]["records"]["notes"]["notes"] = "x".repeat(5000).into();
    assert_has(&world.import(&file.to_string()).unwrap_err(), "full");
    assert_eq!(world.stored(), stored);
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
