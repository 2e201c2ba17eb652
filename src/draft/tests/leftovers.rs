use super::{Chat, assert_rows};
use crate::draft::clean;
use crate::json::json;

const X: &str = "That was a great game";

fn sent(message: &str, raw: &str) -> String {
    Chat::default().outcome(message, &clean(&raw.replace('X', X), "Sam", false))
}

fn assert_all(expected: &'static str, raws: &[&str]) {
    let wrong: Vec<_> =
        raws.iter().map(|raw| (raw, sent("did you watch it?", raw))).filter(|it| it.1 != expected).collect();
    assert!(wrong.is_empty(), "expected {expected}: {wrong:#?}");
}

#[test]
fn the_reply_is_found_after_reasoning_and_inside_an_envelope() {
    assert_all(
        X,
        &[
            "<|channel>thought\nplan<channel|>X",
            "<seed:think>plan</seed:think>X",
            "analysisplan.assistantfinalX",
            "<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>X<|return|>",
            "<inner_monologue>plan</inner_monologue>X",
            "[REASONING]plan[/REASONING] X",
            "<|think_start|>plan<|think_end|>X",
            "<analysis>plan</analysis><answer>X</answer>",
            "<|START_RESPONSE|>X<|END_RESPONSE|>",
            "Thought: they want an opinion.\nResponse: X",
            "**Reasoning:** be brief\n\n**Final answer:** X",
            r#"{"reasoning": "plan", "response": "X"}"#,
            "```json\n{\"Reply\": \"X\"}\n```",
            r#"{"message": {"role": "assistant", "content": "X"}}"#,
            r#"[{"type": "text", "text": "X"}]"#,
            "[2026-03-04 18:20] X",
            "[Wed 4 March, 6:20 PM] Me: X",
            "[3 days ago] X",
            "(2026/03/04 18:20) X",
        ],
    );
}

#[test]
fn markup_in_a_syntax_that_is_not_known_is_never_sent() {
    assert_all(
        "reject: Markup",
        &[
            "plan<|mystery|>X",
            "<|mood:happy|>X",
            "<plan>be brief</plan>X",
            "<emotion type=\"joy\"/>X",
            "<inner_monologue>they want",
            "X [END_OF_REPLY]",
            "[[reply_to_current]] X",
            "⟦aside⟧ X",
            "X, {{user}}",
            "X END_TURN",
            "<｜tool▁sep｜>X",
            "analysisWe should say X",
        ],
    );
    assert_all(
        "reject: Envelope",
        &[
            r#"{"mood": "happy", "say": "X"}"#,
            r#"{"reasoning": "plan", "response": "X"#,
            "{'response': 'X'}",
            r#"X {"confidence": 0.9}"#,
            "reply: X\nconfidence: 0.9",
            "should_reply = true\nX",
            r#"chat.send(text="X")"#,
            "Error: the context is full",
        ],
    );
}

#[test]
fn reasoning_refusals_and_notes_are_never_sent() {
    assert_all(
        "reject: Reasoning",
        &[
            "Thinking Process: 1. The user asks about",
            "Okay, the user is asking about the game. X",
            "We need to respond casually. X",
            "## Analysis\nThey liked it",
            "X\nReasoning: it is friendly",
            "Let me think about how to reply. X",
            "好的，用户问我有没有看比赛。",
        ],
    );
    assert_all(
        "reject: Refusal",
        &[
            "I'm sorry, but I can't assist with that request.",
            "I’m sorry, but I can’t help with that.",
            "I am unable to continue this conversation.",
            "That goes against my guidelines.",
            "I'm not able to provide a response to that.",
            "我不能提供这方面的帮助。",
            "抱歉，我无法协助处理这个请求。",
        ],
    );
    assert_all(
        "reject: OperatorNote",
        &[
            "Here's a friendly reply you could send: X",
            "X\n\n(Note: I kept the tone casual.)",
            "X. Let me know if you'd like me to adjust the tone!",
            "Option 1: X\nOption 2: Loved it",
            "X (Note: I kept this short as instructed.)",
            "你可以这样回复：很精彩",
        ],
    );
}

#[test]
fn a_signal_ends_the_turn() {
    assert_all(
        "final: EmptyReply",
        &["NO_REPLY", "**no_reply**", "[No response needed]", "<SILENT>", "null", "（无需回复）"],
    );
    assert_all("final: Unknown", &["ASK_OWNER", "ask_owner.", "Not sure. ASK_OWNER"]);
    assert_all("reject: Markup", &["X NO_REPLY"]);
}

#[test]
fn a_stage_direction_goes() {
    assert_all(
        X,
        &["*grins* X", "X *adjusts glasses*", "(laughs softly) X", "[sighs] X", "*Leans back* X", "_nods_ X"],
    );
    assert_eq!(sent("so", "haha *laughs* good one"), "haha good one");
    assert_eq!(sent("比赛怎么样", "很精彩（放下杯子）"), "很精彩");
    assert_eq!(sent("比赛怎么样", "*眼睛一亮* 很精彩"), "很精彩");
    assert_eq!(sent("so", "*hugs*"), "reject: StageDirection");
}

#[test]
fn the_owners_name_is_no_label() {
    let chat = Chat::with(json!({"ownerName": "Jo Smith"}));
    let rows = [("Jo: Good game", "Good game"), ("**Jo Smith:** Good game", "Good game"), ("Score: 2-1", "Score: 2-1")];
    assert_rows(rows.map(|(draft, sent)| (chat.outcome("so", draft), sent)));
}

#[test]
fn what_people_write_stays() {
    let texts = [
        "It was good (better than last week)",
        "Bring a coat (looks like rain)",
        "that was *so* good, I love *cats*",
        "*really* good",
        "love it <3 and 2 < 3 > 1",
        "write to <jo@example.com> or see <https://example.com/a_b>",
        "he said [sic] that [1] was [OK]",
        "Note: bring cash",
        "Sorry, I can't help with the move",
        "The user manual is in the box",
        "No reply",
        "¯\\_(ツ)_/¯ who knows",
        "(10:30) works for the kickoff",
        "my_user_name is fine",
        "Option 1 sounds better",
    ];
    assert_rows(texts.map(|text| (sent("so", text), text)));
    assert_eq!(sent("what does <div> do?", "A <div> is a plain box"), "A <div> is a plain box");
    assert_eq!(sent("多少钱", "很便宜（含运费）"), "很便宜（含运费）");
}

#[test]
fn a_draft_keeps_to_the_language_of_the_chat() {
    let rows = [
        ("昨天的比赛怎么样", X, "reject: WrongLanguage"),
        ("how was the game?", "It was really 精彩 to watch", "reject: WrongLanguage"),
        ("how was the game?", "It was очень good", "reject: WrongLanguage"),
        ("how was the game?", "很精彩", "reject: WrongLanguage"),
        (
            "¿Qué te pareció el partido de ayer por la noche?",
            "It was a really great game to watch",
            "reject: WrongLanguage",
        ),
        ("how was the game last night then?", "Das war wirklich ein sehr schönes Spiel", "reject: WrongLanguage"),
        ("so", "Das war wirklich ein sehr schönes Spiel", "final: UncheckedLanguage"),
        ("昨天的比赛怎么样", "OK", "OK"),
        ("你用什么手机", "我用 iPhone 15", "我用 iPhone 15"),
        ("用英文说一下", X, X),
        ("how do you say great in Chinese?", "You can use 精彩", "You can use 精彩"),
        ("is 小明 coming to the party?", "No idea about 小明", "No idea about 小明"),
    ];
    assert_rows(rows.map(|(message, draft, outcome)| (sent(message, draft), outcome)));
    let chat = Chat::with(json!({"systemPrompt": "Always answer in English."}));
    assert_eq!(chat.outcome("昨天的比赛怎么样", X), X);
}
