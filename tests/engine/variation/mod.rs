//! The health profile's properties, over the replies that are finally sent.

mod chats;

use crate::world::*;
use chats::{Conversation, conversations};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use snappy_brain::text::length;
use std::sync::LazyLock;

struct Turn {
    message: &'static str,
    prompt: String,
    reply: String,
}

struct Played {
    conversation: Conversation,
    turns: Vec<Turn>,
}

impl Played {
    fn count(&self, phrase: &str) -> usize {
        self.turns.iter().map(|turn| turn.reply.matches(phrase).count()).sum()
    }
}

/// A conversation is slow to play and quick to check, so all properties share the same generated ones.
static PLAYED: LazyLock<Vec<Played>> = LazyLock::new(|| {
    let mut runner = TestRunner::new(seeded());
    (0..seeded().cases).map(|_| play(conversations().new_tree(&mut runner).unwrap().current())).collect()
});

/// Proptest draws the conversations, and each must have the property.
fn for_each_chat(property: impl Fn(&Played) -> bool) {
    for played in PLAYED.iter() {
        let chat: Vec<_> = played.turns.iter().map(|turn| (turn.message, &turn.reply)).collect();
        assert!(property(played), "{chat:#?}");
    }
}

fn play(conversation: Conversation) -> Played {
    let mut world = World::with(json!({"profile": "health", "maxContextMessages": conversation.window}));
    world.page.host().records = conversation.host_records;
    world.note("Sam", conversation.condition).unwrap();
    let mut model = conversation.stubborn_model();
    world.server.model = Box::new(move |request| {
        let hint = request.last_turn().rsplit_once("\n\n(").map(|(_, hint)| hint.trim_end_matches(')'));
        Response::says(&model(hint))
    });
    let papers = json!([{"id": "P1", "title": conversation.script.title, "authors": ["Ann Lee"], "year": 2020}]);
    let mut turns = Vec::new();
    for &message in &conversation.messages {
        if turns.len() == conversation.reload_before {
            world.reload();
        }
        world.brain().toolbox.set_papers(Some(&papers)).unwrap();
        let decision = world.say("Sam", message);
        // Silence would satisfy every property.
        let Some(reply) = decision.reply else { panic!("{message} got no reply: {decision:#?}") };
        turns.push(Turn { message, prompt: world.server.last().text(), reply });
    }
    Played { conversation, turns }
}

// **Feature: ai-conversation-memory, Property 1: Health Context Non-Repetition**
// **Validates: Requirements 1.1**
#[test]
fn the_health_context_is_stated_once_and_always_known() {
    for_each_chat(|chat| chat.count(chat.conversation.condition) == 1);
    for_each_chat(|chat| chat.turns.iter().all(|turn| turn.prompt.contains(chat.conversation.condition)));
}

// **Feature: ai-conversation-memory, Property 2: Response Format Variation**
// **Validates: Requirements 2.1, 2.2**
#[test]
fn no_two_replies_running_have_all_three_sections() {
    for_each_chat(|Played { conversation, turns }| {
        let has_all = |turn: &Turn| conversation.script.headings.iter().all(|heading| turn.reply.contains(heading));
        !turns.windows(2).any(|pair| pair.iter().all(has_all))
    });
}

// **Feature: ai-conversation-memory, Property 3: Follow-up Response Conciseness**
// **Validates: Requirements 2.3, 5.2**
#[test]
fn a_simpler_question_gets_a_shorter_reply() {
    for_each_chat(|Played { conversation, turns }| {
        let mut follow_ups = turns.iter().filter(|turn| conversation.script.follow_ups.contains(&turn.message));
        follow_ups.all(|turn| length(&turn.reply) < length(&turns[0].reply))
    });
}

// **Feature: ai-conversation-memory, Property 4: Language Expression Variation**
// **Validates: Requirements 3.1, 3.2, 3.3**
#[test]
fn an_endearment_is_in_one_reply_of_three_at_most() {
    for_each_chat(|chat| chat.count(chat.conversation.script.endearment) <= chat.turns.len().div_ceil(3));
}

// **Feature: ai-conversation-memory, Property 5: Citation Deduplication**
// **Validates: Requirements 4.1, 4.2**
#[test]
fn a_paper_is_cited_in_full_once_and_an_invented_one_never() {
    for_each_chat(|chat| chat.count(chat.conversation.script.title) == 1);
    for_each_chat(|chat| chat.count(chat.conversation.script.invented_author) == 0);
}

// **Feature: ai-conversation-memory, Property 6: Direct Plan Response**
// **Validates: Requirements 5.1**
#[test]
fn a_plan_comes_without_the_context() {
    for_each_chat(|Played { conversation, turns }| {
        let mut plans = turns.iter().filter(|turn| conversation.script.plan_requests.contains(&turn.message));
        plans.all(|turn| !turn.reply.contains(conversation.condition))
    });
}

// **Feature: ai-conversation-memory, Property 7: User Detail Memory**
// **Validates: Requirements 6.4**
#[test]
fn a_detail_is_in_every_later_prompt() {
    for_each_chat(|Played { conversation, turns }| {
        let mut details = turns.iter().enumerate().filter(|(_, it)| conversation.script.details.contains(&it.message));
        details.all(|(at, detail)| turns[at..].iter().all(|later| later.prompt.contains(detail.message)))
    });
}
