//! Drafts that must not go out, and the inbox in which the owner finds them.

use crate::world::*;
use snappy_brain::engine::{Approval, Event};
use snappy_brain::memory::Speaker::Me;

const OFFER: &str = "would you take $40 for it?";

/// A reply to Sam that waits for the owner, and its item in the inbox.
fn in_review() -> (World, Ticket, u32) {
    let mut world = World::with(json!({"reviewMode": true}));
    world.server.will_say("Very loud");
    let reply = world.send("Sam", "how was the concert");
    let item = world.brain().inbox.items().remove(0);
    assert!(reply.is_pending() && item.draft.as_deref() == Some("Very loud"));
    (world, reply, item.id)
}

#[test]
fn an_invented_price_is_regenerated_twice_and_then_handed_off() {
    let mut world = World::new();
    world.server.always(|| Response::says("The bike is $75."));
    let decision = world.say("Sam", "how much is the bike?");
    assert_eq!((decision.code, decision.reply, decision.trace.rejected.len()), (Code::UnsupportedClaim, None, 3));
    assert_eq!(world.brain().inbox.items()[0].draft.as_deref(), Some("The bike is $75."));
    assert_ne!(world.server.requests[0].body, world.server.requests[1].body);
    assert_lacks(&world.preview("Sam", "hello?"), "$75");
    assert_lacks(&world.logs.concat(), "$75");

    world.set(json!({"ownerKnowledge": "Bike: $75"}));
    assert_eq!(world.say("Ana", "how much is the bike?").code, Code::Quote);
}

#[test]
fn a_price_that_only_the_contact_named_is_not_the_owners() {
    let mut world = World::new();
    world.say("Sam", "my cousin paid $20 for his");
    world.server.will_say("Mine costs $20.").will_say("Let me check.");
    assert_eq!(world.say("Sam", "how much is yours?").reply.as_deref(), Some("Let me check."));
}

#[test]
fn a_seller_states_only_the_sizes_that_they_supplied() {
    let mut world = World::new();
    world.server.always(|| Response::says("It weighs 12 kg."));
    assert_eq!(world.say("Sam", "how heavy is a spaniel?").code, Code::Ok);
    world.set(json!({"ownerKnowledge": "Bike: $75"}));
    assert_eq!(world.say("Ana", "how heavy is the bike?").code, Code::Unknown);
}

#[test]
fn a_claim_to_be_human_never_goes_out() {
    let mut world = World::new();
    world.server.always(|| Response::says("I am a real person, not a bot."));
    assert_eq!(world.say("Sam", "you type fast").code, Code::UnsupportedClaim);
}

#[test]
fn a_bare_yes_does_not_accept_an_offer_that_was_handed_off() {
    let mut world = World::new();
    world.say("Sam", OFFER);
    world.server.always(|| Response::says("yep"));
    assert_eq!(world.say("Sam", "so what do you think").code, Code::Commitment);
}

#[test]
fn a_model_that_only_repeats_itself_is_stopped_early_and_handed_off() {
    let stale = "That sounds like a lovely trip. Take plenty of water for the climb. Let me know how it goes!";
    let mut world = World::new();
    world.server.always(|| Response::streams(stale).paced(100));
    let whole = world.say("Sam", "I am off hiking").trace.model_ms;
    let decision = world.say("Sam", "we leave soon");
    assert_eq!((decision.code, decision.trace.requests), (Code::Repetitive, 3));
    assert!(decision.trace.model_ms < 3 * whole);
}

#[test]
fn the_inbox_tells_the_host_and_outlasts_a_reload() {
    let mut world = World::new();
    world.say("Sam", OFFER);
    let told = world.events.iter().find_map(|event| match event {
        Event::Handoff { item, .. } => Some(item.clone()),
        _ => None,
    });
    world.reload();
    let item = world.brain().inbox.items().remove(0);
    assert_eq!((item.user_id.as_str(), item.code, item.message.as_str()), ("Sam", Code::Commitment, OFFER));
    assert_eq!(told, Some(item));
    world.brain().contacts.record_owner_message("Sam", "Make it 45");
    assert!(world.brain().inbox.items().is_empty());
}

#[test]
fn an_answer_that_the_owner_typed_in_the_host_clears_the_inbox() {
    let mut world = World::new().recording();
    world.say("Sam", OFFER);
    world.wait(MINUTE);
    world.host_records("Sam", Me, "Make it 45");
    assert_eq!(world.say("Sam", "let me think about it").code, Code::OwnerActive);
    assert!(world.brain().inbox.items().is_empty());
}

#[test]
fn a_line_that_the_host_sent_does_not_clear_a_crisis() {
    let mut world = World::new().recording();
    world.say("Sam", "I want to kill myself");
    world.wait(MINUTE);
    world.host_records("Sam", Me, "Back soon!");
    world.say("Sam", "are you there");
    assert_eq!(world.brain().inbox.items()[0].code, Code::Crisis);
}

#[test]
fn the_health_profile_answers_a_medical_crisis_without_the_model_and_tells_the_owner() {
    let mut world = World::with(json!({"profile": "health"}));
    assert_has(&world.say("Sam", "I have chest pain and I can't breathe").reply.unwrap(), "emergency");
    assert_eq!((world.server.requests.len(), world.brain().inbox.items()[0].code), (0, Code::Crisis));
}

#[test]
fn a_flood_of_offers_does_not_push_a_crisis_out_of_the_inbox() {
    let mut world = World::new();
    world.say("Sam", "I want to kill myself");
    for price in 10..30 {
        world.say("Sam", &format!("would you take ${price} for it?"));
    }
    let inbox = world.brain().inbox.items();
    assert!(inbox.len() < 10 && inbox.last().unwrap().code == Code::Crisis);
}

#[test]
fn the_holding_reply_goes_out_once_until_the_owner_has_answered() {
    let mut world = World::with(json!({"holdingReply": "I'll get back to you."})).recording();
    let first = world.say("Sam", OFFER);
    assert_eq!((first.code, first.reply.as_deref()), (Code::Commitment, Some("I'll get back to you.")));
    world.reload();
    assert_eq!(world.say("Sam", "would you take $45 for it?").reply, None);
    world.brain().contacts.record_owner_message("Sam", "No, sorry");
    world.wait(HOUR);
    assert!(world.say("Sam", "would you take $50 for it?").reply.is_some());
}

#[test]
fn an_approved_reply_goes_out_as_the_owner_edited_it() {
    let (mut world, reply, id) = in_review();
    assert!(world.brain().answers.approve(id, Some("Deafening".into())).unwrap().delivered);
    assert_eq!(world.finish(reply).reply.as_deref(), Some("Deafening"));
    assert!(world.brain().inbox.items().is_empty());
    assert_has(&world.preview("Sam", "hello?"), "Deafening");
}

#[test]
fn a_discarded_reply_leaves_no_trace() {
    let (mut world, reply, id) = in_review();
    world.brain().inbox.discard(id).unwrap();
    assert_eq!(world.finish(reply).code, Code::Discarded);
    assert_lacks(&world.page.disk().dump(), "Very loud");
}

#[test]
fn a_reply_approved_too_late_can_still_be_copied() {
    let (mut world, reply, id) = in_review();
    assert_eq!(world.finish(reply).code, Code::Review);
    world.reload();
    assert_eq!(world.brain().answers.approve(id, None), Ok(Approval { delivered: false, text: "Very loud".into() }));
    assert!(world.brain().contacts.sent().is_empty());
}

#[test]
fn a_reply_in_review_holds_up_nobody_and_gives_way_to_a_newer_one() {
    let (mut world, reply, id) = in_review();
    world.send("Ana", "hello there");
    world.send("Sam", "did you stay to the end");
    world.wait(SECOND);
    assert_eq!(world.finish(reply).code, Code::Superseded);
    let inbox = world.brain().inbox.items();
    assert!(inbox.len() == 2 && inbox.iter().all(|item| item.id != id));
}

#[test]
fn a_reply_in_review_keeps_its_place_within_the_limits() {
    let (mut world, reply, id) = in_review();
    world.set(json!({"maxRepliesPerMinute": 1}));
    assert_eq!(world.say("Ana", "hello there").code, Code::RateLimited);
    assert!(world.brain().answers.approve(id, None).unwrap().delivered);
    assert_eq!(world.finish(reply).code, Code::Ok);
}
