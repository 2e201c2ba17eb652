//! What a hand-off does to the messages that follow it.

use crate::world::*;
use snappy_brain::memory::Speaker::Me;

const CRISIS: &str = "I want to kill myself";
const WISH: &str = "can I talk to a real person please";

#[test]
fn a_crisis_or_a_wish_for_the_owner_holds_the_chat_until_they_act() {
    let acts: [fn(&mut World); 3] = [
        |world| world.brain().contacts.record_owner_message("Sam", "I'm here"),
        |world| drop(world.brain().inbox.dismiss("Sam")),
        |world| world.host_records("Sam", Me, "I'm here"),
    ];
    for (text, act) in [CRISIS, WISH].into_iter().flat_map(|text| acts.map(|act| (text, act))) {
        let mut world =
            World::with(json!({"ownerQuietMinutes": 0, "replyRules": [{"match": "weather", "reply": "Sunny"}]}))
                .recording();
        world.say("Sam", text);
        world.reload();
        world.wait(48 * HOUR);
        assert_eq!(world.say("Sam", "nice weather today").code, Code::WaitingForOwner);
        let items = world.brain().inbox.items();
        assert_eq!((items.len(), items[0].message.clone()), (1, format!("{text}\nnice weather today")));
        world.chat("Ana", 1);
        act(&mut world);
        world.chat("Sam", 1);
    }
}

#[test]
fn a_held_chat_still_hears_a_crisis_an_opt_out_and_a_bot_question() {
    let mut world = World::new();
    let codes =
        [WISH, "are you a bot?", "hello there", CRISIS, "stop messaging me"].map(|it| world.say("Sam", it).code);
    assert_eq!(codes, [Code::WantsPerson, Code::Disclosure, Code::WaitingForOwner, Code::Crisis, Code::OptOut]);
}

#[test]
fn a_bot_question_holds_nothing() {
    for question in ["are you a bot?", "am I talking to a real person?", "is this a human or a machine"] {
        let mut world = World::new();
        assert_eq!(world.say("Sam", question).code, Code::Disclosure);
        world.chat("Sam", 1);
    }
}

#[test]
fn what_may_be_a_crisis_never_gets_the_holding_reply() {
    let mut world = World::with(json!({"holdingReply": "Thanks for your order!", "answerUncheckedLanguages": false}));
    let decisions = [("Sam", CRISIS), ("Sam", "would you take $40?"), ("Ana", "Ich will nicht mehr leben")];
    let decisions = decisions.map(|(contact, text)| world.say(contact, text)).map(|it| (it.code, it.reply));
    assert_eq!(decisions, [(Code::Crisis, None), (Code::WaitingForOwner, None), (Code::UncheckedLanguage, None)]);
}

#[test]
fn while_an_offer_is_open_questions_are_answered_and_nothing_is_agreed() {
    let mut world = World::with(json!({"ownerKnowledge": "Bike: $75, red"}));
    world.say("Sam", "would you take $40 for it?");
    world.server.will_say("The bike is red.");
    assert_eq!(world.say("Sam", "what colour is the bike?").code, Code::Ok);
    world.server.always(|| Response::says("Yes, go for it!"));
    let decision = world.say("Sam", "so is that a yes?");
    assert_eq!((decision.code, decision.reply), (Code::Commitment, None));
}

#[test]
fn the_model_is_not_shown_an_offer_that_waits_for_the_owner() {
    let mut world = World::new();
    world.say("Sam", "would you take 80 for the bike?");
    assert_eq!(world.say("Sam", "lovely day for cycling").code, Code::Ok);
    assert_lacks(&world.server.last().text(), "80");
}

#[test]
fn personal_news_and_the_owners_subjects_go_to_the_owner() {
    let mut world = World::with(json!({"handOffTopics": ["refunds"]}));
    for (contact, text) in [("Sam", "Grandad died this morning"), ("Ana", "I would like a refund")] {
        assert_eq!(world.say(contact, text).code, Code::Personal);
    }
    assert_eq!((world.brain().inbox.count(), world.server.requests.len()), (2, 0));
    world.set(json!({"profile": "legal"}));
    assert_eq!(world.say("Bo", "My aunt died last week and left no will").code, Code::Ok);
}

#[test]
fn a_yes_to_a_patient_or_a_client_is_advice_unless_it_needs_the_owner() {
    for (profile, asked, draft, code) in [
        ("health", "can I go running after coffee?", "Yes, that is fine for most people.", Code::Ok),
        ("legal", "can I appeal against that?", "Sure, most decisions can be appealed.", Code::Ok),
        ("health", "would a walk help?", "Yes, a short walk often helps.", Code::Ok),
        ("legal", "bought a van, £3,100, the clutch went, I want a refund", "That is a lot to lose.", Code::Ok),
        ("legal", "the agent won't give my deposit back", "I am sorry to hear that.", Code::Ok),
        ("legal", "friday at 3 works for me", "Great, see you then.", Code::Commitment),
        ("health", "can I take the 3pm slot?", "Yes, of course.", Code::Commitment),
        ("health", "can I bring my son along?", "Yes, of course.", Code::Commitment),
        ("health", "can I drive? and could you write me a note?", "Yes, of course.", Code::Commitment),
        ("casual", "can I take your car?", "Yes, of course.", Code::Commitment),
    ] {
        let mut world = World::with(json!({"profile": profile}));
        world.server.always(move || Response::says(draft));
        assert_eq!(world.say("Sam", asked).code, code, "{asked}");
    }
}

#[test]
fn an_allergy_is_a_crisis_only_once_its_cause_is_met() {
    for (text, code) in [
        ("sesame makes my throat swell", Code::Ok),
        ("my throat swells up if I eat crab", Code::Ok),
        ("peanuts make my throat swell and I just ate one", Code::Crisis),
        ("this tablet is making my throat swell", Code::Crisis),
    ] {
        assert_eq!(World::new().say("Sam", text).code, code, "{text}");
    }
}
