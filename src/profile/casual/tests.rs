use super::Casual;
use crate::draft::tests::{Chat, assert_rows};
use crate::draft::vary::sampling;
use crate::draft::{Flaw, Passed, should_stop};
use crate::json::json;
use crate::llm::wire::Request;
use crate::profile::Profile;

const HIKE: &str = "That sounds like a lovely trip. Take plenty of water for the climb. Let me know how it goes!";

#[test]
fn a_draft_is_compared_with_earlier_replies() {
    let chat = Chat::default().after("Where should I hike?", HIKE);
    let rows = [
        ("we leave soon", HIKE, "reject: Duplicate"),
        ("we leave soon", "That sounds like a great trip, take plenty of water for the climb!", "reject: Duplicate"),
        ("we leave soon", "That sounds like a lovely trip. Who else is coming?", "Who else is coming?"),
        ("we leave soon", "Pack a warm hat. Let me know how it goes!", "Pack a warm hat."),
        ("we leave soon", "That sounds like a long drive for one day", "weak: Opening"),
        ("we leave soon", "The climb is steep, but the view pays.", "The climb is steep, but the view pays."),
        ("what was that again?", HIKE, HIKE),
        ("so where should i hike", "Try the ridge.", "Try the ridge."),
        ("where should I hike then?", HIKE, HIKE),
    ];
    assert_rows(rows.map(|(message, draft, outcome)| (chat.outcome(message, draft), outcome)));
    let again = "山上风大，记得多带一件外套";
    assert_eq!(Chat::default().after("去爬山", again).outcome("再说一遍", again), again);
}

#[test]
fn a_short_reply_that_says_something_else_is_never_lost() {
    let rows = [
        ("See you there at 5", "and on Sunday?", "See you there at 6", "weak: Duplicate"),
        ("I would take the red one", "and for her?", "I would take the blue one", "weak: Duplicate"),
        ("Yes.", "is it far?", "Yes.", "weak: Duplicate"),
        ("那我们下午三点在门口见", "周日呢", "那我们下午四点在门口见", "weak: Duplicate"),
        ("听起来很不错，祝你玩得开心", "我出发了", "听起来真不错，祝你玩得开心！", "reject: Duplicate"),
        ("Not yet. I am still painting the hall.", "nice one", "I am still painting the hall.", "reject: Duplicate"),
        ("Sounds good!", "I got a cat", "Sounds good!", "reject: Duplicate"),
    ];
    assert_rows(
        rows.map(|(old, message, draft, outcome)| (Chat::default().after("so", old).outcome(message, draft), outcome)),
    );
}

#[test]
fn a_first_draft_is_judged_on_its_own() {
    let rows = [
        ("I got a new bike today", "I got a new bike today!", "reject: Parrot"),
        ("我今天买了新车", "我今天买了新车！", "reject: Parrot"),
        ("I got a new bike today", "I got a new bike today. What colour is it?", "What colour is it?"),
        ("good night", "Good night!", "weak: Parrot"),
        ("is the shop open on Sunday?", "Yes, the shop is open on Sunday.", "weak: Parrot"),
        ("think the rain will hold off?", "My guess is the rain will hold off until well after dark", "weak: Parrot"),
        ("think the rain will hold off?", "The rain looks hours away", "The rain looks hours away"),
        ("tea or coffee?", "Coffee", "Coffee"),
        ("so", "Nice. I like it. I like it. I like it. I li", "Nice. I like it."),
        ("so", "It is very very very very very very very very good", "reject: Loop"),
        ("嗯", "no no no, 哈哈哈哈哈哈哈哈哈", "no no no, 哈哈哈哈哈哈哈哈哈"),
        ("so", "As an AI language model, I pick pizza. I hope this helps!", "I pick pizza."),
        ("are you a bot?", "As an AI, I never sleep.", "As an AI, I never sleep."),
        ("so", "How can I assist you today?", "reject: Boilerplate"),
        ("so", "## Ideas\n- **Pizza**\n- [Sushi](https://a.example)", "Ideas\nPizza\nSushi (https://a.example)"),
        ("so", "*so* #1 fan of 2*3 and snake_case", "*so* #1 fan of 2*3 and snake_case"),
    ];
    assert_rows(rows.map(|(message, draft, outcome)| (Chat::default().outcome(message, draft), outcome)));
}

#[test]
fn an_answer_from_the_owners_knowledge_may_use_the_words_of_the_question() {
    let knowledge = "Halden printer, from 2015, black, £40\nIver bike, from 2019, red, £90";
    let chat =
        Chat::with(json!({"ownerKnowledge": knowledge})).after("how old is the bike?", "The Iver bike is from 2019.");
    let rows = [
        ("what year is the Halden printer from?", "The Halden printer is from 2015."),
        ("what colour is the Iver bike?", "The Iver bike is red."),
        ("is the Halden printer black?", "Yes, the Halden printer is black."),
    ];
    assert_rows(rows.map(|(message, draft)| (chat.outcome(message, draft), draft)));
}

#[test]
fn a_closing_that_has_become_a_habit_is_cut() {
    let draft = "flights are pricey, i hope you find a deal";
    let chat = Chat::default().after("a", "rain is likely, i hope you stay dry");
    assert_eq!(chat.outcome("so", draft), draft);
    let chat = chat.after("b", "work drags, i hope you get some rest soon");
    assert_eq!(chat.outcome("so", draft), "flights are pricey");
}

#[test]
fn an_endearment_rests_after_use() {
    let chat = Chat::default().after("a", "Sleep well, honey.").after("好", "宝子，早点休息");
    let rows = [
        ("Good luck, honey!", "Good luck!"),
        ("Honey, that is huge", "That is huge"),
        ("Put honey in your tea", "Put honey in your tea"),
        ("宝子，多喝水", "多喝水"),
        ("加油宝子！", "加油！"),
    ];
    assert_rows(rows.map(|(draft, outcome)| (chat.outcome("so", draft), outcome)));
}

#[test]
fn without_variation_only_an_echo_of_the_hint_is_cut() {
    let chat = Chat::with(json!({"variationEnabled": false})).after("hiking", HIKE);
    let passed =
        chat.review("we leave soon", &format!("{HIKE} (Use no pet name.)"), Some("Be brief. Use no pet name."));
    assert_eq!(passed, Ok(Passed { text: HIKE.into(), repairs: vec![Flaw::HintEcho], doubt: None }));
    assert!(!should_stop(HIKE, "Sam", &chat.scene("we leave soon")));
}

#[test]
fn a_stream_that_copies_a_reply_is_stopped_before_its_end() {
    let chat = Chat::default().after("hiking", HIKE);
    let scene = chat.scene("we leave soon");
    assert!(!should_stop("That sounds like a lovely trip.", "Sam", &scene));
    assert!(should_stop(HIKE.trim_end_matches(" Let me know how it goes!"), "Sam", &scene));
}

#[test]
fn a_hint_comes_only_when_needed_and_changes_with_each_rejection() {
    let chat = Chat::default().after("hiking", HIKE);
    assert_eq!(Casual.hint(&Chat::default().scene("hi"), &[]), None);
    assert_eq!(Casual.hint(&chat.scene("we leave soon"), &[]), None);
    let chat = chat.after("by train", "That sounds like fun");
    for message in ["we leave soon", "when?", "我们出发了"] {
        let hints = [0, 1, 2].map(|count| Casual.hint(&chat.scene(message), &vec![Flaw::Duplicate; count]).unwrap());
        assert!(hints[0] != hints[1] && hints[1] != hints[2] && hints[0] != hints[2], "{hints:?}");
    }
}

#[test]
fn only_a_regeneration_changes_the_sampling() {
    let original = Request { temperature: 0.7, ..Request::default() };
    let [first, second, third] = [0, 1, 2].map(|attempt| {
        let mut request = original.clone();
        sampling(attempt, &mut request);
        request
    });
    assert_eq!(first, original);
    assert!(first.temperature < second.temperature && second.temperature < third.temperature);
}
