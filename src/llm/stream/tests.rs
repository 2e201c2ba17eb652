use super::*;
use crate::json::json;
use proptest::prelude::*;

fn decode_in(body: &[u8], read_size: usize) -> Result<Generation, StreamError> {
    let mut decoder = Decoder::default();
    for read in body.chunks(read_size) {
        decoder.push(read)?;
    }
    decoder.finish()
}

fn decode(body: &str) -> Result<Completion, StreamError> {
    assert_eq!(decode_in(body.as_bytes(), 1), decode_in(body.as_bytes(), usize::MAX));
    decode_in(body.as_bytes(), 7).map(|answer| answer.completion)
}

fn event(delta: Value) -> String {
    format!("data: {}\n\n", json!({"choices": [{"delta": delta}]}))
}

fn stream(pieces: &[&str]) -> String {
    pieces.iter().map(|piece| event(json!({"content": piece}))).collect::<String>() + "data: [DONE]\n\n"
}

fn calls(parts: Value) -> Vec<(String, String)> {
    let events: String = parts.as_array().unwrap().iter().map(|part| event(json!({"tool_calls": [part]}))).collect();
    let calls = decode(&(events + "data: [DONE]\n")).unwrap().calls;
    let ids: std::collections::HashSet<_> = calls.iter().map(|call| &call.id).filter(|id| !id.is_empty()).collect();
    assert_eq!(ids.len(), calls.len());
    calls.into_iter().map(|call| (call.name, call.arguments)).collect()
}

#[test]
fn comments_crlf_and_empty_choices_are_read_as_normal() {
    let body = "\u{feff}: ping\r\n\r\nevent: message\r\ndata:{\"choices\":[]}\r\n\r\ndata:\r\n\
        data: {\"choices\":[{\"delta\":\r\ndata: {\"content\":\"好😀\"},\"finish_reason\":\"stop\"}]}";
    assert_eq!(decode(body).unwrap().text, "好😀");
}

#[test]
fn plain_json_is_read_compact_or_indented() {
    let body = json!({"choices": [{"message": {"content": "Hi", "reasoning": "plan"}, "finish_reason": "length"}]});
    for body in [body.to_string(), format!("{body:#}\n")] {
        assert_eq!(decode(&body), Ok(Completion { text: "Hi".into(), calls: vec![], cut_short: true }));
    }
}

#[test]
fn thinking_is_never_part_of_the_reply() {
    for pieces in [&["<thi", "nk>plan</th", "ink>Hi"][..], &["plan", "</think>Hi"], &["Hi", "<THINKING>and then"]] {
        assert_eq!(decode(&stream(pieces)).unwrap().text, "Hi");
    }
    assert_eq!(decode(&stream(&["i <", "3 [this] <th"])).unwrap().text, "i <3 [this] <th");
    let delta = Decoder::default().push(event(json!({"reasoning_content": "plan", "content": "Hi"})).as_bytes());
    assert_eq!(delta, Ok(Delta { text: "Hi".into(), thinking: "plan".into() }));
}

#[test]
fn each_syntax_of_thinking_is_taken_out_however_it_is_split() {
    let listed = crate::llm::thinking::SYNTAXES.iter().map(|syntax| format!("{}plan{}Hi", syntax.open, syntax.close));
    let harmony = "<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>Hi";
    for raw in listed.chain([harmony, "analysisplan.assistantfinalHi"].map(String::from)) {
        let characters: Vec<_> = raw.split_inclusive(|_| true).collect();
        assert_eq!(decode(&stream(&characters)).unwrap().text, "Hi", "{raw}");
    }
    assert_eq!(decode(&stream(&["Hi<|end|>"])).unwrap().text, "Hi<|end|>");
}

#[test]
fn an_error_in_the_stream_drops_the_partial_text() {
    let errors = ["data: {\"error\":\"x\"}", "error: {\"message\":\"x\"}", "{\"error\":{}}", "{\n\"error\": 1\n}"];
    for error in errors {
        let body = format!("{}{error}\n\ndata: [DONE]\n", event(json!({"content": "Half"})));
        assert!(matches!(decode(&body), Err(StreamError::Reported(_))), "{error}");
    }
}

#[test]
fn what_is_no_whole_completion_is_malformed() {
    let half = event(json!({"content": "Half"}));
    let broken = format!("{half}data: {{oops\n\n{}", stream(&["rest"]));
    let no_content = "{\"choices\":[{\"message\":{}}]}";
    for body in ["", "<html>hi</html>", "{}", "{\"choices\":[]}", no_content, "data: [DONE]\n", &half, &broken] {
        assert!(decode(body).is_err_and(|error| !matches!(error, StreamError::Reported(_))), "{body}");
    }
    assert!(Decoder::default().push(&vec![b'a'; MAX_BYTES + 1]).is_err());
}

#[test]
fn tool_calls_stay_apart_however_they_are_numbered() {
    let expected = [("f".to_owned(), "{\"a\":1}".to_owned()), ("f".to_owned(), "{\"a\":2}".to_owned())];
    let f = |arguments: Value| json!({"name": "f", "arguments": arguments});
    let more = |arguments: &str| json!({"arguments": arguments});
    let (one, two, open) = (f(json!({"a": 1})), f(json!("{\"a\":2}")), f(json!("{\"a\":")));
    for parts in [
        json!([{"function": one}, {"function": two}]),
        json!([{"index": 0, "id": "x", "function": one}, {"index": 0, "id": "y", "function": two}]),
        json!([{"index": 0, "id": "x", "function": one}, {"index": 0, "id": "x", "function": two}]),
        json!([{"function": open}, {"function": more("1}")}, {"function": open}, {"function": more("2}")}]),
        json!([{"index": 0, "function": open}, {"index": 1, "function": open},
            {"index": 0, "function": more("1}")}, {"index": 1, "function": more("2}")}]),
    ] {
        assert_eq!(calls(parts), expected);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn text_survives_any_split(pieces in prop::collection::vec("[^<\\[◁]{0,8}", 1..8), read_size in 1usize..40) {
        let body = stream(&pieces.iter().map(String::as_str).collect::<Vec<_>>());
        prop_assert_eq!(decode_in(body.as_bytes(), read_size).unwrap().completion.text, pieces.concat());
    }

    #[test]
    fn a_damaged_stream_reads_the_same_however_it_is_split(
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
        read_size in 1usize..40,
    ) {
        let call = event(json!({"tool_calls": [{"index": 0, "function": {"name": "f", "arguments": "{}"}}]}));
        let mut body = (call + &stream(&["<think>a</think>", "好 b"])).into_bytes();
        for (at, byte) in edits {
            *at.get_mut(&mut body) = byte;
        }
        prop_assert_eq!(decode_in(&body, read_size), decode_in(&body, usize::MAX));
    }
}
