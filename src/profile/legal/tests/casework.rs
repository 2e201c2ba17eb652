//! The tools that work on cases.

use super::*;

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
