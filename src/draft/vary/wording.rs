//! What a text says, as opposed to how it is worded.

use crate::text::{Phrases, WordSet, clip, each_token, is_cjk, sentences, tokens};
use std::sync::OnceLock;

/// Grammar, and the praise and chatter that can be swapped without changing what a reply says.
const FILLER: &str = "a an the and or but so if of to in on at for with from by about as than then that thats this \
    these those there it its i im ive ill id me my we our you your youre youve he she they them is am are was were be \
    been do does did have has had will would can could should may might what whats when where which who why how just \
    really very quite pretty too also still all some any such like get got oh ah wow well hey haha lol yeah ok okay \
    good great nice cool awesome amazing lovely wonderful fantastic fun glad happy sounds sound seems totally \
    definitely absolutely super please given considering since because currently now again lot much one";
const CHINESE_FILLER: &str = "的了吗呢吧啊呀哦哈嗯啦嘛我你您他她它们是有在和与也都就很真太挺还这那个什么怎好棒对";

const QUESTION: &str = "^ what*|when|where*|which|who|whos|why|how|hows|tell_me|send_me|give_me; \
    ^ is|are|do|does|did|can|could|will|would|should i|you|u|we|it|they|the|there|that; \
    吗|什么|怎么|多少|几点|哪|为啥|能不能|是不是|有没有|告诉我; 呢 $";

/// How many words a text has, taking two CJK characters as one.
pub fn size(text: &str) -> usize {
    tokens(text).iter().map(|token| if token.starts_with(is_cjk) { 1 } else { 2 }).sum::<usize>().div_ceil(2)
}

/// The words that carry the meaning, cut to a rough stem so that "allergy" meets "allergic".
pub fn gist(text: &str) -> WordSet {
    static FILLERS: OnceLock<WordSet> = OnceLock::new();
    let fillers = FILLERS.get_or_init(|| WordSet::of(FILLER));
    let mut stems = String::new();
    each_token(text, &mut |token| {
        let is_filler = fillers.has(token) || (token.starts_with(is_cjk) && CHINESE_FILLER.contains(token));
        if !is_filler {
            stems.extend([clip(token.strip_suffix('s').unwrap_or(token), 6), " "]);
        }
    });
    WordSet::of(&stems)
}

pub fn is_question(text: &str) -> bool {
    text.contains(['?', '？']) || Phrases::of(text).has(QUESTION)
}

/// The clauses of one sentence, which join up to it again.
pub fn clauses(sentence: &str) -> Vec<&str> {
    const JOINTS: [&str; 5] = [" because ", " since you", " given ", " so ", " but "];
    let mut found = Vec::new();
    let (mut start, mut previous) = (0, ' ');
    for (at, c) in sentence.char_indices() {
        let rest = sentence.get(at..).unwrap_or_default();
        let parted =
            matches!(previous, '，' | '；' | '—') || (matches!(previous, ',' | ';') && (c == ' ' || is_cjk(c)));
        if at > start && (parted || JOINTS.iter().any(|joint| rest.starts_with(joint))) {
            found.extend(sentence.get(start..at));
            start = at;
        }
        previous = c;
    }
    found.extend(sentence.get(start..));
    found
}

pub fn all_clauses(text: &str) -> Vec<&str> {
    sentences(text).into_iter().flat_map(clauses).collect()
}
