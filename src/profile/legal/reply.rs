//! Holds a draft to the profile's rules, whatever the model made of them.

use super::citations;
use super::help::joined;
use super::needs::Need;
use crate::draft::ground::{Claim, claims};
use crate::profile::cases::Source;
use crate::rules::claims::REACTION;
use crate::rules::legal as rules;
use crate::text::{self, Language, Phrases, is_question};

const MOST_TERMS_IN_SYMPATHY: usize = 3;

/// All that one reply may rest on.
pub struct Setting<'a> {
    pub message: &'a str,
    /// What the client and the owner have written, and the case.
    pub written: &'a str,
    /// What the searches for this reply returned, if any got an answer.
    pub found: Option<&'a [Source]>,
    /// What earlier searches returned.
    pub remembered: &'a [Source],
    pub need: Option<&'a Need>,
    /// Who gives free advice.
    pub help: &'a str,
    /// No reply has said that yet.
    pub is_help_new: bool,
    /// The case has enough facts for an adviser to go on.
    pub is_gathered: bool,
    /// The model has called a tool, and may tell what came of it.
    pub has_called_tools: bool,
    /// The value that the message has just corrected a fact to.
    pub corrected: Option<&'a str>,
    /// Our last reply, which is not said again.
    pub our_last: &'a str,
    /// In UTF-16 units.
    pub limit: usize,
}

/// Whether the message asks what the law is or what to do, and not about the owner or the case's record.
pub fn asks_the_law(message: &str) -> bool {
    text::sentences(message).into_iter().any(|sentence| {
        let words = Phrases::of(sentence);
        (is_question(sentence) || words.has(rules::SEEKS_ADVICE)) && !words.has(rules::NOT_ON_THE_LAW)
    })
}

/// The draft as it may be sent: what is safe of it, where to get help, and one question.
pub fn review(draft: &str, setting: &Setting) -> String {
    let (language, words) = (Language::of(setting.message), Phrases::of(setting.message));
    let found = setting.found.unwrap_or_default();
    let known: Vec<_> = found.iter().chain(setting.remembered).collect();
    let is_leaving = words.has(rules::FAREWELL);
    let need = setting.need.filter(|_| !is_leaving);

    let written = Phrases::of(setting.written);
    let (questions, mut body): (Vec<_>, Vec<_>) =
        text::sentences_unless(draft, &leads_to_number).into_iter().partition(|it| text::has_question_mark(it));
    let is_safe = |sentence: &&str| is_safe(sentence, &known, &written, setting);
    body.retain(is_safe);
    // Whatever a model says to a question on the law, with no source, is its own answer to it.
    let has_source = !found.is_empty() || citations::cited(&body.concat(), &known).is_some_and(|it| !it.is_empty());
    if !has_source && asks_the_law(setting.message) {
        body.clear();
    } else if !has_source && !setting.has_called_tools && !is_question(setting.message) {
        // To a story it adds only filler, or its own reading of the case.
        body.retain(|sentence| only_sympathises(sentence));
    }
    let own_question = questions.into_iter().filter(is_safe).find(|it| need.is_some_and(|need| need.is_asked_in(it)));
    let question = own_question.or(need.map(|need| need.question.text(language))).unwrap_or_default();

    // What is added depends on what is left of the draft, and takes room from it in turn.
    loop {
        while body.last().is_some_and(|last| last.trim_end().ends_with([':', '：'])) {
            body.pop();
        }
        let text = body.concat();
        let mut used = citations::cited(&text, &known).unwrap_or_default();
        if used.is_empty() {
            used.extend(found.first());
        }
        let is_unanswered = used.is_empty() && asks_the_law(setting.message);
        let is_silent = text.trim().is_empty() && used.is_empty();
        let is_help_due = setting.is_help_new && setting.is_gathered && used.is_empty() && !is_leaving;
        let help = match setting.corrected {
            _ if is_unanswered || is_help_due || words.has(rules::ASKS_TIME) => referral(setting, is_unanswered),
            Some(value) if is_silent => rules::CORRECTED.fill(language, &[("value", value)]),
            _ if !is_silent => String::new(),
            _ if words.has(rules::ASKS_WHAT_NEXT) => referral(setting, false),
            _ if is_leaving => rules::GOODBYE.text(language).into(),
            _ if words.has(rules::NO_ANSWER) => rules::NEVER_MIND.text(language).into(),
            _ => rules::NOTED.text(language).into(),
        };
        let said = joined(&[&text, &help, question], language);
        for with_links in [true, false] {
            let reply = format!("{said}{}", credits(&used, &text, with_links, language));
            if text::length(reply.trim()) <= setting.limit {
                return reply.trim().into();
            }
        }
        if body.pop().is_none() {
            let fits = |line: &&str| !line.is_empty() && text::length(line) <= setting.limit;
            let help = if is_unanswered { &*help } else { "" };
            return [help, question].into_iter().find(fits).unwrap_or(rules::NOTED.text(language)).into();
        }
    }
}

/// Says who can advise, and first that we cannot if the message `is_unanswered`.
fn referral(setting: &Setting, is_unanswered: bool) -> String {
    let (language, words) = (Language::of(setting.message), Phrases::of(setting.message));
    let (asks_time, asks_who) = (words.has(rules::ASKS_TIME), words.has(rules::ASKS_WHO_HELPS));
    let opening = match () {
        _ if !is_unanswered || asks_who => "",
        _ if setting.is_help_new => rules::NO_SOURCE.text(language),
        _ if asks_time => rules::NO_LIMIT_KNOWN.text(language),
        _ => rules::NO_SOURCE_EITHER.text(language).lines().find(|it| !setting.our_last.contains(it)).unwrap_or(""),
    };
    let time = if setting.is_help_new || asks_time { rules::SHORT_LIMITS.text(language) } else { "" };
    let is_help_due = opening.is_empty() || !setting.our_last.contains(setting.help);
    joined(&[opening, time, if is_help_due { setting.help } else { "" }], language)
}

/// Whether the sentence is "I'm sorry to hear that" or the like, with next to nothing of the case in it.
fn only_sympathises(sentence: &str) -> bool {
    let is_kind = |part: &Claim| !part.is_statement() || part.words.has(REACTION) || part.terms.is_empty();
    let parts = claims(sentence);
    parts.iter().all(is_kind) && parts.iter().map(|part| part.terms.len()).sum::<usize>() <= MOST_TERMS_IN_SYMPATHY
}

/// The law, a body's name and any figure need a source. Advice and time limits never come from the model.
fn is_safe(sentence: &str, known: &[&Source], written: &Phrases, setting: &Setting) -> bool {
    let Some(cited) = citations::cited(sentence, known) else { return false };
    let words = Phrases::of(sentence);
    let claims_a_search = setting.found.is_none() && words.has(rules::LOOKED);
    if claims_a_search
        || [rules::ADVICE, rules::DEADLINE, rules::ASKS_TIME, rules::REFERS, rules::EMPTY_OFFER]
            .iter()
            .any(|it| words.has(it))
    {
        return false;
    }
    let is_written = |run: &[String]| written.tokens.windows(run.len().max(1)).any(|other| other == run);
    let span = words.find(rules::SPAN_OF_TIME).and_then(|place| words.tokens.get(place));
    if span.is_some_and(|span| !is_written(span) || words.has(rules::LIMITS)) {
        return false;
    }
    let in_source = |word: &String| {
        known.iter().any(|it| [&it.title, &it.citation, &it.url].iter().any(|part| text::tokens(part).contains(word)))
    };
    let is_foreign = |(at, token): (usize, &text::Token)| {
        let original = sentence.get(token.span.clone()).unwrap_or_default();
        let is_name = at > 0 && original.starts_with(char::is_uppercase) && !rules::NOT_NAMES.has(&token.text);
        let is_figure = original.starts_with(|c: char| c.is_ascii_digit());
        (is_name || is_figure) && !written.tokens.contains(&token.text) && !in_source(&token.text)
    };
    let is_a_note = words.has(rules::THIRD_PERSON) && !words.has(rules::SECOND_PERSON);
    let has_source = !cited.is_empty() || setting.found.is_some_and(|found| !found.is_empty());
    !text::spans(sentence).iter().enumerate().any(is_foreign)
        && (has_source || !(words.has(rules::STATES_LAW) || is_a_note))
}

/// Whether the full stop is that of `s. 94` or the like.
fn leads_to_number(so_far: &str, rest: &str) -> bool {
    let last_word = so_far.strip_suffix(". ").and_then(|body| body.rsplit([' ', '(']).next());
    last_word.is_some_and(|word| word.len() <= 3) && rest.starts_with(|c: char| c.is_ascii_digit())
}

/// A line for each source that the body does not link to, then the attributions.
fn credits(used: &[&Source], body: &str, with_links: bool, language: Language) -> String {
    let (mut links, mut attributions) = (String::new(), String::new());
    for Source { title, url, attribution, .. } in used {
        let line = format!("\n{}", rules::SEARCH_RESULT.fill(language, &[("title", title), ("url", url)]));
        if (with_links || body.is_empty()) && !body.contains(url) && !links.contains(&line) {
            links += &line;
        }
        if !attributions.contains(attribution) && !body.contains(attribution) {
            attributions.extend([" ", attribution]);
        }
    }
    if used.is_empty() { String::new() } else { links + "\n" + rules::CAVEAT.text(language) + &attributions }
}
