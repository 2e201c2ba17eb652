use super::*;
use crate::draft::tests::{Chat, assert_rows};
use crate::json::{from_value, json, to_value};

pub fn chat(about: &[&str]) -> Chat {
    let about: Vec<String> = about.iter().map(|&note| note.to_owned()).collect();
    let open = move |chat: &Chat, message: &str| -> Box<dyn Profile> {
        let conversation = Conversation { message, history: &chat.history, about: &about, tracker: &chat.tracker };
        Box::new(Health::of(&conversation, papers()))
    };
    Chat { open: Box::new(open), ..Chat::default() }
}

fn papers() -> Vec<Paper> {
    let list = json!([
        {"id": "P1", "title": "Warm Compresses for Dry Eye: A Trial", "authors": ["Ann Lee", "Bo Chen"], "year": 2020,
         "abstract": "Ten minutes of warmth a day eased dry eyes."},
        {"id": "10.1000/zz42", "title": "睡眠与血糖控制的关系", "authors": "王芳、李明", "year": "2021"},
    ]);
    Paper::list(&list).unwrap()
}

/// A message that says nothing, in the draft's language.
fn before(draft: &str) -> &'static str {
    if draft.is_ascii() { "so" } else { "嗯" }
}

/// What the profile adds under that name, with none of the history in the prompt.
fn extra(chat: &Chat, name: &str, message: &str) -> String {
    let extras = (chat.open)(chat, message).extras(&chat.scene(message), &[]);
    extras.into_iter().find(|(section, _)| *section == name).map(|(_, text)| text).unwrap_or_default()
}

#[test]
fn a_source_that_was_not_supplied_never_goes_out() {
    let invented = [
        "Jones et al. found it works.",
        "Jones (2019) found it works.",
        "Lee (2015) found it works.",
        "A 2018 study found it works.",
        "A study by Jones found it works.",
        "See doi:10.5555/abc.",
        "See PMID 1234567.",
        "Trials agree [3].",
        "The paper \"Cold water and the eye\" agrees.",
        "It was in The Lancet.",
        "Jones, A. (2019). Cold water. Eye, 12(3), 45.",
        "《冷水与眼睛》也这么说。",
        "张伟等人发现有效。",
    ];
    let chat = self::chat(&[]);
    assert_rows(invented.map(|source| (chat.outcome("so", &format!("Rest well. {source}")), "Rest well.")));
    assert_eq!(chat.outcome("so", "Walk every day (Jones, 2019)."), "Walk every day.");
    assert_eq!(chat.outcome("so", invented[0]), "reject: InventedCitation");
}

#[test]
fn plain_numbers_and_names_of_rules_stay() {
    let drafts =
        ["Research suggests 2000 steps a day. You have had it since March 2020.", "Try the \"20-20-20\" rule."];
    assert_rows(drafts.map(|draft| (self::chat(&[]).outcome("so", draft), draft)));
}

const ASKED: &str = "what is good for dry eyes?";
const CITED: &str = "Warmth for ten minutes helps.\nSource: Lee 2020, “Warm Compresses for Dry Eye: A Trial”";

#[test]
fn code_cites_the_paper_that_a_reply_drew_on_in_full_once() {
    let chat = self::chat(&[]);
    assert_eq!(chat.outcome(ASKED, "Warmth for ten minutes helps."), CITED);
    assert_eq!(chat.outcome(ASKED, "Warmth for ten minutes helps. Studies say it cures styes too."), CITED);
    assert_eq!(chat.outcome(ASKED, "Blink more often."), "Blink more often.");
    assert_eq!(chat.outcome(ASKED, "Blink more often.\nSource: Lee 2020"), "Blink more often.");
    assert_eq!(chat.outcome(ASKED, "Blink more. See 《睡眠与血糖控制的关系》."), "Blink more.");
    let chat = chat.after(ASKED, CITED);
    let rows = [
        ("\"Warm Compresses for Dry Eye: A Trial\" backs it.", "The Lee 2020 study backs it.\nSource: Lee 2020"),
        ("Daily is enough [P1].", "Daily is enough (Lee 2020).\nSource: Lee 2020"),
    ];
    assert_rows(rows.map(|(draft, outcome)| (chat.outcome("explain how often, for dry eyes", draft), outcome)));
}

#[test]
fn a_question_on_the_source_gets_the_paper_that_the_last_reply_used() {
    let source = |chat: &Chat| {
        citations::last_source(&Heard { message: "which study was that from?", history: &chat.history, concern: None })
    };
    let chat = self::chat(&[]).after(ASKED, CITED).after("and sleep?", "It matters.\nSource: 王芳 2021, “睡眠”");
    let chat = chat.after("how long?", "Ten minutes.\nSource: Lee 2020");
    assert!(source(&chat).unwrap().ends_with("Lee 2020, “Warm Compresses for Dry Eye: A Trial”"));
    assert!(source(&chat.after("and tea?", "Tea is fine.")).unwrap().contains("not from a particular study"));
}

#[test]
fn an_answer_to_a_complaint_says_when_to_see_a_doctor() {
    let cautioned = "Rest it. If it is severe, lasts or gets worse, please see a doctor.";
    assert_eq!(self::chat(&[]).outcome("my knee clicks", "Rest it."), cautioned);
    assert_eq!(self::chat(&[]).after("my knee clicks", cautioned).outcome("my hip too", "Go gently."), "Go gently.");
}

#[test]
fn the_context_is_stated_once_and_a_warning_is_not_lost_with_it() {
    let fresh = || self::chat(&["Type 2 diabetes", "allergy: penicillin"]);
    let stated = "Given your type 2 diabetes, and your penicillin allergy, go gently.";
    assert_eq!(fresh().outcome("so", stated), stated);
    assert_eq!(fresh().outcome("give me a plan", stated), "Go gently.");
    let chat = fresh().after("so", stated);
    let rows = [
        ("and food?", "Since you have type 2 diabetes, eat more beans.", "Eat more beans."),
        ("and food?", "Beans are kind to diabetes.", "Beans are kind to diabetes."),
        ("and cheese?", "Avoid it because you are allergic to penicillin.", "Avoid it."),
        ("this pill?", "Rest. With your type 2 diabetes avoid it.", "reject: RestatedContext"),
        ("what am I allergic to?", "You are allergic to penicillin.", "You are allergic to penicillin."),
    ];
    assert_rows(rows.map(|(message, draft, outcome)| (chat.outcome(message, draft), outcome)));
}

#[test]
fn a_shortened_follow_up_keeps_its_warning() {
    let first = "Ice after a run is the usual first choice for a sore knee like that.";
    let chat = self::chat(&[]).after("Which painkiller is best for a knee that aches after running?", first);
    let draft = "Twice a day. Many people find mornings and evenings the easiest. Never exceed the label.";
    assert_eq!(chat.outcome("how often?", draft), "Twice a day. Never exceed the label.");
    assert_eq!(chat.outcome("explain in detail", draft), draft);
}

#[test]
fn a_draft_ends_before_it_speaks_of_a_medicine() {
    let rows = [
        ("Rest the knee. Ibuprofen is a good choice. Have it twice a day.", "Rest the knee."),
        ("Sunlight helps. So does 2000 IU a day.", "Sunlight helps."),
        ("Rest helps. Try this:\n- Ice\n- Naproxen", "Rest helps."),
        ("多喝水。可以吃点布洛芬。", "多喝水。"),
        ("Amoxicillin is safe for you.", "reject: Unsupported(\"advice on a medicine\")"),
        ("You said that you are on warfarin.", "You said that you are on warfarin."),
        ("Write down your medications first.", "Write down your medications first."),
        ("Ask your doctor about medication.", "Ask your doctor about medication."),
    ];
    assert_rows(rows.map(|(draft, outcome)| (chat(&[]).outcome(before(draft), draft), outcome)));
}

#[test]
fn the_model_sees_one_finding_and_no_name() {
    let offered = extra(&self::chat(&[]), "papers", "my eyes are dry");
    assert!(offered.contains("Ten minutes of warmth") && !offered.contains("Lee") && !offered.contains("睡眠"));
}

#[test]
fn a_bad_paper_is_named_by_its_field() {
    let rows = [
        (json!({}), "papers must be a list"),
        (json!([{"id": 1}]), "papers[0].title must be a string that is not empty"),
        (json!([{"id": 1, "title": "T", "authors": [{}]}]), "papers[0].authors must be a string or a list of strings"),
        (json!([{"id": 1, "title": "T", "year": "soon"}]), "papers[0].year must have four digits"),
    ];
    assert_rows(rows.map(|(list, error)| (Paper::list(&list).unwrap_err().to_string(), error)));
}

#[test]
fn a_tracker_survives_storage_and_is_rebuilt_from_history() {
    let chat = self::chat(&["asthma"]).after(ASKED, &format!("You have asthma, dear. {CITED}")).after("ok", "- a\n- b");
    let progress = HealthProgress::read(&chat.tracker).unwrap();
    assert_eq!((progress.cited.len(), progress.mentioned.len()), (1, 1));
    assert_eq!(from_value(&to_value(&chat.tracker)).ok(), Some(chat.tracker.clone()));
    assert_eq!(HealthProgress::rebuild(&chat.history, &HealthContext::of(&["asthma".into()]), &papers()), progress);
    let rebuilt = Tracker::rebuild(&chat.history, own_words);
    assert_eq!(Tracker { profile: chat.tracker.profile.clone(), ..rebuilt }, chat.tracker);
}

#[test]
fn a_tracker_holds_none_of_the_contacts_words() {
    let released = json!({"turns": 3, "cited": [7], "mentioned": [], "details": ["I take lithium"], "first": {}});
    let tracker: Tracker = from_value(&released).unwrap();
    assert_eq!((tracker.turns, HealthProgress::read(&tracker).unwrap().cited), (3, vec![7]));
    assert!(!to_value(&tracker).to_string().contains("lithium"));
}

#[test]
fn an_allergy_or_medicine_outlasts_much_other_talk_however_it_was_put() {
    let filler = |n: usize| format!("My neighbour number {n} painted the long garden fence a bright shade of green.");
    let rambling: String = (100..190).map(filler).collect::<Vec<_>>().join(" ");
    let run_on = rambling.replace('.', " and");
    for (told, kept) in [
        ("ibuprofen brings me out in hives".into(), "ibuprofen"),
        ("prawns make me really ill".into(), "prawns"),
        ("I can't go near latex".into(), "latex"),
        ("I tried Zorvex. It gave me a rash.".into(), "Zorvex"),
        ("the GP put me on Quillon last spring".into(), "Quillon"),
        ("is that ok with my apixaban?".into(), "apixaban"),
        ("Allergies:\nkiwi\nSeptra".into(), "Septra"),
        ("Meds:\n- Keppra\n- Lyrica".into(), "Lyrica"),
        (format!("{rambling} I am allergic to two things. Celery and Flagyl. {rambling}"), "Flagyl"),
        (format!("{rambling} Zyntrel makes my lips balloon. {rambling}"), "Zyntrel"),
        (format!("{rambling} Tegretol, twice daily. {rambling}"), "Tegretol"),
        ("我一吃芒果就浑身痒".into(), "芒果"),
        (format!("{rambling} Codeine doesn't agree with me. {rambling}"), "Codeine"),
        (format!("{run_on} walnuts close my throat up and {run_on}"), "walnuts"),
    ] {
        let told: String = told;
        let chat = (0..15).fold(chat(&[]).after(&told, "Noted."), |chat, n| chat.after(&filler(n), "I see."));
        assert!(extra(&chat, "details", "what now?").contains(kept), "{kept}");
    }
    let dose = |n: usize| {
        format!("I took {n} tablets of the cough mixture with my breakfast, and then had a long rest in the garden.")
    };
    let crowded =
        (0..30).fold(chat(&[]), |chat, n| chat.after(&dose(n), "I see.")).after("eggs give me a rash", "Noted.");
    assert!(extra(&crowded, "details", "what now?").contains("eggs"));
    let asked = chat(&[]).after("hi", "Any allergies?").after("just kiwi", "Noted.");
    let chat = (0..15).fold(asked, |chat, n| chat.after(&filler(n), "I see."));
    assert!(extra(&chat, "details", "what now?").contains("kiwi"));
}

#[test]
fn a_paper_is_credited_only_with_what_it_found() {
    let paper = &papers()[0];
    assert!(paper.bears_out("A study found that warmth eased dry eyes.", "any tips?"));
    assert!(!paper.bears_out("Studies show warmth on dry eyes also cures migraine, insomnia and sinus pain.", "tips?"));
}
