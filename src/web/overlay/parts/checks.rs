//! Which checks are in force, and a message that goes to nobody.

use crate::checker::ModelReport;
use crate::engine::{CheckerState, Decision};
use crate::web::overlay::shell::{Action, Handled, INPUT, Ui, caption, words};
use std::cell::RefCell;
use std::rc::Rc;

/// The message, and what came of it.
#[derive(Default)]
struct LatestTrial(RefCell<Option<(String, Decision)>>);

pub fn paint_trust(ui: &mut Ui) {
    let state = ui.engine.checker.state();
    let (tag, tone, detail) = match &state {
        CheckerState::Trusted => {
            ("Rules and model", "reply", "The model passed the test, and is trusted to check.".into())
        }
        CheckerState::Forced => {
            ("Rules and model", "handoff", "The model checks, trusted or not, as modelChecks is on.".into())
        }
        CheckerState::Off => ("Rules only", "", "The model does not check, as modelChecks is off.".into()),
        CheckerState::Untested => {
            ("Rules only", "", "The model is not trusted to check until it passes a test.".into())
        }
        CheckerState::Testing { done, total } => {
            ("Rules only", "testing", format!("The model is being tested: {done} of {total} cases are done."))
        }
        CheckerState::Failed(ModelReport { passed, total, cause, .. }) => {
            let cause = cause.as_deref().unwrap_or_default();
            let detail = format!("The model is not trusted to check: it passed {passed} of {total} cases. {cause}");
            ("Rules only", "handoff", detail)
        }
    };
    ui.scope("div.card", "checks", |ui| {
        ui.group("div.row", |ui| {
            ui.text("b", "Checks in force");
            ui.tag(tag, tone);
        });
        ui.sentence("p.hint role=status", &detail);
        if !matches!(state, CheckerState::Off | CheckerState::Testing { .. } | CheckerState::Trusted) {
            ui.button("Test the model", |action| {
                action.later(async move |action| {
                    let report = action.engine.checker.test().await.map_err(|reason| reason.detail)?;
                    Ok(format!("It passed {} of {}.", report.passed, report.total))
                })
            });
        }
    });
}

pub fn paint_trial(ui: &mut Ui) {
    ui.scope("form.card", "trial", |ui| {
        ui.label("Try a message", "message");
        ui.group("div.pair", |ui| {
            ui.control(INPUT, "message", "");
            ui.attribute("placeholder", "Is it still for sale?");
            ui.primary_button("Try", try_message);
        });
        ui.group("div.chat role=status", |ui| match &*ui.own::<LatestTrial>().0.borrow() {
            None => ui.help("Write as a contact would. It goes to nobody, and nothing is kept."),
            Some((message, decision)) => {
                ui.text("p.bubble", message);
                ui.optional("p.bubble.mine", decision.reply.as_deref().unwrap_or_default());
                if decision.reply.is_none() {
                    let tone = words(&decision.outcome);
                    ui.tag(&format!("No reply: {}", caption(decision.code).to_ascii_lowercase()), &tone);
                    ui.sentence("p.hint", &decision.detail);
                }
            }
        });
    });
}

fn try_message(action: &Rc<Action>) -> Handled {
    let message = action.value("message");
    if message.trim().is_empty() {
        return Err("Write a message to try.".into());
    }
    action.own::<LatestTrial>().0.take();
    action.later(async move |action| {
        let decision = action.engine.try_message(&message).await;
        action.own::<LatestTrial>().0.replace(Some((message, decision)));
        Ok(String::new())
    })
}
