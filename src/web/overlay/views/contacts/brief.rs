//! The one-page brief of a case, to read, print or save.

use super::chosen;
use crate::engine::Engine;
use crate::facts::book::FactBook;
use crate::profile::legal::Brief;
use crate::time::Date;
use crate::web::js::{self, tell};
use crate::web::overlay::shell::{Action, ActionProgress, DONE, Handled, Ui, tree};
use std::rc::Rc;
use web_sys::Element;

const NOTHING: &str = "None";
const PAGE_STYLE: &str = "font:15px/1.45 Georgia,serif;max-width:42em;margin:2em auto;padding:0 1em;color:#111";
const HEADING_STYLE: &str = "font:600 16px system-ui;margin:1.1em 0 .2em;border-bottom:1px solid #bbb";

pub fn paint(ui: &mut Ui, contact: &str, case_id: u32) {
    let Some(brief) = brief(ui.engine, contact, case_id) else { return };
    ui.scope("details.card", &format!("brief {case_id}"), |ui| {
        ui.text("summary", "Brief");
        for (heading, lines) in &brief.sections {
            ui.text("h3", heading);
            lines.iter().for_each(|line| ui.text("p", line));
            ui.hint(if lines.is_empty() { NOTHING } else { "" });
        }
        ui.group("div.row", |ui| {
            ui.button("Print the brief", print);
            ui.button("Save the brief", save);
        });
    });
}

/// A case that is locked, even in part, has none.
fn brief(engine: &Engine, contact: &str, case_id: u32) -> Option<Brief> {
    let case = engine.facts.cases(contact).into_iter().find(|case| case.id == case_id)?;
    let facts = FactBook(engine.facts.list(contact, Some(case_id), None));
    (!case.is_locked() && !facts.0.iter().any(|fact| fact.is_locked())).then(|| Brief::of(&case, &facts))
}

/// The brief as the body of a page. Every word of it is set as text.
fn page(action: &Action) -> Option<Element> {
    let contact = chosen(&action.panel);
    let brief = brief(&action.engine, &contact, action.key.strip_prefix("brief ")?.parse().ok()?)?;
    let page = styled("article", PAGE_STYLE)?;
    let add = |tag: &str, style: &str, text: &str| {
        let element = styled(tag, style)?;
        element.set_text_content(Some(text));
        page.append_child(&element).ok()
    };
    add("h1", "font:600 22px system-ui;margin:0", &brief.title)?;
    add("p", "margin:.2em 0", &format!("Case brief for {contact}, {}", Date::of(js_sys::Date::now() as i64)))?;
    for (heading, lines) in &brief.sections {
        add("h2", HEADING_STYLE, heading)?;
        for line in lines.iter().map(String::as_str).chain(lines.is_empty().then_some(NOTHING)) {
            add("p", "margin:.2em 0;overflow-wrap:anywhere", line)?;
        }
    }
    add("p", "margin-top:2em;font-size:12px;color:#555", Brief::CAVEAT)?;
    Some(page)
}

/// A page's policy may forbid the `style` attribute, but never the property.
fn styled(tag: &str, style: &str) -> Option<Element> {
    let element = tree::create(tag)?;
    js::set(&js::get(&element, "style"), "cssText", &style.into());
    Some(element)
}

fn print(action: &Rc<Action>) -> Handled {
    let page = page(action).ok_or("The case is locked, or was deleted.")?;
    let window = js::invoke(&js_sys::global(), "open", &[]).unwrap_or_default();
    if !window.is_object() {
        return Err("This page does not allow a new window. Save the brief, and print the file.".into());
    }
    tell(&js::get(&js::get(&window, "document"), "body"), "append", &[&page]);
    tell(&window, "print", &[]);
    DONE
}

fn save(action: &Rc<Action>) -> Handled {
    let page = page(action).ok_or("The case is locked, or was deleted.")?;
    let html = format!("<!doctype html><meta charset=utf-8><title>Case brief</title>{}", page.outer_html());
    tree::download("case-brief.html", &html).ok_or("This page does not allow downloads.")?;
    Ok(ActionProgress::Done("Saved as case-brief.html."))
}
