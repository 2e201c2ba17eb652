//! Details that a draft may state only when the owner supplied them.

mod address;
mod agreement;
mod contact;
mod lexeme;
mod measure;
mod news;
mod price;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use agreement::commits;
pub use measure::unsupported_measure;

use crate::text::passage::simplified;
use crate::text::{Phrases, clip};

const BLANK: &str =
    "^ your|insert|my; name|address|number|email|link|url|price|location|date|地址|电话|姓名|价格|链接 $";

/// Names the first price, address, phone number, link, e-mail address, payment detail or piece of grave news in the
/// draft that is in none of the `supplied` texts, as in `the price $45`. `message` only tells whether a bare number is
/// a price.
pub fn unsupported(draft: &str, message: &str, supplied: &[&str]) -> Option<String> {
    let draft = simplified(draft);
    let supplied = simplified(&supplied.join("\n"));
    contact::unsupported_link(&draft, &supplied)
        .or_else(|| price::unsupported(&draft, message, &supplied))
        .or_else(|| contact::unsupported_number(&draft, &supplied))
        .or_else(|| address::unsupported(&draft, &supplied))
        .or_else(|| contact::unsupported_payment(&draft, &supplied))
        .or_else(|| news::unsupported(&draft, &supplied))
        .or_else(|| placeholder(&draft, &supplied))
}

/// A blank that the model left for a detail that it lacks, as in `[Your address]`.
fn placeholder(draft: &str, supplied: &str) -> Option<String> {
    let mut bracketed = draft.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let is_blank = |inner: &&str| Phrases::of(inner).has(BLANK) && !supplied.contains(inner);
    bracketed.find(is_blank).map(|inner| format!("the blank [{}]", clip(inner, 40)))
}
