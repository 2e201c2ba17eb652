//! Turns each mention of a bot or a human into features of the words around it.
//!
//! Judging mentions, not whole messages, finds the question inside a long text. Words of one meaning share a class,
//! so what is learned of "robot" holds for "chatgpt".

use crate::text::{self, listed};

pub const BUCKETS: usize = 8192;

const WORDS_BEFORE: usize = 7;
const WORDS_AFTER: usize = 5;

/// Each class is named by its first word. A word of the first [`SUBJECTS`] classes is a mention.
const CLASSES: [&str; 23] = [
    "bot robot chatbot ai chatgpt gpt llm autoresponder autoreply autobot answerbot openai claude gemini deepseek bots \
     robots chatbots intelligence npc",
    "computer machine android program software script algorithm system model recording app cyborg droid automaton pc alexa siri",
    "automated automatic auto scripted canned generated prerecorded automatically programmed autopilot automation \
     artificial virtual digital conversational prewritten",
    "human humans",
    "person someone somebody anyone anybody",
    "man woman guy girl lady male female dude boy gal",
    "real actual live living alive irl life genuine legit breathing fake sentient flesh",
    "assistant agent representative rep operator",
    "yourself typing",
    "you u ya yu yuo",
    "youre ur",
    "are r",
    "talking speaking chatting texting messaging talkin chattin speakin communicating dealing conversing",
    "talk speak chat",
    "replying answering responding sending",
    "reply replies response responses message messages answer answers texts text msg msgs responder",
    "to with w too",
    "this dis",
    "really actually rly truly",
    "he she they hes shes theyre him her them",
    "if whether",
    "wrote written writing write writes typed type",
    "using use used",
];
const SUBJECTS: usize = 9;

/// The words that give a sentence its shape. Every other word is `_`, so "a tea person" is as "a dog person".
const GRAMMAR: &str = "i im me my we us it its that thats these those there here your is am was were be been do does did \
    have has can could would will not no or and but the of for by from in on at as about because who what how why which \
    isnt arent aint dont right know tell wonder think sure true want need sound seem one kind sort rather behind end \
    account thing now yes yeah made said say confirm admit get got let";

/// Words that change nothing about the question.
const FILLERS: &str = "a an just only even like some damn fucking freaking lol haha lmao um uh please pls ok okay so wait \
    honestly seriously simply merely stupid dumb tbh bro hey hi hmm being";

/// Long words whose misspellings are common and are no other word.
const OFTEN_MISTYPED: &str = "robot chatbot chatgpt human person computer machine automated talking speaking chatting texting actual someone android";

/// The feature buckets of each mention in normalised text.
pub fn mentions(text: &str) -> Vec<Vec<usize>> {
    let words = classed_words(text);
    let is_subject = |word: &str| CLASSES.iter().take(SUBJECTS).any(|class| name_of(class) == word);
    let mentions = words.iter().enumerate().filter(|(at, word)| is_subject(word) || is_emphatic_you(&words, *at));
    mentions.map(|(at, word)| features(&words, at, word)).collect()
}

/// "Is this really you?" names neither a bot nor a human.
fn is_emphatic_you(words: &[String], at: usize) -> bool {
    matches!(words.get(at.saturating_sub(1)..=at), Some([first, second]) if first == "really" && second == "you")
}

fn features(words: &[String], at: usize, subject: &str) -> Vec<usize> {
    let before = words.iter().take(at).rev().take(WORDS_BEFORE).take_while(|word| !listed(". ?", word));
    let mut before: Vec<&str> = before.map(String::as_str).collect();
    before.push("^");
    let after: Vec<&str> = words.iter().skip(at + 1).take(WORDS_AFTER).map(String::as_str).collect();

    let mut buckets = Vec::new();
    let mut add = |parts: &[&str]| buckets.push((text::hash(&parts.join(" ")) >> 20) as usize % BUCKETS);
    add(&["bias"]);
    add(&[subject]);
    for (side, words) in [("<", &before), (">", &after)] {
        for (distance, word) in words.iter().enumerate() {
            add(&[side, word]);
            add(&[side, subject, "~", word]);
            // The whole way from the subject to this word, with the subject and for any subject.
            let way = words.get(..=distance).unwrap_or_default().join(" ");
            if distance < 4 {
                add(&[side, subject, &way]);
                add(&[side, "*", &way]);
            }
            for length in [2, 3] {
                if let Some(run) = words.get(distance..distance + length) {
                    add(&[side, &run.join(" ")]);
                }
            }
        }
    }
    add(&[before.first().unwrap_or(&""), subject, after.first().unwrap_or(&"")]);
    buckets
}

/// The words by class, with `?`, `.` and `,` for the punctuation between them.
fn classed_words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let text = text.replace("a.i", "ai").replace("chat gpt", "gpt").replace("chat bot", "bot").replace("pre-", "pre");
    for piece in text.split_inclusive(['?', '.', '!', '\n', ',', ';', '。']) {
        words.extend(text::tokens(piece).into_iter().filter(|word| !listed(FILLERS, word)).map(class_of));
        let mark = match piece.chars().next_back() {
            Some('?') => "?",
            Some(',' | ';') => ",",
            _ => ".",
        };
        if words.last().is_some_and(|last| !listed("? . ,", last)) {
            words.push(mark.into());
        }
    }
    words.dedup();
    words
}

fn class_of(word: String) -> String {
    let meant = OFTEN_MISTYPED.split_ascii_whitespace().find(|meant| is_mistyped(word.as_bytes(), meant.as_bytes()));
    let class = CLASSES.iter().find(|class| listed(class, meant.unwrap_or(&word)));
    class.map_or(if listed(GRAMMAR, &word) { &word } else { "_" }, |class| name_of(class)).into()
}

fn name_of(class: &str) -> &str {
    class.split(' ').next().unwrap_or(class)
}

/// One letter dropped, added or swapped with the next. A changed letter, or a new ending, too often makes a real word.
fn is_mistyped(typed: &[u8], meant: &[u8]) -> bool {
    let same = typed.iter().zip(meant).take_while(|(typed, meant)| typed == meant).count();
    match (typed.get(same..).unwrap_or_default(), meant.get(same..).unwrap_or_default()) {
        _ if same == 0 || matches!(typed, b"root" | b"taking") => false,
        ([a, b, typed @ ..], [c, d, meant @ ..]) if (a, b) == (d, c) && typed == meant => true,
        ([_, typed @ ..], meant @ [_, ..]) if typed == meant => true,
        (typed @ [_, ..], [_, meant @ ..]) => typed == meant,
        _ => false,
    }
}
