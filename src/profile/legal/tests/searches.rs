//! The requests to the two services, and their feeds.

use super::*;
use std::cell::RefCell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

#[test]
fn searches_wait_for_three_facts_and_for_the_owner() {
    let refusal = |mut contact: Contact| contact.done("search_case_law", json!({"query": "x"})).unwrap_err();
    assert!(refusal(Contact::default()).contains("3 stored facts"));
    assert!(refusal(Contact::with_facts(2)).contains("What happened?"));
    assert!(refusal(Contact { search_off: true, ..Contact::with_facts(3) }).contains("turned off"));
}

#[test]
fn a_query_stays_one_parameter() {
    assert_eq!(
        search("search_case_law", "a&b=c #好").url,
        "http://c/atom.xml?query=a%26b%3Dc%20%23%E5%A5%BD&order=relevance&per_page=4"
    );
    assert!(
        search("search_legislation", "notice").url.starts_with("http://l/primary+secondary/data.feed?text=notice&")
    );
    assert!(
        search("search_legislation", "Equality Act 2010").url.contains("?title=Equality%20Act%202010&sort=relevance&")
    );
}

#[test]
fn feeds_become_sources() {
    let found = sources();
    let citations: Vec<_> = found.iter().map(|source| source.citation.as_str()).collect();
    assert_eq!(citations, ["1996 c. 18", "2012 No. 989", "[2024] EAT 999"]);
    assert_eq!(found[0].url, "http://www.legislation.gov.uk/ukpga/1996/18");
    assert!(found[1].title.ends_with("for Dismissal (Variation of Qualifying Period) Order 2012"));
    assert_eq!(found[2].title, "A Marlow v Finch & Wren Ltd");

    let odd = "<a:feed xmlns:a='a'><a:entry><a:title type='html'>&lt;b>R&#233;&#x73;&lt;/b> &amp;x;</a:title>\
        <!-- <entry> --><a:link title='>' href='http://x/?a&amp;b'/></a:entry>\
        <a:entry><a:title>Bad</a:title><a:link href='javascript:x'/></a:entry></a:feed>";
    let (_, found) = search("search_case_law", "x").read(200, odd).unwrap();
    assert_eq!((found.len(), &*found[0].title, &*found[0].url), (1, "Rés &x;", "http://x/?a&b"));
}

#[test]
fn devolved_acts_are_cited_by_their_english_title_and_their_own_series() {
    let entry = |title: &str, kind: &str| {
        format!(
            "<entry><id>http://l/{kind}</id>{title}<ukm:DocumentMainType Value='{kind}'/><ukm:Year Value='2014'/>\
            <ukm:Number Value='7'/></entry>"
        )
    };
    let bilingual = "<title type='xhtml'><div><span xml:lang='en'>Housing <b>(Wales)</b> Act 2014</span> / \
        <span xml:lang='cy'>Deddf Tai (Cymru) 2014</span></div></title>";
    let scottish = entry("<title>Housing (Scotland) Act 2014</title>", "ScottishAct");
    let feed = format!("<feed xmlns:ukm='u'>{}{scottish}</feed>", entry(bilingual, "WelshNationalAssemblyAct"));
    let found = search("search_legislation", "housing").read(200, &feed).unwrap().1;
    let cited: Vec<_> = found.iter().map(|source| format!("{}, {}", source.title, source.citation)).collect();
    assert_eq!(cited, ["Housing (Wales) Act 2014, 2014 anaw 7", "Housing (Scotland) Act 2014, 2014 asp 7"]);

    let mut john = Contact::with_facts(3);
    john.cases.remember(&found);
    let sentence = "The Housing (Wales) Act 2014 (2014 anaw 7) applies.";
    assert!(john.review(sentence).starts_with(sentence));
}

#[test]
fn a_block_is_not_an_empty_result() {
    let search = search("search_legislation", "x");
    assert_eq!(search.read(200, "<feed/>"), Ok((json!({"results": []}), Vec::new())));
    for (status, body, reason) in [
        (202, "", "blocked"),
        (200, "<!DOCTYPE html><html></html>", "blocked"),
        (200, &LEGISLATION[..1200], "no complete feed"),
        (403, "", "rate-limited"),
        (429, "", "rate-limited"),
        (500, "", "HTTP 500"),
        (0, "", "could not be reached"),
    ] {
        assert!(search.read(status, body).unwrap_err().to_string().contains(reason), "{status} {body}");
    }
}

#[test]
fn case_law_is_asked_again_without_an_order_that_it_refuses() {
    let send = |name, feed: &str| {
        let asked = RefCell::new(Vec::new());
        let get = async |url: &str| {
            asked.borrow_mut().push(url.to_owned());
            if url.contains("relevance") { (400, String::new()) } else { (200, feed.to_owned()) }
        };
        let search = search(name, "Equality Act");
        let outcome = pin!(search.send(get)).poll(&mut Context::from_waker(Waker::noop()));
        let Poll::Ready(outcome) = outcome else { panic!("nothing is waited for") };
        (outcome, asked.take())
    };
    let (found, asked) = send("search_case_law", CASE_LAW);
    assert_eq!(found.unwrap().1[0].citation, "[2024] EAT 999");
    assert_eq!(asked[1..], ["http://c/atom.xml?query=Equality%20Act&per_page=4"]);
    let (refused, asked) = send("search_legislation", LEGISLATION);
    assert!(refused.unwrap_err().to_string().contains("legislation.gov.uk answered with HTTP 400") && asked.len() == 1);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_damaged_feed_gives_web_links_or_an_error(at in 0..LEGISLATION.len(), cut in 0..40_usize, junk in "[<>/&#;'\"=!好x ]{0,6}") {
        let feed = [&LEGISLATION[..at], &junk, LEGISLATION.get(at + cut..).unwrap_or("")].concat();
        match search("search_legislation", "x").read(200, &feed) {
            Ok((_, found)) => prop_assert!(found.iter().all(|source| source.url.starts_with("http://"))),
            Err(error) => prop_assert!(error.to_string().contains("no complete feed")),
        }
    }
}
