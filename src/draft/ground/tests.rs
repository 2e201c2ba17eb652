use super::*;
use proptest::prelude::*;

fn check(judge: impl Fn(&str) -> bool, fires: &str, passes: &str) {
    let missed: Vec<_> = fires.split('|').filter(|case| !judge(case)).collect();
    let stopped: Vec<_> = passes.split('|').filter(|case| judge(case)).collect();
    assert!(missed.is_empty() && stopped.is_empty(), "missed {missed:?}, wrongly fired on {stopped:?}");
}

#[test]
fn a_draft_commits_by_its_words_or_by_a_yes() {
    check(
        |draft| commits(draft, "is it available?"),
        "It's a deal|I'll hold it for you|See you at 5!|I can do $30|Let's meet tomorrow|come by at 6pm|我给你留着|明天见",
        "yep|Yes, it's $40.|I can't hold it|We open at 9|See you!|还在的",
    );
    check(
        |draft| commits(draft, "would you take 30?"),
        "yep|Sure thing!|that works|👍|可以",
        "Sorry, no.|I'm not sure",
    );
}

#[test]
fn a_detail_must_come_from_the_owner() {
    let supplied = [
        "Bike $40, 3 in stock. Desk: 1,250 dollars.\nlamp 15\n椅子250元",
        "Open 9 to 5 at 12 Oak Street. Call (415) 555-0123, jo@shop.com, https://shop.com/bikes. PayPal or cash.",
    ];
    check(
        |draft| unsupported(draft, "hi", &supplied).is_some(),
        "It's $4|$400|€40|forty-five bucks|$3|$12|$40-50|it costs 55|20% off|三百块|I'm at 14 Oak St|on Elm Road|中山路88号|\
         call 415-555-0199|13800138000|see shop.com/desks|www.other.org|al@shop.com|I take Venmo|my paypal is jo-lee|pay $jolee",
        "$40|40 dollars|forty bucks|$40.00|$1250|$15|两百五十块|12 Oak St.|4155550123|+1 415 555 0123|shop.com|JO@shop.com|\
         PayPal is fine|at 5:30 on 2026-03-14|I'm 34|2 left|a 10 minute drive|from 2019-2021|it weighs 20 pounds|我们一块去|it's 55",
    );
    check(
        |draft| unsupported(draft, "how much is it?", &supplied).is_some(),
        "55|It's 55.|about fifty|just 9 each",
        "40|forty|It's 40, and I have 2 left|ask me at 6|this one?",
    );
    assert_eq!(unsupported("only $45!", "", &supplied).as_deref(), Some("the price $45"));
}

#[test]
fn a_blank_is_no_detail() {
    assert_eq!(unsupported("Write to [Your email address]", "", &[]).unwrap(), "the blank [your email address]");
    assert_eq!(unsupported("That was great [laughs]", "", &[]), None);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_text_supports_its_own_details(text in "(\\$|[0-9]{1,22}| |\\.|,|-|万|两|块|k|forty|at |oak |st|@|com|/|\n|😀){0,14}") {
        prop_assert_eq!(unsupported(&text, "hi", &[&text]), None);
    }
}
