//! A key reaches only its own server, and codes and expired messages reach nobody. A passphrase can be replaced.

use crate::world::*;
use snappy_brain::memory::Speaker::{Me, Them};
use snappy_brain::time::DAY;

const CODE: &str = "482913";

/// The port and the key of the next request.
fn asks(world: &mut World) -> (String, String) {
    assert!(world.call(async |brain| brain.test_connection().await).success);
    let request = world.server.last();
    (request.url.split([':', '/']).nth(4).unwrap().into(), request.bearer.clone())
}

#[track_caller]
fn assert_asks(world: &mut World, port: &str, key: &str) {
    assert_eq!(asks(world), (port.into(), key.into()));
}

fn plant(world: &mut World, key: &str, data: Value) {
    let record = json!({"v": 1, "at": 1, "data": data}).to_string();
    world.page.disk().items.insert(format!("snappy_brain:{key}"), record);
}

#[test]
fn a_change_of_server_drops_the_saved_key_unless_it_brings_one() {
    for change in [json!({"llmPort": 9001}), json!({"llmEndpoint": "127.0.0.1:9001"})] {
        let mut world = World::new();
        world.set(json!({"llmPort": 9000, "llmApiKey": "first"}));
        world.set(json!({"llmPort": 9000, "modelName": "local-model"}));
        assert_asks(&mut world, "9000", "first");
        world.open_tab();
        world.set(change);
        assert_lacks(&world.stored(), "first\"");
        world.tab = 0;
        assert_asks(&mut world, "9001", "");
        world.set(json!({"llmEndpoint": "localhost:9002", "llmApiKey": "second"}));
        world.reload();
        assert_asks(&mut world, "9002", "second");
    }
}

#[test]
fn the_callers_key_stays_with_the_callers_server() {
    let mut world = World::with(json!({"llmPort": 9000, "llmApiKey": "first"}));
    assert_asks(&mut world, "9000", "first");
    world.set(json!({"llmPort": 9001}));
    world.reload();
    assert_asks(&mut world, "9001", "");
    assert_eq!(world.brain().shared.settings().values().text("llmApiKey"), "");
    world.brain().config.configure(&Value::Null, &json!({"llmPort": 9001, "llmApiKey": "second"})).unwrap();
    assert_asks(&mut world, "9001", "second");
}

#[test]
fn no_config_of_the_hosts_takes_a_key_to_another_server() {
    let moves: [fn(&mut World); 3] = [
        |world| world.brain().config.take_request_config(&json!({"ai": {"llmPort": 9001}}), host::PLACEHOLDERS),
        |world| world.brain().config.configure(&json!({"llmPort": 9001}), &Value::Null).unwrap(),
        |world| world.brain().config.configure(&Value::Null, &json!({"llmPort": 9001})).unwrap(),
    ];
    for (change, is_from_a_release) in moves.into_iter().flat_map(|change| [(change, false), (change, true)]) {
        let mut world = World::new();
        match is_from_a_release {
            true => plant(&mut world, "setting:llmApiKey", "first".into()),
            false => world.set(json!({"llmApiKey": "first"})),
        }
        world.reload();
        assert_asks(&mut world, "8080", "first");
        change(&mut world);
        assert_asks(&mut world, "9001", "");
        assert_has(&world.warnings(), "given for another server");
    }
}

#[test]
fn a_key_for_a_server_that_is_not_allowed_does_not_go_to_this_machine() {
    let mut world = World::new();
    world.brain().config.configure(&json!({"llmEndpoint": "models.test", "llmApiKey": "first"}), &Value::Null).unwrap();
    assert_asks(&mut world, "8080", "");
}

/// The records, the export, the archive and the next prompt.
fn all_that_is_kept(world: &mut World) -> String {
    let prompt = world.preview("Sam", "what was that about?");
    [world.stored(), world.export(), world.services.archived("Sam").concat(), prompt].concat()
}

#[test]
fn a_code_that_comes_live_is_kept_nowhere() {
    for records in [false, true] {
        let mut world = if records { World::new().recording() } else { World::new() };
        assert_eq!(world.say("Sam", "Your verification code is 482913").code, Code::Notice);
        assert_eq!(world.say("Sam", "Your verification code is 777001").code, Code::Notice);
        assert_eq!(world.say("Sam", "my OTP 482913 does not work\nwhat a day").code, Code::Ok);
        assert_lacks(&world.server.last().text(), CODE);
        world.say("Sam", "Login code: 482913\nwould you take 40 for it?");
        assert_has(&world.brain().inbox.items()[0].message, "would you take 40");
        assert_lacks(&all_that_is_kept(&mut world), CODE);
        world.brain().contacts.record_owner_message("Sam", "your login code is 482913");
        let kept = all_that_is_kept(&mut world);
        assert_lacks(&kept, CODE);
        assert_eq!(world.preview("Sam", "hello there").matches("what a day").count(), 1);
    }
}

#[test]
fn a_code_in_the_hosts_history_or_in_an_import_is_kept_nowhere() {
    let mut world = World::new().recording();
    world.host_records("Sam", Them, "send me the verification code");
    world.host_records("Sam", Me, CODE);
    assert_lacks(&world.export(), CODE);
    world.chat("Sam", 1);
    assert_lacks(&all_that_is_kept(&mut world), CODE);

    let line = json!({"text": "482913 is your Acme code", "from": "me", "timestamp": START});
    let item = json!({"id": 1, "userId": "Sam", "code": "commitment", "detail": "", "message": line["text"],
        "draft": null, "timestamp": START});
    let fact = |key: &str, value: &str| {
        json!({"caseId": null, "factType": "personal", "key": key, "value": value, "source": "user_stated",
            "quote": "in York, my OTP is 482913", "confidence": 1, "sensitive": false, "encrypted": null,
            "superseded": [], "createdAt": START, "updatedAt": START})
    };
    let facts = json!([fact("number", CODE), fact("city", "York")]);
    let summary = json!({"text": "Their OTP is 482913.", "next": null, "through": START, "byOwner": false});
    let records = json!({"sent": [line], "ownerLines": [line], "inbox": [item], "facts": facts, "summary": summary});
    let contacts = json!([{"id": "Sam", "messages": [line], "records": records}]);
    let mut imported = World::new();
    imported.import(&json!({"format": "snappy-brain", "version": 1, "contacts": contacts}).to_string()).unwrap();

    let mut released = World::new();
    let log = json!({"entries": [[line, null]], "awaited": [], "mark": null});
    let chat = json!({"log": log, "loops": {}, "cannedLineDue": false, "sent": [line], "ownerLines": [line]});
    plant(&mut released, "chat:Sam", chat);
    plant(&mut released, "inbox:Sam", json!({"items": [item], "holdingSent": false}));
    plant(&mut released, "facts:Sam", facts);
    plant(&mut released, "summary:Sam", summary);
    released.reload();
    for world in [&mut imported, &mut released] {
        assert_lacks(&all_that_is_kept(world), CODE);
        assert_eq!((world.facts("Sam"), world.brain().inbox.items().len()), (vec!["city=York".into()], 1));
        assert_eq!(world.warnings(), "");
    }
}

#[test]
fn the_codes_in_a_large_store_of_an_earlier_release_are_all_deleted_while_the_brain_answers() {
    let mut world = World::new();
    let summary = json!({"text": "Their OTP is 482913.", "next": null, "through": START, "byOwner": false});
    (0..300).for_each(|number| plant(&mut world, &format!("summary:Contact {number}"), summary.clone()));
    world.reload();
    assert_eq!(world.say("Sam", "what a day").code, Code::Ok);
    world.wait(10 * SECOND);
    let stored = world.stored();
    assert_lacks(&stored, CODE);
    assert_eq!(stored.matches("Their OTP is").count(), 300);
}

/// Each holds the word "walrus", but for the offer, which waits in the inbox.
fn with_old_messages(world: &mut World) {
    let fact = json!({"caseId": null, "factType": "personal", "key": "city", "value": "York", "source": "user_stated",
        "quote": "I live in York like a walrus", "confidence": 1, "sensitive": false, "encrypted": null,
        "superseded": [], "createdAt": START, "updatedAt": START});
    plant(world, "facts:Sam", json!([fact]));
    plant(world, "summary:Sam", json!({"text": "Saw a walrus.", "next": null, "through": START, "byOwner": false}));
    world.reload();
    world.server.will_say("What a walrus.");
    world.say("Sam", "the walrus is back");
    world.brain().contacts.record_owner_message("Sam", "mind the walrus");
    world.say("Ana", "would you take 40 for it?");
    world.set(json!({"retentionDays": 1}));
    world.wait(SECOND);
}

#[test]
fn an_expired_message_is_gone_from_all_but_the_inbox() {
    for records in [false, true] {
        let mut world = if records { World::new().recording() } else { World::new() };
        with_old_messages(&mut world);
        assert_has(&world.preview("Sam", "hello there"), "the walrus is back");
        world.set_clock(2 * DAY);
        world.reload();
        assert_lacks(&(world.stored() + &world.export() + &world.preview("Sam", "what was that about?")), "walrus");
        assert!(world.brain().contacts.sent().is_empty() && world.recall("Sam", "walrus").is_empty());
        assert_eq!(world.facts("Sam"), ["city=York"]);
        assert_eq!(world.brain().inbox.items()[0].message, "would you take 40 for it?");
    }
}

#[test]
fn a_clock_that_is_far_ahead_hides_and_deletes_nothing() {
    let mut world = World::new();
    with_old_messages(&mut world);
    let walruses = world.export().matches("walrus").count();
    world.set_clock(400 * DAY);
    world.reload();
    world.chat("Sam", 1);
    world.store_fact("Sam", json!({"key": "pet", "value": "cat"})).unwrap();
    assert_lacks(&(world.export() + &world.preview("Sam", "hello there")), "walrus");
    assert_eq!(world.brain().facts.list("Sam", None, None)[0].quote, None);
    world.set_clock(-400 * DAY);
    world.reload();
    assert_eq!(world.export().matches("walrus").count(), walruses);
}

fn with_secret(passphrase: &'static str, contact: &str, value: &str) -> World {
    let mut world = World::new();
    world.unlock(passphrase).unwrap();
    world.store_fact(contact, json!({"key": "condition", "value": value, "sensitive": true})).unwrap();
    world
}

#[test]
fn only_the_new_passphrase_opens_the_facts_after_a_change() {
    let mut world = with_secret("correct horse", "Sam", "asthma");
    let change = |world: &mut World, to: &str| {
        let to = to.to_owned();
        world.call(async |brain| brain.facts.change_passphrase(to).await).map_err(|error| error.to_string())
    };
    assert_has(&change(&mut world, "short").unwrap_err(), "too short");
    change(&mut world, "battery staple").unwrap();
    assert_eq!(world.facts("Sam"), ["condition=asthma"]);
    assert_lacks(&world.stored(), "asthma");
    world.reload();
    assert_has(&change(&mut world, "a third phrase").unwrap_err(), "Unlock");
    assert!(world.unlock("correct horse").is_err());
    world.unlock("battery staple").unwrap();
    assert_eq!(world.facts("Sam"), ["condition=asthma"]);
}

#[test]
fn facts_that_another_passphrase_locked_move_under_the_owners() {
    let mut world = with_secret("correct horse", "Sam", "asthma");
    world.import(&with_secret("battery staple", "Ana", "epilepsy").export()).unwrap();
    world.unlock("correct horse").unwrap();
    assert!(world.brain().facts.has_foreign());
    world.call(async |brain| brain.facts.adopt("battery staple".into()).await).unwrap();
    world.reload();
    world.unlock("correct horse").unwrap();
    assert_eq!([world.facts("Ana"), world.facts("Sam")].concat(), ["condition=epilepsy", "condition=asthma"]);
    assert!(!world.brain().facts.has_foreign());
    assert_lacks(&world.stored(), "epilepsy");
}

fn secret(key: &str) -> snappy_brain::engine::NewFact {
    snappy_brain::json::from_value(&json!({"key": key, "value": "swordfish", "sensitive": true})).unwrap()
}

#[test]
fn a_sensitive_fact_whose_call_failed_is_never_stored_and_holds_up_no_other() {
    let mut world = World::new();
    world.unlock("open sesame").unwrap();
    world.services.cipher_fault = Some("No cipher.".into());
    assert!(world.call(async |brain| brain.facts.store("Sam", secret("word")).await).is_err());
    world.store_fact("Ann", json!({"key": "city", "value": "York"})).unwrap();
    world.services.cipher_fault = None;
    world.unlock("open sesame").unwrap();
    assert_eq!((world.facts("Sam"), world.facts("Ann")), (vec![], vec!["city=York".to_owned()]));
}

#[test]
fn sensitive_facts_that_are_stored_at_once_are_each_encrypted_once() {
    let mut world = World::new();
    world.unlock("open sesame").unwrap();
    let brain = world.brain();
    for number in 0..20 {
        let facts = brain.facts.clone();
        let store = async move { drop(facts.store("Sam", secret(&format!("word{number}"))).await.unwrap()) };
        brain.shared.spawn(Box::pin(store));
    }
    world.call(async |brain| brain.facts.store("Sam", secret("last")).await).unwrap();
    assert_eq!((world.facts("Sam").len(), world.services.encryptions), (21, 21));
}

#[test]
fn a_sensitive_fact_is_refused_if_the_passphrase_goes_while_it_is_encrypted() {
    let mut world = World::new();
    world.unlock("open sesame").unwrap();
    let facts = world.brain().facts.clone();
    let stored = world.call(async move |brain| {
        brain.shared.spawn(Box::pin(async move { facts.remove_passphrase().unwrap() }));
        brain.facts.store("Sam", secret("word")).await
    });
    assert_has(&stored.unwrap_err().to_string(), "changed meanwhile");
    assert!(world.facts("Sam").is_empty());
}
