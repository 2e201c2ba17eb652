//! Turns text into the terms that are indexed and searched for.

use crate::text::{clip, is_cjk, listed, stem, tokens};

/// Only this much of a message or a query is read.
const MOST_CHARACTERS: usize = 64_000;

/// Words that carry grammar and no subject.
const STOP_WORDS: &str = "a about after all also am an and any are arent as at be because been before being both but \
    by can cant could did didnt do does doesnt doing dont during each for from had has have havent having he her here \
    hers hes him his how hows i id if ill im in into is isnt it its ive just many me more most much my no not of on or \
    other our out over r s she shes should so some such than that thats the their them then there theres these they \
    theyre this those to too u up ur us very was wasnt we were weve what whats when whens where wheres which while who \
    whom whos whose why will with wont would you youd youll your youre yours youve";
const STOP_CHARACTERS: &str =
    "的了吗呢吧啊呀哦嗯嘛啦哈我你您他她它们是在有不没这那哪什么怎谁也都就很还又和跟与把被给个着过得啥";

/// The words of small talk, and those that frame a question about the past, as in "do you remember what it's called".
/// They help to rank messages, but are no reason to recall one.
const LIGHT_WORDS: &str = "actually afternoon again ago ah alright already always amazing anyway anything around aw \
    awesome aww back bad best better bit bro btw busy bye call care catch chat cheers come cool course cya damn day \
    dear definitely dream dude earlier else enjoy even evening ever everything exactly fair far feel fine forget \
    forgot fun funny get glad gm gn go god gonna good goodbye goodnight got gotta great guess ha haha hahaha happen \
    happy hear hehe hello hey hi hiya hm hmm hope idea idk interesting k kind know last late lately later let life \
    like likely lmao lol long look lot love make man mate maybe mean mention mind miss morning name need never new \
    nice night nope nothing now np oh ok okay omg once one perfect please pls pretty problem quick question really \
    recall remember remind right same say see sense sleep something soon sorry sort sound still stuff sup sure sweet \
    take talk tell thank thanks thing think thought thx time tired today tomorrow tonight totally true ty type wait \
    wanna want way week weekend welcome well whoa worry wow ya yay yeah yep yes yesterday yet yo yup";
const LIGHT_CHARACTERS: &str = "好早晚午安上下谢再见拜今明昨天最近样干忙吃饭睡觉起对行可以真太棒错呵嘿嗨喂叫名字记知道说告诉来去想要会能事时候几多少里儿一点小家只前之次问请做为啥收到辛苦";

/// The words of a text. Chinese gives each character, since one may be a word, and each pair that may be one.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = None;
    // Without its apostrophe, `boss's` would be a word of its own.
    let text = clip(text, MOST_CHARACTERS).replace("s's", "s").replace("s’s", "s");
    for token in tokens(&text) {
        let character = token.chars().next().filter(|&c| is_cjk(c) && !STOP_CHARACTERS.contains(c));
        if let (Some(first), Some(second)) = (previous, character) {
            words.push([first, second].iter().collect());
        }
        previous = character;
        words.push(token);
    }
    words
}

/// What a word is indexed under, unless it is a stop word.
pub fn term(word: &str) -> Option<String> {
    if word.starts_with(is_cjk) {
        return (!STOP_CHARACTERS.contains(word.chars().next()?)).then(|| word.to_owned());
    }
    (!listed(STOP_WORDS, word)).then(|| stem(word))
}

pub fn is_light(word: &str, term: &str) -> bool {
    if word.starts_with(is_cjk) {
        return word.chars().all(|c| LIGHT_CHARACTERS.contains(c));
    }
    // "heyyy" and "niiice" are drawn out.
    let mut letters: Vec<char> = word.chars().collect();
    letters.dedup();
    [word, term, &letters.iter().collect::<String>()].iter().any(|form| listed(LIGHT_WORDS, form))
}

pub fn is_greeting(word: &str) -> bool {
    matches!(word, "hey" | "hi" | "hello" | "thanks" | "bye")
}

/// Whether a message is a question, with or without its mark.
pub fn asks(text: &str, words: &[String]) -> bool {
    let opens = |word: &String| listed("what whats where wheres whens which who whos how hows why do did does", word);
    let end = text.trim_end_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '?' | '？'));
    end.ends_with(['?', '？', '吗', '呢', '么', '啥', '哪', '谁'])
        || words.first().is_some_and(opens) && !text.contains(['.', '!'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_possessive_has_the_term_of_its_noun() {
        let terms = |text| words(text).iter().filter_map(|word| term(word)).collect::<Vec<_>>();
        assert_eq!(terms("boss's James’s dog's"), terms("boss James dog"));
    }
}
