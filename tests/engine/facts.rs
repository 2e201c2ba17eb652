//! Deleted means gone, and locked means locked. What a contact states is learned in the end.

use crate::world::*;
use snappy_brain::facts::book::FactSource;
use snappy_brain::memory::Speaker::{Me, Them};

const PASSPHRASE: &str = "correct horse";

/// The model proposes each of these values, whatever it is asked.
fn learning(values: &'static [&'static str]) -> World {
    let (mut world, mut dice) = (World::with(json!({"learnFacts": true})), Dice(3));
    let facts: Vec<_> = values.iter().map(|value| json!({"key": "fact", "value": value})).collect();
    world.server.model = Box::new(move |request| match request.body.get("response_format") {
        Some(_) => Response::says(&json!({"facts": facts}).to_string()),
        None => Response::says(&dice.words(5)),
    });
    world
}

fn tell(world: &mut World, text: &str) {
    assert_eq!(world.say("Sam", text).code, Code::Ok, "{text}");
    world.wait(2 * MINUTE);
}

fn delete(world: &mut World, key: &str) {
    assert!(world.brain().facts.delete("Sam", key, None).unwrap());
}

#[test]
fn a_deleted_fact_leaves_with_its_earlier_values_and_their_messages() {
    for profile in ["casual", "health"] {
        let mut world = learning(&["York", "Leeds"]);
        world.set(json!({"profile": profile}));
        tell(&mut world, "I live in York\nthe garden is lovely");
        tell(&mut world, "I moved to Leeds");
        world.brain().facts.set_summary("Sam", "Old friend. Lives in Leeds.").unwrap();
        let corrected = world.preview("Sam", "where do I live?");
        assert_has(&corrected, "I moved to Leeds");
        assert_lacks(&corrected, "York");

        delete(&mut world, "city");
        world.reload();
        for exchanges in [0, 15] {
            world.chat("Sam", exchanges);
            let prompt = world.preview("Sam", "where do I live, and is the garden lovely?");
            ["York", "Leeds"].iter().for_each(|city| assert_lacks(&prompt, city));
            ["Old friend.", "the garden is lovely"].iter().for_each(|kept| assert_has(&prompt, kept));
        }
    }
}

#[test]
fn a_deleted_fact_that_is_stated_again_is_known_again() {
    let mut world = learning(&["York"]);
    tell(&mut world, "I live in York");
    delete(&mut world, "city");
    world.wait(SECOND);
    tell(&mut world, "as ever, I'm living in York");
    assert_eq!(world.facts("Sam"), ["city=York"]);
    assert_has(&world.preview("Sam", "hello there"), "living in York");
}

#[test]
fn a_locked_fact_leaves_with_every_line_that_states_it_until_it_is_unlocked() {
    for passphrase_comes_first in [true, false] {
        let mut world = learning(&["asthma"]);
        world.set(json!({"profile": "health"}));
        if passphrase_comes_first {
            world.unlock(PASSPHRASE).unwrap();
        }
        tell(&mut world, "I have asthma");
        tell(&mut world, "the pollen is bad for my asthma");
        world.unlock(PASSPHRASE).unwrap();
        world.reload();
        assert_lacks(&world.preview("Sam", "can I run?"), "asthma");
        world.unlock(PASSPHRASE).unwrap();
        assert_has(&world.preview("Sam", "can I run?"), "I have asthma");
    }
}

#[test]
fn a_secret_of_the_owners_writing_is_marked_only_where_the_chat_holds_it() {
    let mut world = World::new().recording();
    world.host_records("Sam", Them, "the diabetes is back");
    world.host_records("Sam", Me, "sorry to hear that");
    world.unlock(PASSPHRASE).unwrap();
    world.store_fact("Ana", json!({"key": "pin", "value": "4821", "sensitive": true})).unwrap();
    world.store_fact("Sam", json!({"key": "health", "value": "type 2 diabetes", "sensitive": true})).unwrap();
    world.brain().facts.lock();
    assert_lacks(&world.preview("Sam", "hello there"), "diabetes");
    assert!(!world.brain().facts.withheld("Ana").hides("4821", 0));
}

#[test]
fn a_sensitive_fact_stated_while_locked_is_learned_after_unlocking() {
    for reloads in [false, true] {
        let mut world = learning(&["asthma", "Leeds"]);
        world.unlock(PASSPHRASE).unwrap();
        world.brain().facts.lock();
        tell(&mut world, "I live in Leeds and I have asthma");
        assert_eq!(world.facts("Sam"), ["city=Leeds"]);
        assert_has(&world.warnings(), "until you unlock");
        if reloads {
            world.reload();
        }
        let asked = world.server.requests.len();
        world.wait(10 * MINUTE);
        assert_eq!(world.server.requests.len(), asked);
        world.unlock(PASSPHRASE).unwrap();
        world.wait(MINUTE);
        assert_eq!(world.facts("Sam"), ["city=Leeds", "condition=asthma"]);
    }
}

#[test]
fn a_forgotten_passphrase_is_reset_at_the_price_of_the_locked_facts() {
    let mut world = learning(&["asthma", "Leeds"]);
    world.unlock(PASSPHRASE).unwrap();
    tell(&mut world, "I live in Leeds\nI have asthma");
    world.reload();
    assert_eq!(world.brain().facts.reset_passphrase().unwrap(), 1);
    assert_eq!(world.facts("Sam"), ["city=Leeds"]);
    assert_lacks(&world.preview("Sam", "hello there"), "asthma");
    assert_eq!(world.unlock("another one"), Ok(()));
}

#[test]
fn a_fact_that_is_marked_sensitive_keeps_its_quote_and_still_updates() {
    let mut world = learning(&["York", "Leeds"]);
    world.unlock(PASSPHRASE).unwrap();
    tell(&mut world, "I live in York");
    world.store_fact("Sam", json!({"key": "city", "value": "York", "sensitive": true})).unwrap();
    let fact = world.brain().facts.list("Sam", None, None).remove(0);
    assert_eq!((fact.quote.as_deref(), fact.source), (Some("I live in York"), FactSource::UserStated));
    tell(&mut world, "I moved to Leeds");
    assert_eq!(world.facts("Sam"), ["city=Leeds"]);
    world.brain().facts.lock();
    let prompt = world.preview("Sam", "hello there");
    ["York", "Leeds"].iter().for_each(|city| assert_lacks(&prompt, city));
}

#[test]
fn learning_is_tried_again_after_a_failure_or_a_reload_and_then_no_more() {
    for reloads in [false, true] {
        let mut world = learning(&["Leeds"]);
        world.say("Sam", "I live in Leeds");
        world.server.will(Response::error(500, "out of memory")).will(Response::refused());
        if reloads {
            world.reload();
        }
        world.wait(MINUTE);
        assert_eq!(world.facts("Sam"), ["city=Leeds"]);
        world.reload();
        assert!(world.is_idle());
    }
}

#[test]
fn a_lesson_that_comes_late_does_not_undo_a_later_one() {
    let mut world = learning(&["York", "Leeds"]);
    world.say("Sam", "I live in York");
    for _ in 0..3 {
        world.server.will(Response::error(500, "out of memory"));
    }
    world.wait(10 * SECOND);
    tell(&mut world, "I moved to Leeds");
    assert_eq!(world.facts("Sam"), ["city=Leeds"]);
}

#[test]
fn a_fact_is_taken_back_unless_the_owner_wrote_it() {
    let mut world = learning(&["Acme"]);
    tell(&mut world, "I work at Acme");
    world.store_fact("Sam", json!({"key": "city", "value": "York"})).unwrap();
    tell(&mut world, "I no longer work at Acme, and I don't live in York anymore");
    assert_eq!(world.facts("Sam"), ["city=York"]);
    assert_lacks(&world.preview("Sam", "hello there"), "I work at Acme");
}

#[test]
fn what_is_past_passing_or_someone_elses_leaves_the_present_fact() {
    let mut world = learning(&["Leeds", "York"]);
    tell(&mut world, "I live in Leeds");
    for text in ["I moved to York in 2009", "I'm living in York for the summer", "> I live in York\nwho wrote that"] {
        tell(&mut world, text);
        assert_eq!(world.facts("Sam"), ["city=Leeds"], "{text}");
    }
}

#[test]
fn news_that_is_handed_off_still_takes_a_fact_back() {
    let mut world = World::with(json!({"learnFacts": true}));
    world.store_fact("Sam", json!({"key": "employer", "value": "Acme", "source": "user_stated"})).unwrap();
    assert_eq!(world.say("Sam", "I got laid off from Acme").code, Code::Personal);
    world.wait(SECOND);
    assert!(world.facts("Sam").is_empty() && world.server.requests.is_empty());
}
