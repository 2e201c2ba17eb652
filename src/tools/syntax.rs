//! How each family of models writes a tool call in its text. A new family is a new row.
//!
//! Markers match in any case, with DeepSeek's `｜` and `▁` for `|` and `_`, and with any namespace in a tag, so
//! `<tool_call>` also stands for `<minimax:tool_call>`.

/// What stands between an opener and its closer.
#[derive(Clone, Copy, PartialEq)]
pub enum Body {
    /// JSON, a name with its arguments, or further markers.
    Call,
    /// The rest of a tag that names the tool, then its arguments.
    Element,
    /// A result, which the model made up or copied from its prompt.
    Result,
}

pub struct Syntax {
    pub open: &'static str,
    pub close: &'static str,
    pub body: Body,
}

const fn row(body: Body, open: &'static str, close: &'static str) -> Syntax {
    Syntax { open, close, body }
}

pub const SYNTAXES: &[Syntax] = &[
    // Our own, as asked for and as models bend it
    row(Body::Call, "[[call:", "]]"),
    row(Body::Call, "[[ call:", "]]"),
    row(Body::Call, "[[call ", "]]"),
    row(Body::Result, "[[result:", "]]"),
    row(Body::Result, "[[results:", "]]"),
    // Hermes, Qwen, GLM, MiniMax, Seed and DeepSeek from 3.2
    row(Body::Call, "<tool_call>", "</tool_call>"),
    row(Body::Call, "<tool_calls>", "</tool_calls>"),
    row(Body::Call, "<function_call>", "</function_call>"),
    row(Body::Call, "<function_calls>", "</function_calls>"),
    row(Body::Call, "<functioncall>", "</functioncall>"),
    row(Body::Element, "<function=", "</function>"),
    row(Body::Element, "<function name=", "</function>"),
    row(Body::Element, "<invoke name=", "</invoke>"),
    row(Body::Result, "<tool_response>", "</tool_response>"),
    row(Body::Result, "<tool_result>", "</tool_result>"),
    // Kimi, and DeepSeek up to 3.1
    row(Body::Call, "<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"),
    row(Body::Call, "<|tool_calls_begin|>", "<|tool_calls_end|>"),
    row(Body::Call, "<|tool_call_begin|>", "<|tool_call_end|>"),
    row(Body::Result, "<|tool_outputs_begin|>", "<|tool_outputs_end|>"),
    // Gemma 4 and FunctionGemma
    row(Body::Call, "<|tool_call>", "<tool_call|>"),
    row(Body::Call, "<start_function_call>", "<end_function_call>"),
    row(Body::Result, "<|tool_response>", "<tool_response|>"),
    // Harmony, the last as it is without special tokens
    row(Body::Call, "<|start|>assistant<|channel|>commentary to=", "<|call|>"),
    row(Body::Call, "<|start|>assistant to=", "<|call|>"),
    row(Body::Call, "<|channel|>commentary to=", "<|call|>"),
    row(Body::Call, "<|channel|>analysis to=", "<|call|>"),
    row(Body::Call, "commentary to=", "<|call|>"),
    row(Body::Call, "to=functions.", "<|call|>"),
    // Phi and Granite, LFM, Llama, Nemotron, Command, InternLM
    row(Body::Call, "<|tool_call|>", "<|/tool_call|>"),
    row(Body::Call, "<|tool_call_start|>", "<|tool_call_end|>"),
    row(Body::Call, "<|python_tag|>", "<|eom_id|>"),
    row(Body::Call, "<toolcall>", "</toolcall>"),
    row(Body::Call, "<|START_ACTION|>", "<|END_ACTION|>"),
    row(Body::Call, "<|action_start|><|plugin|>", "<|action_end|>"),
    // Mistral, and LM Studio's own
    row(Body::Call, "[TOOL_CALLS]", "[/TOOL_CALLS]"),
    row(Body::Result, "[TOOL_RESULTS]", "[/TOOL_RESULTS]"),
    row(Body::Call, "[TOOL_REQUEST]", "[END_TOOL_REQUEST]"),
];

/// What may stand between a tool's name and its arguments.
pub const JOINTS: &[&str] = &[
    "[ARGS]",
    "<|tool_sep|>",
    "<|tool_call_argument_begin|>",
    "<|channel|>commentary",
    "<|channel|>analysis",
    "<|constrain|>",
    "<|message|>",
    "```",
    "json",
];

/// One argument as an element: what comes before its name, between name and value, and after the value.
pub const ARGUMENTS: &[[&str; 3]] = &[
    ["<parameter=", ">", "</parameter>"],
    ["<parameter name=", ">", "</parameter>"],
    ["<param name=", ">", "</param>"],
    ["<arg_key>", "<arg_value>", "</arg_value>"],
];

/// Gemma puts these on both sides of a string.
pub const QUOTES: &[&str] = &["<|\"|>", "<escape>"];

const MAX_NAMESPACE: usize = 24;

/// What follows `marker`, if the text starts with it.
pub fn after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let in_namespace = || {
        let bracket = ["</", "<"].into_iter().find(|bracket| marker.starts_with(bracket))?;
        let tag = text.strip_prefix(bracket)?;
        after_plain(without_namespace(tag)?, marker.strip_prefix(bracket)?)
    };
    after_plain(text, marker).or_else(in_namespace)
}

fn after_plain<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let plain = |c: char| match c {
        '｜' => '|',
        '▁' => '_',
        _ => c.to_ascii_lowercase(),
    };
    let mut rest = text.chars();
    marker.chars().all(|wanted| rest.next().map(plain) == Some(plain(wanted))).then_some(rest.as_str())
}

/// The tag without `seed:` or `｜DSML｜`.
fn without_namespace(tag: &str) -> Option<&str> {
    let is_bar = |c| matches!(c, '|' | '｜');
    let start = crate::text::clip(tag, MAX_NAMESPACE);
    let after_name = start.trim_start_matches(is_bar).trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let rest = after_name.trim_start_matches(|c| is_bar(c) || c == ':');
    tag.get(start.len() - rest.len()..).filter(|_| rest.len() < after_name.len())
}
