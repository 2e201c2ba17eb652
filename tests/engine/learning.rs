//! Facts and summaries, which are worked out while the model has nothing else to do.

use crate::world::*;
use snappy_brain::memory::Speaker::{Me, Them};

const NEWS: &str = "I live in Leeds";
const SUMMARY: &str = "The contact's greyhound Biscuit had surgery.";

fn city(value: &str) -> Response {
    Response::says(&json!({"facts": [{"key": "city", "value": value}]}).to_string())
}

/// Sam's news has had its reply, and nothing has been learned from it yet.
fn after_news() -> World {
    let mut world = World::with(json!({"learnFacts": true}));
    world.say("Sam", NEWS);
    assert_eq!(world.server.requests.len(), 1);
    world
}

/// The host has a chat that is long enough for a summary.
fn long_chat() -> World {
    let (mut world, mut dice) = (World::with(json!({"learnFacts": true})).recording(), Dice(7));
    world.host_records("Sam", Them, "my greyhound Biscuit had surgery");
    for from in [Me, Them].into_iter().cycle().take(51) {
        world.host_records("Sam", from, &dice.words(3));
    }
    world.server.model = Box::new(move |request| match request.system().starts_with("Summarize") {
        true => Response::says(SUMMARY),
        false => Response::says(&dice.words(5)),
    });
    world
}

fn summaries_asked(world: &World) -> usize {
    world.server.requests.iter().filter(|request| request.system().starts_with("Summarize")).count()
}

#[test]
fn a_fact_is_learned_after_the_reply_and_corrected_later() {
    let mut world = after_news();
    world.server.will(city("Leeds"));
    world.say("Sam", "I moved to York");
    assert_has(world.server.last().system(), "city: \"Leeds\"");
    world.server.will(city("York"));
    world.wait(MINUTE);
    world.reload();
    let fact = world.brain().facts.list("Sam", None, None).remove(0);
    assert_eq!((fact.value.as_str(), fact.quote.as_deref()), ("York", Some("I moved to York")));
    assert_eq!(fact.superseded, ["Leeds"]);
}

#[test]
fn the_model_is_not_asked_when_there_is_nothing_to_learn_or_learning_is_off() {
    for (learns, text) in [(true, "hello there"), (false, NEWS)] {
        let mut world = World::with(json!({"learnFacts": learns}));
        world.say("Sam", text);
        world.wait(SECOND);
        assert!(world.is_idle() && world.server.requests.len() == 1);
    }
}

#[test]
fn what_the_contact_never_said_or_the_owner_wrote_otherwise_is_not_learned() {
    let mut world = after_news();
    world.server.will(city("Paris"));
    world.wait(MINUTE);
    assert!(world.facts("Sam").is_empty());

    let mut world = after_news();
    world.store_fact("Sam", json!({"key": "city", "value": "Hull"})).unwrap();
    world.server.will(city("Leeds"));
    world.wait(MINUTE);
    assert_eq!(world.facts("Sam"), ["city=Hull"]);
}

#[test]
fn learning_gives_way_to_a_reply_and_is_taken_up_again() {
    let mut world = after_news();
    world.server.will(city("Leeds").after(20 * SECOND)).will_say("Hello!").will(city("Leeds"));
    assert_eq!(world.say("Ana", "hello there").trace.total_ms, 0);
    assert_eq!(world.server.requests[1].closed, Some(world.server.requests[2].at));
    world.wait(MINUTE);
    assert_eq!((world.facts("Sam"), world.facts("Ana").len()), (vec!["city=Leeds".into()], 0));
}

#[test]
fn a_slow_summary_waits_for_a_lull_and_holds_up_no_fact() {
    let mut world = long_chat();
    let mut dice = Dice(9);
    world.server.model = Box::new(move |request| match request.body.get("response_format") {
        _ if request.system().starts_with("Summarize") => Response::says(SUMMARY).after(25 * SECOND),
        Some(_) => city("Leeds"),
        None => Response::says(&dice.words(5)),
    });
    world.chat("Sam", 8);
    world.say("Sam", NEWS);
    assert_eq!((world.facts("Sam"), world.brain().facts.summary("Sam")), (vec![], String::new()));
    world.wait(SECOND);
    assert_eq!(world.facts("Sam"), ["city=Leeds"]);
    world.wait(2 * MINUTE);
    assert_eq!((world.brain().facts.summary("Sam").as_str(), summaries_asked(&world)), (SUMMARY, 3));
}

#[test]
fn a_failure_in_the_background_delays_no_reply() {
    let mut world = after_news();
    world.server.will(Response::busy_for(600.0));
    assert_eq!(world.say("Sam", "hello there").code, Code::Ok);
}

#[test]
fn nothing_is_learned_about_a_contact_who_was_forgotten_meanwhile() {
    for in_another_tab in [false, true] {
        let mut world = after_news();
        world.server.will(city("Leeds").after(5 * SECOND));
        world.wait(SECOND);
        if in_another_tab {
            world.open_tab();
        }
        world.forget("Sam").unwrap();
        world.wait(MINUTE);
        assert_lacks(&world.page.disk().dump(), "Leeds");
    }
}

#[test]
fn a_summary_is_rare_and_enters_the_prompt_only_as_history_leaves_it() {
    let mut world = long_chat();
    world.chat("Sam", 8);
    assert_eq!((world.brain().facts.summary("Sam").as_str(), summaries_asked(&world)), (SUMMARY, 1));
    world.server.requests.retain(|request| !request.system().starts_with("Summarize"));
    let requests = &world.server.requests;
    let first = requests.iter().position(|request| request.system().contains(SUMMARY)).unwrap();
    assert!(requests[first].turns().len() < requests[first - 1].turns().len());
    assert!(requests[first..].iter().all(|request| request.system() == requests[first].system()));
}

#[test]
fn the_owners_summary_is_never_refreshed() {
    let mut world = long_chat();
    world.brain().facts.set_summary("Sam", "Old school friend.").unwrap();
    world.chat("Sam", 2);
    assert_has(world.server.last().system(), "Old school friend.");
    assert_eq!(summaries_asked(&world), 0);
}
