use super::*;
use crate::tools::recover::recover;
use proptest::prelude::*;

const CALLS: &[&str] = &[
    r#"{"name": "get_weather", "arguments": {"city": "Paris"}}"#,
    r#"{"arguments": "{\"city\": \"Paris\"}", "name": "get_weather"}"#,
    r#"{"tool": "get_weather", "city": "Paris"}"#,
    r#"[{"type": "function", "function": {"name": "get_weather", "parameters": {"city": "Paris"}}}]"#,
    r#"{"tool_calls": [{"function": {"name": "get_weather", "arguments": {"city": "Paris"}}}]}"#,
    "```json\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Paris\"}}\n```",
    "<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Paris\"}}\n</tool_call>",
    r#"<TOOL_CALL>{"name": "get_weather", "arguments": {"city": "Paris"}</TOOL_CALL>"#,
    r#"<tool_call>{"name": "get_weather", "arguments": {"city": "Paris"}}"#,
    r#"[[call: get_weather({city: "Paris"})]]"#,
    "[[call: get_weather({'city': 'Paris',})",
    "[[call:get_weather(city=“Paris”)]]",
    r#"[TOOL_CALLS] [{"name": "get_weather", "arguments": {"city": "Paris"}}]"#,
    r#"[TOOL_CALLS]get_weather[ARGS]{"city": "Paris"}"#,
    r#"<function=get_weather>{"city": "Paris"}</function>"#,
    "<tool_call>\n<function=get_weather>\n<parameter=city>\nParis\n</parameter>\n</function>\n</tool_call>",
    r#"<|python_tag|>{"name": "get_weather", "parameters": {"city": "Paris"}}"#,
    r#"<|tool_call_start|>[get_weather(city="Paris")]<|tool_call_end|>"#,
    r#"get_weather({"city": "Paris"})"#,
    "```tool_code\nget_weather(city='Paris')\n```",
    r#"<|tool_call>call:get_weather{city:<|"|>Paris<|"|>}<tool_call|>"#,
    "<start_function_call>call:get_weather{city:<escape>Paris<escape>}<end_function_call>",
    "call:get_weather{city:Paris}",
    r#"<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>{"city":"Paris"}<|call|>"#,
    r#"<|start|>assistant<|channel|>commentary to=functions.get_weather json<|message|>{"city":"Paris"}"#,
    r#"<|start|>assistant to=functions.get_weather<|channel|>commentary json<|message|>{"city":"Paris"}<|call|>"#,
    r#"to=functions.get_weather json{"city":"Paris"}"#,
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>get_weather\n```json\n{\"city\": \"Paris\"}\n```\
        <｜tool▁call▁end｜><｜tool▁calls▁end｜>",
    r#"<｜tool▁call▁begin｜>get_weather<｜tool▁sep｜>{"city": "Paris"}<｜tool▁call▁end｜>"#,
    "<｜DSML｜function_calls>\n<｜DSML｜invoke name=\"get_weather\">\n\
        <｜DSML｜parameter name=\"city\" string=\"true\">Paris</｜DSML｜parameter>\n\
        </｜DSML｜invoke>\n</｜DSML｜function_calls>",
    "<｜｜DSML｜｜tool_calls><｜｜DSML｜｜invoke name=\"get_weather\">\
        <｜｜DSML｜｜parameter name=\"city\">Paris</｜｜DSML｜｜parameter></｜｜DSML｜｜invoke></｜｜DSML｜｜tool_calls>",
    "<minimax:tool_call>\n<invoke name=\"get_weather\">\n<parameter name=\"city\">Paris</parameter>\n</invoke>\n\
        </minimax:tool_call>",
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.get_weather:0<|tool_call_argument_begin|>\
        {\"city\": \"Paris\"}<|tool_call_end|><|tool_calls_section_end|>",
    "<tool_call>get_weather\n<arg_key>city</arg_key>\n<arg_value>Paris</arg_value>\n</tool_call>",
    "<seed:tool_call><function=get_weather><parameter=city>Paris</parameter></function></seed:tool_call>",
    r#"<|START_ACTION|>[{"tool_name": "get_weather", "parameters": {"city": "Paris"}}]<|END_ACTION|>"#,
];

fn strip(text: &str) -> String {
    crate::tools::recover::recover(text, &[]).prose
}

#[test]
fn each_way_of_writing_a_call_is_read_and_removed() {
    for call in CALLS {
        let found = recover(&format!("One moment.\n{call}\nThanks\n{call}"), &[weather()]);
        assert_eq!(found.prose, "One moment.\nThanks", "{call}");
        assert_eq!(found.attempts.len(), 2, "{call}");
        for attempt in found.attempts {
            let name = attempt.name.trim_start_matches("functions.");
            assert_eq!((name, attempt.arguments), ("get_weather", Some(json!({"city": "Paris"}))), "{call}");
        }
    }
}

#[test]
fn a_call_that_breaks_off_is_removed_but_has_no_arguments() {
    for call in [
        r#"{"name": "get_weather", "arguments": {"city": "Par"#,
        r#"{"name": "get_weather", "arguments": {"days": 1"#,
        "[[call: get_weather({city: Paris})]]",
        "<tool_call>the weather please</tool_call>",
        "<tool_call>",
        "<function=get_weather><parameter=city>Par",
        "<tool_call>get_weather<arg_key>city</arg_key><arg_value>Par",
        r#"<|tool_call>call:get_weather{city:<|"|>Par"#,
    ] {
        let found = recover(&format!("Hm. {call}"), &[weather()]);
        assert_eq!((&*found.prose, &found.attempts[0].arguments), ("Hm.", &None), "{call}");
    }
}

#[test]
fn results_and_unknown_tools_are_removed() {
    for syntax in [
        r#"[[result: {"a": [[1]], "b": "]]"}]]"#,
        "[[result: []]]",
        "[Result: {caseId: 42}]",
        "[Results: 6 facts stored]",
        "<tool_response>ok</tool_response>",
        "</tool_call>",
        r#"{"name": "launch", "arguments": {}}"#,
        "[[call: launch]]",
        "<tool_<tool_result></tool_result>call>f()",
    ] {
        assert_eq!(strip(&format!("Hi\n{syntax}\nBye")), "Hi\nBye", "{syntax}");
    }
    assert_eq!(strip("{'tis [[call: f()]] so"), "{'tis so");
}

#[test]
fn ordinary_prose_stays_whole() {
    for prose in [
        "Use {name} and {{braces}}, or [1, 2]  [[wiki]] <b>x</b> :-{",
        r#"Send {"name": "Bob", "age": 3} to it."#,
        "```js\nf({a: 1})\n```\n\nIt's a call: ring me [result: 3-1]",
        "I used get_weather (it's handy).",
        "好的{没问题}",
        "Give me a call: get_weather is down, and the commentary to the match is at <https://example.com>",
    ] {
        let found = recover(prose, &[weather()]);
        assert_eq!((&*found.prose, found.attempts.len()), (prose, 0));
    }
}

#[test]
fn deep_or_repeated_openers_are_survived() {
    for piece in ["{a:", "[{", "{“ [[result:]] ", "<tool_call>", "get_weather(a=", "call:get_weather{a:", "<|"] {
        assert!(!recover(&piece.repeat(64_000 / piece.len()), &[weather()]).prose.contains("tool_call"));
    }
}

fn debris() -> impl Strategy<Value = String> {
    let pieces = r#"(\[\[call:|\[\[result:|<tool_call>|</tool_call>|<function=|<parameter=|\[TOOL_CALLS\]|```|get_weather|"name":|"arguments":|[\[\]{}()<>"'“\\:,= \na好😀1]){0,30}"#;
    proptest::string::string_regex(pieces).unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn no_marker_survives(text in debris()) {
        let prose = recover(&text, &[weather()]).prose;
        for marker in ["[[call:", "[[result:", "<tool_call>", "</tool_call>", "<function=", "[TOOL_CALLS]"] {
            prop_assert!(!prose.contains(marker), "{prose}");
        }
        prop_assert_eq!(&recover(&prose, &[weather()]).prose, &prose);
    }

    #[test]
    fn any_argument_comes_through(city in prop_oneof![debris(), any::<String>()], days: i32) {
        let arguments = json!({"city": city, "days": days});
        let found = recover(&format!("[[call: get_weather({arguments})]]"), &[weather()]);
        prop_assert_eq!((&*found.prose, &found.attempts[0].arguments), ("", &Some(arguments)));
    }
}
