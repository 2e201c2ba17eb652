//! What is taken down from a message.

use super::*;

#[test]
fn a_date_is_keyed_by_what_it_is_the_date_of() {
    let mut ann = Contact::default();
    ann.says("", "My boss stopped my pay.", Value::Null);
    ann.says("", "I was off sick from 4 April.", json!({"since": "4 April"}));
    ann.says("", "There is a hearing on Tuesday.", json!({"when": "Tuesday"}));
    assert!(ann.noted().ends_with(&["event_date=4 April".into(), "hearing_date=Tuesday".into()]), "{:?}", ann.noted());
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
}
