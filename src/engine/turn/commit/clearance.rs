//! What an ending waits for before it is committed: this tab's claim, and in review mode the owner's word.

use crate::code::{Code, Outcome, Reason};
use crate::engine::Engine;
use crate::engine::queue::{Phase, Turn};
use crate::engine::turn::compose::Ending;
use crate::engine::turn::decide;
use crate::time::{Millis, SECOND};

/// A reply that took longer looks at the host's history again, since the owner may have written meanwhile.
const WORTH_A_SECOND_LOOK: Millis = SECOND / 4;

impl Engine {
    /// A newer message can still stop the turn while it waits here.
    pub(in crate::engine::turn) async fn await_clearance(&self, turn: &Turn, mut ending: Ending) -> Ending {
        self.queue.enter(turn, Phase::Working);
        if ending.reply.is_none() && ending.filings.is_empty() {
            return ending;
        } else if let Err(taken) = self.limits.await_claim(turn).await {
            return taken.into();
        }
        if let Some(reply) = ending.reply.as_mut().filter(|_| ending.reason.code.outcome() == Outcome::Reply)
            && let Err(why) = self.clear_reply(turn, &mut reply.text).await
        {
            ending = ending.without_reply(why);
        }
        self.shared.catch_up().await;
        ending
    }

    async fn clear_reply(&self, turn: &Turn, reply: &mut String) -> Result<(), Reason> {
        let settings = self.config.refresh();
        if settings.review_mode {
            self.queue.enter(turn, Phase::InReview);
            self.commit_draft(turn, reply);
            *reply = self.await_approval(turn).await?;
        } else if self.shared.after(0) - turn.admitted.steady > WORTH_A_SECOND_LOOK {
            decide::check_owner_absent(self.contacts.sync(turn.contact()).chat(), &settings, self.shared.port.now())?;
        }
        Ok(())
    }

    /// The draft as the owner approved it, which they may do in any tab.
    async fn await_approval(&self, turn: &Turn) -> Result<String, Reason> {
        let late = || Code::Review.because("The reply was not approved in time. It waits in the inbox.");
        let deadline = self.shared.after(self.shared.settings().review_timeout_ms).min(turn.deadline());
        let decided = || {
            let waiting = self.contacts.waiting(turn.contact());
            match waiting.item(turn.id) {
                None => Some(Err(Code::Discarded.because("You discarded the reply."))),
                Some(item) if waiting.approved == Some(turn.id) => item.draft.clone().map(Ok),
                Some(_) => (!self.queue.is_host_waiting(turn)).then(|| Err(late())),
            }
        };
        while self.shared.after(0) < deadline {
            // A host's own `storage` gives no sign of another tab's writes, so it is read again each second.
            if let Some(result) = self.shared.port.wait(self.shared.after(SECOND).min(deadline), decided).await {
                return result;
            }
        }
        Err(late())
    }
}
