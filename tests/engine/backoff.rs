//! Waiting: for a failing server, and no longer than the deadline.

use crate::world::*;
use snappy_brain::llm::Status;

/// The server has just failed for the tenth time in a row.
fn paused() -> World {
    let mut world = World::with(json!({"maxRetries": 0, "retryBackoffMs": 1}));
    world.server.always(Response::refused);
    for attempt in 0..10 {
        assert_eq!(world.say("Sam", &format!("hello {attempt}")).code, Code::Unreachable);
    }
    world
}

#[test]
fn nothing_is_sent_until_there_is_a_reason() {
    let mut world = World::with(json!({"learnFacts": true}));
    world.wait(HOUR);
    assert!(world.server.gets.is_empty());
    world.call(async |brain| brain.connection.check().await);
    assert_eq!((world.server.requests.len(), world.brain().status().status), (0, Status::Connected));

    let result = world.call(async |brain| brain.test_connection().await);
    assert_eq!((result.model_name.as_deref(), world.server.requests.len()), (Some("tiny"), 1));
    assert!(world.is_idle());
}

#[test]
fn a_refused_request_is_not_sent_again() {
    let mut world = World::new();
    world.server.always(|| Response::error(400, "bad request"));
    assert_eq!((world.say("Sam", "hello there").code, world.server.requests.len()), (Code::Http, 1));
}

#[test]
fn a_message_waits_out_a_backoff_if_its_deadline_allows() {
    let mut world = World::with(json!({"maxRetries": 0, "retryBackoffMs": 20_000}));
    world.server.will(Response::refused());
    world.say("Sam", "hello there");
    assert_eq!(world.say("Ana", "hello there").code, Code::Backoff);
    world.wait(10 * SECOND);
    assert_eq!(world.say("Bo", "hello there").code, Code::Ok);
    assert_eq!(world.server.gaps(), [40 * SECOND]);
}

#[test]
fn after_ten_failures_one_probe_goes_out_a_minute() {
    let mut world = paused();
    let refused = world.say("Ana", "hello there");
    assert_eq!(refused.code, Code::Backoff);
    assert_has(&refused.detail, "connection refused");

    for attempt in 0..20 {
        world.say("Ana", &format!("hello {attempt}"));
    }
    let probes = &world.server.gaps()[9..];
    assert!(probes.len() > 1 && probes.iter().all(|gap| *gap == MINUTE), "{probes:?}");
}

#[test]
fn a_probe_that_succeeds_ends_the_pause() {
    let mut world = paused();
    world.server.recover();
    world.wait(MINUTE);
    world.chat("Ana", 2);
}

#[test]
fn a_settings_change_or_a_good_connection_test_ends_the_pause() {
    let mut world = paused();
    world.server.recover();
    world.set(json!({"temperature": 0.5}));
    world.chat("Ana", 1);

    let mut world = paused();
    world.server.recover();
    assert!(world.call(async |brain| brain.test_connection().await).success);
    world.chat("Ana", 1);
}

#[test]
fn a_retry_goes_to_the_endpoint_that_is_set_by_then() {
    let mut world = World::with(json!({"retryBackoffMs": 10_000}));
    world.server.will(Response::refused());
    let reply = world.send("Sam", "hello there");
    world.wait(SECOND);
    world.set(json!({"llmPort": 11434}));
    assert_eq!(world.finish(reply).code, Code::Ok);
    assert_eq!(world.server.last().url, "http://localhost:11434/v1/chat/completions");
    assert_eq!(world.server.gaps(), [SECOND]);
}

#[test]
fn one_deadline_covers_a_body_that_trickles() {
    let mut world = World::new();
    world.server.will(Response::streams(&Dice(1).words(60)).paced(SECOND));
    let decision = world.say("Sam", "hello there");
    assert_eq!((decision.code, decision.trace.total_ms), (Code::Timeout, 30 * SECOND));
    assert!(world.is_idle());
}

#[test]
fn the_deadline_covers_the_retries() {
    let mut world = World::with(json!({"maxRetries": 100}));
    world.server.always(|| Response::error(500, "broken").after(3 * SECOND));
    assert!(world.say("Sam", "hello there").trace.total_ms <= 30 * SECOND);
    assert_eq!(world.server.requests.len(), 4);
}

#[test]
fn setting_the_clock_moves_no_deadline() {
    for jump in [HOUR, -HOUR] {
        let mut world = World::new();
        world.server.will(Response::silence());
        let reply = world.send("Sam", "hello there");
        world.set_clock(jump);
        assert_eq!(world.finish(reply).trace.total_ms, 30 * SECOND);
    }
}

#[test]
fn the_mailbox_is_answered_before_its_host_stops_polling() {
    let mut world = World::with(json!({"requestTimeoutMs": 120_000}));
    world.server.will(Response::says("Too late").after(40 * SECOND));
    let reply = world.submit(message("Sam", "hello there"), &host::Mailbox);
    let decision = world.finish(reply);
    assert!(decision.code == Code::Timeout && decision.trace.total_ms < 30 * SECOND);
    assert!(world.brain().contacts.sent().is_empty());
}
