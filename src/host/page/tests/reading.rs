use super::world::World;
use crate::code::Code;
use crate::host::page::{Act, Snapshot};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NONE: [&str; 0] = [];
const SAM: usize = 0;
const ADA: usize = 1;

fn world() -> World {
    World::with(&["Sam", "Ada"])
}

/// Sam's chat is open, and has had one exchange.
fn after_one_exchange() -> World {
    let mut world = world();
    world.say(SAM, "the first question");
    world.run(10);
    world
}

#[test]
fn other_chats_are_read_while_the_model_writes_and_a_burst_gets_one_reply() {
    let mut world = world();
    world.engine.model_takes.set(20_000);
    world.say(SAM, "one");
    world.run(3);
    world.say(ADA, "hello");
    world.run(3);
    assert_eq!(world.chats[ADA].unread, 0);
    world.say(SAM, "two");
    world.run(40);
    assert_eq!((world.replies(SAM), world.replies(ADA)), (vec!["one\ntwo"], vec!["hello"]));
}

#[test]
fn old_messages_are_not_answered() {
    let mut world = World::with(&["Sam", "Ada", "Bo"]);
    world.past(SAM, &["old", ">older answer", "never answered"]);
    world.past(ADA, &["long ago"]);
    world.past(2, &["last year"]);
    world.click(SAM);
    world.tick();
    world.say(SAM, "just after the start");
    world.say(ADA, "new");
    world.run(20);
    world.click(2);
    world.run(20);
    assert_eq!([0, 1, 2].map(|chat| world.replies(chat)), [vec!["just after the start"], vec!["new"], vec![]]);
    assert_eq!(world.told("owner"), NONE);
}

#[test]
fn the_first_line_of_a_chat_that_has_just_been_opened_is_new() {
    let mut world = world();
    world.run(1);
    world.click(SAM);
    world.run(1);
    world.say(SAM, "hello");
    world.run(10);
    assert_eq!(world.replies(SAM), ["hello"]);
}

#[test]
fn a_reload_at_any_step_neither_loses_nor_doubles() {
    for steps in 0..40 {
        let mut world = world();
        world.engine.model_takes.set(500);
        world.say(SAM, "hello");
        (0..steps).for_each(|_| world.tick());
        world.reload();
        world.run(30);
        assert_eq!((world.replies(SAM), world.told("owner")), (vec!["hello"], vec![]), "after {steps} steps");
    }
}

#[test]
fn messages_that_outstay_their_title_are_not_the_next_chats() {
    for lag in [300, 2500, 8000] {
        let mut world = after_one_exchange();
        world.lag = lag;
        world.say(SAM, "for Sam");
        world.say(ADA, "for Ada");
        world.run(60);
        assert_eq!((world.replies(SAM), world.replies(ADA)), (vec!["the first question", "for Sam"], vec!["for Ada"]));
    }
}

#[test]
fn contacts_who_write_the_same_words_again_each_get_their_replies() {
    let mut world = world();
    (world.window, world.lag) = (Some(4), 400);
    for _ in 0..4 {
        world.say(SAM, "hi");
        world.say(ADA, "hi");
        world.run(40);
    }
    assert_eq!((world.replies(SAM), world.replies(ADA)), (vec!["hi"; 4], vec!["hi"; 4]));
}

#[test]
fn the_owner_is_told_when_more_came_than_the_chat_shows() {
    for (count, reports) in [(3, 0), (12, 1)] {
        let mut world = world();
        world.window = Some(8);
        (0..count).for_each(|number| world.say(ADA, &format!("line {number}")));
        world.run(40);
        assert_eq!(world.told("inbox").len(), reports, "{count} lines");
    }
}

#[test]
fn nothing_is_touched_while_the_owner_types_and_their_line_is_heard() {
    let mut world = after_one_exchange();
    world.acts.clear();
    world.owner_types("Let me th");
    world.say(ADA, "hello");
    world.say(SAM, "well?");
    world.run(150);
    assert_eq!((world.acts.len(), world.told("inbox")), (0, vec!["Ada: ".into()]));
    world.owner_types("ink");
    world.press_enter();
    world.run(20);
    assert_eq!(world.told("owner"), ["Sam: Let me think"]);
    assert_eq!((world.replies(SAM).len(), world.replies(ADA)), (1, vec!["hello"]));
}

#[test]
fn no_chat_is_opened_while_the_owner_reaches_for_the_box() {
    let mut world = world();
    world.say(SAM, "hello");
    for _ in 0..10 {
        world.hands.pointer_moved = Some(world.now);
        world.run(1);
    }
    assert_eq!(world.acts, []);
    world.run(10);
    assert_eq!(world.replies(SAM), ["hello"]);
}

#[test]
fn a_typed_reply_is_taken_back_if_the_chat_or_the_box_changes() {
    let mut world = world();
    world.say(SAM, "hello");
    world.run_until(|world| !world.composer.is_empty());
    world.click(ADA);
    world.run_until(|world| world.composer.is_empty());
    world.run_until(|world| !world.composer.is_empty());
    world.owner_types("x");
    world.run(20);
    assert_eq!((world.replies(SAM), world.replies(ADA), world.composer.as_str()), (vec![], vec![], "x"));
    world.composer.clear();
    world.run(20);
    assert_eq!(world.replies(SAM), ["hello"]);
}

#[test]
fn a_reply_that_never_shows_is_reported_and_not_sent_again() {
    let mut world = world();
    world.drops_sends = true;
    world.say(SAM, "hello");
    world.run(100);
    assert_eq!(world.acts.iter().filter(|act| matches!(act, Act::Submit { .. })).count(), 1);
    assert!(world.told("failed")[0].contains("never showed"));
    world.past(SAM, &[">Re: hello"]);
    world.run(2);
    assert_eq!((world.told("late").len(), world.told("owner").len()), (1, 0));
}

#[test]
fn a_mute_that_comes_while_a_reply_waits_stops_it() {
    let mut world = world();
    world.say(SAM, "hello");
    world.run_until(|world| !world.composer.is_empty());
    world.engine.objection.replace(Some(Code::Muted.because("Muted.")));
    world.run(5);
    assert_eq!(
        (world.replies(SAM), world.told("failed"), world.composer.as_str()),
        (vec![], vec!["Sam: Muted.".into()], "")
    );
}

#[test]
fn what_met_an_outage_is_answered_after_it() {
    let mut world = world();
    world.engine.is_down.set(true);
    world.say(SAM, "hello");
    world.run(50);
    world.engine.is_down.set(false);
    world.run(200);
    assert_eq!(world.replies(SAM), ["hello"]);
}

#[test]
fn a_group_gets_nothing_and_keeps_its_later_marks() {
    let mut world = world();
    world.chats[SAM].is_group = true;
    world.say(SAM, "hello all");
    world.say(ADA, "hello");
    world.run(20);
    world.click(ADA);
    world.run(1);
    world.say(SAM, "anyone?");
    world.run(60);
    assert_eq!((world.replies(SAM), world.chats[SAM].unread, world.told("")), (vec![], 1, vec![]));
}

#[test]
fn one_chat_in_two_rows_is_answered_once() {
    let mut world = world();
    world.rows_per_chat = 2;
    world.click(ADA);
    world.run(1);
    world.say(ADA, "in the open chat");
    world.say(SAM, "in another");
    world.run(60);
    assert_eq!((world.replies(SAM), world.replies(ADA)), (vec!["in another"], vec!["in the open chat"]));
}

#[test]
fn two_chats_with_one_name_go_to_the_owner() {
    for (first, second) in [("one", None), ("one", Some("two")), ("hi", Some("hi"))] {
        let mut world = World::with(&["Sam", "Sam"]);
        world.past(0, &[">an old line"]);
        world.say(1, first);
        second.into_iter().for_each(|text| world.say(0, text));
        world.run(60);
        assert_eq!((world.replies(0), world.replies(1)), (vec![], vec![]));
        let filed = world.told("inbox");
        assert!(
            [Some(first), second].iter().flatten().all(|text| filed.contains(&format!("Sam: {text}"))),
            "{filed:?}"
        );
    }
}

#[test]
fn the_namesake_of_the_open_chat_is_not_overlooked() {
    let mut world = World::with(&["Sam", "Sam"]);
    world.past(0, &["hello", ">an old line"]);
    world.click(0);
    world.run(5);
    for (chat, text) in [(1, "one"), (0, "two"), (1, "three")] {
        world.say(chat, text);
        world.run(60);
        assert!(world.told("inbox").iter().any(|item| item.ends_with(text)), "{:?}", world.told(""));
    }
    assert_eq!((world.replies(0), world.replies(1)), (vec![], vec![]));
}

#[test]
fn a_selector_that_stops_matching_is_named_and_nothing_is_sent() {
    type Breakage = fn(&mut Snapshot);
    let faults: [(&str, Breakage); 7] = [
        ("chats", |page| page.rows.clear()),
        ("name", |page| page.rows.iter_mut().for_each(|row| row.name.clear())),
        ("title", |page| (page.panes, page.has_untitled_chat) = (vec![], true)),
        ("composer", |page| page.panes[0].composer = None),
        ("text", |page| page.panes[0].lacks_text = true),
        ("outgoing", |page| page.panes[0].lines.retain(|line| !line.is_outgoing)),
        ("outgoing", |page| page.panes[0].lines.iter_mut().for_each(|line| line.is_outgoing = false)),
    ];
    for (field, distort) in faults {
        let mut world = after_one_exchange();
        world.say(SAM, "second");
        world.run(10);
        world.distort = Some(distort);
        world.say(SAM, "third");
        world.run(30);
        assert_eq!((world.reader.missing(world.now), world.replies(SAM).len()), (vec![field], 2));
        world.distort = None;
        world.run(10);
        world.say(SAM, "fourth");
        world.run(10);
        assert_eq!(world.reader.missing(world.now), NONE, "{field}");
        assert!(world.replies(SAM).last().unwrap().ends_with("fourth"), "{field}");
    }
}

/// Sam's chat was read, and then the owner left it for Ada's.
fn after_leaving_sam() -> World {
    let mut world = after_one_exchange();
    world.past(ADA, &["old", ">older answer"]);
    world.click(ADA);
    world.run(10);
    world
}

#[test]
fn an_unread_selector_is_named_once_lines_turn_out_to_have_come_without_a_mark() {
    let mut world = after_leaving_sam();
    world.distort = Some(|page| page.rows.iter_mut().for_each(|row| row.mark = None));
    world.say(SAM, "second");
    world.run(10);
    world.click(SAM);
    world.run(10);
    world.say(SAM, "third");
    world.run(10);
    assert_eq!(world.reader.missing(world.now), ["unread"]);
    assert_eq!(world.replies(SAM), ["the first question", "second", "third"]);
    world.distort = None;
    world.say(ADA, "hello");
    world.run(10);
    assert_eq!((world.reader.missing(world.now), world.replies(ADA)), (vec![], vec!["hello"]));
}

#[test]
fn lines_that_had_no_need_of_a_mark_say_nothing_against_the_selector() {
    let stories: [fn(&mut World); 3] = [
        |world| world.say(SAM, "marked as it should be"),
        |world| world.past(SAM, &["read on the phone", ">and answered there"]),
        |world| {
            world.click(SAM);
            world.tick();
            world.say(SAM, "just after it was opened");
        },
    ];
    for story in stories {
        let mut world = after_leaving_sam();
        story(&mut world);
        world.run(10);
        world.click(SAM);
        world.run(10);
        assert_eq!(world.reader.missing(world.now), NONE);
    }
}

#[test]
fn a_group_that_has_lost_its_sign_names_the_selector_and_nothing_is_sent() {
    let mut world = world();
    world.chats[SAM].is_group = true;
    world.say(SAM, "hello all");
    world.run(10);
    world.reload();
    world.distort = Some(|page| page.panes.iter_mut().for_each(|pane| pane.is_group = false));
    world.say(SAM, "anyone?");
    world.run(10);
    world.say(ADA, "this may be a group too");
    world.run(30);
    assert_eq!(world.reader.missing(world.now), ["group"]);
    assert_eq!((world.replies(SAM), world.replies(ADA), world.told("failed").len()), (vec![], vec![], 1));
    world.distort = None;
    world.click(SAM);
    world.run(5);
    assert_eq!(world.reader.missing(world.now), NONE);
}

#[test]
fn beside_bot_js_it_only_reads_and_files_what_is_left() {
    let mut world = world();
    world.is_bot_js_running = true;
    world.click(SAM);
    world.tick();
    world.say(SAM, "passed on");
    world.say(SAM, "free today?");
    world.say(ADA, "never opened");
    world.run(30);
    assert_eq!(world.acts, []);
    assert_eq!(world.told("overheard"), ["Sam: passed on\nfree today?"]);
    assert_eq!(world.told("inbox"), ["Ada: ", "Sam: free today?"]);

    world.composer = "A canned line".into();
    assert!(world.reader.lets_bot_js_send(0, &world.snapshot(), &world.engine));
    world.engine.objection.replace(Some(Code::WaitingForOwner.because("")));
    assert!(!world.reader.lets_bot_js_send(0, &world.snapshot(), &world.engine));
    for (contact, is_let) in [("Sam", true), ("Ada", false)] {
        world.reader.note_given_to_bot_js(contact, "A canned line");
        assert_eq!(world.reader.lets_bot_js_send(0, &world.snapshot(), &world.engine), is_let);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, max_shrink_iters: 200, rng_seed: RngSeed::Fixed(23), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_line_is_answered_once_in_its_own_chat(
        lag in 0..2000i64,
        model_takes in 0..5000i64,
        rows_per_chat in 1..3usize,
        events in prop::collection::vec((0..12u8, 0..3usize, 0..40u32), 1..40),
    ) {
        let mut world = World::with(&["Sam", "Ada", "Bo"]);
        (world.lag, world.rows_per_chat, world.window) = (lag, rows_per_chat, Some(30));
        world.engine.model_takes.set(model_takes);
        // Each chat has been read once. Before that, only a mark tells a new line from an old one.
        let mut said = [0, 1, 2].map(|chat| vec![format!("hello {chat}")]);
        (0..3).for_each(|chat| world.say(chat, &said[chat][0]));
        world.run(60);
        for (number, (kind, chat, ticks)) in events.into_iter().enumerate() {
            match kind {
                0 => world.reload(),
                1 => world.engine.is_down.set(!world.engine.is_down.get()),
                2 => {
                    world.click(chat);
                    world.hands.in_messenger = Some(world.now);
                }
                _ => {
                    said[chat].push(format!("line {number}"));
                    world.say(chat, &format!("line {number}"));
                }
            }
            (0..=ticks).for_each(|_| world.tick());
        }
        world.engine.is_down.set(false);
        world.run(240);
        for (chat, said) in said.iter_mut().enumerate() {
            let mut answered: Vec<_> = world.replies(chat).into_iter().flat_map(str::lines).collect();
            answered.sort_unstable();
            said.sort_unstable();
            prop_assert_eq!(&answered, said, "{:?}", world.told(""));
        }
        prop_assert_eq!(world.told("owner"), NONE);
    }
}
