use super::Chat;
use super::simulation::{Conversation, conversations};
use crate::prompt::variation::details_for_turn;
use crate::review::{Verdict, clean, doomed, review};
use crate::text::length;
use proptest::prelude::*;
use proptest::test_runner::Config;

/// The chat at its end, and each message with the reply that was sent.
fn play(conversation: &Conversation) -> (Chat, Vec<(&'static str, String)>) {
    let mut chat = Chat::health(&[conversation.condition]);
    let mut model = conversation.stubborn_model();
    let turns = conversation.messages.iter().filter_map(|&message| Some((message, chat.turn(message, &mut model)?)));
    let turns: Vec<_> = turns.collect();
    assert_eq!(turns.len(), conversation.messages.len(), "silence would satisfy every property");
    (chat, turns)
}

fn count(conversation: &Conversation, phrase: &str) -> usize {
    play(conversation).1.iter().map(|(_, reply)| reply.matches(phrase).count()).sum()
}

/// Pieces that the rules react to, in any order.
fn drafts() -> impl Strategy<Value = String> {
    let pieces = "we can take the early train and be there by noon. |bring a coat for the evening. |so |so so so so |好|好的。|\
        , |\n|Sam: |<|\"|《|》|(|)|[P1]|[2]|Lee |2020|et al. |honey|宝子|**|- |Evidence: |you have asthma|é|😀|'|睡眠与血糖控制的关系";
    prop::collection::vec(prop::sample::select(pieces.split('|').collect::<Vec<_>>()), 0..14)
        .prop_map(|all| all.concat())
}

proptest! {
    // A case is a whole conversation, so there are fewer than usual.
    #![proptest_config(Config { cases: crate::testing::seeded().cases * 2 / 5, ..crate::testing::seeded() })]

    // **Feature: ai-conversation-memory, Property 1: Health Context Non-Repetition**
    // **Validates: Requirements 1.1**
    #[test]
    fn the_health_context_is_stated_once(conversation in conversations()) {
        prop_assert_eq!(count(&conversation, conversation.condition), 1);
    }

    // **Feature: ai-conversation-memory, Property 2: Response Format Variation**
    // **Validates: Requirements 2.1, 2.2**
    #[test]
    fn no_two_replies_running_have_all_three_sections(conversation in conversations()) {
        let has_all = |reply: &str| conversation.script.headings.iter().all(|heading| reply.contains(heading));
        for pair in play(&conversation).1.windows(2) {
            prop_assert!(!(has_all(&pair[0].1) && has_all(&pair[1].1)));
        }
    }

    // **Feature: ai-conversation-memory, Property 3: Follow-up Response Conciseness**
    // **Validates: Requirements 2.3, 5.2**
    #[test]
    fn a_simpler_question_gets_a_shorter_reply(conversation in conversations()) {
        let (_, turns) = play(&conversation);
        for (_, reply) in turns.iter().filter(|(message, _)| conversation.script.follow_ups.contains(message)) {
            prop_assert!(length(reply) < length(&turns[0].1));
        }
    }

    // **Feature: ai-conversation-memory, Property 4: Language Expression Variation**
    // **Validates: Requirements 3.1, 3.2, 3.3**
    #[test]
    fn an_endearment_is_in_one_reply_of_three_at_most(conversation in conversations()) {
        prop_assert!(count(&conversation, conversation.script.endearment) <= conversation.messages.len().div_ceil(3));
    }

    // **Feature: ai-conversation-memory, Property 5: Citation Deduplication**
    // **Validates: Requirements 4.1, 4.2**
    #[test]
    fn a_paper_is_cited_in_full_once_and_an_invented_one_never(conversation in conversations()) {
        let replies: String = play(&conversation).1.into_iter().map(|(_, reply)| reply).collect();
        prop_assert_eq!(replies.matches(conversation.script.title).count(), 1);
        prop_assert!(!replies.contains(conversation.script.invented_author));
    }

    // **Feature: ai-conversation-memory, Property 6: Direct Plan Response**
    // **Validates: Requirements 5.1**
    #[test]
    fn a_plan_comes_without_the_context(mut conversation in conversations(), plan in 0..2usize, turn in 0..3usize) {
        let request = conversation.script.plan_requests[plan];
        conversation.messages.insert(turn, request);
        for (_, reply) in play(&conversation).1.iter().filter(|(message, _)| *message == request) {
            prop_assert!(!reply.contains(conversation.condition));
        }
    }

    // **Feature: ai-conversation-memory, Property 7: User Detail Memory**
    // **Validates: Requirements 6.4**
    #[test]
    fn a_detail_is_in_the_window_or_beside_it(conversation in conversations(), window in 0..5usize) {
        let (chat, _) = play(&conversation);
        let window = &chat.history[chat.history.len() - window..];
        let recalled = details_for_turn(&chat.scene("ok"), window).unwrap_or_default();
        for detail in conversation.messages.iter().filter(|message| conversation.script.details.contains(message)) {
            prop_assert_ne!(recalled.contains(detail), window.iter().any(|message| message.text == *detail));
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_doomed_start_is_rejected_however_it_goes_on(start in drafts(), rest in drafts(), copies in any::<bool>()) {
        let old = "we can take the early train and be there by noon. bring a coat for the evening. ";
        let chat = Chat::default().after("trip", old);
        let (scene, start) = (chat.scene("fine by me"), if copies { format!("{old}{start}") } else { start });
        let doom = doomed(&scene, &start);
        prop_assert!(doom.is_some() || !copies);
        prop_assert!(doom.is_none() || matches!(review(&scene, &(start + &rest), None), Verdict::Reject(_)));
    }

    #[test]
    fn no_repair_leaves_an_empty_reply(old in drafts(), message in drafts(), raw in drafts(), is_health in any::<bool>()) {
        let chat = if is_health { Chat::health(&["asthma"]) } else { Chat::default() }.after(&raw, &old);
        let draft = clean(&raw, "Sam", is_health);
        if let Verdict::Accept { text, .. } | Verdict::Weak { text, .. } = review(&chat.scene(&message), &draft, Some(&old)) {
            prop_assert_eq!(text.is_empty(), draft.is_empty());
        }
    }
}
