//! What the owner sees when they come back, and how a wrong reply is put right.

use crate::world::*;
use snappy_brain::engine::Correction;

const SHOP: &str = "Oak desk, $90\nThe desk is 120 cm wide.\n\nBrass lamp, $30";

fn shop() -> World {
    let world = World::with(json!({"ownerKnowledge": SHOP, "ownerQuietMinutes": 0}));
    world.page.host().can_send = true;
    world
}

#[test]
fn each_reply_keeps_its_question_and_its_source_over_a_reload() {
    for mut world in [shop(), shop().recording()] {
        world.server.always(|| Response::says("Quote: \"The desk is 120 cm wide.\""));
        for message in ["how much is the desk?", "how wide is it?", "would you take $40?"] {
            world.say("Sam", message);
        }
        world.reload();
        let day = world.brain().day();
        assert_eq!((day.answered, day.handed_over), (2, 1));
        let bases: Vec<_> = day.chats[0].1.iter().map(|it| (&*it.basis.question, it.basis.sources.concat())).collect();
        let width = ("how wide is it?", "The desk is 120 cm wide.".into());
        assert_eq!(bases, [("how much is the desk?", "Oak desk: $90".into()), width]);
    }
}

#[test]
fn the_counts_reach_back_to_the_last_look_and_every_reply_is_kept() {
    let mut world = World::new();
    world.brain().note_looked();
    world.chat("Sam", 29);
    world.wait(48 * HOUR);
    assert_eq!(world.brain().day().answered, 29);
    world.brain().note_looked();
    assert_eq!((world.brain().day().answered, world.brain().day().chats[0].1.len()), (0, 29));
}

#[test]
fn a_correction_mends_the_line_or_joins_the_knowledge_and_can_go_to_the_contact() {
    let mut world = shop();
    world.say("Sam", "how much is the desk?");
    let line = world.brain().line_behind("Oak desk: $90").unwrap();
    let correction = |question: &str, answer: &str| Correction {
        contact: "Sam".into(),
        question: question.into(),
        answer: answer.into(),
        mended: None,
        is_remembered: false,
        is_sent: false,
    };
    let mended = Some((line, "Oak desk, $80".into()));
    let price = Correction { mended, is_sent: true, ..correction("how much is the desk?", "Sorry, it is $80.") };
    let drawers = Correction { is_remembered: true, ..correction("does it have drawers?", "Yes, two.") };
    for it in [price, drawers] {
        world.call(async |brain| brain.correct(it).await).unwrap();
    }
    assert_eq!(world.services.delivered, [("Sam".into(), "Sorry, it is $80.".into())]);
    for (message, reply) in [("how much is the desk?", "Oak desk: $80."), ("has it got drawers?", "Yes, two.")] {
        assert_eq!(world.say("Ana", message).reply.unwrap(), reply);
    }
    assert!(world.server.requests.is_empty());
}

#[test]
fn a_correction_that_contradicts_the_listing_is_refused_with_the_cause() {
    let mut world = shop();
    world.say("Sam", "how much is the desk?");
    let (contact, question, answer) = ("Sam".into(), "how much is the desk?".into(), "For you, $60.".into());
    let correction = Correction { contact, question, answer, mended: None, is_remembered: true, is_sent: false };
    let refusal = world.call(async |brain| brain.correct(correction).await).unwrap_err();
    assert_has(&refusal.to_string(), "cannot be remembered");
    assert_eq!(world.say("Ana", "how much is the desk?").reply.unwrap(), "Oak desk: $90.");
}

#[test]
fn a_trial_says_when_a_contact_would_get_nothing_and_why() {
    let wednesday_off = json!({"start": "09:00", "end": "23:45", "days": ["mon"]});
    for (config, code, cause) in [
        (json!({"activeHours": wednesday_off}), Code::OutsideHours, "a day that you switched off"),
        (json!({"activeHours": {"start": "20:00", "end": "22:00"}}), Code::OutsideHours, "20:00 to 22:00"),
        (json!({"maxRepliesPerHour": 0}), Code::RateLimited, "0 replies per hour"),
    ] {
        let decision = World::with(config).call(async |brain| brain.try_message("hello there").await);
        assert_eq!((decision.code, decision.reply), (code, None));
        assert_has(&decision.detail, cause);
    }
}

#[test]
fn a_held_draft_about_a_sold_item_names_that() {
    let mut world = World::with(json!({"ownerKnowledge": "Oak desk, $90, sold"}));
    let held =
        world.call(async |brain| brain.check_draft(&message("Sam", "is the desk still available?"), "Yes!").await);
    assert_eq!(held.detail, "Oak desk is sold, but the draft says that it is available.");
}
