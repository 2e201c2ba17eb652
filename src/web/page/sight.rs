//! Takes a snapshot of the page, and keeps the elements that an act would need.

use super::dom::{self, QUOTE};
use crate::host::page::{ChatLine, ChatRow, MEDIA, Pane, Site, Snapshot, UnreadMark};
use crate::text;
use crate::web::{clock, js};
use wasm_bindgen::JsValue;
use web_sys::Element;

const LAST_MESSAGES: usize = 50;
const PICTURES: &str = "img, video, audio, canvas";
/// So many messages in a row, and not one with words, are hardly all pictures.
const WORDLESS_RUN: usize = 5;

#[derive(Default)]
pub struct Sight {
    pub snapshot: Snapshot,
    /// For each row, what to click.
    pub rows: Vec<Element>,
    pub panes: Vec<Controls>,
}

pub struct Controls {
    pub composer: Option<Element>,
    pub send: Option<Element>,
    first_message: Option<Element>,
    drawing: u32,
}

impl Sight {
    /// `last` tells which messages have kept their elements.
    pub fn take(site: &Site, last: &Self) -> Self {
        let document: JsValue = js::document().into();
        let mut sight = Self::default();
        for element in dom::visible(&document, &site.chats) {
            let (row, label) = row(site, element);
            sight.snapshot.rows.push(row);
            sight.rows.push(label);
        }
        let mut titles: Vec<(String, Element)> = Vec::new();
        for element in dom::visible(&document, &site.title) {
            let title = name_in(site, &element);
            if !title.is_empty() && titles.iter().all(|(known, _)| *known != title) {
                titles.push((title, element));
            }
        }
        for (title, element) in &titles {
            // Of several windows, each is all that surrounds its title and no other.
            let has_no_other =
                |around: &Element| titles.iter().all(|(_, it)| it == element || !around.contains(Some(it)));
            let window = dom::ancestors(element).take_while(has_no_other).last().unwrap_or_else(|| element.clone());
            sight.add_pane(site, title, &window, last);
        }
        let shows = |selector: &str| dom::all(&document, selector).iter().any(dom::is_visible);
        sight.snapshot.has_untitled_chat = titles.is_empty() && shows(&site.composer) && shows(&site.incoming);
        sight
    }

    fn add_pane(&mut self, site: &Site, title: &str, window: &Element, last: &Self) {
        let messages = last_messages(site, window);
        let parts: Vec<_> = messages.iter().map(|message| texts_of(site, message)).collect();
        let has_other_words =
            |it: &Element| dom::all(it, PICTURES).is_empty() && dom::words(it, QUOTE).split_whitespace().count() > 2;
        let lacks_text = site.text.is_some()
            && parts.iter().all(Vec::is_empty)
            && (messages.len() >= WORDLESS_RUN || messages.iter().any(has_other_words));
        let mut lines = Vec::new();
        for (message, mut texts) in messages.iter().zip(parts) {
            let is_outgoing = dom::matches(message, &site.outgoing);
            texts.extend(texts.is_empty().then(|| MEDIA.into()));
            lines.extend(texts.into_iter().map(|text| ChatLine { is_outgoing, text }));
        }
        lines.drain(..lines.len().saturating_sub(LAST_MESSAGES));

        let only = |selector: &str| <[Element; 1]>::try_from(dom::visible(window, selector)).ok().map(|[it]| it);
        let (composer, send) = (only(&site.composer), site.send.as_deref().and_then(only));
        let first_message = messages.first().cloned();
        let kept = last.panes.iter().find(|old| old.first_message == first_message).map(|old| old.drawing);
        let drawing = kept.unwrap_or_else(|| clock::seed() as u32);
        let is_group = |sign: &String| dom::matches(window, sign) || !dom::visible(window, sign).is_empty();
        self.snapshot.panes.push(Pane {
            title: title.into(),
            is_group: site.group.as_ref().is_some_and(is_group),
            lines,
            drawing,
            is_scrolled_up: messages.last().is_some_and(is_scrolled_up),
            lacks_text,
            composer: composer.as_ref().map(dom::typed_in),
            lacks_send: site.send.is_some() && send.as_ref().is_none_or(|it| dom::matches(it, ":disabled")),
        });
        self.panes.push(Controls { composer, send, first_message, drawing });
    }
}

/// A badge may be inside the element that has the name.
fn name_in(site: &Site, element: &Element) -> String {
    let without_mark = Some(dom::words(element, &site.unread)).filter(|name| !name.is_empty());
    text::one_line(&without_mark.unwrap_or_else(|| dom::words(element, QUOTE)))
}

/// The row, and its name's element. A click there reaches the row, and any link inside it.
fn row(site: &Site, element: Element) -> (ChatRow, Element) {
    let itself = |selector: &str| dom::matches(&element, selector).then(|| element.clone());
    let label = dom::visible(&element, &site.name).into_iter().next().or_else(|| itself(&site.name));
    let text_of = |it: &Element| it.text_content().unwrap_or_default();
    // A page may keep an empty badge in every row.
    let is_shown = |it: &Element| dom::style(it, "opacity") != "0" && text_of(it).trim() != "0";
    let badges: Vec<_> = dom::visible(&element, &site.unread).into_iter().filter(is_shown).collect();
    let row_text = text::hash(&text_of(&element));
    let mark = (itself(&site.unread).is_some() || !badges.is_empty())
        .then(|| UnreadMark { count: badges.iter().find_map(|badge| text_of(badge).trim().parse().ok()), row_text });
    let is_group = |sign: &String| itself(sign).is_some() || !dom::visible(&element, sign).is_empty();
    let name = label.as_ref().map(|label| name_in(site, label)).unwrap_or_default();
    let row = ChatRow { name, text: row_text, mark, is_group: site.group_row.as_ref().is_some_and(is_group) };
    (row, label.unwrap_or(element))
}

/// Oldest first. A message inside another is a quotation.
fn last_messages(site: &Site, window: &Element) -> Vec<Element> {
    let either = [&*site.incoming, &site.outgoing].join(", ");
    let is_own =
        |it: &&Element| dom::is_visible(it) && !it.parent_element().is_some_and(|up| dom::is_within(&up, &either));
    let mut all = dom::all(window, &either);
    let top = |end: Option<&Element>| end.map(|it| dom::measure(it, "top"));
    if top(all.iter().find(is_own)) > top(all.iter().rfind(is_own)) {
        all.reverse();
    }
    let mut last: Vec<_> = all.iter().rev().filter(is_own).take(LAST_MESSAGES).cloned().collect();
    last.reverse();
    last
}

/// A message's words, without what it quotes. A group of messages under one element gives one text for each.
fn texts_of(site: &Site, message: &Element) -> Vec<String> {
    let mut parts = site.text.as_ref().map_or_else(|| vec![message.clone()], |text| dom::visible(message, text));
    let around = |part: &Element| dom::ancestors(part).take_while(|it| it != message).collect::<Vec<_>>();
    if site.text.is_some() {
        let is_quoted =
            |part: &Element| dom::matches(part, QUOTE) || around(part).iter().any(|it| dom::matches(it, QUOTE));
        // The label may also be on a frame around both the quotation and the words.
        if !parts.iter().all(is_quoted) {
            parts.retain(|part| !is_quoted(part));
        }
        // A quotation that nothing labels is set deeper than the message's own words, or before them in another frame.
        let place = |part: &Element| {
            let frame = part.parent_element().map(|it| it.class_name()).unwrap_or_default();
            (around(part).len(), frame.split_whitespace().next().map(str::to_owned))
        };
        let own = parts.iter().rev().map(place).min_by_key(|(depth, _)| *depth);
        parts.retain(|part| Some(place(part)) == own);
    }
    let mut texts: Vec<String> = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let words = dom::words(part, QUOTE);
        let before = at.checked_sub(1).and_then(|at| parts.get(at));
        let goes_on =
            dom::matches(part, "p, span") && before.is_some_and(|it| it.parent_element() == part.parent_element());
        match texts.last_mut().filter(|_| goes_on) {
            Some(text) => text.extend(["\n", &words]),
            None => texts.push(words),
        }
    }
    texts.retain(|text| !text.trim().is_empty());
    texts
}

/// Whether more than a screen of the chat lies below what is in view.
fn is_scrolled_up(message: &Element) -> bool {
    let scrolls = |it: &Element| {
        it.scroll_height() > it.client_height() && matches!(dom::style(it, "overflowY").as_str(), "auto" | "scroll")
    };
    dom::ancestors(message).find(scrolls).is_some_and(|list| {
        let top = js::number(&list, "scrollTop") as i32;
        let is_reversed = dom::style(&list, "flexDirection") == "column-reverse";
        let below = if is_reversed { -top } else { list.scroll_height() - list.client_height() - top };
        below > list.client_height()
    })
}
