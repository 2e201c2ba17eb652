//! The health profile: a friend who knows medicine, remembers what matters, and cites only the host's papers.

mod citations;
mod context;
mod details;
mod medicines;
mod papers;
mod progress;
mod repairs;

#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) mod tests;

pub use papers::Paper;

use super::cases::Source;
use super::contract::{Conversation, Heard, Profile, Referral, Services};
use super::medicine;
use crate::code::Code;
use crate::draft::{
    Checks, Draft, Flaw, LocalFuture, Manner, Scene, Stage, Tracker, Verdict, bind, guards, markdown, unbound, vary,
    whole,
};
use crate::memory::{Message, Speaker};
use crate::rules::{health as rules, hints};
use crate::screen::medical::{names_medicine, tells_of_complaint};
use crate::screen::{Audience, Concern};
use crate::text::passage::Passage;
use crate::text::{self, Language, Line, Phrases};
use citations::own_words;
use context::HealthContext;
use progress::HealthProgress;

/// A history this long may have lost its start.
const LONG_CHAT: usize = 40;
/// What one of this many messages has said is not said again.
const SAID_LATELY: usize = 6;

#[derive(Default)]
pub struct Health {
    context: HealthContext,
    /// The one that this reply may draw on.
    paper: Option<Paper>,
    progress: HealthProgress,
    /// What the archive has on allergies and medicines, from before the history.
    archived: Vec<Message>,
}

impl Health {
    fn of(conversation: &Conversation, papers: Vec<Paper>) -> Self {
        let context = HealthContext::of(conversation.about);
        let rebuilt = || HealthProgress::rebuild(conversation.history, &context, &papers);
        let progress = HealthProgress::read(conversation.tracker).unwrap_or_else(rebuilt);
        let said_before = conversation.history.iter().rfind(|it| it.from == Speaker::Them).map_or("", |it| &it.text);
        let paper = papers::pick(papers, conversation.message, said_before, &progress.cited);
        Self { context, paper, progress, archived: Vec::new() }
    }

    fn length_limit(&self, scene: &Scene) -> Option<usize> {
        scene.settings.variation_enabled.then(|| self.progress.length_limit(scene))?
    }

    fn invented_citations(&self, draft: &Draft, scene: &Scene) -> Verdict {
        let rest = citations::without_invented(draft, self.paper.as_slice(), scene.knowledge);
        Verdict::Repair(Flaw::InventedCitation, rest)
    }

    fn restated_context(&self, draft: &Draft, scene: &Scene) -> Verdict {
        if !scene.settings.variation_enabled {
            return Verdict::Keep;
        }
        repairs::restated_context(draft, scene, &self.context, &self.progress.mentioned)
    }

    /// Ends the reply with what code has to say: when to see a doctor, and the paper that it drew on.
    fn closing_lines(&self, draft: &Draft, scene: &Scene) -> Verdict {
        let language = scene.language();
        let used = self.paper.as_ref().filter(|paper| paper.is_used_in(draft, scene.heard()));
        let is_new = |paper: &Paper| !self.progress.cited.contains(&paper.key()) || !scene.settings.variation_enabled;
        let citation = used.map(|paper| format!("\n{}", paper.citation(is_new(paper), language))).unwrap_or_default();
        let body = used.map_or_else(|| draft.to_string(), |paper| citations::borne_out(draft, paper, scene.heard()));
        // Once what it made of the paper is cut, the rest neither answers nor earns the citation.
        if used.is_some_and(|paper| !paper.is_used_in(&body, scene.heard())) {
            return Verdict::Reject(Flaw::InventedCitation);
        }

        let caution = rules::SEE_A_DOCTOR.text(language);
        let was_said = scene.history.iter().rev().take(SAID_LATELY).any(|it| it.text.contains(caution));
        let is_due =
            !was_said && tells_of_complaint(&Passage::of(scene.heard())) && !Phrases::of(draft).has(rules::REFERS);
        let ending = if is_due { [language.gap(), caution, &citation].concat() } else { citation };
        let room = (scene.settings.max_reply_length as usize).saturating_sub(text::length(&ending));
        match whole::within(&body, room) {
            "" => Verdict::Reject(Flaw::TooLong),
            body => Verdict::Amend([body, &ending].concat()),
        }
    }

    fn follow_up_length(&self, draft: &Draft, scene: &Scene) -> Verdict {
        self.length_limit(scene).map_or(Verdict::Keep, |limit| repairs::within_length(draft, limit))
    }
}

impl Profile for Health {
    fn audience(&self) -> Audience {
        Audience::Patients
    }

    fn urgent_line(&self, message: &str) -> Option<&'static str> {
        Some(rules::EMERGENCY.text(Language::of(message)))
    }

    fn referral(&self, heard: &Heard, services: &dyn Services) -> Option<Referral> {
        let facts = services.books().1;
        let is_locked = facts.of(None).any(|fact| fact.is_locked() && !Phrases::of(&fact.key).has(rules::NOT_HEALTH));
        if is_locked && !Phrases::of(heard.message).has(rules::PLEASANTRY) {
            let why = "Their health facts are locked, and the answer depends on them. Unlock, then try again.";
            return Some(Referral::Later(Code::WaitingForOwner.because(why)));
        }
        if let Some(source) = citations::last_source(heard).filter(|_| !names_medicine(&Phrases::of(heard.message))) {
            return Some(Referral::Answered(source));
        }
        // A model makes up the names of laboratories and clinics.
        if heard.concern != Some(Concern::Medicine) && Phrases::of(heard.message).has(rules::SEEKS_PROVIDER) {
            return Some(Referral::ToOwner(Code::Unknown.because("They asked where to go, which only you may say.")));
        }
        let reason = medicine::reason(heard.concern?);
        Some(match heard.concern? {
            Concern::Medicine => Referral::Elsewhere(reason, medicines::line(heard, &facts, services)),
            Concern::Lasting => {
                Referral::Elsewhere(reason, rules::BOOK_A_DOCTOR.text(Language::of(heard.message)).into())
            }
            Concern::Symptom => Referral::ToOwner(reason),
        })
    }

    fn manner(&self) -> Manner {
        Manner { own_words, advises: true, ..Manner::default() }
    }

    fn prepare<'a>(&'a mut self, conversation: &'a Conversation, services: &'a dyn Services) -> LocalFuture<'a, ()> {
        Box::pin(async move {
            // With no message there is only the start of a prompt to build, and the host's search is not troubled.
            if conversation.message.is_empty() {
                return;
            }
            let papers = services.papers(conversation.message).await.and_then(|list| Ok(Paper::list(&list)?));
            let papers = papers.unwrap_or_else(|cause| {
                services.warn(format!("The paper search failed: {}", text::clip(&cause.to_string(), 200)));
                Vec::new()
            });
            *self = Self::of(conversation, papers);
            if conversation.history.len() >= LONG_CHAT {
                let query = rules::VITAL_SEARCH.wordings().collect::<Vec<_>>().join(" ");
                self.archived = services.search_archive(&query).await;
            }
        })
    }

    fn persona(&self) -> &'static str {
        rules::PERSONA.text(Language::English)
    }

    fn extras(&self, scene: &Scene, window: &[Message]) -> Vec<(&'static str, String)> {
        let details = scene.settings.context_history_enabled.then(|| details::for_turn(scene, &self.archived, window));
        let sections = [("details", details.flatten()), ("papers", self.paper.as_ref().map(Paper::finding))];
        sections.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
    }

    fn hint(&self, scene: &Scene, rejected: &[Flaw]) -> Option<String> {
        let (is_plan, is_simple) = (progress::wants_plan(scene), self.length_limit(scene).is_some());
        if !vary::is_hint_due(scene, rejected, is_plan || is_simple || scene.tracker.last_structure() != 0) {
            return None;
        }
        let formats: &[Line] = match (rejected.is_empty(), is_plan) {
            (true, true) => &[rules::STRAIGHT_TO_STEPS],
            (false, true) => &[rules::STRAIGHT_TO_STEPS, hints::STRUCTURED],
            (true, false) if is_simple => &[hints::CONCISE],
            _ => vary::explaining_formats(scene, is_simple),
        };
        let format = vary::next_in_turn(formats, scene, rejected);
        let addresses = [rules::CALL_THEM_FRIEND, rules::USE_THEIR_NAME];
        let address =
            addresses.get(scene.tracker.turns as usize / 4 % 2).filter(|_| format == Some(hints::CONVERSATIONAL));
        Some(vary::hint(scene, rejected, format, address.copied()))
    }

    fn checks(&self, stage: Stage) -> Checks<'_> {
        match stage {
            Stage::Content => {
                let cuts = bind(self, &[Self::invented_citations, Self::restated_context]);
                let plain = unbound(&[
                    medicines::without_advice,
                    repairs::empty_promises,
                    repairs::same_structure,
                    markdown::all_but_lists,
                ]);
                cuts.into_iter().chain(plain).collect()
            }
            Stage::Length => bind(self, &[Self::follow_up_length]),
            Stage::Guards => unbound(&[guards::claims_licence]),
            Stage::Additions => bind(self, &[Self::closing_lines]),
            Stage::Voice => Vec::new(),
        }
    }

    fn sources(&self, reply: &str) -> Vec<Source> {
        let source =
            |paper: &Paper| Source { title: paper.title.clone(), citation: paper.id.clone(), ..Source::default() };
        self.paper.iter().filter(|_| citations::split(reply).1.is_some()).map(source).collect()
    }

    fn record(&mut self, message: &str, reply: &str, tracker: &mut Tracker) {
        self.progress.record(message, reply, &self.context, self.paper.as_slice());
        self.progress.write(tracker);
    }
}
