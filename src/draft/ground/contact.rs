//! Ways to reach or pay someone: links, e-mail addresses, handles, long numbers and payment services.

use crate::rules::agreement::DENIED;
use crate::rules::common::NEGATION;
use crate::rules::details::{ACCOUNT, BEFORE_ACCOUNT_NAME, DOMAIN, NOT_AN_ACCOUNT_NAME, PAYING, PAYMENT_SERVICE};
use crate::text::passage::Passage;

/// Fewer digits than this make no phone or account number.
const SHORTEST_NUMBER: usize = 7;

pub fn unsupported_link(draft: &str, supplied: &str) -> Option<String> {
    let known: Vec<_> = ascii_words(supplied).map(bare).collect();
    ascii_words(draft).find_map(|word| {
        let (kind, name) = (link_kind(word)?, bare(word));
        // A supplied page also supplies its site.
        let covers =
            |known: &&str| known.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        (!known.iter().any(covers)).then(|| format!("the {kind} {word}"))
    })
}

fn ascii_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_graphic() || "()[]<>\"*,;`".contains(c));
    words.map(|word| word.trim_matches(['.', '!', '?', ':', '\'', '/'])).map(|word| match word.split_once(':') {
        // The label in "email:jo@example.com".
        Some((label, rest)) if !label.contains('.') && !rest.starts_with('/') => rest,
        _ => word,
    })
}

fn bare(link: &str) -> &str {
    let link = link.split_once("://").map_or(link, |(_, rest)| rest);
    link.strip_prefix("www.").unwrap_or(link).trim_start_matches(['@', '$'])
}

fn link_kind(word: &str) -> Option<&'static str> {
    let host = word.split(['/', '?', ':']).next()?;
    let has_domain = host.rsplit_once('.').is_some_and(|(name, ending)| !name.ends_with('.') && DOMAIN.has(ending));
    if word.strip_prefix(['@', '$']).is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic())) {
        Some("handle")
    } else if host.split_once('@').is_some_and(|(name, site)| !name.is_empty() && site.contains('.')) {
        Some("e-mail address")
    } else {
        (has_domain || word.contains("://") || word.starts_with("www.")).then_some("link")
    }
}

pub fn unsupported_number(draft: &str, supplied: &str) -> Option<String> {
    let known: Vec<_> = number_runs(supplied).map(digits).collect();
    let is_known = |number: &str| {
        // One side may have the country code where the other has nothing, or a leading zero.
        let adds_country = |known: &str| known.len() >= 9 && number.len() <= known.len() + 3 && number.ends_with(known);
        known.iter().any(|known| known.contains(number) || adds_country(known))
    };
    let invented = number_runs(draft).find(|run| is_dialled(run) && !is_known(&digits(run)))?;
    Some(format!("the phone or account number {invented}"))
}

/// Runs of digits with the marks that phone numbers have between them.
fn number_runs(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !" -.()".contains(c));
    let runs = runs.flat_map(|run| run.split(". "));
    runs.map(|run| run.trim_matches(|c: char| !c.is_ascii_digit())).filter(|run| run.len() >= SHORTEST_NUMBER)
}

fn digits(run: &str) -> String {
    run.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0').collect()
}

/// Tells a phone number from a date, a span of years or hours, and a list of small numbers, by its groups of digits.
fn is_dialled(run: &str) -> bool {
    let groups: Vec<_> = run.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
    let is_year = |group: &str| group.len() == 4 && (group.starts_with("19") || group.starts_with("20"));
    let is_round = |group: &str| group.ends_with("00");
    let is_calendar = groups.iter().all(|group| group.len() <= 2 || is_year(group));
    let is_span = groups.len() <= 2 && groups.iter().all(|group| is_round(group) && group.len() <= 7);
    let in_pairs = groups.len() >= 5 && run.starts_with('0');
    groups.concat().len() >= SHORTEST_NUMBER && (in_pairs || !(is_calendar || is_span))
}

pub fn unsupported_payment(draft: &str, supplied: &str) -> Option<String> {
    if let Some(account) = account_names(draft).into_iter().find(|name| !supplied.contains(name)) {
        return Some(format!("the account name {account}"));
    }
    let (draft, supplied) = (Passage::of(draft), Passage::of(supplied));
    let is_offered = |service: &str| {
        draft.says_unless_after(service, NEGATION)
            && draft.says_unless_after(service, DENIED)
            && (draft.says(PAYING) || draft.whole.tokens.len() <= 3)
    };
    let service = PAYMENT_SERVICE
        .as_ref()
        .split(';')
        .find(|&service| is_offered(service) && !supplied.says_unless_after(service, NEGATION))?;
    Some(format!("payment by {}", service.trim().split('|').next()?.replace('_', " ")))
}

/// Each name such as that in "my Venmo is jo-lee".
fn account_names(draft: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for account in ACCOUNT.iter() {
        for after in draft.split(account).skip(1) {
            let named = BEFORE_ACCOUNT_NAME.iter().find_map(|joint| after.strip_prefix(&joint.replace('_', " ")));
            let name = named.and_then(|named| ascii_words(named.trim_start()).next()).map(bare);
            names.extend(name.filter(|name| name.len() > 2 && !NOT_AN_ACCOUNT_NAME.has(name)));
        }
    }
    names
}
