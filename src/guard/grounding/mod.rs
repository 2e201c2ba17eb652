//! Details that a draft may state only when the owner supplied them.

mod address;
mod contact;
mod lexeme;
mod news;
mod price;

use super::passage::simplified;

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
}
