//! Finding elements, and reading their words as a person sees them.

use crate::text;
use crate::web::js;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Node};

/// What is in a message and is not its words.
const NOT_WORDS: &str = "time, button, svg, style, script, [class*='timestamp' i], [class~='time']";
pub const QUOTE: &str = "blockquote, [class*='quot' i], [data-testid*='quot' i]";
const BLOCKS: &str = "div, p, li, pre, br";
/// A page can nest elements deeper than the stack goes.
const DEEPEST: usize = 60;

pub fn is_selector(selector: &str) -> bool {
    let document = js::global("document");
    !document.is_object() || js::invoke(&document, "querySelector", &[&selector.into()]).is_ok()
}

/// Visible or not, in the order of the document.
pub fn all(root: &JsValue, selector: &str) -> Vec<Element> {
    let found = js::invoke(root, "querySelectorAll", &[&selector.into()]);
    found.map(|list| Array::from(&list).iter().map(JsCast::unchecked_into).collect()).unwrap_or_default()
}

pub fn visible(root: &JsValue, selector: &str) -> Vec<Element> {
    all(root, selector).into_iter().filter(is_visible).collect()
}

pub fn is_visible(element: &Element) -> bool {
    thread_local!(static OPTIONS: JsValue = js::object(&[("checkVisibilityCSS", &JsValue::TRUE)]));
    OPTIONS.with(|options| js::invoke(element, "checkVisibility", &[options])).is_ok_and(|is| is.is_truthy())
}

pub fn matches(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or_default()
}

pub fn is_within(element: &Element, selector: &str) -> bool {
    element.closest(selector).is_ok_and(|found| found.is_some())
}

pub fn ancestors(element: &Element) -> impl Iterator<Item = Element> {
    std::iter::successors(element.parent_element(), |it| it.parent_element())
}

pub fn children(node: &Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.first_child(), Node::next_sibling)
}

/// One number of the element's box, such as `top`.
pub fn measure(element: &Element, side: &str) -> f64 {
    js::number(&js::invoke(element, "getBoundingClientRect", &[]).unwrap_or_default(), side)
}

pub fn style(element: &Element, property: &str) -> String {
    let style = js::invoke(&js_sys::global(), "getComputedStyle", &[element]).unwrap_or_default();
    js::string(&style, property)
}

/// The visible text, with emoji that are drawn as images, and without the parts that match `skipped`.
pub fn words(element: &Element, skipped: &str) -> String {
    let mut words = String::new();
    gather(element, &[NOT_WORDS, skipped].join(", "), 0, &mut words);
    words.lines().map(text::one_line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn gather(parent: &Node, skipped: &str, depth: usize, words: &mut String) {
    for child in children(parent) {
        if child.node_type() == Node::TEXT_NODE {
            words.push_str(&child.node_value().unwrap_or_default());
        }
        let element = (child.node_type() == Node::ELEMENT_NODE).then(|| child.unchecked_ref::<Element>());
        let Some(element) = element.filter(|it| depth < DEEPEST && !matches(it, skipped)) else { continue };
        let gap = if matches(element, BLOCKS) { "\n" } else { "" };
        if let Some(emoji) = emoji(element) {
            words.push_str(&emoji);
        } else if is_visible(element) || style(element, "display") == "contents" {
            words.push_str(gap);
            gather(element, skipped, depth + 1, words);
            words.push_str(gap);
        }
    }
}

/// What a picture stands for, if its label is an emoji or a name such as `:smile:`.
fn emoji(element: &Element) -> Option<String> {
    let is_emoji = |label: &String| {
        let is_name = label.len() > 2 && label.starts_with(':') && label.ends_with(':');
        is_name || !label.is_ascii() && label.chars().filter(|c| c.is_alphabetic()).count() == 0
    };
    let labels = ["alt", "data-emoji", "aria-label", "title"].iter().filter(|_| !element.has_child_nodes());
    labels.filter_map(|name| element.get_attribute(name)).find(is_emoji)
}

/// What a box to type in holds.
pub fn typed_in(composer: &Element) -> String {
    let placeholder = "[class*='placeholder' i]:not(p), [data-slate-placeholder]";
    js::text(&js::get(composer, "value")).unwrap_or_else(|| words(composer, placeholder))
}
