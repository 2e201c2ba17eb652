//! Function calling at each level, and how the level is found.

use crate::world::*;

const QUESTION: &str = "what is the weather in Leeds?";
const ANSWER: &str = "Drizzle all day.";

fn with_weather_tool() -> World {
    let mut world = World::new();
    let parameters = json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]});
    let tool = json!({"name": "weather", "description": "The weather in a city", "parameters": parameters});
    world.brain().toolbox.register(&tool).unwrap();
    world.services.tool_result = Some(Ok(json!("drizzle")));
    world
}

fn calls(arguments: Value) -> Response {
    let call = json!({"id": "a", "function": {"name": "weather", "arguments": arguments}});
    Response::ends(json!({"tool_calls": [call]}), "tool_calls")
}

/// The tool ran once for Sam, and the model saw its result before it wrote the reply.
#[track_caller]
fn assert_tool_answers(world: &mut World) {
    world.server.will_say(ANSWER);
    let decision = world.say("Sam", QUESTION);
    assert_eq!(decision.reply.as_deref(), Some(ANSWER), "{decision:?}");
    assert_eq!(world.services.tool_calls, [(json!({"city": "Leeds"}), "Sam".into())]);
    assert_has(&world.server.last().text(), "drizzle");
    assert!(world.events.iter().any(|event| event.kind() == "tool_call") && decision.trace.tool_calls.len() == 1);
}

#[test]
fn arguments_sent_as_an_object_are_replayed_as_a_string() {
    let mut world = with_weather_tool();
    world.server.will(calls(json!({"city": "Leeds"})));
    assert_tool_answers(&mut world);
    assert_eq!(world.server.last().roles(), "SUAT");
    let replayed = &world.server.last().body["messages"][2]["tool_calls"][0];
    assert_eq!(replayed["function"]["arguments"], r#"{"city":"Leeds"}"#);
}

#[test]
fn calls_without_an_index_or_an_id_stay_apart() {
    for index in [Value::Null, json!(0)] {
        let call = |city: &str| {
            let function = json!({"name": "weather", "arguments": json!({"city": city}).to_string()});
            chunk(json!({"tool_calls": [{"index": index, "function": function}]}), None)
        };
        let mut world = with_weather_tool();
        world.server.will(Response::reads([call("Leeds"), call("York"), chunk(json!({}), Some("tool_calls"))]));
        let made = world.say("Sam", QUESTION).trace.tool_calls;
        assert_eq!((world.services.tool_calls.len(), world.server.last().roles().as_str()), (2, "SUATT"));
        assert!(!made[0].id.is_empty() && made[0].id != made[1].id);
    }
}

#[test]
fn a_call_written_as_text_is_run() {
    let json = r#"{"name": "weather", "arguments": {"city": "Leeds"}}"#;
    for written in [json, &format!("<tool_call>{json}</tool_call>"), "[[call: weather({city: 'Leeds'})]]"] {
        let mut world = with_weather_tool();
        world.server.will(Response::streams(written));
        assert_tool_answers(&mut world);
    }
}

#[test]
fn tool_syntax_never_reaches_a_contact() {
    for mut world in [World::new(), with_weather_tool()] {
        world.server.always(|| Response::streams("One moment. [[call: launch({target: 1})]]"));
        assert_eq!(world.say("Sam", QUESTION).reply.as_deref(), Some("One moment."));
        assert!(world.services.tool_calls.is_empty());
    }
}

#[test]
fn a_server_without_tools_gets_forced_calls_from_then_on() {
    let ways: [fn(&mut Server); 3] = [
        |server| _ = server.will(Response::error(400, "tiny does not support tools")),
        |server| _ = server.will(Response::error(500, "tools param requires --jinja flag")),
        |server| server.pages.push(("/props", json!({"chat_template_caps": {"supports_tools": false}}))),
    ];
    for refuse_tools in ways {
        let mut world = with_weather_tool();
        refuse_tools(&mut world.server);
        world.server.model = Box::new(|request| match request.body.get("response_format") {
            Some(_) => Response::says(r#"{"name":"weather","arguments":{"city":"Leeds"}}"#),
            None => Response::says(ANSWER),
        });
        assert_eq!(world.say("Sam", QUESTION).reply.as_deref(), Some(ANSWER));
        assert_has(world.server.last().last_turn(), "drizzle");

        world.server.requests.clear();
        world.say("Ana", QUESTION);
        assert!(world.server.requests.iter().all(|request| request.body.get("tools").is_none()));
        assert_eq!(world.services.tool_calls.len(), 2);
    }
}

#[test]
fn a_bad_call_goes_back_to_the_model_and_not_to_the_handler() {
    let mut world = with_weather_tool();
    world.server.will(calls(json!({}))).will(calls(json!({"city": "Leeds"})));
    assert_eq!(world.say("Sam", QUESTION).code, Code::Ok);
    assert_has(world.server.requests[1].last_turn(), "city");
    assert_eq!(world.services.tool_calls.len(), 1);
}

#[test]
fn a_handler_that_fails_or_hangs_is_a_result_like_any_other() {
    for (result, told) in [(Some(Err("no signal".into())), "no signal"), (None, "too long")] {
        let mut world = with_weather_tool();
        world.services.tool_result = result;
        world.server.will(calls(json!({"city": "Leeds"})));
        let decision = world.say("Sam", QUESTION);
        assert!(decision.code == Code::Ok && decision.trace.total_ms < 11 * SECOND);
        assert_has(world.server.last().last_turn(), told);
    }
}

#[test]
fn a_model_that_never_stops_calling_is_stopped() {
    let (mut world, mut dice) = (with_weather_tool(), Dice(1));
    world.server.always(move || calls(json!({"city": dice.words(1)})));
    assert_eq!(world.say("Sam", QUESTION).code, Code::EmptyReply);
    assert!(world.server.requests.len() < 10);
}

#[test]
fn a_price_that_a_tool_returned_may_be_stated() {
    let mut world = with_weather_tool();
    world.services.tool_result = Some(Ok(json!({"umbrella": "$12"})));
    world.server.will(calls(json!({"city": "Leeds"}))).will_say("Wet. Umbrellas are $12.");
    assert_eq!(world.say("Sam", QUESTION).reply.as_deref(), Some("Wet. Umbrellas are $12."));
}
