use super::catalog::{tools, tools_for};
use super::reply::{Setting, review};
use super::search::Search;
use super::tools::run;
use super::*;
use crate::json::{Value, json};
use crate::memory::Message;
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
            .map_or_else(|error| ToolStep::Done(Err(error.to_string())), |a| run(name, &a, &mut work))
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

    fn setting<'a>(&'a self, message: &'a str) -> Setting<'a> {
        Setting {
            message,
            written: STORY,
            found: None,
            remembered: &self.cases.sources,
            need: needs::next(&self.cases, &self.facts, &[]).filter(|_| needs::is_gathering(&self.cases, &self.facts)),
            help: "Acas can advise.",
            is_help_new: false,
            is_gathered: false,
            has_called_tools: true,
            corrected: None,
            our_last: "",
            limit: 500,
        }
    }

    fn review(&self, draft: &str) -> String {
        review(draft, &self.setting("So it goes."))
    }

    /// Takes down a message that follows our `question`, with the model's form for it.
    fn says(&mut self, question: &str, message: &str, form: Value) -> &mut Self {
        let heard = Heard { message, history: &[Message::new(Speaker::Me, question, 0)], concern: None };
        let now = 1_720_000_000_000 + self.facts.0.len() as Millis;
        intake::note_message(&heard, &mut self.cases, &mut self.facts, now);
        if intake::is_worth_a_form(message) {
            intake::note_form(&heard, &form.to_string(), &mut self.cases, &mut self.facts, now);
        }
        self
    }

    fn noted(&self) -> Vec<String> {
        self.facts.0.iter().map(|fact| format!("{}={}", fact.key, fact.value)).collect()
    }
}

fn heard(message: &str) -> Heard<'_> {
    Heard { message, history: &[], concern: None }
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
    let context = describe(john.cases.current().unwrap(), &john.facts, "a Developer", &|_, _| false);
    assert!(!context.contains("job_role"), "{context}");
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
        assert!(search.read(status, body).unwrap_err().contains(reason), "{status} {body}");
    }
}

#[test]
fn a_reply_asks_for_one_missing_thing() {
    let john = Contact::with_facts(2);
    assert_eq!(john.review("I see. Are you well? When was it?"), "I see. What happened?");
    assert_eq!(john.review("What was the problem? And when?"), "Thank you for telling me. What was the problem?");
    assert_eq!(review("好的。", &john.setting("我被解雇了")), "好的。请问发生了什么事？");
    assert_eq!(review("I see. That is hard.", &Setting { limit: 25, ..john.setting("hi") }), "I see. What happened?");
    assert_eq!(review("Take care.", &john.setting("ok bye")), "Take care.");
    assert_eq!(Contact::with_facts(3).review("I see. Here's the plan:"), "I see.");
}

#[test]
fn a_question_on_the_law_gets_the_table_and_nothing_from_the_models_memory() {
    let john = Contact::with_facts(3);
    let setting = Setting { is_help_new: true, ..john.setting("can they do that? how long do I have?") };
    let fixed = "I can't tell you how the law applies to this. Time limits can be short, so get advice soon.";
    assert_eq!(review("The firm is free to do so. There is no rush.", &setting), format!("{fixed} Acas can advise."));
    for cut in [
        "I couldn't find any specific rules on this.",
        "You have three months.",
        "You don't have a time limit.",
        "It is illegal to do that.",
        "The Workers Alliance deals with such things.",
        "Unison can help.",
        "John Smith was dismissed from their job.",
        "I'm here to help.",
        "The number is 0800 111 222.",
    ] {
        assert_eq!(john.review(&format!("I see. {cut}")), "I see.");
    }
}

#[test]
fn a_story_gets_sympathy_or_a_fixed_line_and_no_filler() {
    let john = Contact::with_facts(3);
    let told = |message| Setting { has_called_tools: false, ..john.setting(message) };
    let filler = "You've taken a brave first step by keeping those records.";
    assert_eq!(review(filler, &told("I kept the rota")), "Thank you for telling me.");
    assert_eq!(review(&format!("I'm sorry to hear that. {filler}"), &told("I kept it")), "I'm sorry to hear that.");
    assert_eq!(review(filler, &told("I don't know")), "That is all right.");
    let lost = told("ok now what");
    assert_eq!(review(filler, &lost), lost.help);
    let corrected = Setting { corrected: Some("9 May"), ..told("sorry, the 9th") };
    assert_eq!(review(filler, &corrected), "Thank you, I have changed that to 9 May.");

    let first = review("", &told("is that allowed?"));
    let second = review("", &Setting { our_last: &first, ..told("so what should I do?") });
    assert!(first.ends_with("Acas can advise.") && second.starts_with("I can't weigh") && !second.contains("Acas"));
}

#[test]
fn a_date_is_keyed_by_what_it_is_the_date_of() {
    let mut ann = Contact::default();
    ann.says("", "My boss stopped my pay.", Value::Null);
    ann.says("", "I was off sick from 4 April.", json!({"since": "4 April"}));
    ann.says("", "There is a hearing on Tuesday.", json!({"when": "Tuesday"}));
    assert!(ann.noted().ends_with(&["event_date=4 April".into(), "hearing_date=Tuesday".into()]), "{:?}", ann.noted());
}

#[test]
fn help_goes_by_the_kind_of_problem_and_the_place() {
    for (message, part) in [
        ("my boss owes me £300 in wages", "Acas gives free advice on work: 0300 123 1100."),
        ("my landlord in Leeds kept the deposit", "Shelter gives free housing advice: 0808 800 4444."),
        ("I bought a faulty £90 kettle", "0808 223 1133."),
        ("I owe £900 and can't pay", "0808 808 4000."),
        ("my visa was refused", "Elsewhere, try a local legal aid office."),
        ("my landlord in Ohio kept the deposit", "where you live can advise you."),
        ("my landlord kept my $900", "where you live can advise you."),
    ] {
        let line = help::line(&heard(message), None);
        assert!(line.ends_with(part), "{message}: {line}");
    }
}

#[test]
fn an_eviction_an_arrest_or_a_near_hearing_cannot_wait() {
    for (message, is_urgent) in [
        ("the agent says we have to be out by the weekend", true),
        ("came home and he has changed the locks", true),
        ("my brother got arrested last night", true),
        ("I'm in court on Thursday", true),
        ("房东让我周五搬走", true),
        ("I was arrested ten years ago", false),
        ("what if he changes the locks", false),
        ("I need to evict my tenant", false),
    ] {
        assert_eq!(help::urgent(&heard(message), None).is_some(), is_urgent, "{message}");
    }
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
    for kept in ["Act quickly.", "I am not a lawyer.", "You should keep the letter of March 1st 2024."] {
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
}

#[test]
fn the_worked_example_becomes_keyed_facts() {
    let form = json!({"name": "John Smith", "against": "ABC Tech Ltd", "job": "a developer", "since": "Jan 2020",
        "when": "March 1st 2024", "proof": ["notice"], "wants": "my wages"});
    let mut john = Contact::default();
    john.says("", "I was unfairly dismissed", json!({"name": "Ola Reyes"})).says("Who is it?", STORY, form);
    assert_eq!(
        john.noted(),
        [
            "what_happened=I was unfairly dismissed",
            "notice_given=No",
            "employee_name=John Smith",
            "employer_name=ABC Tech Ltd",
            "job_role=developer",
            "employment_start_date=Jan 2020",
            "dismissal_date=March 1st 2024",
        ]
    );
    assert!(john.cases.cases[0].evidence.is_empty());
}

#[test]
fn a_correction_replaces_what_it_corrects() {
    for (correction, key, value) in [
        ("whoops no, the 22nd", "dismissal_date", "22 March 2024"),
        ("sorry, it was the 22nd", "dismissal_date", "22 March 2024"),
        ("it wasn't the 15th, it was the 16th", "dismissal_date", "16 March 2024"),
        ("I meant April", "dismissal_date", "15 April 2024"),
        ("actually I started in July 2019", "employment_start_date", "July 2019"),
        ("typo, it's Acne Ltd", "employer_name", "Acne Ltd"),
        ("sorry to go on, but I got a letter on 2 April", "dismissal_date", "15 March 2024"),
    ] {
        let form = json!({"against": "Acme Ltd", "since": "June 2019", "when": "15 March 2024"});
        let mut ann = Contact::default();
        ann.says("", "Acme Ltd sacked me on 15 March 2024. I had been there since June 2019.", form);
        ann.says("", correction, json!({"against": "Acne Ltd"}));
        assert_eq!(ann.facts.get(Some(1), key).unwrap().value, value, "{correction}");
        let is_told = |story: &str| key == "employment_start_date" || story.contains(value);
        assert!(is_told(&ann.cases.cases[0].description) && is_told(&ann.noted()[0]), "{correction}");
    }
    let mut ann = Contact::default();
    ann.says("", "My landlord kept my deposit on 3 May.", Value::Null);
    ann.says("", "I moved in on 9 June 2020.", Value::Null).says("", "sorry, it was the 19th", Value::Null);
    assert!(ann.noted().ends_with(&["start_date=19 June 2020".into()]), "{:?}", ann.noted());
    assert_eq!(dates::find_all("the 3rd tenant left on the 9th"), ["9th"]);
    assert_eq!(dates::corrected("2024年3月15日", "22号"), "22 March 2024");
}

#[test]
fn a_brief_has_the_dates_in_order_and_what_is_missing() {
    let mut ann = Contact::default();
    ann.says("", "My landlord kept my deposit on 3 March.", json!({"against": "my landlord"}));
    let form = json!({"since": "2 June 2021", "proof": ["the inventory", "photos", "a receipt"]});
    ann.says("", "I moved in on 2 June 2021. I have the inventory and photos, but no receipt.", form);
    let brief = Brief::of(&ann.cases.cases[0], &ann.facts);
    let lines: Vec<_> =
        brief.sections.iter().map(|(heading, lines)| format!("{heading}: {}", lines.join("; "))).collect();
    assert_eq!(
        lines,
        [
            "Parties: Other party: landlord",
            "What happened: My landlord kept my deposit on 3 March.",
            "Dates: Start date: 2 June 2021; Event date: 3 March (said on 3 July 2024)",
            "Evidence: inventory; photos",
            "What is wanted: ",
            "What is missing: What they want",
        ]
    );
}

#[test]
fn notes_are_taken_without_the_model() {
    let mut ann = Contact::default();
    assert!(ann.says("", "Hello! Can a landlord evict without notice?", Value::Null).cases.cases.is_empty());
    ann.says("", "I was sacked", Value::Null).says("Who is it?", "Tesco", Value::Null);
    ann.says("When?", "It was last Friday. I want my job back, that's all.", Value::Null);
    assert_eq!(
        ann.noted(),
        ["what_happened=I was sacked", "employer_name=Tesco", "dismissal_date=last Friday", "outcome=my job back"]
    );
    let Contact { cases, facts, .. } = ann;
    let offered = |message| tools_for(message, &cases, &facts).into_iter().map(|tool| tool.name).collect::<Vec<_>>();
    assert_eq!(offered("What does the law say?"), ["search_legislation"]);
    assert_eq!(offered("Is there any case law?"), ["search_case_law"]);
    assert!(offered("thanks").is_empty());
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_noted_value_is_in_the_clients_words(message in "(I was sacked|Acme Ltd| on |3rd| May|2024|I want |好|月|[ .,?é\n]){0,20}", value in "(Acme|Ltd|3rd|May|好|Zed| ){0,3}") {
        let form = json!({"name": value, "against": value, "when": value, "since": value, "proof": [value], "wants": value});
        let mut ann = Contact::default();
        ann.says("", &message, form);
        prop_assert!(ann.facts.0.iter().all(|fact| text::one_line(&message).contains(&fact.value)), "{:?}", ann.noted());
    }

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
        let found = sources();
        let reply = review(&draft, &Setting { found: Some(&found), limit, ..john.setting("hi") });
        prop_assert!(!reply.is_empty() && text::length(&reply) <= limit, "{reply}");
        prop_assert!(facts >= 3 || reply.contains("What happened?"), "{reply}");
    }
}
