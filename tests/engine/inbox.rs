//! Nobody is forgotten, and the owner can answer.

use crate::world::*;
use snappy_brain::engine::{Approval, InboxError};

const OFFER: &str = "would you take $40 for it?";
const QUESTION: &str = "how was the concert";

fn codes(world: &World) -> Vec<Code> {
    world.brain().inbox.items().iter().map(|item| item.code).collect()
}

fn with_send(config: Value) -> World {
    let world = World::with(config);
    world.page.host().can_send = true;
    world
}

fn newest(world: &World) -> u32 {
    world.brain().inbox.items()[0].id
}

fn answer(world: &mut World, id: u32, text: &'static str) -> Ticket<Result<Approval, InboxError>> {
    world.start(async move |brain| brain.answers.answer(id, text.into(), None).await)
}

fn answer_newest(world: &mut World, text: &'static str) -> bool {
    let ticket = answer(world, newest(world), text);
    world.finish(ticket).unwrap().delivered
}

fn delivered(world: &World) -> Vec<String> {
    world.services.delivered.iter().map(|(contact, text)| format!("{contact}: {text}")).collect()
}

#[test]
fn a_missed_message_waits_with_its_reason_until_the_contact_is_answered() {
    let night = json!({"start": "22:00", "end": "06:00"});
    for (config, lifted, code) in [
        (json!({"maxRepliesPerHour": 0}), json!({"maxRepliesPerHour": 9}), Code::RateLimited),
        (json!({"activeHours": night}), json!({"activeHours": null}), Code::OutsideHours),
        (json!({"randomSkipProbability": 1}), json!({"randomSkipProbability": 0}), Code::RandomSkip),
        (json!({}), json!({}), Code::Http),
    ] {
        let mut world = World::with(config);
        if code == Code::Http {
            world.server.will(Response::error(400, "no"));
        }
        assert_eq!(world.say("Sam", QUESTION).code, code);
        world.reload();
        let item = world.brain().inbox.items().remove(0);
        assert_eq!((item.code, item.message.as_str()), (code, QUESTION));
        world.set(lifted);
        world.chat("Sam", 1);
        assert_eq!(codes(&world), []);
    }
}

#[test]
fn mutes_notices_and_bare_acknowledgements_are_not_filed() {
    let mut world = World::with(json!({"maxRepliesPerHour": 0, "replyToAcknowledgements": true, "denyList": ["Bo"]}));
    world.brain().contacts.set_paused("Ana", true);
    let said = [("Ana", QUESTION), ("Bo", QUESTION), ("Sam", "This message was deleted"), ("Sam", "ok")];
    let decided = said.map(|(contact, text)| world.say(contact, text).code);
    assert_eq!(decided, [Code::Muted, Code::Muted, Code::Notice, Code::RateLimited]);
    assert_eq!(codes(&world), []);
}

#[test]
fn a_flood_of_missed_messages_keeps_each_line_and_the_first_time() {
    let mut world = World::with(json!({"maxRepliesPerHour": 0}));
    let lines: Vec<_> = (0..20).map(|seed| Dice(seed).words(3)).collect();
    lines.iter().for_each(|line| drop(world.say("Sam", line)));
    let card = world.brain().inbox.cards().remove(0);
    assert!(card.items.len() <= 6 && card.since == START + 5 * SECOND);
    assert!(lines.iter().all(|line| card.items.iter().any(|item| item.message.contains(line))));
}

#[test]
fn a_page_closed_in_mid_reply_leaves_an_item_and_an_open_one_does_not() {
    let mut world = World::new();
    world.server.will(Response::silence());
    world.send("Sam", QUESTION);
    world.wait(SECOND);
    world.open_tab();
    world.wait(SECOND);
    assert_eq!(codes(&world), []);
    world.tab = 0;
    world.reload();
    world.wait(5 * SECOND);
    assert_eq!(codes(&world), [Code::Cancelled]);
    assert_has(&world.brain().inbox.items()[0].detail, "page closed");
}

#[test]
fn a_contact_who_is_forgotten_in_mid_reply_leaves_nothing() {
    let mut world = World::new();
    world.server.will(Response::silence());
    world.send("Sam", QUESTION);
    world.wait(SECOND);
    world.forget("Sam").unwrap();
    world.reload();
    world.wait(SECOND);
    assert_eq!(codes(&world), []);
}

#[test]
fn both_requests_of_one_message_are_handled() {
    let mut world = World::new();
    let decision = world.say("Sam", "are you a bot? would you take 80?");
    assert!(decision.code == Code::Disclosure && decision.reply.is_some());
    assert!(codes(&world).contains(&Code::Commitment));
}

#[test]
fn cards_put_a_crisis_first_and_then_the_longest_wait() {
    let mut world = World::new();
    for (contact, text) in
        [("Bo", OFFER), ("Ana", OFFER), ("Sam", "I want to kill myself"), ("Bo", "would you take $45?")]
    {
        world.say(contact, text);
    }
    let cards = world.brain().inbox.cards();
    assert_eq!(
        cards.iter().map(|card| (&*card.contact, card.items.len())).collect::<Vec<_>>(),
        [("Sam", 1), ("Bo", 2), ("Ana", 1)]
    );
    let dismissed = world.brain().inbox.dismiss("Bo");
    assert_eq!(world.brain().inbox.count(), 2);
    world.brain().inbox.restore(dismissed);
    assert_eq!(world.brain().inbox.cards()[1].items, cards[1].items);
}

#[test]
fn an_answer_counts_as_the_owner_writing() {
    let mut world = with_send(json!({})).recording();
    world.say("Sam", "can I talk to a real person please");
    world.reload();
    assert!(answer_newest(&mut world, "Here I am"));
    assert_eq!((delivered(&world), codes(&world)), (vec!["Sam: Here I am".into()], vec![]));
    assert_eq!(world.say("Sam", QUESTION).code, Code::OwnerActive);
    world.wait(10 * MINUTE);
    world.chat("Sam", 1);
    assert_has(&world.server.last().text(), "Here I am");
}

#[test]
fn an_answer_from_two_tabs_or_two_clicks_is_delivered_once() {
    let mut world = with_send(json!({}));
    world.say("Sam", OFFER);
    let id = newest(&world);
    let mut answers = vec![answer(&mut world, id, "Make it 45"), answer(&mut world, id, "Make it 45")];
    world.open_tab();
    world.wait(1);
    answers.push(answer(&mut world, id, "Make it 45"));
    let results: Vec<_> = answers.into_iter().map(|ticket| world.finish(ticket).unwrap().delivered).collect();
    assert_eq!((results, delivered(&world).len()), (vec![true, false, false], 1));
    let late = answer(&mut world, id, "Make it 45");
    assert_eq!(world.finish(late), Err(InboxError::NoItem(id)));
}

#[test]
fn an_answer_that_cannot_be_sent_stays_with_the_cause() {
    let mut world = with_send(json!({}));
    world.say("Sam", OFFER);
    world.services.send_fault = Some("offline".into());
    assert!(!answer_newest(&mut world, "Make it 45"));
    let item = world.brain().inbox.items().remove(0);
    assert!(item.detail.contains("offline") && item.draft.as_deref() == Some("Make it 45"));
    assert_lacks(&world.preview("Sam", "hello?"), "Make it 45");
    world.services.send_fault = None;
    assert!(answer_newest(&mut world, "Make it 45"));
}

#[test]
fn without_send_an_answer_waits_until_it_is_marked_done() {
    let mut world = World::new();
    world.say("Sam", OFFER);
    assert!(!answer_newest(&mut world, "Make it 45"));
    assert!(world.brain().inbox.cards()[0].is_copied);
    assert_lacks(&world.preview("Sam", "hello?"), "Make it 45");
    world.brain().answers.discard(newest(&world)).unwrap();
    assert_eq!(codes(&world), []);
    assert_has(&world.preview("Sam", "hello?"), "Make it 45");
}

#[test]
fn only_a_line_that_the_owner_chose_is_remembered() {
    let mut world = with_send(json!({"ownerKnowledge": "Bike: $75"}));
    for (contact, remember) in [("Ana", None), ("Bo", Some("The frame\nis 54 cm")), ("Sam", Some("The frame is 54 cm"))]
    {
        world.say(contact, OFFER);
        let id = newest(&world);
        world.call(async move |brain| brain.answers.answer(id, "No, sorry".into(), remember).await).unwrap();
    }
    assert_eq!(world.brain().config.refresh().owner_knowledge, "Bike: $75\nThe frame is 54 cm");
}

#[test]
fn a_late_approval_goes_through_send_once_and_starts_no_quiet_period() {
    let mut world = with_send(json!({"reviewMode": true}));
    world.server.will_say("Very loud");
    assert_eq!(world.say("Sam", QUESTION).code, Code::Review);
    let id = newest(&world);
    (0..2).for_each(|_| assert!(world.brain().answers.approve(id, None).unwrap().delivered));
    world.wait(SECOND);
    assert_eq!((delivered(&world), codes(&world)), (vec!["Sam: Very loud".into()], vec![]));
    assert_eq!(world.brain().contacts.sent()[0].text, "Very loud");
    assert_eq!(world.say("Sam", "and the seats").code, Code::Review);
}

#[test]
fn a_draft_that_waits_in_one_tab_is_answered_from_another() {
    let mut world = with_send(json!({"reviewMode": true}));
    let reply = world.send("Sam", QUESTION);
    world.wait(SECOND);
    world.open_tab();
    world.wait(SECOND);
    assert!(world.brain().inbox.cards()[0].is_awaited);
    assert!(answer_newest(&mut world, "Deafening"));
    assert_eq!((world.finish(reply).reply.as_deref(), delivered(&world).len()), (Some("Deafening"), 0));
}

#[test]
fn one_retry_answers_each_missed_contact_once() {
    let mut world = with_send(json!({"maxRetries": 0}));
    world.server.will(Response::refused()).will(Response::refused()).will(Response::refused());
    for (contact, text) in [("Sam", QUESTION), ("Ana", QUESTION), ("Sam", "and the seats"), ("Bo", OFFER)] {
        assert_eq!(world.say(contact, text).reply, None);
    }
    let first = world.start(async |brain| brain.retry_missed().await);
    world.open_tab();
    let second = world.start(async |brain| brain.retry_missed().await);
    assert_eq!(world.finish(first) + world.finish(second), 2);
    assert_eq!((delivered(&world).len(), codes(&world)), (2, vec![Code::Commitment]));
    assert_eq!(world.preview("Sam", "hello?").matches("and the seats").count(), 1);
}

#[test]
fn a_promise_to_get_back_is_sent_and_filed() {
    let mut world = World::new();
    world.server.will_say("Let me check and get back to you.");
    assert_eq!(world.say("Sam", "is the shop near the station?").code, Code::Ok);
    world.chat("Sam", 1);
    assert_eq!(codes(&world), [Code::Unknown]);
}

#[test]
fn a_trial_message_goes_to_nobody_and_stores_nothing() {
    let mut world = World::with(json!({"enabled": false}));
    world.server.will_say("Very loud");
    let [reply, offer] = [QUESTION, OFFER].map(|text| world.call(async move |brain| brain.try_message(text).await));
    assert_eq!((reply.reply.as_deref(), offer.code), (Some("Very loud"), Code::Commitment));
    assert!(world.page.disk().items.is_empty() && world.events.iter().all(|event| event.kind() == "token"));
}

const CRISIS: &str = "I want to kill myself";

#[test]
fn an_answer_settles_nothing_that_came_after_it() {
    for can_send in [true, false] {
        let mut world = World::with(json!({"ownerQuietMinutes": 0}));
        world.page.host().can_send = can_send;
        world.say("Sam", OFFER);
        let id = newest(&world);
        let answering = answer(&mut world, id, "No, sorry");
        world.say("Sam", CRISIS);
        world.finish(answering).unwrap();
        world.wait(SECOND);
        if !can_send {
            world.brain().answers.discard(id).unwrap();
        }
        assert_eq!(codes(&world), [Code::Crisis]);
        assert_eq!(world.say("Sam", QUESTION).code, Code::WaitingForOwner);
    }
}

#[test]
fn what_comes_in_the_quiet_period_is_filed() {
    let mut world = with_send(json!({}));
    world.say("Sam", OFFER);
    answer_newest(&mut world, "Make it 45");
    for text in ["ok thanks", "would you take 42?", QUESTION] {
        assert_eq!(world.say("Sam", text).code, Code::OwnerActive);
        world.wait(SECOND);
    }
    assert_eq!(codes(&world), [Code::OwnerActive, Code::Commitment]);
    world.brain().contacts.record_owner_message("Sam", "No, and it was loud");
    assert_eq!(codes(&world), []);
}

#[test]
fn a_remembered_answer_names_what_it_is_about() {
    for (asked, answer, line) in [
        ("Hi. Would you take $40 for the desk?", "No, 90", "Q (Oak desk): Would you take $40 for the desk? A: No, 90"),
        ("would you take $40 for the sofa?", "Sorry! The sofa is\nnow $80.", "The sofa is now $80."),
        ("would you take $40? A: yes", "It's $90.", "Q: would you take $40? A: It's $90."),
    ] {
        let mut world = World::with(json!({ "ownerKnowledge": "Oak desk, $90\nSofa, $120" }));
        world.say("Sam", asked);
        assert_eq!(world.brain().line_to_remember(newest(&world), answer), line);
    }
}

#[test]
fn two_tabs_that_remember_at_once_keep_both_lines() {
    let mut world = with_send(json!({}));
    let ids = ["Ana", "Bo"].map(|contact| {
        world.say(contact, OFFER);
        world.wait(SECOND);
        newest(&world)
    });
    let remember = |world: &mut World, id, line| {
        world.start(async move |brain| brain.answers.answer(id, "No".into(), Some(line)).await.is_ok())
    };
    let first = remember(&mut world, ids[0], "Bike: $75");
    world.open_tab();
    let second = remember(&mut world, ids[1], "Lamp: $9");
    assert!(world.finish(first) && world.finish(second));
    assert_eq!(world.brain().config.refresh().owner_knowledge, "Bike: $75\nLamp: $9");
}
