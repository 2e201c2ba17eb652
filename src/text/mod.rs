//! Reading English, Chinese and mixed text: words, similarity, sentences and phrases.

mod cut;
#[cfg(test)]
pub(crate) mod examples;
mod html;
pub mod language;
mod markers;
pub mod model;
pub mod passage;
mod phrase;
mod sentence;
mod spelling;
mod token;
mod word_set;

pub use crate::rules::Language;
pub use crate::rules::kinds::{Line, Pattern, Table, Words};
pub use cut::{clip, cut_at, length, one_line, part, read_part, tail};
pub use html::without_tags;
pub use markers::{neutralize, quoted};
pub use phrase::{Phrases, locate};
pub use sentence::{
    ends_sentence, first_sentences, has_question_mark, is_question, sentences, sentences_unless, shorten,
};
pub use token::{
    Token, each_token, has_words, hash, is_cjk, is_emoji, normalize, scan, spaced, spans, stem, stems, tokens,
};
pub use word_set::{WordSet, words};
