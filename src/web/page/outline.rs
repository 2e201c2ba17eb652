//! Describes the whole page, for working out selectors.

use super::dom;
use crate::host::page::teach::{Node, Outline};
use crate::web::js;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// The outline, and the place in it of `pointed`.
pub fn describe_page(pointed: &Element) -> (Outline, usize) {
    let (mut nodes, mut found) = (Vec::new(), 0);
    let mut waiting: Vec<_> = js::document().document_element().into_iter().map(|root| (root, None)).collect();
    while let Some((element, parent)) = waiting.pop() {
        let place = nodes.len();
        if element == *pointed {
            found = place;
        }
        let children: Vec<_> = dom::children(&element).collect();
        let of_type = |kind: u16| children.iter().filter(move |child| child.node_type() == kind);
        let names = element.get_attribute_names().iter().filter_map(|name| name.as_string()).collect::<Vec<_>>();
        nodes.push(Node {
            parent,
            tag: element.local_name(),
            attributes: names
                .into_iter()
                .filter_map(|name| Some((name.clone(), element.get_attribute(&name)?)))
                .collect(),
            text: of_type(web_sys::Node::TEXT_NODE).filter_map(web_sys::Node::node_value).collect(),
            is_visible: dom::is_visible(&element),
        });
        let elements = of_type(web_sys::Node::ELEMENT_NODE).rev();
        waiting.extend(elements.map(|child| (child.clone().unchecked_into(), Some(place))));
    }
    (Outline(nodes), found)
}
