//! Rate limits and single replies, across reloads, tabs and a clock that is set.

use crate::world::*;
use snappy_brain::engine::Engine;

fn limited() -> World {
    World::with(json!({"maxRepliesPerMinute": 2, "maxRepliesPerHour": 3}))
}

/// How many of three contacts, writing at once, get a reply.
fn rush(world: &mut World) -> usize {
    let text = Dice(world.now().wall as u64 + world.tab as u64).words(3);
    let replies = ["Sam", "Ana", "Bo"].map(|contact| world.send(contact, &text));
    let codes = replies.map(|reply| world.finish(reply).code);
    assert!(codes.iter().all(|code| matches!(code, Code::Ok | Code::RateLimited)), "{codes:?}");
    codes.iter().filter(|code| **code == Code::Ok).count()
}

/// Two tabs that have been open for a while, acting in the first.
fn two_tabs(mut world: World) -> World {
    world.open_tab();
    world.wait(SECOND);
    world.tab = 0;
    world
}

#[test]
fn a_place_within_the_limits_is_reserved_before_the_model_is_asked() {
    let mut world = limited();
    assert_eq!((rush(&mut world), world.server.requests.len()), (2, 2));
    world.wait(MINUTE);
    assert_eq!(rush(&mut world), 1);
    world.wait(HOUR);
    assert_eq!(rush(&mut world), 2);
}

#[test]
fn a_failed_reply_gives_its_place_back() {
    let mut world = limited();
    world.server.will(Response::error(400, "no"));
    world.say("Kit", "hello there");
    assert_eq!(rush(&mut world), 2);
}

#[test]
fn the_limits_hold_across_a_reload_and_across_tabs() {
    let mut world = limited();
    rush(&mut world);
    world.reload();
    assert_eq!(rush(&mut world), 0);
    world.open_tab();
    assert_eq!(rush(&mut world), 0);
    world.wait(MINUTE);
    assert_eq!(rush(&mut world), 1);
}

#[test]
fn a_clock_set_back_neither_lifts_the_limits_nor_prolongs_them() {
    for reloads in [false, true] {
        let mut world = limited();
        rush(&mut world);
        world.set_clock(-24 * HOUR);
        if reloads {
            world.reload();
        }
        assert_eq!(rush(&mut world), 0);
        world.wait(HOUR);
        assert_eq!(rush(&mut world), 2);
    }
}

#[test]
fn the_count_of_a_closed_tab_is_cleared_away_after_an_hour() {
    let mut world = World::new();
    for _ in 0..3 {
        world.reload();
        world.chat("Sam", 1);
    }
    world.wait(HOUR);
    world.chat("Sam", 1);
    assert_eq!(world.stored().matches("\"working\":").count(), 2, "one record, in both stores");
}

#[test]
fn two_tabs_send_one_reply() {
    for lacks_locks in [false, true] {
        for lag in [0, 50, 5 * SECOND] {
            let mut world = two_tabs(World::new());
            world.services.lacks_locks = lacks_locks;
            let first = world.send("Sam", "hello there");
            world.wait(lag);
            world.tab = 1;
            let second = world.send("Sam", "hello there");
            assert_eq!([first, second].map(|reply| world.finish(reply).code), [Code::Ok, Code::Duplicate]);
            assert_eq!(world.services.archived("Sam").len(), 2);
        }
    }
}

#[test]
fn two_tabs_send_one_reply_while_the_clock_is_set_back() {
    let mut world = two_tabs(World::new());
    world.services.lacks_locks = true;
    world.set_clock(-HOUR);
    let replies = [0, 1].map(|tab| {
        world.tab = tab;
        world.send("Sam", "hello there")
    });
    world.set_clock(-SECOND);
    assert_eq!(replies.map(|reply| world.finish(reply).code), [Code::Ok, Code::Duplicate]);
}

#[test]
fn a_message_whose_tab_was_reloaded_in_mid_reply_is_answered_after_all() {
    for lacks_locks in [false, true] {
        let mut world = World::new();
        world.services.lacks_locks = lacks_locks;
        world.send("Sam", "hello there");
        world.wait(50);
        world.reload();
        assert_eq!(world.say("Sam", "hello there").code, Code::Ok);
    }
}

#[test]
fn two_tabs_lose_none_of_each_others_writes() {
    let mut world = two_tabs(World::new());
    world.set(json!({"temperature": 0.3}));
    world.note("Sam", "Likes jazz.").unwrap();
    world.say("Sam", "I passed my exam");
    world.tab = 1;
    world.set(json!({"maxTokens": 99}));
    world.brain().facts.set_user_memory("Sam", &json!({"facts": ["Works nights"]})).unwrap();
    world.say("Sam", "and I got the job");
    world.tab = 0;
    world.chat("Sam", 1);
    let request = world.server.last();
    assert_eq!((&request.body["temperature"], &request.body["max_tokens"]), (&json!(0.3), &json!(99)));
    ["jazz", "nights", "my exam", "the job"].iter().for_each(|part| assert_has(&request.text(), part));
}

#[test]
fn the_owner_can_stop_a_reply_from_another_tab() {
    type Interruption = fn(&Engine);
    let interruptions: [(Interruption, Code); 3] = [
        (|brain| brain.config.set_enabled(false), Code::Disabled),
        (|brain| brain.contacts.set_paused("Sam", true), Code::Muted),
        (|brain| brain.contacts.record_owner_message("Sam", "hi, it's me"), Code::OwnerActive),
    ];
    for (interrupt, code) in interruptions {
        let mut world = two_tabs(World::new());
        world.server.will(Response::says("Very loud").after(5 * SECOND));
        let reply = world.send("Sam", "how was the concert");
        world.tab = 1;
        interrupt(&world.brain());
        assert_eq!(world.finish(reply).code, code);
    }
}
