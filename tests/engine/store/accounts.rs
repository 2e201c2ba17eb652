//! Who is who: accounts, a host whose store is wiped, and other spellings of a name.

use crate::world::*;
use snappy_brain::memory::Speaker;

const ASKED: &str = "what is my greyhound called";
const SECRETS: [&str; 3] = ["Biscuit", "jazz", "Leeds"];

fn knows_sam(exchanges: usize) -> World {
    let mut world = World::new().recording();
    world.note("Sam", "Likes jazz.").unwrap();
    world.store_fact("Sam", json!({"key": "city", "value": "Leeds"})).unwrap();
    world.say("Sam", "my greyhound is called Biscuit");
    world.chat("Sam", exchanges);
    world.wait(SECOND);
    world
}

fn secrets_in_prompt(world: &mut World) -> Vec<&'static str> {
    let prompt = world.preview("Sam", ASKED);
    SECRETS.into_iter().filter(|secret| prompt.contains(secret)).collect()
}

fn log_out(world: &mut World) {
    world.page.host().chats.clear();
    world.page.disk().items.clear();
    world.reload();
}

#[test]
fn accounts_share_no_setting_memory_limit_or_mute() {
    let mut world = World::with(json!({"maxRepliesPerHour": 1}));
    world.note("Sam", "Likes jazz.").unwrap();
    world.say("Sam", "my greyhound is called Biscuit");
    world.say("Ana", "stop messaging me");
    world.brain().config.set_enabled(false);
    world.account = "work";
    world.open_tab();
    assert!(secrets_in_prompt(&mut world).is_empty() && world.brain().inbox.items().is_empty());
    assert_eq!(world.say("Ana", "hello there").code, Code::Ok);
}

#[test]
fn after_a_logout_nothing_earlier_reaches_a_prompt_until_it_is_restored() {
    for (exchanges, restores_all) in [(0, false), (2, false), (2, true)] {
        let mut world = knows_sam(exchanges);
        world.say("Ana", "stop messaging me");
        log_out(&mut world);
        assert_eq!(secrets_in_prompt(&mut world), [""; 0]);
        world.chat("Sam", 2);
        assert_eq!(secrets_in_prompt(&mut world), [""; 0]);
        assert_eq!((world.say("Ana", "hello there").code, world.brain().contacts.is_wiped()), (Code::Muted, true));

        match restores_all {
            true => world.call(async |brain| brain.contacts.restore_all().await).unwrap(),
            false => world.brain().contacts.restore("Sam").unwrap(),
        }
        assert_eq!(secrets_in_prompt(&mut world), SECRETS);
    }
}

#[test]
fn a_message_that_the_host_never_recorded_is_left_behind_too() {
    let mut world = knows_sam(1);
    world.chat("Kit", 2);
    world.say("Ana", "would you take $40 for the saddle?");
    world.page.host().chats.clear();
    world.wait(SECOND);
    world.call(async |brain| brain.contacts.list().await);
    assert_lacks(&world.preview("Ana", "is the saddle there"), "$40");
    world.chat("Newcomer", 1);
    let contacts = world.call(async |brain| brain.contacts.list().await);
    assert_eq!(contacts.iter().map(|it| it.deleted_by_host).collect::<Vec<_>>(), [true, true, false, true]);
}

#[test]
fn a_store_that_the_next_account_has_begun_to_fill_counts_as_wiped() {
    for newcomer in ["Newcomer", "Sam"] {
        let mut world = knows_sam(2);
        world.chat("Kit", 2);
        world.page.host().chats.clear();
        world.host_records(newcomer, Speaker::Them, "from another account");
        world.reload();
        assert_eq!(secrets_in_prompt(&mut world), [""; 0], "{newcomer}");
    }
}

#[test]
fn the_same_history_brings_everything_back_and_anothers_does_not() {
    let mut world = knows_sam(2);
    let history = world.page.host().chats.clone();
    log_out(&mut world);
    world.call(async |brain| brain.contacts.list().await);
    assert_eq!(secrets_in_prompt(&mut world), [""; 0]);
    world.page.host().chats = history;
    assert_eq!(secrets_in_prompt(&mut world), SECRETS);

    let mut world = knows_sam(2);
    world.page.host().chats.clear();
    world.page.host().record("Sam", Speaker::Them, "from another account", START - HOUR);
    assert_eq!(secrets_in_prompt(&mut world), [""; 0]);
}

#[test]
fn a_mute_and_the_deny_list_cover_other_spellings_whose_memories_stay_apart() {
    let spellings = [
        ("Ann", "Ann 🌸"),
        ("Mum ❤️", "mum"),
        ("Jo Lee", "Jo\u{a0}Lee"),
        ("René", "Rene\u{301}"),
        ("+44 7700 900123", "\u{202a}+447700900123\u{202c}"),
        ("小明", "小 明✨"),
        ("❤️", "❤"),
    ];
    for (name, other) in spellings {
        let mut world = World::new();
        world.note(name, "Likes jazz.").unwrap();
        world.say(name, "stop messaging me");
        assert_eq!((world.say(other, "hello there").code, world.notes(other).as_str()), (Code::Muted, ""), "{other}");
        world.brain().contacts.set_paused(other, false);
        assert_eq!(world.say(name, "good morning").code, Code::Ok);
        world.set(json!({"denyList": [name]}));
        assert_eq!(world.say(other, "good evening").code, Code::Muted);
    }
    for (name, stranger) in [("Ann", "Anna"), ("Jo Ann", "Joann"), ("Ann", "Ann 2"), ("🌸", "🌵")] {
        let mut world = World::with(json!({"denyList": [name]}));
        world.brain().contacts.set_paused(name, true);
        assert_eq!(world.say(stranger, "hello there").code, Code::Ok, "{stranger}");
    }
}
