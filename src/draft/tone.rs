//! Repairs of manner: an echoed hint, Markdown, assistant boilerplate and a worn endearment.

use super::edit::{PAUSES, Splice, drop_asides, drop_clauses, drop_sentences, in_order};
use crate::draft::vary::style::{endearments, list_marker};
use crate::draft::vary::{Scene, Tracker};
use crate::profile::health::Spans;
use crate::text::{Phrases, WordSet, sentences};

/// What a help desk says and a friend does not.
const BOILERPLATE: &str = "how can|may i assist; how can|may i help you today; what can i help|assist you with; \
    anything|something else ~ help|assist*; i? hope this|that helps $; feel_free|hesitate to ask|reach_out; \
    if you have|need any? other|more|further|additional questions|assistance|help|information; if you have any questions; \
    im|i_am here|happy to assist; im|i_am always? here to help|support you? $; \
    id|i_would|ill be happy|glad|delighted to help|assist; ^ thats? a? great|excellent question $; ^ certainly $; \
    ^ here_is|heres a|my|the possible|short|casual|friendly? reply|response; i apologize for any|the confusion|inconvenience; \
    有什么 ~ 可以|能 帮 到? 您|你 的? 吗? $; 希望 ~ .? .? 对 你|您 有 所? 帮助; 如果 ~ 其他|任何 问题|疑问; 请随时 告诉|提问|联系|问; 很高兴为您";
/// Stock preambles about being a model. A plain "I am an AI" is no boilerplate, and is never cut.
const PREAMBLE: &str = "^ as a|an ai|artificial_intelligence|language_model|large_language_model|virtual_assistant; \
    i dont|do_not have personal|feelings|emotions; ^ 作为 一个|一名? ai|人工智能|语言模型|大语言模型|智能助手";
const ABOUT_AUTOMATION: &str =
    "ai|bot|bots|robot|chatbot|chatgpt|automat*|human|real_person|机器人|人工智能|真人|自动回复";

pub fn without_hint(text: &str, hint: &str) -> String {
    let whole = WordSet::of(hint);
    let parts: Vec<WordSet> = sentences(hint).into_iter().map(WordSet::of).collect();
    let is_echo = |piece: &str| {
        let words = WordSet::of(piece);
        (words.len() >= 4 && words.within(&whole) >= 0.8) || parts.iter().any(|part| part.within(&words) >= 0.85)
    };
    drop_sentences(&drop_asides(text, &is_echo), &mut |sentence| is_echo(sentence))
}

pub fn without_boilerplate(text: &str, scene: &Scene) -> String {
    // Someone who brings up bots gets whatever the model admits.
    let may_admit = Phrases::of(scene.heard()).has(ABOUT_AUTOMATION);
    drop_clauses(text, &mut |clause| {
        let clause = Phrases::of(clause);
        clause.has(BOILERPLATE) || (!may_admit && clause.has(PREAMBLE))
    })
}

/// Leaves `2*3`, `*hugs*`, `#1` and `snake_case` alone.
pub fn without_markdown(text: &str) -> String {
    let is_list = text.lines().filter_map(list_marker).count() > 1;
    let is_rule =
        |line: &str| line.starts_with("```") || (line.len() > 2 && line.trim_matches(['-', '*', '=']).is_empty());
    let lines = text.lines().filter(|line| !is_rule(line.trim())).map(|line| {
        let line = list_marker(line).filter(|_| is_list).and_then(|marker| line.strip_prefix(marker)).unwrap_or(line);
        let heading = line.strip_prefix('#').and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '));
        let line = without_links(heading.or(line.strip_prefix("> ")).unwrap_or(line));
        ["**", "__", "~~", "`"].iter().fold(line, |line, mark| without_pairs(&line, mark))
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn without_pairs(line: &str, mark: &str) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some((before, opened)) = rest.split_once(mark)
        && let Some((inner, after)) = opened.split_once(mark)
    {
        // Marks inside a word or an address, as in `2**8` and `a.com/__x__`, are no emphasis.
        let is_emphasis = !inner.starts_with(' ') && !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
        let mark = if is_emphasis { "" } else { mark };
        plain.extend([before, mark, inner, mark]);
        rest = after;
    }
    plain + rest
}

fn without_links(line: &str) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some((start, target)) = rest.split_once("](http")
        && let Some((before, label)) = start.rsplit_once('[')
    {
        plain.extend([before, label, " (http"]);
        rest = target;
    }
    plain + rest
}

/// Drops the endearments that either of the last two replies used.
pub fn without_worn_endearments(text: &str, tracker: &Tracker) -> String {
    let is_worn = |name: &str| tracker.endearments.iter().any(|(_, used)| used == name);
    let mut splice = Splice::of(text);
    for place in in_order(endearments(text).into_iter().filter(|(name, _)| is_worn(name)).map(|(_, place)| place)) {
        let (before, name, _) = Spans::around(text, &place);
        let before = before.trim_end_matches(' ');
        if before.ends_with(|c: char| c.is_alphanumeric() || PAUSES.contains(&c)) {
            let stands_apart = !Spans::around(text, &place).2.starts_with(char::is_alphanumeric);
            splice.cut(&place, if stands_apart { &PAUSES } else { &[] }, &[]);
        } else {
            splice.cut(&place, &[], &[',', '，', '!', '！', '.', '。', '~', '～', ' ', '们', '呀', '啊']);
            if name.starts_with(char::is_uppercase) {
                splice.capitalise();
            }
        }
    }
    splice.finish()
}
