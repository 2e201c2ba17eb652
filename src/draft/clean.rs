//! Takes the chat template's debris off what the model wrote.

use crate::text::{ends_sentence, is_cjk, normalize, sentences};

/// Markers of the template families that do not write theirs as `<|name|>`.
const MARKERS: &str = "</s>,<s>,<eos>,<bos>,<pad>,<end_of_turn>,<start_of_turn>,<turn|>,<seed:eos>,<extra_id_1>,\
    <<SYS>>,<</SYS>>,[INST],[/INST],[end of text],[|endofturn|],[|assistant|],[|user|],[e~[,<用户>,<AI>,\
    ### Instruction:,### Input:,### Response:,### Human:,### User:,### Assistant:";
const OWN_LABELS: &str = "assistant,ai,ai assistant,bot,chatbot,model,me,you,reply,my reply,response,助手,我,回复";
const OTHER_LABELS: &str = "user,human,them,contact,system,用户,对方";
const QUOTES: [(char, char); 6] = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('「', '」'), ('«', '»')];

/// The reply within a completion. `cut_short` says that the token limit ended it.
pub fn clean(raw: &str, contact_name: &str, cut_short: bool) -> String {
    let (turn, ended) = own_turn(raw, contact_name);
    if cut_short && !ended { finish(unquote(turn, true)) } else { unquote(turn, false).to_owned() }
}

/// The model's own turn, and whether the text goes on past its end.
pub(super) fn own_turn<'a>(raw: &'a str, contact_name: &str) -> (&'a str, bool) {
    let (text, at_marker) = between_markers(raw);
    let (text, at_label) = between_labels(text.trim(), &normalize(contact_name.trim()));
    (text.trim(), at_marker || at_label)
}

fn between_markers(raw: &str) -> (&str, bool) {
    // The Harmony format has other channels before the answer.
    let mut text = raw.split_once("<|channel|>final<|message|>").map_or(raw, |(_, answer)| answer);
    let mut in_header = false;
    loop {
        if in_header && let Some((_, body)) = text.split_once('\n').filter(|(role, _)| is_role(role)) {
            text = body;
        }
        let Some((before, marker, after)) = split_at_marker(text) else { return (text, false) };
        if !(before.trim().is_empty() || (in_header && is_role(before))) {
            return (before, true);
        }
        let marker = marker.to_ascii_lowercase();
        if ["end", "eo", "/s>"].iter().any(|end| marker.contains(end)) && !marker.contains("header") {
            return ("", true);
        }
        (text, in_header) = (after, true);
    }
}

fn is_role(text: &str) -> bool {
    matches!(text.trim(), "assistant" | "model")
}

fn split_at_marker(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices(['<', '[', '#']).find_map(|(at, _)| {
        let (before, rest) = text.split_at_checked(at)?;
        let listed = || MARKERS.split(',').find_map(|marker| rest.strip_prefix(marker));
        let after = after_piped_marker(rest).or_else(listed)?;
        Some((before, rest.strip_suffix(after)?, after))
    })
}

/// Reads past `<|name|>`, or as much of it as came before the text ran out.
fn after_piped_marker(text: &str) -> Option<&str> {
    let name = text.strip_prefix('<')?.strip_prefix(['|', '｜'])?;
    let close = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '▁' | '/' | '-'));
    let close = close.trim_start_matches(['|', '｜']);
    close.strip_prefix('>').or(close.is_empty().then_some(close))
}

#[derive(PartialEq)]
enum Label {
    Own,
    Other,
}

fn between_labels<'a>(mut text: &'a str, contact: &str) -> (&'a str, bool) {
    // A model that writes out a transcript may begin with the contact's line.
    if let Some((Label::Other, rest)) = label(text, contact) {
        let own = later_labels(rest, contact).into_iter().find(|(who, _)| *who == Label::Own);
        text = own.and_then(|(_, at)| rest.get(at..)).unwrap_or(rest);
    }
    while let Some((Label::Own, rest)) = label(text, contact) {
        text = rest;
    }
    match later_labels(text, contact).first() {
        Some((_, at)) => (text.get(..*at).unwrap_or(text), true),
        None => (text, false),
    }
}

/// Labels that start a later line. The other side's count at the start of any sentence.
fn later_labels(text: &str, contact: &str) -> Vec<(Label, usize)> {
    let mut found = Vec::new();
    let mut at = 0;
    for sentence in sentences(text) {
        at += sentence.len();
        let starts_line = sentence.trim_end_matches([' ', '\t']).ends_with('\n');
        let who = text.get(at..).and_then(|rest| label(rest, contact)).map(|(who, _)| who);
        found.extend(who.filter(|who| starts_line || *who == Label::Other).map(|who| (who, at)));
    }
    found
}

/// The speaker label that the text starts with, plain or dressed as `**Sam:**` or `[Sam]:`, and what follows it.
fn label<'a>(text: &'a str, contact: &str) -> Option<(Label, &'a str)> {
    let reach = contact.len() + 24;
    let (at, colon) = text.char_indices().take(reach).find(|(_, c)| matches!(c, ':' | '：' | '\n'))?;
    let (name, rest) = (text.get(..at)?, text.get(at + colon.len_utf8()..)?);
    let is_smiley = rest.starts_with([')', '(']) || matches!(rest.trim_end(), "D" | "P" | "3");
    if colon == '\n' || is_smiley {
        return None;
    }
    let rest = if name.starts_with('*') && !name.ends_with('*') { rest.trim_start_matches('*') } else { rest };
    let name = normalize(name.trim_matches(['*', '[', ']', '<', '>', '#', '【', '】', ' ']));
    let is_in = |labels: &str| labels.split(',').any(|label| label == name);
    let is_contact = !name.is_empty() && (name == contact || contact.split(' ').next() == Some(&name));
    let who = if is_contact || is_in(OTHER_LABELS) { Label::Other } else { is_in(OWN_LABELS).then_some(Label::Own)? };
    Some((who, rest.trim_start()))
}

/// Removes quotes that wrap the whole text. One that was cut short may have lost the closing quote.
fn unquote(text: &str, cut_short: bool) -> &str {
    let unwrapped = QUOTES.iter().find_map(|&(open, close)| {
        let body = text.strip_prefix(open)?;
        let body = body.strip_suffix(close).or(cut_short.then_some(body))?;
        // The first inner quote tells `"Yes" or "no"` from `"Try "Dune" next"`.
        let closes_early = body.match_indices([open, close]).find_map(|(at, mark)| {
            let (before, after) = (body.get(..at)?, body.get(at + mark.len()..)?);
            let is_apostrophe = matches!(mark, "'" | "’") && after.starts_with(char::is_alphabetic);
            let opens = if open == close { before.ends_with(' ') } else { mark.starts_with(open) };
            (!is_apostrophe).then_some(!opens)
        });
        (closes_early != Some(true)).then_some(body.trim())
    });
    unwrapped.unwrap_or(text)
}

/// Drops the sentence that the token limit broke off. If it is the only one, it trails off at a whole word.
fn finish(text: &str) -> String {
    let is_whole = |sentence: &str| {
        let sentence = sentence.trim_end();
        ends_sentence(sentence)
            || sentence.ends_with(|c| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f300}'..='\u{1faff}'))
    };
    let mut kept = sentences(text);
    if kept.pop().is_none_or(is_whole) {
        return text.to_owned();
    }
    while kept.pop_if(|sentence| sentence.trim_end().ends_with([':', '：'])).is_some() {}
    if !kept.is_empty() {
        return kept.concat().trim_end().to_owned();
    }
    let whole_words = text.trim_end_matches(|c: char| c.is_alphanumeric() && !is_cjk(c));
    let whole_words = whole_words.rsplit_once('，').map_or(whole_words, |(clauses, _)| clauses);
    match whole_words.trim_end_matches([' ', '\n', ',', ';', ':', '-', '\'', '’']) {
        "" => text.to_owned(),
        words => format!("{words}…"),
    }
}
