//! What each kind of record must lose: verification codes, and all that is left of expired messages.

use super::Shared;
use crate::contact::{Chat, Summary, Waiting};
use crate::facts::book::FactBook;
use crate::memory::codes;
use crate::profile::Casebook;
use crate::store::{Author, Record};
use crate::time::Millis;

pub(in crate::engine) trait Tidy: Record {
    /// Masks codes, and drops the messages from before `cutoff`.
    fn tidy(&mut self, cutoff: Millis);
}

impl Tidy for Chat {
    fn tidy(&mut self, cutoff: Millis) {
        self.log.tidy(cutoff);
        self.owner_lines.retain(|line| line.timestamp >= cutoff);
        self.sent.retain(|sent| sent.reply.timestamp >= cutoff);
        self.basis_if_sent.take_if(|_| !self.log.is_awaiting());
        let replies = self.sent.iter_mut().map(|sent| &mut sent.reply);
        replies.chain(&mut self.owner_lines).for_each(|message| codes::mask_in_place(&mut message.text));
    }
}

impl Tidy for Summary {
    fn tidy(&mut self, cutoff: Millis) {
        if self.is_expired(cutoff) {
            *self = Self::default();
        }
        if !self.by_owner {
            self.next.iter_mut().chain([&mut self.text]).for_each(codes::mask_in_place);
        }
    }
}

/// An item stays until the owner has dealt with it, however old it is.
impl Tidy for Waiting {
    fn tidy(&mut self, _: Millis) {
        self.items.iter_mut().for_each(|item| codes::mask_in_place(&mut item.message));
    }
}

impl Tidy for FactBook {
    fn tidy(&mut self, cutoff: Millis) {
        self.0.retain(|fact| !fact.is_a_code());
        for fact in &mut self.0 {
            fact.quote.take_if(|_| fact.updated_at < cutoff);
            fact.mask_codes();
        }
    }
}

impl Tidy for Casebook {
    fn tidy(&mut self, _: Millis) {
        for case in &mut self.cases {
            let evidence = case.evidence.iter_mut().flat_map(|it| [&mut it.title, &mut it.description]);
            evidence.chain([&mut case.title, &mut case.description]).for_each(codes::mask_in_place);
        }
    }
}

impl Shared {
    /// The record as the owner and an export may see it. Never save it: the clock may be wrong.
    pub(in crate::engine) fn visible<R: Tidy>(&self, contact: &str) -> R {
        let mut record: R = self.store.get(contact);
        record.tidy(self.hidden_before());
        record
    }

    pub(in crate::engine) fn tidy_records(&self, contact: &str) {
        self.tidy::<Chat>(contact);
        self.tidy::<Summary>(contact);
        self.tidy::<Waiting>(contact);
        self.tidy::<FactBook>(contact);
        self.tidy::<Casebook>(contact);
    }

    /// The record keeps its time, which says whether it dates from before a logout.
    fn tidy<R: Tidy>(&self, contact: &str) {
        let Some(written) = self.store.written_at(R::KIND, contact) else { return };
        let mut record: R = self.store.get(contact);
        let before = crate::json::to_value(&record);
        record.tidy(self.expired_before());
        if crate::json::to_value(&record) != before {
            let _always_ok = self.store.save(contact, &record, Author::Brain, written);
            self.events.changed();
        }
    }
}
