//! Taking turns: with a contact who writes in bursts, with other contacts, and with the owner.

use crate::world::*;
use snappy_brain::engine::Engine;
use snappy_brain::memory::Speaker::Me;

#[test]
fn one_reply_answers_a_burst() {
    let mut world = World::new();
    let burst = ["guess what", "I passed my exam", "lol"].map(|text| world.send("Sam", text));
    assert_eq!(burst.map(|reply| world.finish(reply).code), [Code::Superseded, Code::Superseded, Code::Ok]);
    assert_eq!(world.server.last().last_turn(), "guess what\nI passed my exam\nlol");
    assert_eq!(world.server.requests[0].closed, Some(0));
    assert_eq!(world.services.archived("Sam").len(), 4);
}

#[test]
fn a_burst_that_the_host_resends_whole_has_each_line_once() {
    let mut world = World::with(json!({"maxRepliesPerMinute": 1}));
    let burst = ["guess what", "guess what", "guess what\nI passed"].map(|text| world.send("Sam", text));
    assert_eq!(burst.map(|reply| world.finish(reply).code), [Code::Superseded, Code::Superseded, Code::Ok]);
    assert_eq!(world.server.last().last_turn(), "guess what\nI passed");
}

#[test]
fn replies_to_different_contacts_queue_with_a_deadline_each() {
    let mut world = World::new();
    world.server.always(|| Response::says("Very loud").after(20 * SECOND));
    let replies = ["Sam", "Ana", "Bo"].map(|contact| world.send(contact, "how was the concert"));
    let decisions = replies.map(|reply| world.finish(reply));
    assert_eq!(
        decisions.map(|it| (it.code, it.trace.queued_ms / SECOND)),
        [(Code::Ok, 0), (Code::Ok, 20), (Code::Ok, 40)]
    );
}

#[test]
fn whatever_stops_a_reply_aborts_its_request_at_once() {
    type Interruption = fn(&Engine);
    let interruptions: [(Interruption, Code); 6] = [
        (|brain| brain.set_active_conversation("Ana"), Code::Cancelled),
        (|brain| brain.reset_conversation("Sam"), Code::Cancelled),
        (|brain| brain.destroy(), Code::Cancelled),
        (|brain| brain.config.set_enabled(false), Code::Disabled),
        (|brain| brain.contacts.set_paused("Sam", true), Code::Muted),
        (|brain| brain.contacts.record_owner_message("Sam", "hi, it's me"), Code::OwnerActive),
    ];
    for (interrupt, code) in interruptions {
        let mut world = World::new();
        let reply = world.send("Sam", "hello there");
        interrupt(&world.brain());
        assert_eq!(world.finish(reply).code, code);
        assert!(world.server.last().closed == Some(0) && world.brain().contacts.sent().is_empty() && world.is_idle());
    }
}

#[test]
fn the_active_conversation_goes_on_and_a_returning_contact_has_their_history() {
    let mut world = World::new().recording();
    world.say("Sam", "I passed my exam");
    let reply = world.send("Ana", "hello there");
    world.brain().set_active_conversation("Ana");
    assert_eq!(world.finish(reply).code, Code::Ok);
    assert_has(&world.preview("Sam", "hello again"), "I passed my exam");
}

#[test]
fn a_message_in_a_conversation_that_is_left_or_reset_goes_to_the_inbox() {
    let ways: [fn(&Engine); 2] =
        [|brain| brain.set_active_conversation("Ana"), |brain| brain.reset_conversation("Sam")];
    for leave in ways {
        let mut world = World::new();
        let reply = world.send("Sam", "how was the concert?");
        leave(&world.brain());
        world.finish(reply);
        let items: Vec<_> = world.brain().inbox.items().into_iter().map(|item| (item.code, item.message)).collect();
        assert_eq!(items, [(Code::Cancelled, "how was the concert?".into())]);
    }
}

#[test]
fn a_reset_conversation_starts_afresh() {
    let mut world = World::new();
    world.chat("Sam", 2);
    world.brain().reset_conversation("Sam");
    world.chat("Sam", 1);
    assert_eq!(world.server.last().roles(), "SU");
}

#[test]
fn it_keeps_quiet_for_a_while_after_the_owner_writes() {
    let ways: [fn(&mut World); 2] = [
        |world| world.brain().contacts.record_owner_message("Sam", "I'll take it from here"),
        |world| world.host_records("Sam", Me, "I'll take it from here"),
    ];
    for owner_writes in ways {
        let mut world = World::new().recording();
        world.chat("Sam", 2);
        world.wait(SECOND);
        owner_writes(&mut world);
        assert_eq!(world.say("Sam", "oh hello").code, Code::OwnerActive);
        world.chat("Ana", 1);
        world.reload();
        assert_eq!(world.say("Sam", "how are things").code, Code::OwnerActive);
        world.wait(10 * MINUTE);
        world.chat("Sam", 1);
        assert_eq!(world.server.last().text().matches("from here").count(), 1);
    }
}

#[test]
fn a_reply_is_dropped_when_the_owner_wrote_while_the_model_did() {
    let mut world = World::new().recording();
    world.server.will(Response::says("Very loud").after(5 * SECOND));
    let reply = world.send("Sam", "how was the concert");
    world.wait(SECOND);
    world.host_records("Sam", Me, "brilliant");
    assert_eq!(world.finish(reply).code, Code::OwnerActive);
}

#[test]
fn the_hosts_canned_line_is_not_the_owner_writing() {
    let mut world = World::new().recording();
    for text in ["ok", "lol"] {
        world.wait(SECOND);
        let reply = world.submit(message("Sam", text), &host::Mailbox);
        assert_eq!(world.finish(reply).code, Code::Acknowledgement);
        world.host_sends("Sam", text, "Got it, thanks!");
    }
    world.chat("Sam", 1);
}
