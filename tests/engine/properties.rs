//! The brain's correctness properties. Numbers 5 and 14 concern the overlay, and are tested with it.

use crate::world::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use snappy_brain::code::Outcome;
use snappy_brain::engine::UserMemory;
use snappy_brain::settings::defaults;

/// A message that calls for a reply, with characters that JSON must escape.
fn text() -> impl Strategy<Value = String> {
    (any::<u64>(), "[kqxz\"\\\\é好😀{}%]{0,8}").prop_map(|(seed, odd)| format!("{} {odd}x", Dice(seed).words(3)))
}

fn name() -> impl Strategy<Value = String> {
    prop_oneof!["[A-Z][a-z]{1,8}", select(&["__proto__", "小明", "a:b", "Ann \"Q\" 😀"][..]).prop_map(String::from)]
}

prop_compose! {
    fn config()(
        endpoint in select(&["localhost", "127.0.0.1", "[::1]"][..]),
        port in 1..=65_535u32,
        model in "[a-z][a-z0-9:.-]{0,12}",
        prompt in "\\PC{1,60}",
        hundredths in 10..=150u32,
        max_tokens in 1..1000u32,
        history in any::<bool>(),
        messages in 0..100u32,
        timeout in 1000..100_000u32,
        retries in 0..10u32,
        backoff in 0..5000u32,
    ) -> Value {
        json!({
            "llmEndpoint": endpoint, "llmPort": port, "modelName": model, "systemPrompt": prompt,
            "temperature": f64::from(hundredths) / 100.0, "maxTokens": max_tokens, "contextHistoryEnabled": history,
            "maxContextMessages": messages, "requestTimeoutMs": timeout, "maxRetries": retries,
            "retryBackoffMs": backoff,
        })
    }
}

fn invalid_setting() -> impl Strategy<Value = (&'static str, Value)> {
    prop_oneof![
        prop_oneof![-9.0..0.099, 1.501..9.0].prop_map(|value: f64| ("temperature", json!(value))),
        prop_oneof![-9..=0, 65_536..99_999].prop_map(|port: i32| ("llmPort", json!(port))),
        " {0,3}".prop_map(|blank| ("llmEndpoint", json!(blank))),
        "[a-z]{1,8}\\.example".prop_map(|remote| ("llmEndpoint", json!(remote))),
        (-9..=0).prop_map(|tokens: i32| ("maxTokens", json!(tokens))),
    ]
}

/// Plays a chat, and gives each message and reply with the role that it must have.
fn converse(world: &mut World, contact: &str, messages: &[String]) -> Vec<(&'static str, String)> {
    let exchange = |text: &String| [("user", text.clone()), ("assistant", world.say(contact, text).reply.unwrap())];
    messages.iter().flat_map(exchange).collect()
}

/// Variation is off, since its hints would join the last turn.
fn plain_world(records: bool, mut config: Value) -> World {
    config["variationEnabled"] = false.into();
    let world = World::with(config);
    if records { world.recording() } else { world }
}

proptest! {
    #![proptest_config(seeded())]

    // **Feature: ai-integration, Property 1: OpenAI-compatible request format**
    // **Validates: Requirements 1.5**
    #[test]
    fn a_request_has_a_model_and_messages(config in config(), contact in name(), messages in vec(text(), 1..3)) {
        let mut world = World::with(config.clone());
        converse(&mut world, &contact, &messages);
        for request in &world.server.requests {
            prop_assert!(request.url.ends_with("/v1/chat/completions"));
            prop_assert_eq!(&request.body["model"], &config["modelName"]);
            prop_assert!(request.body.list("messages").iter().all(|turn| turn["content"].is_string()));
            prop_assert!(request.turns().iter().all(|(role, _)| ["system", "user", "assistant"].contains(role)));
        }
    }

    // **Feature: ai-integration, Property 2: System prompt inclusion**
    // **Validates: Requirements 2.3**
    #[test]
    fn the_system_prompt_comes_first_and_once(config in config(), messages in vec(text(), 1..3)) {
        let mut world = World::with(config.clone());
        converse(&mut world, "Sam", &messages);
        for request in &world.server.requests {
            prop_assert_eq!(request.roles().rfind('S'), Some(0));
            prop_assert_eq!(request.system(), config.text("systemPrompt"));
        }
    }

    // **Feature: ai-integration, Property 3: Settings persistence round-trip**
    // **Validates: Requirements 2.2, 3.4, 3.5**
    #[test]
    fn saved_settings_survive_a_reload(config in config()) {
        let mut world = World::with(json!({"llmPort": 1, "maxRetries": 99}));
        world.set(config.clone());
        world.reload();
        for (key, value) in config.as_object().unwrap() {
            prop_assert_eq!(&world.brain().shared.settings().values()[key].clone(), value);
        }
    }

    // **Feature: ai-integration, Property 4: Settings validation**
    // **Validates: Requirements 3.3**
    #[test]
    fn one_invalid_value_refuses_the_whole_change(mut config in config(), (key, value) in invalid_setting()) {
        let brain = World::new().brain();
        prop_assert!(brain.config.validate(&config).is_ok());
        config[key] = value;
        let errors = snappy_brain::engine::ValidationResult::from(brain.config.update(&config)).errors;
        prop_assert!(errors.len() == 1 && errors[0].starts_with(key), "{errors:?}");
        prop_assert_eq!(&brain.config.refresh().values()["systemPrompt"].clone(), &defaults()["systemPrompt"]);
    }

    // **Feature: ai-integration, Property 6: Settings hot-reload**
    // **Validates: Requirements 2.5, 4.5**
    #[test]
    fn the_next_request_has_the_new_settings(before in config(), after in config(), key in "[a-z]{0,9}") {
        let mut world = World::with(before);
        world.chat("Sam", 1);
        world.set(after.clone());
        world.set(json!({"llmApiKey": key}));
        world.chat("Sam", 1);
        let request = world.server.last();
        let server = format!("http://{}:{}/", after.text("llmEndpoint"), after["llmPort"]);
        prop_assert!(request.url.starts_with(&server) && request.bearer == key);
        prop_assert_eq!(request.system(), after.text("systemPrompt"));
        for (sent, setting) in [("model", "modelName"), ("temperature", "temperature"), ("max_tokens", "maxTokens")] {
            prop_assert_eq!(&request.body[sent], &after[setting]);
        }
    }

    // **Feature: ai-integration, Property 7: Context history inclusion**
    // **Validates: Requirements 5.1**
    #[test]
    fn earlier_messages_are_in_the_request_once(records: bool, contact in name(), messages in vec(text(), 2..6)) {
        let mut world = plain_world(records, json!({}));
        let said = converse(&mut world, &contact, &messages);
        for (_, text) in &said[..said.len() - 1] {
            prop_assert_eq!(world.server.last().text().matches(text.as_str()).count(), 1);
        }
    }

    // **Feature: ai-integration, Property 8: Context history limit**
    // **Validates: Requirements 5.2**
    #[test]
    fn history_is_at_most_the_limit_and_at_least_half(records: bool, limit in 0..9usize, turns in 1..8usize) {
        let mut world = plain_world(records, json!({"maxContextMessages": limit}));
        world.chat("Sam", turns);
        for (turn, request) in world.server.requests.iter().enumerate() {
            let history = request.turns().len() - 2;
            prop_assert!(((limit / 2).min(2 * turn)..=limit).contains(&history), "{history} at turn {turn}");
        }
    }

    // **Feature: ai-integration, Property 9: Message role formatting**
    // **Validates: Requirements 5.3**
    #[test]
    fn the_contact_is_the_user_and_we_are_the_assistant(records: bool, messages in vec(text(), 1..6)) {
        let mut world = plain_world(records, json!({}));
        let said = converse(&mut world, "Sam", &messages);
        let expected: Vec<_> = said.iter().map(|(role, text)| (*role, text.as_str())).collect();
        prop_assert_eq!(&world.server.last().turns()[1..], &expected[..expected.len() - 1]);
    }

    // **Feature: ai-integration, Property 10: Context reset on conversation change**
    // **Validates: Requirements 5.4**
    #[test]
    fn a_request_holds_its_own_conversation_and_no_other(turns in vec((0..3usize, text()), 2..7)) {
        let conversations = [("Sam", "work"), ("Sam", "home"), ("Ana", "Ana")];
        let (mut world, mut said) = (plain_world(false, json!({})), Vec::new());
        for (which, text) in turns {
            let (sender, id) = conversations[which];
            let reply = world.decide(json!({"sender": sender, "messageText": text, "conversationId": id})).reply;
            let prompt = world.server.last().text();
            for (owner, earlier) in &said {
                prop_assert_eq!(prompt.contains(earlier), *owner == which);
            }
            said.extend([(which, text), (which, reply.unwrap())]);
        }
    }

    // **Feature: ai-integration, Property 11: Context exclusion when disabled**
    // **Validates: Requirements 5.5**
    #[test]
    fn without_history_there_are_two_messages(records: bool, messages in vec(text(), 1..4)) {
        let mut world = plain_world(records, json!({"contextHistoryEnabled": false, "systemPrompt": "Be brief."}));
        converse(&mut world, "Sam", &messages);
        for (request, text) in world.server.requests.iter().zip(&messages) {
            prop_assert_eq!(request.turns(), [("system", "Be brief."), ("user", text)]);
        }
    }

    // **Feature: ai-integration, Property 12: Graceful error handling**
    // **Validates: Requirements 6.1, 6.2, 6.3**
    #[test]
    fn any_server_error_is_a_logged_decision(kind in 0..5, status in 300..600u16, body in "\\PC{0,40}") {
        let mut world = World::new();
        world.server.always(move || match kind {
            0 => Response::status(status, &body),
            1 => Response::reads([body.clone()]),
            2 => Response::reads([format!("data: {{{body}\n\n")]),
            3 => Response::silence(),
            _ => Response::refused(),
        });
        let decision = world.say("Sam", "hello there");
        prop_assert_eq!((decision.outcome, decision.reply), (Outcome::Error, None));
        prop_assert!(!decision.detail.is_empty() && world.logs.iter().any(|line| line.contains(&decision.detail)));

        world.server.recover();
        world.wait(MINUTE);
        prop_assert_eq!(world.say("Sam", "are you there").code, Code::Ok);
    }

    // **Feature: ai-integration, Property 13: Exponential backoff**
    // **Validates: Requirements 6.5**
    #[test]
    fn each_delay_is_twice_the_last_up_to_a_minute(base in 1..5000i64, retries in 1..10u32) {
        let mut world = World::with(json!({"retryBackoffMs": base, "maxRetries": retries, "requestTimeoutMs": HOUR}));
        world.server.always(|| Response::error(500, "broken"));
        world.say("Sam", "hello there");
        let expected: Vec<_> = (1..=retries).map(|errors| (base * 2i64.pow(errors)).min(MINUTE)).collect();
        prop_assert_eq!(world.server.gaps(), expected);
    }

    // **Feature: ai-integration, Property 15: User memory inclusion in context**
    // **Validates: Requirements 5.1 (extended)**
    #[test]
    fn notes_and_facts_are_in_their_contacts_system_message(
        contact in name(), notes in text(), facts in vec(text(), 0..5),
    ) {
        let mut world = World::new();
        world.brain().facts.set_user_memory(&contact, &json!({"notes": notes, "facts": facts})).unwrap();
        world.chat(&contact, 1);
        world.chat("someone else", 1);
        for written in facts.iter().chain([&notes]) {
            prop_assert!(world.server.requests[0].system().contains(written));
            prop_assert!(!world.server.last().text().contains(written));
        }
    }

    // **Feature: ai-integration, Property 16: User memory persistence round-trip**
    // **Validates: Requirements 5.1 (extended)**
    #[test]
    fn notes_and_facts_survive_a_reload(user_id in name(), notes in "(?s).{0,60}", facts in vec("(?s).{0,20}", 0..5)) {
        let mut world = World::new();
        world.brain().facts.set_user_memory(&user_id, &json!({"notes": notes, "facts": facts})).unwrap();
        world.reload();
        let loaded = world.brain().facts.user_memory(&user_id);
        prop_assert_eq!(loaded, Some(UserMemory { user_id, notes, facts, last_updated: START }));
    }
}
