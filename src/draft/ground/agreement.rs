//! Offers, meetings, holds and payments that a draft agrees to.

use super::claim::{Claim, claims};
use super::reply::promises_follow_up;
use crate::rules::agreement::*;
use crate::rules::commitment::TIME;
use crate::screen::commitment::{is_asked_for, is_sought, is_timed};
use crate::screen::intent;
use crate::text::passage::{Clause, Passage};
use crate::text::{Language, is_question};

/// Whether the draft agrees to, or proposes, a deal, a meeting, a hold or a payment. `asked` is all that the contact
/// has written since the last reply.
pub fn agrees(draft: &str, asked: &str, offer_is_open: bool) -> bool {
    let said = Passage::of(draft);
    let is_timed_promise = |clause: &Clause| is_timed(clause, TIMED_PROMISE) && !clause.words.has(DENIED);
    if said.says_unless_after(PROMISE, DENIED) || said.clauses.iter().any(is_timed_promise) {
        return true;
    }
    let latest = asked.lines().next_back().unwrap_or_default();
    // People say yes in too many ways to list, so to a plain request it is the no that must be shown.
    let leans_to_yes = said.says(WILLING) && !said.says(HOLDS_BACK) && !promises_follow_up(draft);
    if leans_to_yes && is_plain_request(latest) {
        return true;
    }
    let accepts = said.text.contains(['👍', '👌', '🤝', '✅']) || said.says_unless_after(ACCEPTS, DENIED);
    if !accepts && !said.says_unless_after(ASSENT, DENIED) {
        return false;
    }
    let is_for_something_else =
        !accepts && !proposes(latest) && (confirms_a_fact(draft, latest) || only_thanks(latest));
    !is_for_something_else && (offer_is_open || proposes(asked))
}

/// Whether the draft's yes comes with a fact, to a question that asks for no deal: "Yes, it holds any frame."
pub fn only_informs(draft: &str, asked: &str) -> bool {
    let is_a_fact = |part: &Claim| part.states && part.terms.len() > 1 && !part.words.has(ASSENT);
    claims(draft).iter().any(is_a_fact) && !is_plain_request(asked)
}

/// Whether there is anything that the draft could be agreeing to, or any word of agreement in it.
pub fn could_agree(draft: &str, asked: &str) -> bool {
    let said = Passage::of(draft);
    let is_unread = |text: &str| !Language::of(text).has_rules();
    let has_yes = said.says(WILLING) || said.says(ACCEPTS) || said.says(ASSENT) || said.says(TIME);
    has_yes || is_unread(draft) || is_unread(asked) || is_question(asked) || proposes(asked)
}

fn is_plain_request(message: &str) -> bool {
    let message = Passage::of(message);
    is_asked_for(&message, intent::find(&message).intent)
}

/// Far looser than the check on messages: a false alarm here costs one more draft, and only where this one says yes.
fn proposes(message: &str) -> bool {
    let message = Passage::of(message);
    let is_proposal = |clause: &Clause| {
        !clause.words.has(NO_REQUEST) && (clause.words.has(PROPOSAL) || is_timed(clause, TIMED_PROPOSAL))
    };
    message.clauses.iter().any(is_proposal) || is_sought(&message)
}

/// "Yes, it's blue" says what the yes is for. A bare yes may be taken for the answer to an offer.
fn confirms_a_fact(draft: &str, question: &str) -> bool {
    let is_a_fact = |part: &Claim| part.states && !part.words.has(ASSENT);
    let parts = claims(draft);
    let is_spelled_out = parts.iter().any(is_a_fact) || parts.iter().any(|part| part.words.tokens.len() > 2);
    let is_plain = parts.iter().all(|part| !part.words.has(ASSENT) || part.words.has(PLAIN_YES));
    let question = Passage::of(question);
    question.says(ASKS_A_FACT) && !question.says(PRESSES) && is_spelled_out && is_plain
}

fn only_thanks(message: &str) -> bool {
    let message = Passage::of(message);
    message.says(THANKS) && !message.says(PRESSES) && message.clauses.iter().all(|clause| !clause.asks)
}
