//! Finds what the owner wrote for themselves: costs, floors, suppliers, and whatever they say not to tell.

use super::Aside;
use super::amount::{Amount, AmountKind, PriceSign, amounts};
use super::clause::{self, clauses, labelled, trimmed};
use super::lexeme::ONE;
use crate::rules::knowledge::{ALL_OF_IT, ASKING, COST, FLOOR, POINTS_BACK, PRIVATE_HEADING, SECRET, SUPPLIER};
use crate::rules::recall::STOP;
use crate::text::{self, Pattern, Phrases, has_words, part};

/// In bytes.
const LONGEST_HEADING: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Secret,
    Supplier,
    Cost,
    Floor,
    LowerSum,
}

const CAUSES: [(Pattern, Cause); 4] =
    [(SECRET, Cause::Secret), (SUPPLIER, Cause::Supplier), (COST, Cause::Cost), (FLOOR, Cause::Floor)];

impl Cause {
    pub fn aside(self, text: &str) -> Aside {
        let cause = match self {
            Self::Secret => "It is marked as not to be told.",
            Self::Supplier => "It names a supplier.",
            Self::Cost => "It reads as what you paid. If it is what buyers pay, call it the price.",
            Self::Floor => "It reads as the least that you would take.",
            Self::LowerSum => "It has a sum below the price, and does not say what that is for.",
        };
        Aside::new(trimmed(text), cause)
    }
}

/// Whether a sentence forbids telling something, or gives a cost, a floor or a supplier.
pub fn is_private(sentence: &str) -> bool {
    let mut private = Vec::new();
    public(sentence, &mut private);
    !private.is_empty()
}

/// Whether the line heads notes that are all private, as `Internal notes:` does.
pub(super) fn is_heading(line: &str) -> bool {
    let is_label = line.len() < LONGEST_HEADING
        && (line.ends_with([':', '：']) || !text::ends_sentence(line) && clauses(line).len() == 1);
    let says_only = |pattern| text::locate(line, pattern).is_some_and(|at| says_no_more(line, at));
    is_label && [SECRET, SUPPLIER, PRIVATE_HEADING].into_iter().any(says_only)
}

/// Whether a sentence such as `Never reveal this.` is about the one before it.
pub(super) fn points_back(sentence: &str) -> bool {
    sentence.len() < 2 * LONGEST_HEADING && text::locate(sentence, SECRET).is_some_and(|at| says_no_more(sentence, at))
}

/// Whether such a sentence is about all that its line has said, as `Do not tell any of this.` is.
pub(super) fn hushes_all(sentence: &str) -> bool {
    clause::has(sentence, ALL_OF_IT)
}

fn has_price(sentence: &str) -> bool {
    amounts(sentence).iter().any(|amount| amount.is_price(PriceSign::Certain))
}

fn says_no_more(text: &str, said: std::ops::Range<usize>) -> bool {
    [part(text, ..said.start), part(text, said.end..)].into_iter().flat_map(text::tokens).all(|it| POINTS_BACK.has(&it))
}

/// The public sentences of a description. What stands under a private heading is private to its end.
pub(super) fn public_lines(mut lines: impl Iterator<Item = String>, private: &mut Vec<Aside>) -> Vec<String> {
    let kept = lines.by_ref().take_while(|line| !is_heading(line)).flat_map(|line| public(&line, private)).collect();
    private.extend(lines.filter(|line| has_words(line)).map(|line| Cause::Secret.aside(&line)));
    kept
}

/// The sentences of a line without their private parts, which are added to `private`.
pub(super) fn public(line: &str, private: &mut Vec<Aside>) -> Vec<String> {
    let sentences = clause::sentences(line);
    let hushes = |at: &usize| sentences.get(*at).is_some_and(|it| points_back(it) && labelled(it).is_none());
    let hushing: Vec<_> = (1..sentences.len()).filter(hushes).collect();
    let mut kept = Vec::new();
    for (at, sentence) in sentences.iter().enumerate() {
        if labelled(sentence).is_some_and(|(label, _)| is_heading(label)) {
            private.push(Cause::Secret.aside(&sentences.get(at..).unwrap_or_default().join(" ")));
            break;
        }
        let reaches =
            |back: usize| back == at + 1 || hushes_all(sentences.get(back).unwrap_or(&"")) && !has_price(sentence);
        let is_hushed = hushing.iter().any(|&back| back > at && reaches(back));
        kept.push(public_part(sentence, is_hushed, private));
    }
    kept.retain(|sentence| has_words(sentence));
    kept
}

/// `is_hushed` says that the next sentence forbids telling this one.
pub(super) fn public_part(sentence: &str, is_hushed: bool, private: &mut Vec<Aside>) -> String {
    if !is_hushed && clauses(sentence).into_iter().all(|clause| cause_of(clause).is_none()) {
        return sentence.into();
    }
    let clauses: Vec<_> = clauses(sentence).into_iter().flat_map(parted_after_price).collect();
    let mut causes: Vec<_> = clauses.iter().map(|clause| cause_of(clause)).collect();
    spread(&clauses, &mut causes, is_hushed);
    let marked: Vec<_> = clauses.into_iter().zip(causes).collect();
    for run in marked.chunk_by(|a, b| a.1.is_some() == b.1.is_some()) {
        let text: String = run.iter().map(|(clause, _)| *clause).collect();
        private.extend(run.first().and_then(|(_, cause)| *cause).map(|cause| cause.aside(&clause::rejoined(&[&text]))));
    }
    clause::rejoined(&marked.iter().filter(|(_, cause)| cause.is_none()).map(|(it, _)| *it).collect::<Vec<_>>())
}

/// Marks the clauses that a private one gives away too.
fn spread(clauses: &[&str], causes: &mut [Option<Cause>], is_hushed: bool) {
    let is_bracket = |clause: &&str| clause.trim_start().starts_with(['(', '（', '[', '【']);
    let own = causes.to_vec();
    // An item's name and price stay, unless nothing else can be meant.
    let after_price = clauses.iter().position(|clause| has_sum(clause)).map_or(0, |at| at + 1);
    let hushed_from = |at: usize| if after_price < at { after_price } else { 0 };
    let mut mark = |range: std::ops::Range<usize>, cause| {
        causes.iter_mut().take(range.end).skip(range.start).for_each(|it| *it = it.or(Some(cause)));
    };
    for (at, (clause, cause)) in clauses.iter().zip(&own).enumerate() {
        let Some(cause) = *cause else { continue };
        let closes = |clause: &&str| clause.ends_with([')', '）', ']', '】']);
        let opened = clauses.iter().take(at + 1).rposition(is_bracket);
        let opened = opened.filter(|&from| !clauses.iter().take(at).skip(from).any(closes));
        let end = opened.and_then(|_| clauses.iter().skip(at).position(closes)).map_or(clauses.len(), |it| at + it + 1);
        let follows_private = own.iter().take(at).any(Option::is_some);
        match cause {
            Cause::Secret if points_back(clause) && !follows_private && !clause.contains([':', '：']) => {
                mark(opened.filter(|&from| from < at).unwrap_or(hushed_from(at))..end, cause);
            }
            Cause::Secret | Cause::Supplier => mark(at..end, cause),
            Cause::Cost | Cause::Floor | Cause::LowerSum => {
                let later = clauses.iter().enumerate().take(end).skip(at);
                later
                    .filter(|(_, it)| has_sum(it) && !clause::has(it, ASKING))
                    .for_each(|(at, _)| mark(at..at + 1, cause));
            }
        }
    }
    if is_hushed && own.iter().all(Option::is_none) {
        mark(hushed_from(clauses.len())..clauses.len(), Cause::Secret);
    }
}

fn cause_of(clause: &str) -> Option<Cause> {
    let words = Phrases::of(clause);
    let is_it = |&(pattern, cause): &(Pattern, Cause)| match cause {
        Cause::Secret => words.has(pattern) || labelled(clause).is_some_and(|(label, _)| clause::has(label, pattern)),
        Cause::Supplier => words.has(pattern),
        Cause::Cost | Cause::Floor | Cause::LowerSum => words.has(pattern) && has_sum(clause),
    };
    CAUSES.into_iter().find(is_it).map(|(_, cause)| cause)
}

/// `Bike $240 lowest $180` has no mark between its two parts.
fn parted_after_price(clause: &str) -> Vec<&str> {
    let sums = sums(clause);
    let cut = sums.first().map(|first| first.span.end).filter(|&end| {
        cause_of(part(clause, ..end)).is_none()
            && cause_of(part(clause, end..)).is_some()
            && !points_back(part(clause, end..))
    });
    cut.map_or(vec![clause], |end| vec![part(clause, ..end), part(clause, end..)])
}

fn has_sum(clause: &str) -> bool {
    !sums(clause).is_empty()
}

/// The numbers that may be money. The 2 of `floor 2` is too small.
fn sums(clause: &str) -> Vec<Amount> {
    let may_be_money = |it: &Amount| {
        let after = part(clause, it.span.end..);
        let counts_things = it.kind == AmountKind::Count && text::tokens(after).first().is_some_and(|it| !STOP.has(it));
        it.value >= 10 * ONE
            && !counts_things
            && !matches!(it.kind, AmountKind::Measure(_) | AmountKind::Clock)
            && !after.starts_with('-')
    };
    amounts(clause).into_iter().filter(|it| it.is_price(PriceSign::Certain) || may_be_money(it)).collect()
}
