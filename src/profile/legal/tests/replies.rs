//! What is left of a draft, and the fixed lines around it.

use super::*;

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

proptest! {
    #![proptest_config(crate::testing::seeded())]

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
