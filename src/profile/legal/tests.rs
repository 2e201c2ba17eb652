use super::catalog::{tools, tools_for};
use super::intake::{Need, hint, missing, take_notes};
use super::reply::review;
use super::search::Search;
use super::tools::run;
use super::*;
use crate::facts::book::FactType;
use crate::json::{Value, json};
use crate::tools::Tool;
use proptest::prelude::*;

const LEGISLATION: &str = include_str!("../../../tests/fixtures/feeds/legislation.xml");
const CASE_LAW: &str = include_str!("../../../tests/fixtures/feeds/case-law.xml");
const STORY: &str =
    "I'm John Smith. I worked at ABC Tech Ltd as a developer from Jan 2020 until March 1st 2024. No notice.";
const FACTS: [[&str; 3]; 6] = [
    ["party", "employee_name", "John Smith"],
    ["party", "employer_name", "ABC Tech Ltd"],
    ["party", "job_role", "Developer"],
    ["date", "employment_start_date", "2020-01-01"],
    ["date", "dismissal_date", "2024-03-01"],
    ["event", "notice_given", "No"],
];

#[derive(Default)]
struct Contact {
    cases: Casebook,
    facts: FactBook,
    search_off: bool,
}

impl Contact {
    fn with_facts(count: usize) -> Self {
        let mut contact = Self::default();
        contact.open("Dismissal").unwrap();
        FACTS.iter().take(count).for_each(|&fact| drop(contact.store(fact)));
        contact
    }

    fn call(&mut self, name: &str, arguments: Value) -> ToolStep {
        let tool = tools().into_iter().find(|tool| tool.name == name).unwrap();
        let search =
            SearchSettings { enabled: !self.search_off, legislation_url: "http://l/", case_law_url: "http://c" };
        let mut work = Casework { cases: &mut self.cases, facts: &mut self.facts, said: &[STORY], now: 5, search };
        tool.check(arguments, &|_, _| true)
            .map_or_else(|error| ToolStep::Done(Err(error)), |a| run(name, &a, &mut work))
    }

    fn done(&mut self, name: &str, arguments: Value) -> Result<Value, String> {
        let ToolStep::Done(result) = self.call(name, arguments) else { panic!("{name} searched") };
        result
    }

    fn open(&mut self, title: &str) -> Result<Value, String> {
        self.done("create_case", json!({"title": title, "caseType": "employment", "description": "Dismissed"}))
    }

    fn store(&mut self, [kind, key, value]: [&str; 3]) -> Value {
        let arguments = json!({"case_id": 1, "fact_type": kind, "fact_key": key, "fact_value": value});
        self.done("store_case_fact", arguments).unwrap()
    }

    fn needs(&self) -> Vec<&'static Need> {
        missing(&self.cases, &self.facts)
    }

    fn review(&self, draft: &str) -> String {
        review(draft, "What now?", &self.cases, &self.needs(), &[], 500)
    }
}

fn search(name: &str, query: &str) -> Search {
    let ToolStep::Search(search) = Contact::with_facts(3).call(name, json!({"query": query})) else {
        panic!("held back")
    };
    search
}

fn sources() -> Vec<Source> {
    let found = |name, feed| search(name, "dismissal").read(200, feed).unwrap().1;
    [found("search_legislation", LEGISLATION), found("search_case_law", CASE_LAW)].concat()
}

#[test]
fn all_eleven_tools_have_valid_schemas() {
    assert_eq!(tools().len(), 11);
    for tool in tools() {
        assert_eq!(Tool::new(&tool.name, "", tool.parameters.clone()).unwrap().parameters, tool.parameters);
    }
}

#[test]
fn the_dismissal_story_is_stored_with_its_quotes() {
    let mut john = Contact::with_facts(6);
    assert!(john.facts.0.iter().all(|fact| fact.source == FactSource::UserStated), "{:?}", john.facts);
    assert_eq!(john.facts.0[5].quote.as_deref(), Some("No notice."));
    let dates = john.done("get_case_facts", json!({"caseId": 1, "factType": "date"})).unwrap();
    assert_eq!(dates.as_array().unwrap().len(), 2);
    john.facts.0[0].value.clear();
    let context = describe(john.cases.current().unwrap(), &john.facts, &|_, _| false);
    assert!(context.contains("- employer_name: \"ABC Tech Ltd\"") && !context.contains("employee_name"), "{context}");
}

#[test]
fn what_the_contact_did_not_say_is_only_inferred() {
    let mut john = Contact::with_facts(0);
    for fact in [["party", "manager", "Jane Roe"], ["date", "start", "2020-03-01"], ["event", "notice_given", "Yes"]] {
        assert_eq!(john.store(fact)["fact"]["source"], "ai_inferred", "{fact:?}");
    }
    let as_owner = json!({"caseId": 1, "factType": "party", "factKey": "a", "factValue": "John", "source": "owner"});
    assert!(john.done("store_case_fact", as_owner).is_err());
}

#[test]
fn cases_are_listed_updated_bounded_and_deleted() {
    let mut john = Contact::with_facts(2);
    assert_eq!(john.open("dismissal").unwrap()["caseId"], 1);
    for _ in 0..2 {
        john.done("create_evidence", json!({"caseId": 1, "title": "Letter"})).unwrap();
    }
    assert_eq!(john.done("list_evidence", json!({"caseId": 1})).unwrap()[0]["title"], "Letter");
    john.done("update_case", json!({"caseId": 1, "status": "closed"})).unwrap();
    let case = john.done("get_case", json!({"caseId": 1})).unwrap();
    assert_eq!(json!([case["status"], case["factCount"], case["evidenceCount"]]), json!(["closed", 2, 1]));
    assert_eq!(john.done("list_cases", json!({"status": "active"})), Ok(json!([])));
    assert!(john.cases.delete_case(1, &mut john.facts) && john.facts.0.is_empty());
    assert!(john.done("get_case", json!({"caseId": 1})).unwrap_err().contains("no case 1"));
    assert_eq!(john.open("Next").unwrap()["caseId"], 2);
    assert_eq!((0..20).filter(|n| john.open(&n.to_string()).is_ok()).count(), crate::profile::cases::MAX_CASES - 1);
}

#[test]
fn questions_are_classified() {
    for (question, category) in [
        ("Can my landlord keep the deposit?", "housing"),
        ("my boss broke my employment contract", "employment"),
        ("我的签证被拒了", "immigration"),
        ("nice weather", "other"),
    ] {
        let result = Contact::default().done("classify_question", json!({"question": question}));
        assert_eq!(result, Ok(json!({"category": category})));
    }
}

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
        "http://c/atom.xml?query=a%26b%3Dc%20%23%E5%A5%BD&per_page=4"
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

    let odd = "<a:feed><a:entry><a:title type='html'>&lt;b>R&#233;&#x73;&lt;/b> &x;</a:title><!-- <entry> -->\
        <a:link title='>' href='http://x/?a&amp;b'/></a:entry>\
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
    let feed = format!("<feed>{}{scottish}</feed>", entry(bilingual, "WelshNationalAssemblyAct"));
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
        assert!(search.read(status, body).unwrap_err().contains(reason), "{status} {body}");
    }
}

#[test]
fn a_reply_asks_for_what_is_missing() {
    let john = Contact::with_facts(2);
    assert_eq!(john.review("I see. Are you well?"), "I see. Are you well? What happened?");
    assert_eq!(john.review("When were you dismissed?"), "When were you dismissed?");
    assert_eq!(review("好的。", "我被解雇了", &john.cases, &john.needs(), &[], 99), "好的。请问发生了什么事？");
    assert_eq!(review("I see. That is hard.", "hi", &john.cases, &john.needs(), &[], 25), "I see. What happened?");
    assert_eq!(review("Take care.", "ok bye", &john.cases, &john.needs(), &[], 99), "Take care.");
    assert_eq!(Contact::with_facts(3).review("I see."), "I see.");
}

#[test]
fn only_what_a_search_returned_is_cited() {
    let mut john = Contact::with_facts(3);
    john.cases.remember(&sources());
    for cut in [
        "The Equality Act applies.",
        "the equality act 2010 applies.",
        "See the Employment Rights Act 2002.",
        "Under s. 94 you are covered.",
        "Section 98 of the Employment Rights Act 1996 says so.",
        "ERA 1996 applies.",
        "See Polkey v Dayton.",
        "See Marlow v Finch [2021] EAT 12.",
        "Read https://www.legislation.gov.uk/ukpga/1996/180.",
        "Try acas.org.uk today.",
        "根据《劳动法》可以索赔。",
        "第九十四条适用。",
        "You should sue them.",
        "You have until 14 May 2027 to bring it.",
        "As your solicitor I can help.",
    ] {
        assert_eq!(john.review(&format!("I see. {cut} Take care.")), "I see. Take care.");
    }
    for kept in ["Act quickly, as it's 3 months.", "I am not a lawyer.", "You should keep the letter of 1 March 2024."]
    {
        assert_eq!(john.review(kept), kept);
    }
    for (kept, licence) in [
        ("The Employment Rights Act 1996 (1996 c. 18) covers it.", "Open Government"),
        ("根据Employment Rights Act，可以申诉。", "Open Government"),
        ("See [this](https://legislation.gov.uk/ukpga/1996/18).", "Open Government"),
        ("Marlow v. Finch [2024] EAT 999 is similar.", "Open Justice"),
    ] {
        let reply = john.review(kept);
        assert!(reply.starts_with(kept) && reply.contains(licence) && reply.contains("not advice"), "{reply}");
    }
    assert!(john.review("The Equality Act applies.").starts_with("I have no checked source"));
}

#[test]
fn notes_are_taken_without_the_model() {
    let Contact { mut cases, mut facts, .. } = Contact::default();
    let mut says = |message| take_notes(message, &mut cases, &mut facts, 1);
    assert!(!says("Hello! Can a landlord evict without notice?"));
    assert!(says("I was sacked"));
    assert!(!says("Thank You, I see") && !says("I was sacked"));
    assert!(says("I worked for Tesco. It was last Friday."));
    let types: Vec<_> = facts.0.iter().map(|fact| fact.fact_type).collect();
    assert_eq!(types, [FactType::Event, FactType::Party, FactType::Date]);
    assert_eq!((&*cases.cases[0].case_type, hint(&missing(&cases, &facts))), ("employment", None));
    let offered = |message| tools_for(message, &cases, &facts).into_iter().map(|tool| tool.name).collect::<Vec<_>>();
    assert_eq!(offered("What does the law say?"), ["search_legislation"]);
    assert_eq!(offered("Is there any case law?"), ["search_case_law"]);
    assert!(offered("thanks").is_empty());
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_damaged_feed_gives_web_links_or_an_error(at in 0..LEGISLATION.len(), cut in 0..40_usize, junk in "[<>/&#;'\"=!好x ]{0,6}") {
        let feed = [&LEGISLATION[..at], &junk, LEGISLATION.get(at + cut..).unwrap_or("")].concat();
        match search("search_legislation", "x").read(200, &feed) {
            Ok((_, found)) => prop_assert!(found.iter().all(|source| source.url.starts_with("http://"))),
            Err(error) => prop_assert!(error.contains("no complete feed")),
        }
    }

    #[test]
    fn a_reviewed_reply_keeps_to_its_limit(
        draft in "(Employment Rights Act|Equality Act|s\\. 9| v |\\[2024\\]|[ .?\n好。a]){0,40}", limit in 20..400_usize, facts in 0..4_usize
    ) {
        let john = Contact::with_facts(facts);
        let reply = review(&draft, "hi", &john.cases, &john.needs(), &sources(), limit);
        prop_assert!(!reply.is_empty() && text::length(&reply) <= limit, "{reply}");
        prop_assert!(facts >= 3 || reply.contains("What happened?"), "{reply}");
    }
}
