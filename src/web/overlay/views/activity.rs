//! The latest decisions, each with why.

use crate::engine::{Activity, Trace};
use crate::web::overlay::parts::{message, written};
use crate::web::overlay::shell::{Ui, caption, words};

pub fn paint(ui: &mut Ui) {
    let activity = ui.engine.shared.events.activity();
    if activity.is_empty() {
        ui.text("p.empty", "Decisions show here as messages come in.");
    }
    for Activity { timestamp, user_id, message, decision } in &activity {
        ui.scope("div.card", &[&timestamp.to_string(), user_id.as_str(), message].concat(), |ui| {
            ui.byline(user_id, caption(decision.code), &words(&decision.outcome), *timestamp);
            ui.optional("p.bubble", message);
            ui.optional("p.bubble.mine", decision.reply.as_deref().unwrap_or_default());
            ui.sentence("p.hint", &decision.detail);
            ui.fold("Why", |ui| paint_trace(ui, user_id, &decision.trace));
        });
    }
}

fn paint_trace(ui: &mut Ui, contact: &str, trace: &Trace) {
    let Trace { requests, prompt_tokens, completion_tokens, queued_ms, model_ms, total_ms, .. } = trace;
    ui.hint(&format!(
        "Took {total_ms} ms: {queued_ms} queued, {model_ms} in the model.\n\
         Model answers: {requests}. Tokens: {prompt_tokens} in, {completion_tokens} out."
    ));
    if !trace.sections.is_empty() {
        ui.group("table", |ui| {
            paint_row(ui, "th scope=col", ["Prompt section", "Tokens", "Dropped"]);
            for section in &trace.sections {
                paint_row(ui, "td", [section.name, &section.tokens.to_string(), &section.dropped.to_string()]);
            }
        });
    }
    if !trace.recalled.is_empty() {
        ui.text("h3", "Recalled");
        trace.recalled.iter().for_each(|old| message::paint(ui, contact, old, ""));
    }
    for call in &trace.tool_calls {
        ui.text("h3", "Tool call");
        let result = call.error.clone().or(call.result.as_ref().map(ToString::to_string)).unwrap_or_default();
        ui.text("pre", &format!("{}({})\n→ {result}", call.name, written(&call.arguments)));
    }
    for draft in &trace.rejected {
        ui.text("h3", "Rejected draft");
        ui.optional("p.bubble", &draft.text);
        ui.hint(&draft.why);
    }
    for repair in &trace.repairs {
        ui.hint(&format!("Repaired: {repair}"));
    }
    trace.warnings.iter().for_each(|warning| ui.sentence("p.warning", warning));
}

fn paint_row(ui: &mut Ui, cell: &str, texts: [&str; 3]) {
    ui.group("tr", |ui| texts.iter().for_each(|text| ui.text(cell, text)));
}
