//! What release fa1285a left in localStorage moves to the database.

use crate::world::*;
use snappy_brain::json::parse;

const RELEASED: &str = include_str!("../../fixtures/storage/released-fa1285a.json");

fn old_keys() -> Vec<(String, String)> {
    let fixture = parse(RELEASED).unwrap();
    let items = fixture["localStorage"].as_object().unwrap().iter().filter(|(key, _)| key.starts_with("snappy_brain:"));
    items.map(|(key, raw)| (key.clone(), raw.as_str().unwrap().into())).collect()
}

/// The release has been used, and this version is yet to be loaded.
fn released(since: Millis) -> World {
    let mut world = World::new();
    world.set_clock(1_798_219_570_000 - START + since);
    world.page.disk().items.extend(old_keys());
    world
}

fn remaining(world: &World) -> Vec<String> {
    let is_left = |key: &String| world.page.disk().items.contains_key(key) && !key.contains(":tab:");
    old_keys().into_iter().map(|(key, _)| key).filter(is_left).collect()
}

#[track_caller]
fn assert_whole(world: &mut World) {
    let brain = world.brain();
    assert_eq!(
        (brain.shared.settings().temperature, brain.facts.summary("Sam").as_str()),
        (0.3, "We talked about dogs.")
    );
    assert_eq!(
        (world.notes("小明").as_str(), world.facts("Sam")[0].as_str()),
        ("line one\nline \"two\"", "city=Leeds")
    );
    assert_eq!((brain.inbox.items().len(), brain.facts.cases("Ana").len(), world.facts("Sam").len()), (2, 1, 2));
    assert_eq!(["Ex", "Ex 🌸", "Boss"].map(|it| world.say(it, "hello there").code), [Code::Muted; 3]);
}

#[test]
fn all_of_it_opens_and_the_old_keys_go() {
    let mut world = released(2 * HOUR);
    world.reload();
    assert_eq!((remaining(&world), world.warnings()), (vec![], String::new()));
    assert_lacks(&world.stored(), "\"details\"");
    world.page.disk().items.clear();
    world.reload();
    assert_whole(&mut world);
}

#[test]
fn a_migration_that_is_cut_off_at_any_step_goes_on_at_the_next_load() {
    for steps in 0..30 {
        let mut world = released(2 * HOUR);
        world.page.disk().database.lag = 1;
        world.kill();
        world.wait(steps);
        if steps < 6 {
            assert_eq!(remaining(&world).len(), old_keys().len() - 1, "a key went before it was read back");
        }
        world.page.disk().database.lag = 0;
        world.kill();
        assert_whole(&mut world);
        assert_eq!(remaining(&world), [""; 0], "after {steps} steps");
    }
}

#[test]
fn a_database_that_stalls_at_any_request_costs_nothing() {
    for requests in 0..5 {
        let mut world = released(2 * HOUR);
        world.page.disk().database.requests_left = Some(requests);
        world.kill();
        world.wait(MINUTE);
        world.page.disk().database.requests_left = None;
        world.wait(MINUTE);
        assert_whole(&mut world);
        assert_eq!(remaining(&world), [""; 0]);
    }
}

#[test]
fn a_copy_that_the_last_release_left_after_its_move_does_not_come_back() {
    let mut world = released(MINUTE);
    world.reload();
    world.brain().contacts.set_paused("Ex", false);
    world.wait(SECOND);
    let marked = |(key, raw): (String, String)| (key, raw.replacen('{', "{\"moved\":1,", 1));
    world.page.disk().items.extend(old_keys().into_iter().filter(|(key, _)| key.contains(":standing:")).map(marked));
    world.reload();
    assert_eq!((remaining(&world), world.say("Ex", "good morning").code), (vec![], Code::Ok));
}

#[test]
fn its_export_opens_whole() {
    let mut world = World::new();
    let report = world.import(parse(RELEASED).unwrap().text("exported")).unwrap();
    assert!(report.paused.contains(&"Ex".into()) && report.settings.contains(&"temperature".into()));
    assert_eq!((world.facts("Sam").len(), world.say("Ex", "hello there").code), (2, Code::Muted));
}
