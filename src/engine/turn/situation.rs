//! Collects what [`super::decide`] goes by. It writes nothing.

use super::decide::{FixedWords, Situation};
use super::screen::Findings;
use crate::code::{Code, Reason};
use crate::contact::Contact;
use crate::draft::identity;
use crate::engine::Engine;
use crate::engine::queue::Turn;
use crate::profile;
use crate::rules::disclosure;
use crate::screen::{Crisis, medical};
use crate::settings::ReplyRule;
use crate::text::{Language, Phrases};

impl Engine {
    pub(super) fn situation<'a>(
        &self,
        turn: &Turn,
        contact: &'a Contact,
        findings: &'a Findings,
        is_looping: bool,
    ) -> Situation<'a> {
        let is_ours_to_skip = !turn.host.skips_at_random();
        Situation {
            findings,
            contact,
            settings: self.shared.settings(),
            now: self.shared.port.now(),
            arrived: self.shared.date_of(turn.admitted),
            is_edit: turn.is_edit,
            is_looping,
            uses_model: turn.host.uses_model(),
            fixed: self.fixed_words(turn, findings),
            readable: self.check_readable(turn.contact()),
            room: self.limits.check_room(),
            chance: if is_ours_to_skip { f64::from(self.shared.random()) / f64::from(1u32 << 31) } else { 1.0 },
        }
    }

    fn fixed_words(&self, turn: &Turn, findings: &Findings) -> FixedWords {
        let (settings, reading) = (self.shared.settings(), &findings.reading);
        // Whatever kind of crisis it was taken for, one about tablets may be an overdose.
        let is_medical = |crisis| crisis == Crisis::Medical || medical::may_name_medicine(&Phrases::of(&turn.text));
        let is_urgent = reading.crisis.is_some_and(is_medical) && !reading.opts_out;
        let note = Some(settings.disclosure_note.as_str()).filter(|note| !identity::claims_human(note, ""));
        let answer = disclosure::ANSWER.text(Language::of(&turn.text));
        let honest = settings.reply_rules.iter().filter(|rule| self.is_honest(&rule.reply, turn));
        let regex = |source: &str, flags: &str| self.shared.surroundings.matches(source, flags, &turn.text);
        FixedWords {
            urgent: profile::open(settings.profile).urgent_line(&turn.text).filter(|_| is_urgent),
            disclosure: format!("{answer} {}", note.unwrap_or_default()).trim_end().into(),
            rule: ReplyRule::best(honest, &turn.text, &regex).map(|rule| rule.reply.clone()),
        }
    }

    /// Whether the owner's fixed words may answer this message.
    pub(super) fn is_honest(&self, words: &str, turn: &Turn) -> bool {
        !identity::claims_human(words, &turn.text)
            && !identity::poses_as_owner(words, &turn.text, &self.shared.settings().owner_name)
    }

    /// Where it cannot be known who has opted out, nobody is written to.
    fn check_readable(&self, contact: &str) -> Result<(), Reason> {
        self.shared.check_readable(contact).map_err(|cause| Code::Internal.because(cause.to_string()))
    }

    pub(in crate::engine) fn check_may_write(&self, contact: &str) -> Result<(), Reason> {
        self.check_readable(contact)?;
        self.shared.standing(contact).check_unmuted()
    }
}
