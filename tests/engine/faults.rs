//! What real servers send, and what becomes of it. Faults that concern tools are in `tools.rs`.

use crate::world::*;
use snappy_brain::engine::{Decision, Event};
use snappy_brain::llm::Status;
use snappy_brain::memory::Speaker::{Me, Them};
use snappy_brain::port::NetFailure;

const MESSAGE: &str = "how was the concert";

fn decision_on(response: Response) -> Decision {
    let mut world = World::with(json!({"maxRetries": 0}));
    world.server.will(response);
    world.say("Sam", MESSAGE)
}

#[track_caller]
fn assert_reply(response: Response, reply: &str) {
    let decision = decision_on(response);
    assert_eq!(decision.reply.as_deref(), Some(reply), "{}", decision.detail);
}

#[track_caller]
fn assert_error(response: Response, code: Code) -> String {
    let decision = decision_on(response);
    assert_eq!((decision.code, decision.reply), (code, None), "{}", decision.detail);
    decision.detail
}

fn piece(text: &str) -> String {
    chunk(json!({"content": text}), None)
}

#[test]
fn turns_alternate_whatever_the_history() {
    for (history, roles) in [([Them, Them], "SU"), ([Me, Them], "SUAU"), ([Me, Me], "SUAU")] {
        let mut world = World::new().recording();
        world.host_records("Sam", history[0], "first");
        world.host_records("Sam", history[1], "second");
        world.say("Sam", MESSAGE);
        assert_eq!(world.server.last().roles(), roles);
        assert_has(&world.server.last().text(), "first\nsecond");
    }
}

#[test]
fn a_template_without_a_system_role_gets_it_in_the_first_turn_from_then_on() {
    for status in [400, 500] {
        let mut world = World::with(json!({"systemPrompt": "Be brief."}));
        world.server.will(Response::error(status, "System role not supported"));
        world.chat("Sam", 2);
        let roles: Vec<_> = world.server.requests.iter().map(Request::roles).collect();
        assert_eq!(roles, ["SU", "U", "UAU"]);
        assert!(world.server.last().text().starts_with("Be brief.\n\n"));
    }
}

#[test]
fn a_server_that_refuses_unknown_fields_gets_none_from_then_on() {
    let mut world = World::new();
    world.server.will(Response::error(400, "Unrecognized request argument supplied: reasoning_effort"));
    world.chat("Sam", 2);
    let has_extras = |request: &Request| request.body.get("reasoning_effort").is_some();
    assert_eq!(world.server.requests.iter().map(has_extras).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn thinking_is_never_part_of_the_reply() {
    assert_reply(Response::says("<think>plan</think>Hi"), "Hi");
    assert_reply(Response::streams("my plan is this</think>Hi"), "Hi");
    assert_reply(Response::ends(json!({"content": "Hi", "reasoning": "plan"}), "stop"), "Hi");
    assert_reply(Response::ends(json!({"content": "Hi", "reasoning_content": "plan"}), "stop"), "Hi");
}

#[test]
fn thinking_and_text_are_events_of_their_own() {
    let mut world = World::new();
    world.server.will(Response::streams("<think>a plan</think>Very loud"));
    world.say("Sam", MESSAGE);
    let (mut thought, mut said) = (String::new(), String::new());
    for event in &world.events {
        match event {
            Event::Thinking { text, .. } => thought += text,
            Event::Token { text, .. } => said += text,
            _ => {}
        }
    }
    assert_eq!((thought.as_str(), said.as_str()), ("a plan", "Very loud"));
    assert_eq!(world.events.last().map(Event::kind), Some("complete"));
}

#[test]
fn a_model_that_runs_out_before_its_reply_gets_more_tokens_once() {
    for content in ["", "<think>still planning"] {
        let spent = move || Response::ends(json!({"content": content}), "length");
        let mut world = World::new();
        world.server.will(spent()).will_say("Loud");
        assert_eq!(world.say("Sam", MESSAGE).reply.as_deref(), Some("Loud"));
        assert!(world.server.last().body["max_tokens"].as_u64() > Some(150));

        world.server.always(spent);
        assert_eq!(world.say("Ana", MESSAGE).code, Code::EmptyReply);
        assert_eq!(world.server.requests.len(), 3);
    }
}

#[test]
fn debris_is_cut() {
    assert_reply(Response::ends(json!({"content": "Sounds good. I will brin"}), "length"), "Sounds good.");
    for raw in ["Sure!</s>", "Sure!<|im_end|>junk"] {
        assert_reply(Response::says(raw), "Sure!");
    }
    for raw in ["Ok\nSam: great", "Assistant: Ok", "\"Ok\""] {
        assert_reply(Response::streams(raw), "Ok");
    }
    assert_reply(Response::streams("One word: loud"), "One word: loud");
}

#[test]
fn a_prompt_that_is_too_long_is_trimmed_and_sent_once_more() {
    let too_long = || {
        let error = json!({"type": "exceed_context_size_error", "message": "too much", "n_ctx": 512});
        Response::status(400, &json!({"error": error}).to_string())
    };
    let mut world = World::with(json!({"systemPrompt": Dice(1).words(600)}));
    world.server.will(too_long());
    assert_eq!(world.say("Sam", MESSAGE).code, Code::Ok);
    assert!(world.server.last().text().len() / 4 + 150 <= 512);
    assert_eq!(world.server.last().last_turn(), MESSAGE);

    world.server.always(too_long);
    assert_eq!(world.say("Ana", MESSAGE).code, Code::Http);
    assert_eq!(world.server.requests.len(), 4);
    assert_ne!(world.server.requests[2].body, world.server.requests[3].body);
}

#[test]
fn the_servers_token_count_corrects_the_budget() {
    let mut world = World::with(json!({"systemPrompt": Dice(1).words(600)}));
    world.server.pages.push(("/api/ps", json!({"models": [{"name": "local-model", "context_length": 1024}]})));
    world.server.model = Box::new(|request| {
        let usage = json!({"choices": [], "usage": {"prompt_tokens": request.text().len() / 2}});
        Response::reads([chunk(json!({"content": "Loud"}), Some("stop")), format!("data: {usage}\n\n")])
    });
    assert!(world.say("Sam", MESSAGE).trace.prompt_tokens > 1024 - 150);
    assert!(world.say("Ana", MESSAGE).trace.prompt_tokens <= 1024 - 150);
}

#[test]
fn a_loading_model_is_waited_for() {
    let mut world = World::new();
    world.server.will(Response::error(503, "Loading model"));
    let reply = world.send("Sam", MESSAGE);
    assert_eq!(world.brain().status().code, Some(Code::Loading));
    assert_eq!(world.finish(reply).code, Code::Ok);
    assert_eq!((world.server.gaps(), world.brain().status().status), (vec![2000], Status::Connected));
    assert_error(Response::error(503, "Loading model"), Code::Loading);
}

#[test]
fn retry_after_is_obeyed_within_the_deadline() {
    let mut world = World::new();
    world.server.will(Response::busy_for(7.0));
    assert_eq!(world.say("Sam", MESSAGE).code, Code::Ok);
    assert_eq!(world.server.gaps(), [7000]);

    world.server.will(Response::busy_for(90.0));
    let decision = world.say("Ana", MESSAGE);
    assert_eq!((decision.code, decision.trace.total_ms), (Code::Http, 0));
    assert_eq!(world.say("Bo", MESSAGE).code, Code::Backoff);
}

#[test]
fn the_default_model_name_gives_way_to_the_first_chat_model() {
    let mut world = World::new();
    world.server.will(Response::error(404, "model 'local-model' not found"));
    world.chat("Sam", 2);
    let names: Vec<_> = world.server.requests.iter().map(|request| request.body.text("model")).collect();
    assert_eq!(names, ["local-model", "tiny", "tiny"]);
}

#[test]
fn a_name_that_the_owner_chose_is_never_swapped() {
    let mut world = World::with(json!({"modelName": "qwen"}));
    world.server.will(Response::error(404, "model 'qwen' not found"));
    let decision = world.say("Sam", MESSAGE);
    assert_eq!((decision.code, world.server.requests.len()), (Code::ModelNotFound, 1));
    assert_has(&decision.detail, "tiny, big");
}

#[test]
fn an_error_inside_a_stream_drops_the_partial_text() {
    let error = r#"{"error":{"message":"out of memory"}}"#;
    for line in [format!("data: {error}\n\n"), format!("error: {error}\n\n"), error.into()] {
        assert_has(&assert_error(Response::reads([piece("It was "), line]), Code::Http), "out of memory");
    }
}

#[test]
fn a_retry_starts_afresh_after_a_broken_connection() {
    let mut world = World::new();
    world.server.will(Response::reads([piece("Half of ")]).dropped()).will_say("Loud");
    assert_eq!(world.say("Sam", MESSAGE).reply.as_deref(), Some("Loud"));
}

#[test]
fn every_dialect_of_a_stream_is_read() {
    let odd =
        [": ping\r\n\r\n", "data:{\"choices\":[]}\r\n\r\n", &piece("Loud").replace("data: ", "data:"), "data:[DONE]"];
    assert_reply(Response::reads(odd), "Loud");
    let bytewise = chunk(json!({"content": "Très fort 🎸"}), Some("stop")).into_bytes().into_iter().map(|byte| [byte]);
    assert_reply(Response::reads(bytewise), "Très fort 🎸");
    let plain = json!({"choices": [{"message": {"role": "assistant", "content": "Loud"}}]});
    assert_reply(Response::reads([format!("{plain:#}")]), "Loud");
    assert_reply(Response::says("Loud").left_open(), "Loud");
}

#[test]
fn a_stream_without_done_needs_a_finish_reason() {
    assert_reply(Response::reads([chunk(json!({"content": "Loud"}), Some("stop"))]), "Loud");
    assert_error(Response::reads([piece("Loud")]), Code::BadResponse);
}

#[test]
fn silence_an_endless_body_and_a_web_page_each_have_their_error() {
    assert_error(Response::silence(), Code::Timeout);
    let endless = Response::reads(std::iter::repeat_n(format!(":{}\n", " x".repeat(500_000)), 9)).left_open();
    assert_has(&assert_error(endless, Code::BadResponse), "size limit");
    assert_has(&assert_error(Response::reads(["<!doctype html><p>Hello"]), Code::BadResponse), "web page");
}

#[test]
fn a_refused_origin_comes_with_the_setting_that_allows_it() {
    assert_has(&assert_error(Response::status(403, ""), Code::Cors), "OLLAMA_ORIGINS=https://chat.example ");
    assert_has(&assert_error(Response::fails(NetFailure::Cors), Code::Cors), "--cors-origins https://chat.example");
}

#[test]
fn each_failure_to_connect_has_its_own_code() {
    assert_has(&assert_error(Response::refused(), Code::Unreachable), "http://localhost:8080");
    assert_error(Response::fails(NetFailure::BlockedByPage), Code::BlockedByPage);
    assert_error(Response::fails(NetFailure::PermissionDenied), Code::PermissionDenied);
    assert_has(&assert_error(Response::fails(NetFailure::Redirected), Code::Http), "redirect");
    assert_has(&assert_error(Response::error(401, "Invalid API Key"), Code::Http), "“Server key” (llmApiKey)");
}
