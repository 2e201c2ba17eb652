//! Reading the next prompt's start while the server is idle.

use crate::world::*;

fn warming(more: Value) -> World {
    let mut config = json!({"prewarm": true});
    config.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    World::with(config)
}

fn is_warming(request: &Request) -> bool {
    request.body["max_tokens"] == 1
}

fn warmings(world: &World) -> usize {
    world.server.requests.iter().filter(|request| is_warming(request)).count()
}

fn start(request: &Request) -> Vec<(&str, &str)> {
    request.turns().split_last().unwrap().1.to_vec()
}

fn on_ollama(world: &mut World, running: Value) {
    world.server.pages.push(("/api/ps", json!({"models": running})));
}

#[test]
fn every_reply_finds_its_start_read_also_when_a_block_of_history_leaves() {
    for mut world in [warming(json!({})), warming(json!({})).recording()] {
        world.chat("Sam", 14);
        assert_eq!(warmings(&world), 13);
        for pair in world.server.requests[1..].chunks(2) {
            assert_eq!(start(&pair[0]), start(&pair[1]));
        }
    }
}

#[test]
fn a_host_that_records_late_does_not_spoil_it() {
    let mut world = warming(json!({})).recording();
    world.chat("Sam", 2);
    let reply = world.decide(message("Sam", "how was the concert")).reply.unwrap();
    world.wait(8 * SECOND);
    world.host_sends("Sam", "how was the concert", &reply);
    world.chat("Sam", 1);
    let [.., warming, next] = world.server.requests.as_slice() else { panic!("too few requests") };
    assert!(is_warming(warming));
    assert_eq!(start(warming), start(next));
}

#[test]
fn it_is_sent_once_per_change_and_only_shortly_after_a_reply() {
    let mut world = warming(json!({}));
    world.chat("Sam", 1);
    world.wait(MINUTE);
    world.set(json!({"temperature": 0.5}));
    world.wait(MINUTE);
    assert_eq!(warmings(&world), 1);

    world.set(json!({"systemPrompt": "Be brief."}));
    world.wait(HOUR);
    assert_has(world.server.last().system(), "Be brief.");
    world.set(json!({"systemPrompt": "Be kind."}));
    world.wait(HOUR);
    assert_eq!(warmings(&world), 2);
    assert!(world.is_idle());
}

#[test]
fn it_gives_way_to_a_message_at_once() {
    let mut world = warming(json!({}));
    world.server.will_say("Very loud").will(Response::silence());
    world.chat("Sam", 2);
    assert_eq!(world.server.requests[1].closed, Some(world.server.requests[2].at));
}

#[test]
fn with_one_slot_learning_waits_for_a_pause_and_the_start_is_then_read_again() {
    let mut world = warming(json!({"learnFacts": true}));
    on_ollama(&mut world, json!([{"name": "tiny"}]));
    world.say("Sam", "I live in Leeds now");
    world.wait(MINUTE);
    assert_eq!(world.server.requests.iter().map(is_warming).collect::<Vec<_>>(), [false, true, false, true]);
    assert!(world.server.gaps()[1] > 5 * SECOND);
}

#[test]
fn with_several_slots_it_follows_the_learning_of_a_fact() {
    let mut world = warming(json!({"learnFacts": true}));
    world.say("Sam", "I live in Leeds now");
    world.wait(MINUTE);
    assert_eq!(world.server.requests.iter().map(is_warming).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn it_never_loads_a_model() {
    let mut world = warming(json!({"modelName": "tiny"}));
    on_ollama(&mut world, json!([]));
    world.chat("Sam", 2);
    world.wait(MINUTE);
    assert_eq!(warmings(&world), 0);
}

#[test]
fn its_failure_is_not_retried_shown_or_held_against_the_next_reply() {
    let mut world = warming(json!({}));
    world.server.will_say("Very loud").will(Response::error(500, "broken"));
    world.chat("Sam", 1);
    world.wait(MINUTE);
    assert_eq!((warmings(&world), world.brain().status().code), (1, None));
    assert_eq!(world.say("Sam", "how was the concert").trace.total_ms, 100);
}
