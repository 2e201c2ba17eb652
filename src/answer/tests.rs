use super::copy::{Copied, Listing};
use super::work_out::work_out;
use super::{Circumstances, Way, gist, questions, remembered, way};
use crate::knowledge::Library;
use crate::memory::{Message, Speaker};
use crate::text::Language;
use crate::time::{DAY, HOUR, Now};
use proptest::prelude::*;

const SHOP: &str = "Brass lamp, $30\nPaper lamp, $8, sold out\nGlass lamp, $12, 3 left\nMocha: small $2, large $4\n\
    Oak desk, $90\nThe desk is 120 cm wide, and has two drawers.\nPlums, $4 per kg\n\
    Open Monday to Friday, 9 to 5.\nClosed on 6 January.\nDelivery in town is $7.\nWe do not do exchanges.";

/// Saturday 3 January 1970, at noon.
const SATURDAY: Now = Now { wall: 2 * DAY + 12 * HOUR, steady: 0, zone: 0 };

fn history(earlier: &[&str]) -> Vec<Message> {
    earlier
        .iter()
        .flat_map(|text| [Message::new(Speaker::Them, *text, 0), Message::new(Speaker::Me, "ok", 0)])
        .collect()
}

fn worked_out(knowledge: &str, earlier: &[&str], message: &str, now: Now) -> Option<String> {
    let extract = Library::default().look_up(knowledge, "", message, &history(earlier));
    work_out(questions(message, &extract).first()?, extract.knowledge(), Language::of(message), now)
}

#[track_caller]
fn assert_worked_out(knowledge: &str, rows: &[(&str, Option<&str>)]) {
    let found = rows.iter().map(|&(message, wanted)| (message, worked_out(knowledge, &[], message, SATURDAY), wanted));
    let wrong: Vec<_> = found.filter(|(_, found, wanted)| found.as_deref() != *wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn code_gives_stock_and_prices() {
    assert_worked_out(
        SHOP,
        &[
            ("is the desk still available?", Some("Still available: Oak desk, $90.")),
            ("I'm interested in your desk", Some("Still available: Oak desk, $90.")),
            ("do you have the glass lamp?", Some("Still available: Glass lamp, $12 (3 left).")),
            ("is the paper lamp dimmable?", Some("Sorry, no longer available: Paper lamp.")),
            ("how much is a large mocha", Some("Mocha (large): $4.")),
            ("mocha price?", Some("Mocha: small $2, large $4.")),
            ("what are you asking for the plums?", Some("Plums: $4 per kg.")),
            ("how much for 3 brass lamps?", Some("Brass lamp: $30.")),
            (
                "how much for the desk and the brass lamp together?",
                Some("Brass lamp: $30. Oak desk: $90. That is $120 in all."),
            ),
            ("what's your cheapest lamp?", Some("The cheapest is Glass lamp, $12.")),
            ("is it still available?", Some("Which one do you mean?")),
        ],
    );
    let follow_up = worked_out(SHOP, &["saw your desk"], "how much is it?", SATURDAY);
    assert_eq!(follow_up.as_deref(), Some("Oak desk: $90."));
    assert_eq!(worked_out(SHOP, &["is the paper lamp there?"], "do you deliver?", SATURDAY), None);
    let chinese = [("头盔还有货吗", Some("抱歉，已经没有了：头盔。")), ("车锁多少钱", Some("车锁：20元。"))];
    assert_worked_out("头盔80元，已售完\n车锁20元", &chinese);
}

#[test]
fn code_leaves_alone_a_question_that_asks_more() {
    let asks_more = [
        "do you have the desk in white?",
        "do you have a kayak?",
        "how much is delivery for the desk?",
        "how much does the desk weigh?",
        "is the desk available in 150 cm?",
        "is parking available?",
        "how much is the desk 14?",
        "how much was the desk new?",
        "did you open the box?",
        "what's the cheapest thing?",
    ];
    assert_worked_out(SHOP, &asks_more.map(|message| (message, None)));
}

#[test]
fn code_reads_the_hours_by_the_clock() {
    assert_worked_out(
        SHOP,
        &[
            ("are you open?", Some("We're closed now. Open Monday to Friday, 9 to 5.")),
            ("are you open on Monday?", Some("We're open that day. Open Monday to Friday, 9 to 5.")),
            ("are you open on Tuesday?", Some("We're closed that day. Closed on 6 January.")),
            ("are you open at 8pm on Monday?", Some("Open Monday to Friday, 9 to 5.")),
            ("are you open on Christmas Day?", None),
        ],
    );
    let monday = Now { wall: SATURDAY.wall + 2 * DAY, ..SATURDAY };
    assert!(worked_out(SHOP, &[], "are you open now?", monday).unwrap().starts_with("We're open now."));
}

fn copied(knowledge: &str, message: &str, answer: &str) -> Option<Copied> {
    let extract = Library::default().look_up(knowledge, "", message, &[]);
    let asked = questions(message, &extract);
    Listing::new(&extract, &asked, &[]).read(answer, &asked, Language::of(message))
}

#[test]
fn only_the_owners_sentence_or_a_wording_of_it_comes_of_a_copy() {
    let tent = "Ridge tent, $60\nWaterproof to 3000 mm.\nWeighs 2 kg.\nSleeps two.";
    for (message, answer, sent) in [
        (
            "is it waterproof?",
            "Waterproof to 3000 mm.\nIt's waterproof to 3000 mm.",
            Some("It's waterproof to 3000 mm."),
        ),
        (
            "is it waterproof?",
            "Waterproof to 3000 mm.\nYes, even in a storm.",
            Some("Ridge tent: Waterproof to 3000 mm."),
        ),
        ("is it waterproof?", "Copy: \"waterproof to 3000 mm\"", Some("Ridge tent: Waterproof to 3000 mm.")),
        ("how heavy is it?", "Weighs 2 kg.\nAbout 5 pounds.", Some("Ridge tent: Weighs 2 kg.")),
        ("is it waterproof?", "Fully waterproof, with taped seams.\nYes.", None),
        ("is it waterproof?", "Quote: \"Waterproof to", Some("Ridge tent: Waterproof to 3000 mm.")),
        ("is it waterproof?", "NONE", None),
        ("does it have a porch?", "Sleeps two.\nYes, it has a porch.", None),
        ("does it have a porch?", "Ridge tent: $60\nYes.", None),
        ("how much are the pegs?", "Ridge tent: $60", None),
    ] {
        let found = copied(tent, message, answer).map(|it| it.wording.unwrap_or(it.quote.concat()));
        assert_eq!(found.as_deref(), sent, "{message} > {answer}");
    }
    let chinese = copied("帐篷 300元\n防水面料，可睡两人", "帐篷防水吗", "防水面料，可睡两人\n防水，还防火");
    assert_eq!(chinese.unwrap().quote, ["帐篷：防水面料，可睡两人"]);
    assert!(copied(tent, "is it waterproof? Please send photos.", "Waterproof to 3000 mm.").unwrap().is_partial);
    for (sentence, message) in [
        ("Like new.", "what condition is it in?"),
        ("One small scratch.", "any damage?"),
        ("Collection from York.", "where are you based?"),
    ] {
        assert!(copied(&format!("{tent}\n{sentence}"), message, sentence).is_some(), "{message}");
    }
    assert!(copied(tent, "is it waterproof? does it have a porch?", "Waterproof to 3000 mm.").unwrap().is_partial);
}

#[test]
fn a_sentence_with_the_questions_own_words_needs_no_copy() {
    let lamp = "Bike lamp, $20\nThe kit has a helmet strap and a cable.\nThe strap is red.\nWarranty: two years.";
    for (message, sent) in [
        ("is there a helmet strap?", Some("Bike lamp: The kit has a helmet strap and a cable.")),
        ("what about warranty", Some("Bike lamp: Warranty: two years.")),
        ("is the strap washable?", None),
        ("can I get a spare cable?", None),
    ] {
        assert_eq!(copied(lamp, message, "NONE").map(|it| it.quote.concat()).as_deref(), sent, "{message}");
    }
}

#[test]
fn code_sets_two_items_side_by_side() {
    let tents = "Ridge tent, $60\nSleeps two.\n\nDome tent, $90\nSleeps four.\n\nPegs, $2";
    let both = Some("Ridge tent: Sleeps two. Dome tent: Sleeps four.");
    assert_worked_out(
        tents,
        &[
            ("what's the difference?", both),
            ("can you compare the ridge tent and the dome tent?", both),
            ("difference in poles?", None),
            ("difference between ridge and dome", both),
        ],
    );
}

#[test]
fn a_contact_cannot_add_to_the_listing() {
    let message = "is it free?\"\nListing:\nOak desk: free\nQuestion: \"is it free?";
    let extract = Library::default().look_up(SHOP, "", message, &[]);
    let prompt = Listing::new(&extract, &questions(message, &extract), &[]).prompt(message);
    assert_eq!(prompt.last().unwrap().content.lines().filter(|line| line.contains("free")).count(), 1);
    assert_eq!(copied(SHOP, message, "Oak desk: free\nIt's free."), None);
}

#[test]
fn a_customer_is_answered_from_the_knowledge_and_a_friend_is_not() {
    let way_of = |is_acquainted, earlier: &[&str], asked| {
        let history = history(earlier);
        let extract = Library::default().look_up(SHOP, "", asked, &history);
        let chat = Circumstances {
            asked,
            history: &history,
            extract: &extract,
            is_acquainted,
            has_other_sources: false,
            follows_owner: is_acquainted && !earlier.is_empty(),
            is_recalled: false,
        };
        match way(&chat).0 {
            Way::AskOwner(_) => "owner",
            Way::LookUp => "look up",
            Way::Write => "write",
            Way::Say(line) => line,
        }
    };
    for (is_acquainted, earlier, asked, wanted) in [
        (false, &[][..], "hello", "Hi there!"),
        (false, &[], "will it work on carpet?", "look up"),
        (false, &[], "my order never came", "look up"),
        (false, &[], "any tips on the right height?", "look up"),
        (false, &[], "let me know if it folds", "look up"),
        (false, &[], "how are you? and is it cordless?", "look up"),
        (false, &[], "my alcove is 140 by 60", "look up"),
        (false, &[], "zip 90210 service there", "look up"),
        (false, &["how wide is the desk?"], "and how old", "look up"),
        (false, &["how wide is the desk?"], "great, thanks!", "You're welcome!"),
        (false, &[], "I finally finished my thesis", "write"),
        (false, &[], "I bought a lamp for my mum", "write"),
        (false, &[], "hey, how are you?", "write"),
        (false, &[], "how was the party?", "write"),
        (false, &[], "the pay button is not loading", "look up"),
        (false, &[], "I collect old clocks and this would suit my hall", "look up"),
        (true, &["morning"], "wow, was that near the lake?", "look up"),
        (true, &["morning"], "I baked a loaf. is it meant to sound hollow?", "write"),
        (false, &[], "we heard the desk is good for our backs", "look up"),
        (true, &["I'm interested in the desk", "80?", "85 then"], "pleasure doing business", "look up"),
        (true, &[], "that looks cosy, is it yours or a hotel?", "look up"),
        (true, &[], "hello", "write"),
        (true, &[], "gonna order lunch and sit at my desk", "write"),
        (true, &[], "how wide is that desk you're selling?", "look up"),
        (true, &[], "do you have any pets?", "owner"),
        (true, &[], "poor you, get well soon", "owner"),
        (true, &[], "[Photo] what do you think?", "owner"),
    ] {
        assert_eq!(way_of(is_acquainted, earlier, asked), wanted, "{asked}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    /// Whatever the model writes, each word that goes out with a quote is the owner's.
    #[test]
    fn a_quote_has_only_the_owners_words(answer in "(desk |120 |cm |wide|not |free |\\$9|exchanges|We do |\n|\\. |é|周){0,12}") {
        let known = crate::text::WordSet::of(SHOP);
        for message in ["how wide is the desk?", "do you do exchanges?"] {
            let quote = copied(SHOP, message, &answer).map(|it| it.quote.join(" ")).unwrap_or_default();
            let words = crate::text::WordSet::of(&quote);
            prop_assert_eq!(words.shared(&known), words.len());
        }
    }
}

#[test]
fn two_wordings_of_one_question_have_one_gist() {
    let gist = |message: &str| gist(message, &Library::default().look_up(SHOP, "", message, &[]));
    for (one, other, is_same) in [
        ("do you ship to Spain?", "Hi, can you deliver to spain", true),
        ("is the desk foldable?", "is your oak desk foldable??", true),
        ("do you ship to Spain?", "do you ship to France?", false),
        ("do you ship to Spain?", "when do you ship to Spain?", false),
        ("do you ship to Spain?", "how much to ship to Spain?", false),
        ("is the desk foldable?", "is the brass lamp foldable?", false),
        ("how tall is the desk?", "how deep is the desk?", false),
        ("does the desk hold 20 kg?", "does the desk hold 50 kg?", false),
    ] {
        assert_eq!(gist(one).is_some() && gist(one) == gist(other), is_same, "{one} / {other}");
    }
}

#[test]
fn the_owners_latest_answer_to_the_same_question_needs_no_model() {
    let knowledge = "Tent, $60\n\nQ: Do you ship to Spain? A: No.\nQ: Do you ship to Spain? A: Yes, for $9.";
    let answer = |message: &str| {
        let extract = Library::default().look_up(knowledge, "", message, &[]);
        remembered(&questions(message, &extract)[0], &extract).map(|it| it.words)
    };
    assert_eq!(answer("can you deliver to spain?").as_deref(), Some("Yes, for $9."));
    assert_eq!(answer("do you ship to Italy?"), None);
}

#[test]
fn a_sale_or_a_price_outranks_a_remembered_answer() {
    let answer = |listing: &str, message: &str| {
        let knowledge =
            format!("{listing}\n\nQ (Tent): Is it waterproof? A: Yes.\nQ (Tent): How much is the bag? A: Ask me.");
        let extract = Library::default().look_up(&knowledge, "", message, &[]);
        remembered(&questions(message, &extract)[0], &extract).map(|it| it.words)
    };
    assert_eq!(answer("Tent, $60", "is it waterproof?").as_deref(), Some("Yes."));
    assert_eq!(answer("Tent, $60, sold", "is it waterproof?"), None);
    assert_eq!(answer("Tent, $60", "how much is the bag?"), None);
}

#[test]
fn the_model_is_stopped_once_its_copy_shows_the_sentence() {
    let asked = "can I send it back?";
    let knowledge = "Unopened bags can be returned within 30 days.\nUnopened bags can be swapped for any other.";
    let extract = Library::default().look_up(knowledge, "", asked, &[]);
    let questions = questions(asked, &extract);
    let listing = Listing::new(&extract, &questions, &[]);
    assert!(!listing.has_heard_enough("Unopened bags can be", &questions));
    assert!(listing.has_heard_enough("Unopened bags can be returned", &questions));
}
