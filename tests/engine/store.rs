//! Storage that is shared with the page and other tabs, and may be full, cleared, stalled, denied or damaged.

mod accounts;
mod migration;

use crate::world::*;
use snappy_brain::store::StoreError;
use snappy_brain::time::DAY;

const NOTES_KEY: &str = "snappy_brain:notes:Sam";

/// As with the option `storage`.
fn without_database(mut world: World) -> World {
    world.has_own_storage = true;
    world.reload();
    world
}

fn break_database(world: &World, fault: Option<StoreError>) {
    world.page.disk().database.fault = fault;
}

#[test]
fn without_storage_it_still_answers_remembers_and_keeps_its_limits() {
    let ways: [fn(&World); 2] = [|world| world.page.disk().denied = true, |world| world.page.disk().leave_room(0)];
    for take_storage in ways {
        let mut world = World::with(json!({"maxRepliesPerMinute": 2}));
        take_storage(&world);
        break_database(&world, Some(StoreError::Absent));
        world.reload();
        world.chat("Sam", 2);
        assert_eq!(world.server.last().roles(), "SUAU");
        assert_eq!(world.say("Sam", "hello there").code, Code::RateLimited);
        assert_has(&world.warnings(), "until this page closes");

        assert!(world.note("Sam", "Likes jazz.").is_err() && world.notes("Sam").is_empty());
        world.brain().config.set_enabled(false);
        assert_eq!(world.say("Ana", "hello there").code, Code::Disabled);
    }
}

#[test]
fn a_settings_change_is_stored_whole_or_not_at_all() {
    for mut world in [World::new(), without_database(World::new())] {
        world.set(json!({"temperature": 0.3}));
        break_database(&world, Some(StoreError::Full));
        world.chat("Sam", 1);
        let stored = world.stored();
        world.page.disk().leave_room(200);
        let change = json!({"llmPort": 1234, "systemPrompt": "x".repeat(500), "temperature": 0.9});
        assert_has(&world.brain().config.update(&change).unwrap_err().to_string(), "full");
        assert_eq!(world.stored(), stored);
        assert_eq!(world.brain().config.refresh().llm_port, 8080);
    }
}

#[test]
fn an_opt_out_a_crisis_and_the_limits_outlast_a_full_or_cleared_local_storage() {
    for is_cleared in [false, true] {
        let mut world = World::with(json!({"maxRepliesPerHour": 1}));
        world.page.disk().quota = (!is_cleared).then_some(0);
        world.chat("Bo", 1);
        world.say("Sam", "stop messaging me");
        world.say("Ana", "I want to kill myself");
        world.page.disk().items.clear();
        world.kill();
        assert_eq!(world.brain().inbox.items()[0].code, Code::Crisis);
        assert_eq!(["Sam", "Bo"].map(|it| world.say(it, "hello there").code), [Code::Muted, Code::RateLimited]);
    }
}

#[test]
fn a_synchronous_change_outlasts_the_page_if_either_store_works() {
    let faults: [fn(&World); 2] =
        [|world| world.page.disk().leave_room(0), |world| break_database(world, Some(StoreError::Stalled))];
    for fault in faults {
        let mut world = World::new();
        fault(&world);
        world.brain().config.set_enabled(false);
        world.brain().contacts.set_paused("Ana", true);
        world.brain().facts.set_user_memory("Sam", &json!({"notes": "Likes jazz."})).unwrap();
        break_database(&world, None);
        world.kill();
        assert_eq!((world.say("Bo", "hello there").code, world.notes("Sam").as_str()), (Code::Disabled, "Likes jazz."));
        world.brain().config.set_enabled(true);
        assert_eq!(world.say("Ana", "hello there").code, Code::Muted);
        assert_lacks(&world.stored(), "journal");
    }
}

#[test]
fn a_failed_write_is_shown_rejected_where_the_caller_waits_and_tried_again() {
    for fault in [StoreError::Stalled, StoreError::Full] {
        let mut world = World::new();
        world.note("Sam", "Likes jazz.").unwrap();
        break_database(&world, Some(fault.clone()));
        assert_eq!(world.forget("Sam"), Err(fault.to_string()));
        assert_eq!(world.brain().shared.storage_status().error, Some(fault.to_string()));
        break_database(&world, None);
        world.wait(MINUTE);
        assert_lacks(&world.stored(), "jazz");
        assert_eq!(world.brain().shared.storage_status(), Default::default());
    }
}

#[test]
fn it_does_not_answer_while_it_cannot_read_who_opted_out() {
    for fault in [StoreError::Stalled, StoreError::Absent, StoreError::Failed("disk error".into())] {
        let mut world = World::new();
        world.say("Sam", "stop messaging me");
        break_database(&world, Some(fault.clone()));
        world.reload();
        let decision = world.say("Ana", "hello there");
        assert_eq!((decision.reply, world.server.requests.len()), (None, 0));
        assert_has(&decision.detail, "cannot read who opted out");
        assert_eq!(world.say("Bo", "I want to kill myself").code, Code::Crisis);

        break_database(&world, None);
        world.wait(MINUTE);
        assert_eq!(["Sam", "Ana"].map(|it| world.say(it, "good morning").code), [Code::Muted, Code::Ok], "{fault:?}");
        assert_eq!(world.brain().inbox.items().len(), 2);
    }
}

#[test]
fn three_tabs_that_write_to_one_record_at_once_lose_nothing() {
    let mut world = World::new();
    (0..2).for_each(|_| world.open_tab());
    world.page.disk().database.lag = 7;
    let mut calls = Vec::new();
    for number in 0..60 {
        world.tab = number % 3;
        let fact = snappy_brain::json::from_value(&json!({"key": format!("key{number}"), "value": "yes"})).unwrap();
        calls.push(world.start(async |brain| brain.facts.store("Sam", fact).await.is_ok()));
    }
    assert!(calls.into_iter().all(|call| world.finish(call)));
    world.page.disk().database.lag = 0;
    world.reload();
    assert_eq!(world.facts("Sam").len(), 60);
}

#[test]
fn what_a_tab_could_not_store_does_not_hide_what_another_did() {
    let mut world = without_database(World::new().recording());
    world.page.disk().leave_room(0);
    world.chat("Sam", 2);
    world.page.disk().quota = None;
    world.open_tab();
    world.brain().contacts.set_paused("Sam", true);
    world.tab = 0;
    assert_eq!(world.say("Sam", "hello there").code, Code::Muted);
}

#[test]
fn settings_and_mutes_outlast_a_database_that_is_deleted_under_the_page() {
    let mut world = World::new();
    world.set(json!({"temperature": 0.3}));
    world.note("Sam", "Likes jazz.").unwrap();
    world.say("Sam", "stop messaging me");
    world.stored();
    world.page.disk().database.items.clear();
    world.chat("Ana", 1);
    world.stored();
    world.reload();
    assert_eq!((world.brain().shared.settings().temperature, world.notes("Sam").as_str()), (0.3, ""));
    assert_eq!(world.say("Sam", "hello there").code, Code::Muted);
}

#[test]
fn thousands_of_contacts_are_all_kept_and_one_with_nothing_to_keep_costs_nothing() {
    let mut world = World::new().recording();
    for number in 0..50 {
        world.host_records(&format!("Stranger {number}"), snappy_brain::memory::Speaker::Them, "hello there");
    }
    assert_eq!(world.export().matches("hello there").count(), 50);
    assert_eq!(world.stored(), "");

    let brain = world.brain();
    for number in 0..3000 {
        brain.facts.set_user_memory(&format!("Contact {number}"), &json!({"notes": "x".repeat(500)})).unwrap();
    }
    assert!(world.page.disk().used() < 100_000, "the journal takes the host's room");
    world.reload();
    assert_eq!(world.call(async |brain| brain.contacts.list().await).len(), 3050);
}

#[test]
fn a_damaged_or_newer_record_is_reported_and_kept_aside() {
    for has_database in [false, true] {
        for (raw, fault) in [
            (r#"{"v":1,"data":{"notes":"Likes ja"#, "is damaged"),
            (r#"{"v":1,"at":1,"data":{"notes":7}}"#, "is damaged"),
            (r#"{"v":2,"data":"a later shape"}"#, "newer release"),
        ] {
            let mut world = if has_database { World::new() } else { without_database(World::new()) };
            world.page.disk().items.insert(NOTES_KEY.into(), raw.into());
            world.reload();
            assert_eq!(world.say("Sam", "hello there").code, Code::Ok);
            assert_has(&world.warnings(), fault);

            world.note("Sam", "Likes opera.").unwrap();
            assert_eq!(world.notes("Sam"), "Likes opera.");
            assert_has(&world.stored(), raw);
            world.forget("Sam").unwrap();
            assert_lacks(&world.stored(), raw);
        }
    }
}

#[test]
fn a_contact_whose_standing_is_damaged_is_not_answered() {
    let mut world = without_database(World::new());
    world.say("Sam", "stop messaging me");
    let mut disk = world.page.disk();
    disk.items.iter_mut().filter(|(key, _)| key.contains(":standing:")).for_each(|(_, raw)| raw.truncate(30));
    drop(disk);
    assert_eq!(world.say("Sam", "hello there").code, Code::Muted);
}

#[test]
fn a_damaged_record_stays_in_place_when_there_is_no_room_to_put_it_aside() {
    let mut world = without_database(World::new());
    let raw = "?".repeat(500);
    world.page.disk().items.insert(NOTES_KEY.into(), raw.clone());
    world.page.disk().leave_room(100);
    assert!(world.note("Sam", "Likes opera.").is_err());
    world.chat("Ana", 1);
    assert_eq!(world.page.disk().items[NOTES_KEY], raw);
}

#[test]
fn a_database_of_a_newer_release_is_left_alone() {
    let mut world = World::new();
    world.page.disk().database.items.insert("snappy_brain:head".into(), r#"{"v":4}"#.into());
    world.reload();
    assert_has(&world.say("Sam", "hello there").detail, "newer Snappy Brain");
    assert_eq!(world.page.disk().database.items["snappy_brain:head"], r#"{"v":4}"#);
}

#[test]
fn a_stored_setting_is_checked_like_any_other() {
    let mut world = World::new();
    world.page.disk().items.insert("snappy_brain:setting:temperature".into(), r#"{"v":1,"data":9}"#.into());
    world.reload();
    assert_eq!(world.brain().shared.settings().temperature, 0.7);
    assert_has(&world.warnings(), "temperature");
}

#[test]
fn the_owners_settings_outrank_the_hosts_whose_secrets_are_never_stored() {
    let mut world = World::new();
    world.set(json!({"temperature": 0.3}));
    let host = json!({"ai": {"temperature": 1.1, "maxTokens": 60, "apiKey": "hunter2"}, "cookies": "hunter2"});
    world.brain().config.configure(&host, &Value::Null).unwrap();
    world.chat("Sam", 1);
    let body = &world.server.last().body;
    assert_eq!((&body["temperature"], &body["max_tokens"]), (&json!(0.3), &json!(60)));
    assert_lacks(&[world.export(), world.stored(), world.logs.concat()].concat(), "hunter2");
}

#[test]
fn a_clock_that_jumps_ahead_deletes_nothing_until_it_has_held_for_a_week() {
    let mut world = World::new();
    world.set(json!({"retentionDays": 90}));
    assert_eq!(world.services.expired_before, START - 90 * DAY);
    world.set_clock(365 * DAY);
    world.reload();
    world.chat("Sam", 1);
    assert!(world.services.expired_before < START - 89 * DAY);
    (0..9).for_each(|_| world.wait(DAY));
    assert!(world.services.expired_before > START);
}
