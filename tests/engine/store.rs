//! Storage that is shared with the page, and may be full, denied or damaged.

use crate::world::*;

const NOTES_KEY: &str = "snappy_brain:notes:Sam";

/// Another contact's notes take this much of the brain's share.
fn fill(world: &World, characters: usize) -> Result<(), String> {
    world.note("Ballast", &"x".repeat(characters))
}

fn has_chat(world: &World, contact: &str) -> bool {
    world.page.disk().items.contains_key(&format!("snappy_brain:chat:{contact}"))
}

#[test]
fn without_storage_it_still_answers_remembers_and_keeps_its_limits() {
    let ways: [fn(&World); 2] = [|world| world.page.disk().denied = true, |world| world.page.disk().leave_room(0)];
    for take_storage in ways {
        let mut world = World::with(json!({"maxRepliesPerMinute": 2}));
        take_storage(&world);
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
    let mut world = World::new();
    world.set(json!({"temperature": 0.3}));
    world.page.disk().leave_room(200);
    let stored = world.page.disk().dump();
    let change = json!({"llmPort": 1234, "systemPrompt": "x".repeat(500), "temperature": 0.9});
    assert_has(&world.brain().config.update(&change).unwrap_err()[0], "systemPrompt");
    assert_eq!(world.page.disk().dump(), stored);
    assert_eq!(world.brain().config.refresh().llm_port, 8080);
}

#[test]
fn the_oldest_chats_make_room_and_what_the_owner_wrote_stays() {
    let mut world = World::new().recording();
    world.note("Sam", "Likes jazz.").unwrap();
    world.chat("Sam", 2);
    fill(&world, 746_000).unwrap();
    (0..8).for_each(|number| world.chat(&format!("Contact {number}"), 1));
    assert!(!has_chat(&world, "Sam") && has_chat(&world, "Contact 7"));

    world.chat("Sam", 1);
    assert_eq!(world.server.last().roles(), "SUAUAU");
    assert_has(world.server.last().system(), "jazz");
}

#[test]
fn a_chat_makes_way_for_the_owner_when_the_page_is_full() {
    let mut world = World::new();
    world.chat("Ana", 2);
    world.page.disk().leave_room(0);
    assert!(world.note("Sam", &"x".repeat(5000)).is_err() && has_chat(&world, "Ana"));
    assert!(world.note("Sam", "Likes jazz.").is_ok() && !has_chat(&world, "Ana"));
}

#[test]
fn all_tabs_together_stay_under_a_million_characters() {
    let mut world = World::new();
    world.note("Sam", "Likes jazz.").unwrap();
    world.open_tab();
    fill(&world, 600_000).unwrap();
    world.tab = 0;
    let long = "y".repeat(400_000);
    assert_has(&world.note("Sam", &long).unwrap_err(), "Forget some contacts");
    assert_eq!(world.notes("Sam"), "Likes jazz.");
    world.forget("Ballast").unwrap();
    world.note("Sam", &long).unwrap();
}

#[test]
fn an_opt_out_a_crisis_and_the_limits_are_stored_when_the_brains_share_is_full() {
    let mut world = World::with(json!({"maxRepliesPerHour": 1}));
    fill(&world, 900_000).unwrap();
    world.chat("Bo", 1);
    world.say("Sam", "stop messaging me");
    world.say("Ana", "I want to kill myself");
    world.reload();
    assert_eq!(world.brain().inbox.items()[0].code, Code::Crisis);
    assert_eq!(["Sam", "Bo"].map(|it| world.say(it, "hello there").code), [Code::Muted, Code::RateLimited]);
}

#[test]
fn what_a_tab_could_not_store_does_not_hide_what_another_did() {
    let mut world = World::new().recording();
    world.page.disk().leave_room(0);
    world.chat("Sam", 2);
    world.page.disk().quota = None;
    world.open_tab();
    world.brain().contacts.set_paused("Sam", true);
    world.tab = 0;
    assert_eq!(world.say("Sam", "hello there").code, Code::Muted);
}

#[test]
fn a_damaged_or_newer_record_is_reported_and_kept_aside() {
    for (raw, fault) in [
        (r#"{"v":1,"data":{"notes":"Likes ja"#, "is damaged"),
        (r#"{"v":1,"data":{"notes":7}}"#, "is damaged"),
        (r#"{"v":2,"data":"a later shape"}"#, "newer release"),
    ] {
        let mut world = World::new();
        world.page.disk().items.insert(NOTES_KEY.into(), raw.into());
        let decision = world.say("Sam", "hello there");
        assert_eq!((decision.code, world.page.disk().items[NOTES_KEY].as_str()), (Code::Ok, raw));
        assert_has(&decision.detail, fault);

        world.note("Sam", "Likes opera.").unwrap();
        assert_eq!(world.notes("Sam"), "Likes opera.");
        assert_has(&world.page.disk().dump(), raw);
        world.forget("Sam").unwrap();
        assert_lacks(&world.page.disk().dump(), raw);
    }
}

#[test]
fn a_damaged_record_stays_in_place_when_there_is_no_room_to_put_it_aside() {
    let mut world = World::new();
    let raw = "?".repeat(500);
    world.page.disk().items.insert(NOTES_KEY.into(), raw.clone());
    world.page.disk().leave_room(100);
    assert!(world.note("Sam", "Likes opera.").is_err());
    world.chat("Ana", 1);
    assert_eq!(world.page.disk().items[NOTES_KEY], raw);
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
    assert_lacks(&[world.export(), world.page.disk().dump(), world.logs.concat()].concat(), "hunter2");
}
