//! The owner's say over what is remembered: the passphrase, forgetting, and contacts whom the host deleted.

use crate::world::*;
use snappy_brain::engine::NewFact;
use snappy_brain::facts::vault::VaultState;
use std::task::Poll;

const DETAIL: &str = "my greyhound is called Biscuit";
const QUESTION: &str = "what is my greyhound called?";

fn with_secret() -> World {
    let mut world = World::new();
    world.store_fact("Sam", json!({"key": "door_code", "value": "swordfish", "sensitive": true})).unwrap();
    world.unlock("open sesame").unwrap();
    world
}

/// The brain has a message of Sam's, a learned fact, and the owner's notes, fact and summary.
fn knowing_sam() -> World {
    let mut world = World::new().recording();
    world.say("Sam", DETAIL);
    world.chat("Sam", 7);
    world.store_fact("Sam", json!({"key": "city", "value": "Leeds", "source": "user_stated"})).unwrap();
    world.store_fact("Sam", json!({"key": "job", "value": "baker"})).unwrap();
    world.note("Sam", "Likes jazz.").unwrap();
    world.brain().facts.set_summary("Sam", "Old school friend.").unwrap();
    world.wait(SECOND);
    world
}

/// Which of those five a prompt has.
fn known(world: &mut World) -> [bool; 5] {
    let prompt = world.preview("Sam", QUESTION);
    ["Biscuit", "Leeds", "baker", "jazz", "school"].map(|part| prompt.contains(part))
}

#[test]
fn a_sensitive_fact_is_encrypted_at_rest_and_out_of_prompts_while_locked() {
    let mut world = with_secret();
    assert_has(&world.preview("Sam", "hello"), "swordfish");
    ["swordfish", "open sesame"].iter().for_each(|secret| assert_lacks(&world.page.disk().dump(), secret));
    assert_lacks(&world.export(), "swordfish");
    world.reload();
    assert_eq!(world.brain().facts.vault_state(), VaultState::Locked);
    assert_lacks(&world.preview("Sam", "hello"), "door");
}

#[test]
fn a_wrong_passphrase_loses_nothing() {
    let mut world = with_secret();
    world.brain().facts.lock();
    assert!(world.unlock("guess").is_err() && world.brain().facts.remove_passphrase().is_err());
    assert_has(&world.store_fact("Sam", json!({"key": "pin", "value": "1", "sensitive": true})).unwrap_err(), "Unlock");
    world.store_fact("Sam", json!({"key": "city", "value": "Leeds"})).unwrap();
    world.unlock("open sesame").unwrap();
    assert_eq!(world.facts("Sam"), ["door_code=swordfish", "city=Leeds"]);
}

#[test]
fn a_corrected_secret_stays_secret_however_its_key_is_spelled() {
    let mut world = with_secret();
    world.store_fact("Sam", json!({"key": "Door Code", "value": "marlin"})).unwrap();
    assert_eq!(world.facts("Sam"), ["door_code=marlin"]);
    ["swordfish", "marlin"].iter().for_each(|secret| assert_lacks(&world.page.disk().dump(), secret));
}

#[test]
fn removing_the_passphrase_puts_the_facts_in_plain() {
    let mut world = with_secret();
    world.brain().facts.remove_passphrase().unwrap();
    world.reload();
    assert_eq!(world.facts("Sam"), ["door_code=swordfish"]);
    assert_eq!(world.brain().facts.vault_state(), VaultState::NoPassphrase);
}

#[test]
fn a_tab_does_not_encrypt_with_a_passphrase_that_another_has_replaced() {
    let mut world = with_secret();
    world.open_tab();
    world.unlock("open sesame").unwrap();
    world.brain().facts.remove_passphrase().unwrap();
    world.unlock("new words").unwrap();
    world.tab = 0;
    assert_has(&world.store_fact("Ana", json!({"key": "pin", "value": "1", "sensitive": true})).unwrap_err(), "Unlock");
}

#[test]
fn the_archive_has_each_message_once_and_outlasts_the_hosts_copy() {
    let mut world = knowing_sam();
    world.reload();
    world.page.host().chats.get_mut("Sam").unwrap().drain(..4);
    assert_eq!(world.recall("Sam", "greyhound")[0], DETAIL);
    assert_eq!(world.services.archived("Sam").len(), 16);
}

#[test]
fn a_message_that_a_fact_has_corrected_is_not_recalled() {
    let mut world = knowing_sam();
    world.store_fact("Sam", json!({"key": "dog", "value": "Biscuit"})).unwrap();
    assert_has(&world.preview("Sam", QUESTION), DETAIL);
    world.store_fact("Sam", json!({"key": "dog", "value": "Pepper"})).unwrap();
    assert_lacks(&world.preview("Sam", QUESTION), DETAIL);
}

#[test]
fn forgetting_removes_everything_and_the_hosts_copy_does_not_bring_it_back() {
    let mut world = knowing_sam();
    world.say("Sam", "would you take $40 for it?");
    world.note("Ana", "Likes opera.").unwrap();
    assert_eq!(known(&mut world), [true; 5]);
    world.forget("Sam").unwrap();
    assert_lacks(&world.page.disk().dump(), "Sam");
    assert!(world.brain().shared.events.activity().is_empty());

    world.reload();
    assert_eq!((known(&mut world), world.recall("Sam", "greyhound").len()), ([false; 5], 0));
    assert_lacks(&world.export(), "Sam");
    world.chat("Sam", 2);
    assert_eq!((world.server.last().roles().as_str(), world.notes("Ana").as_str()), ("SUAU", "Likes opera."));
}

#[test]
fn forgetting_cancels_a_reply_and_keeps_an_opt_out() {
    let mut world = World::new();
    let reply = world.send("Sam", DETAIL);
    world.forget("Sam").unwrap();
    assert_eq!(world.finish(reply).code, Code::Cancelled);
    assert_lacks(&world.page.disk().dump(), "Biscuit");

    world.say("Sam", "stop messaging me");
    world.forget("Sam").unwrap();
    assert_eq!(world.say("Sam", "hello there").code, Code::Muted);
}

#[test]
fn a_contact_whom_the_host_deleted_is_shelved_until_restored() {
    let mut world = knowing_sam();
    world.page.host().chats.clear();
    assert_eq!(known(&mut world), [false, false, true, true, true]);
    world.chat("Sam", 2);
    world.reload();
    assert_eq!(known(&mut world), [false, false, true, true, true]);
    assert!(world.call(async |brain| brain.contacts.list().await)[0].deleted_by_host);
    world.brain().contacts.restore("Sam").unwrap();
    assert_eq!(known(&mut world), [true; 5]);
}

#[test]
fn a_deletion_is_noticed_even_when_the_host_has_begun_anew() {
    let mut world = knowing_sam();
    world.page.host().chats.clear();
    world.host_sends("Sam", "who is this", "an old friend");
    assert_eq!(known(&mut world), [false, false, true, true, true]);
}

#[test]
fn a_purge_spares_what_the_owner_wrote() {
    let mut world = knowing_sam();
    world.page.host().chats.clear();
    world.call(async |brain| brain.contacts.purge("Sam").await).unwrap();
    assert_eq!(known(&mut world), [false, false, true, true, true]);
    assert!(world.services.archived("Sam").is_empty() && !world.page.disk().dump().contains("Leeds"));
}

#[test]
fn a_clock_set_back_is_neither_a_deletion_nor_the_owner_writing() {
    let mut world = knowing_sam();
    world.set_clock(-HOUR);
    world.chat("Sam", 4);
    assert_eq!(known(&mut world), [true; 5]);
}

#[test]
fn a_fact_that_is_deleted_while_it_is_being_encrypted_stays_deleted() {
    let mut world = with_secret();
    let change = NewFact { key: "door_code".into(), value: "marlin".into(), ..NewFact::default() };
    world.call(async |brain| {
        let mut storing = std::pin::pin!(brain.facts.store("Sam", change));
        let is_waiting = std::future::poll_fn(|context| Poll::Ready(storing.as_mut().poll(context).is_pending()));
        assert!(is_waiting.await && brain.facts.delete("Sam", "door_code", None).unwrap());
        storing.await.unwrap();
    });
    assert!(world.facts("Sam").is_empty());
}

#[cfg(feature = "legal")]
#[test]
fn after_a_logout_no_tool_reaches_an_earlier_case() {
    let mut world = World::with(json!({"profile": "legal"})).recording();
    world.say("Sam", "My landlord Mr Quimby kept my deposit on 3 March.");
    world.chat("Sam", 1);
    world.wait(SECOND);
    world.page.host().chats.clear();
    world.page.disk().items.clear();
    world.reload();
    let asked = world.server.requests.len();
    world.server.will_say("[[call: get_case_facts({\"caseId\": 1})]]");
    assert_eq!(world.say("Sam", "what do you have on me").trace.tool_calls.len(), 1);
    world.say("Sam", "My employer fired me on 9 April.");
    world.server.requests[asked..].iter().for_each(|request| assert_lacks(&request.text(), "Quimby"));
    let types: Vec<_> = world.brain().facts.cases("Sam").into_iter().map(|case| case.case_type).collect();
    assert_eq!(types, ["housing", "employment"]);
}
