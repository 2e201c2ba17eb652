//! Messages that a host brings again, edited or whole, and replies that bot.js does not type.

use crate::world::*;
use snappy_brain::engine::Decision;
use snappy_brain::memory::Speaker::Me;

const OFFER: &str = "would you take $40 for it?";
const QUESTION: &str = "how was the concert";

fn bot_js(config: Value) -> World {
    let world = World::with(config).recording();
    world.page.host().is_bot_js = true;
    world
}

fn ask(world: &mut World, lines: &[&str]) -> Decision {
    world.wait(SECOND);
    let ticket = world.submit(message("Sam", &lines.join("\n")), &host::BotJs);
    world.finish(ticket)
}

fn codes(world: &World) -> Vec<Code> {
    world.brain().inbox.items().iter().map(|item| item.code).collect()
}

fn with_id(text: &str, timestamp: Millis) -> Value {
    json!({"sender": "Sam", "messageText": text, "messageId": "m1", "timestamp": timestamp})
}

#[test]
fn an_offer_and_then_a_question_give_one_item_and_one_answer() {
    let mut world = bot_js(json!({}));
    assert_eq!(ask(&mut world, &[OFFER]).code, Code::Commitment);
    world.reload();
    assert_eq!(ask(&mut world, &[OFFER]).code, Code::Duplicate);
    let reply = ask(&mut world, &[OFFER, QUESTION]).reply.unwrap();
    assert_eq!(ask(&mut world, &[OFFER, QUESTION]).code, Code::Duplicate);
    world.host_sends("Sam", &[OFFER, QUESTION].join("\n"), &reply);
    world.wait(MINUTE);
    assert_eq!(codes(&world), [Code::Commitment]);
    assert_eq!(ask(&mut world, &[QUESTION]).code, Code::Ok);
}

#[test]
fn a_lifted_opt_out_stays_lifted_as_old_lines_drop_off_the_front() {
    let mut world = bot_js(json!({}));
    ask(&mut world, &["ok", "stop messaging me"]);
    world.brain().contacts.set_paused("Sam", false);
    assert_eq!(ask(&mut world, &["stop messaging me", QUESTION]).code, Code::Ok);
    assert_eq!(ask(&mut world, &["stop messaging me", QUESTION, "stop messaging me"]).code, Code::OptOut);
}

#[test]
fn lines_that_met_a_fault_are_judged_again() {
    let mut world = bot_js(json!({}));
    world.server.will(Response::error(400, "no"));
    assert_eq!(ask(&mut world, &[QUESTION]).code, Code::Http);
    assert_eq!(ask(&mut world, &[QUESTION, "ok"]).code, Code::Ok);
    assert_eq!(codes(&world), []);
}

#[test]
fn a_reply_that_bot_js_skipped_is_not_in_history_and_waits_in_the_inbox() {
    let mut world = bot_js(json!({}));
    world.server.will_say("Very loud");
    ask(&mut world, &[QUESTION]);
    world.wait(10 * SECOND);
    let item = world.brain().inbox.items().remove(0);
    assert_eq!((item.code, item.draft.as_deref()), (Code::RandomSkip, Some("Very loud")));
    assert!(world.brain().contacts.sent().is_empty());
    ask(&mut world, &[QUESTION, "and the seats"]);
    assert_has(&world.server.last().text(), QUESTION);
    assert_lacks(&world.server.last().text(), "Very loud");
    assert_eq!(codes(&world), []);
}

#[test]
fn a_reply_that_is_typed_slowly_leaves_the_inbox_again() {
    let mut world = bot_js(json!({}));
    let reply = ask(&mut world, &[QUESTION]).reply.unwrap();
    world.wait(MINUTE);
    world.host_sends("Sam", QUESTION, &reply);
    assert_eq!((world.brain().contacts.sent().len(), codes(&world)), (1, vec![]));
}

#[test]
fn a_reply_of_bot_js_own_rules_is_not_the_owner_writing() {
    let mut world = bot_js(json!({}));
    ask(&mut world, &[OFFER]);
    world.wait(SECOND);
    world.host_records("Sam", Me, "We open at nine");
    assert_eq!((ask(&mut world, &[QUESTION]).code, codes(&world)), (Code::Ok, vec![Code::Commitment]));
}

#[test]
fn a_burst_that_is_passed_again_while_its_reply_is_written_is_archived_once() {
    let mut world = bot_js(json!({}));
    let lines = ["I got a sandwich", QUESTION];
    ask(&mut world, &lines[..1]);
    world.server.will(Response::says("Very loud").after(20 * SECOND));
    let first = world.submit(message("Sam", &lines.join("\n")), &host::BotJs);
    ask(&mut world, &lines);
    assert_eq!(world.finish(first).code, Code::Superseded);
    assert_eq!(world.services.archived("Sam"), lines);
}

#[test]
fn a_withdrawn_reply_goes_to_the_inbox_with_its_draft() {
    let mut world = bot_js(json!({}));
    world.server.will(Response::says("Very loud").after(5 * SECOND)).will_say("Right at the back");
    let reply = world.submit(message("Sam", QUESTION), &host::BotJs);
    world.brain().withdraw();
    assert_eq!(world.finish(reply).reply, None);
    let decided = world.submit(message("Ana", "where were the seats"), &host::BotJs);
    world.finish(decided);
    world.brain().take_back("Ana");
    world.wait(10);
    let drafts: Vec<_> = world.brain().inbox.items().into_iter().filter_map(|item| item.draft).collect();
    assert!(drafts.len() == 2 && drafts.contains(&"Very loud".into()) && drafts.contains(&"Right at the back".into()));
}

#[test]
fn the_same_id_and_timestamp_is_a_duplicate_and_a_later_timestamp_is_not() {
    let mut world = World::new();
    assert_eq!(world.decide(with_id(QUESTION, START)).code, Code::Ok);
    world.wait(HOUR);
    world.reload();
    assert_eq!(world.decide(with_id(QUESTION, START)).code, Code::Duplicate);
    assert_eq!(world.decide(with_id(QUESTION, START + HOUR)).code, Code::Ok);
}

#[test]
fn an_edit_of_an_answered_message_is_checked_but_not_answered_again() {
    let mut world = World::with(json!({"holdingReply": "Back soon."}));
    let edits = ["how was the consert", QUESTION, OFFER, "I want to kill myself", "I want to kill myself"];
    let decisions = edits.map(|text| world.decide(with_id(text, START)));
    assert_eq!(decisions.iter().filter(|decision| decision.reply.is_some()).count(), 1);
    assert_eq!(
        decisions.map(|it| it.code),
        [Code::Ok, Code::Duplicate, Code::Commitment, Code::Crisis, Code::Duplicate]
    );
}

#[test]
fn an_edit_in_mid_reply_is_answered_in_place_of_the_old_text() {
    let mut world = World::new();
    let replies = ["how was the play", QUESTION].map(|text| world.submit(with_id(text, START), &host::Caller));
    assert_eq!(replies.map(|reply| world.finish(reply).code), [Code::Superseded, Code::Ok]);
    assert_lacks(&world.server.last().text(), "the play");
}

#[test]
fn a_group_gets_no_answer_and_nothing_private() {
    let mut world = World::new();
    world.note("Sam", "owes me rent").unwrap();
    let group = json!({"sender": "Sam", "messageText": "hello all", "conversationId": "club", "isGroup": true});
    assert_eq!(world.decide(group.clone()).code, Code::Group);
    assert_eq!(world.call(async move |brain| brain.preview(&group).await.unwrap()), []);
    assert_lacks(&world.preview("Sam", "hello?"), "hello all");
}
