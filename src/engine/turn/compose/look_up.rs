//! Answers a question on the goods or the business in the owner's own words.

use super::context::Context;
use super::generate::count_request;
use super::{Composed, Ending};
use crate::answer::copy::{self, Copied, Listing};
use crate::answer::{self, Question, joined, questions};
use crate::code::{Code, Reason};
use crate::contact::Contact;
use crate::draft::{ground, identity, whole};
use crate::engine::queue::Turn;
use crate::engine::{Engine, Trace};
use crate::knowledge::amount::{PriceSign, amounts};
use crate::knowledge::{hours, stock};
use crate::llm::Patience;
use crate::llm::thinking::{self, Delta};
use crate::llm::wire::Request;
use crate::rules::answer::WHICH_ONE;
use crate::text::{self, Language};

/// Whether the text gives a price, says that something is sold or not, or gives hours.
fn has_terms(text: &str) -> bool {
    amounts(text).iter().any(|amount| amount.is_price(PriceSign::Answer))
        || stock::stated(text).is_some()
        || !hours::openings(text, 0).is_empty()
}

impl Context {
    /// What the owner said of such things in this chat outranks the listing, which is then no answer.
    fn has_own_terms(&self) -> bool {
        self.own_words.iter().any(|line| has_terms(line))
    }

    fn listing(&self, questions: &[Question]) -> Listing<'_> {
        let has_own_terms = self.has_own_terms();
        Listing::new(&self.extract, questions, &self.own_words)
            .without(|it| has_own_terms && has_terms(&it.text) && !self.own_words.contains(&it.text))
    }

    /// The request in which the model is asked to copy the answer.
    pub(super) fn copy_request(&self) -> Request {
        request(&self.listing(&questions(&self.asked, &self.extract)), &self.asked)
    }
}

fn request(listing: &Listing, asked: &str) -> Request {
    Request { messages: listing.prompt(asked), max_tokens: copy::MAX_TOKENS, ..Request::default() }
}

impl Engine {
    pub(super) async fn look_up(&self, turn: &Turn, context: &Context, trace: &mut Trace) -> Result<Ending, Reason> {
        let scene = context.scene();
        let (asked, language) = (scene.asked(), scene.language());
        let (mut lines, mut sources, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let has_own_terms = context.has_own_terms();
        for question in questions(&context.asked, &context.extract) {
            let known = answer::remembered(&question, &context.extract)
                .or_else(|| answer::worked_out(&question, &context.extract, language, context.now));
            match known.filter(|_| !has_own_terms) {
                Some(answer) if lines.contains(&answer.words) => {}
                Some(answer) => {
                    lines.push(answer.words);
                    sources.extend(answer.sources);
                }
                None => open.push(question),
            }
        }
        let copied = self.copy(turn, context, &open, language, trace).await?;
        let is_partial = !open.is_empty() && copied.as_ref().is_none_or(|it| it.is_partial);
        let may_say = |words: &String| {
            !ground::agrees(words, asked, context.offer_is_open) && !identity::claims_human(words, asked)
        };
        let wording = copied.as_ref().and_then(|it| it.wording.clone()).filter(may_say);
        let reason = match wording {
            Some(_) => Code::Ok.because("The model worded a sentence of yours, and added nothing."),
            None => Code::Quote.because("It was answered in your own words."),
        };
        sources.extend(copied.iter().flat_map(|it| it.sources.clone()));
        lines.extend(wording.map(|it| vec![it]).or(copied.map(|it| it.quote)).unwrap_or_default());

        let text = joined(lines.into_iter(), language);
        let is_asked_again = text == WHICH_ONE.text(language) && scene.replies().next() == Some(&text);
        let fitting = whole::within(&text, context.settings.max_reply_length as usize);
        if text.is_empty() || is_asked_again || !may_say(&text) {
            return Err(Code::Unknown.because("Nothing that you wrote answers this."));
        } else if fitting.is_empty() {
            return Err(Code::Unknown.because("Your sentence that answers this is longer than a reply may be."));
        }
        let left_open = (is_partial || fitting.len() < text.len())
            .then(|| Code::Unknown.because(format!("Only part of this was answered: {fitting}")));
        Ok(Ending::reply(reason, Composed { sources, ..fitting.to_owned().into() }).left_open(left_open))
    }

    /// The owner's own sentence that answers the message, in any profile.
    pub(super) async fn quote(
        &self,
        turn: &Turn,
        contact: &Contact,
        trace: &mut Trace,
    ) -> Result<Option<String>, Reason> {
        trace.queued_ms += self.queue.wait_for_model(turn).await;
        let context = self.gather(&turn.incoming, &turn.text, contact).await;
        let (asked, language) = (questions(&turn.text, &context.extract), Language::of(&turn.text));
        let is_whole =
            |it: &Copied| !it.is_partial && asked.iter().all(|question| question.is_covered_by(&it.quote.concat()));
        let copied = self.copy(turn, &context, &asked, language, trace).await?.filter(is_whole);
        let quote = copied.map(|copied| joined(copied.quote.into_iter(), language));
        Ok(quote.filter(|quote| text::length(quote) <= context.settings.max_reply_length as usize))
    }

    async fn copy(
        &self,
        turn: &Turn,
        context: &Context,
        questions: &[Question],
        language: Language,
        trace: &mut Trace,
    ) -> Result<Option<Copied>, Reason> {
        let listing = context.listing(questions);
        if questions.is_empty() || listing.is_empty() {
            return Ok(None);
        }
        let request = request(&listing, &context.asked);
        let deadline = self.shared.after(context.settings.request_timeout_ms);
        self.connection.client().wait_out_backoff(deadline.min(turn.deadline())).await?;
        let mut watch = |_: &Delta, so_far: &str| !listing.has_heard_enough(so_far, questions);
        let since = self.shared.after(0);
        let mut answer = self.connection.client().complete(&request, Patience::Reply, deadline, &mut watch).await;
        if answer.as_ref().is_err_and(|failure| failure.rebuild) {
            answer = self.connection.client().complete(&request, Patience::Reply, deadline, &mut watch).await;
        }
        count_request(trace, self.shared.after(0) - since, answer.as_ref().ok());
        let completion = answer.map_err(|failure| failure.reason)?.completion;
        let copied = listing.read(&thinking::strip(&completion.text), questions, language);
        // A wording that the token limit broke off may lack what makes it true.
        Ok(copied.map(|it| Copied { wording: it.wording.filter(|_| !completion.cut_short), ..it }))
    }
}
