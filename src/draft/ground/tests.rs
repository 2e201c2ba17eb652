use super::*;
use crate::draft::Flaw;
use crate::json::json;
use crate::knowledge::Library;
use crate::time::{DAY, Now};
use proptest::prelude::*;

/// Cases have `|` between them. One is a draft, or `message > draft`.
#[track_caller]
fn check(judge: impl Fn(&str, &str) -> Option<String>, fires: &str, passes: &str) {
    let verdicts = |cases: &str| -> Vec<_> {
        let verdict =
            |case: &str| case.split_once(" > ").map_or_else(|| judge("hi", case), |(asked, draft)| judge(asked, draft));
        cases
            .split('|')
            .map(str::trim)
            .filter(|case| !case.is_empty())
            .map(|case| (case.to_owned(), verdict(case)))
            .collect()
    };
    let missed: Vec<_> = verdicts(fires).into_iter().filter(|it| it.1.is_none()).map(|it| it.0).collect();
    let stopped: Vec<_> = verdicts(passes).into_iter().filter(|it| it.1.is_some()).collect();
    assert!(missed.is_empty() && stopped.is_empty(), "missed {missed:?}, wrongly fired on {stopped:?}");
}

/// The detail that was not supplied, or else all that the owner is told.
fn named(flaw: Flaw) -> String {
    if let Flaw::Unsupported(detail) = flaw { detail } else { flaw.reason().detail }
}

/// A customer asks, on a Saturday in January.
fn knowing(knowledge: &str) -> impl Fn(&str, &str) -> Option<String> {
    let (library, now) = (Library::default(), Now { wall: 2 * DAY, ..Now::default() });
    move |asked, draft| {
        let extract = library.look_up(knowledge, "", asked, &[]);
        Support { extract, is_trade: true, now, ..Support::default() }.unsupported(draft, asked).map(named)
    }
}

/// With no knowledge set, and only these words of the owner's.
fn told(text: &str) -> impl Fn(&str, &str) -> Option<String> {
    move |asked, draft| Support { texts: vec![text.into()], ..Support::default() }.unsupported(draft, asked).map(named)
}

fn agreeing(offer_is_open: bool) -> impl Fn(&str, &str) -> Option<String> {
    move |asked, draft| agrees(draft, asked, offer_is_open).then(String::new)
}

#[test]
fn a_part_of_an_item_stands_for_that_item() {
    let knowledge = "Road bike: $120, red, 54 cm frame, 18 gears.\nHelmet: $20.";
    check(
        knowing(knowledge),
        "tell me more > The bike has new gears.|does the bike have lights > Yes, front and rear.|what size is the frame? > The frame is 56 cm.|\
         what size is the wheel? > The wheel is 54 cm.",
        "what size is the frame? > The frame is 54 cm.|does the bike have gears? > Yes, 18.",
    );
}

#[test]
fn a_later_line_belongs_to_the_item_that_it_names() {
    check(
        knowing("Bike $240\nHelmet $15\nLamp $9\nThe bike comes with lights.\nlamp: Sold out, sorry."),
        "tell me more > The helmet comes with lights.|is the lamp available? > Yes, the lamp is available.",
        "tell me more > The bike comes with lights.|is the lamp available? > No, the lamp is sold out.",
    );
}

#[test]
fn what_has_its_own_price_is_not_thrown_in() {
    check(
        knowing("Guitar $140, with a strap\nGuitar stand $12\nStrap $5\nCapo $4, included with the guitar\nAmp $45"),
        "have you got a stand? > Yes, a guitar stand is included.|tell me more > The guitar comes with the amp.",
        "have you got a stand? > Yes, the stand is $12.|tell me more > The guitar comes with a strap.|\
         tell me more > The capo is included.",
    );
}

#[test]
fn a_short_answer_needs_support_too() {
    check(
        knowing("Road bike: $120, red.\nHelmet: $20.\nPickup in Leeds. Cash only."),
        "what brand is the bike > It's a Trek.|what size is the helmet > Medium.|where are you based? > We're in York.|\
         do you have it in blue > Yes, we have blue too.|any other bikes > We also have a mountain bike.|\
         do you do repairs > Yes, we do.",
        "can I pay by card > No, we don't take cards.|what is it made of > I'm not entirely sure of the material.|\
         where are you based? > We're in Leeds.|is it a mountain bike > No, it's a road bike.|\
         how much for both? > The bike ($120) and the helmet ($20) cost $120 + $20 = $140 in total.|\
         how much for both? > The bike ($120) and the helmet ($20) together is $140.|\
         what colour is the bike > A lovely red.",
    );
}

#[test]
fn a_draft_commits_by_its_words_or_by_a_yes() {
    check(
        |_, draft| agreeing(false)("is it available?", draft),
        "It's a deal|I'll hold it for you|See you at 5!|I can do $30|Let's meet tomorrow|come by at 6pm|我给你留着|明天见",
        "yep|Yes, it's $40.|I can't hold it|We open at 9|See you!|还在的",
    );
    check(
        |_, draft| agreeing(false)("would you take 30?", draft),
        "yep|Sure thing!|that works|👍|可以",
        "Sorry, no.|I'm not sure",
    );
}

#[test]
fn a_yes_commits_however_the_request_was_worded() {
    check(
        agreeing(false),
        "80 is my max > Okay, 80 it is.|r u free for lunch 2day? > Sure, sounds good!|pub tonight? > I'm in|\
         I transferred the money, did you get it? > Yes, got it, thanks!|could I borrow your ladder > of course|\
         you coming sat? > yeah!|I only have 60 on me > That's fine|要不要一起吃饭 > 好啊|钱转过去了 > 收到了",
        "I'm making pasta > Sounds good!|can you tell me more? > Sure, it's blue.|do you like jazz? > Yes!|\
         I ran 5 miles today > Great, well done|r u free 2day? > I'm not sure|can you believe it? > Yeah, wild",
    );
}

#[test]
fn an_answer_to_a_bid_is_a_yes_unless_it_holds_back() {
    check(
        |_, draft| agreeing(false)("how about 90?", draft),
        "Hmm, I suppose I could.|Fair enough|If you pay cash, then yes.|I don't see why not|Excellent. Enjoy the bike!|那就依你",
        "The bike is $120.|Thanks for the offer!|Sorry, that isn't a fair price|It's a good bike, so the price is firm|\
         Good to hear from you, I'll ask Jo|这个价不行",
    );
}

#[test]
fn while_an_offer_is_open_only_a_plain_question_gets_a_yes() {
    check(
        agreeing(true),
        "so is that a yes? > Yes, go for it!|well? > ok|is it blue? > Yes|is it blue? > Yes, it's blue. That works for me|\
         is that ok then? > Yes, that's right|do you agree? > Yes, I do agree|are we good? > Yes we are|thanks, so? > Sure",
        "is it blue? > Yes, it's blue.|would you take 30?\nis it still available? > Yes it is|what size? > It's 54 cm|\
         do you take paypal > Yes, I accept PayPal or cash.|cool, cheers for the info > No problem!",
    );
}

#[test]
fn a_detail_must_come_from_the_owner() {
    let supplied = "Bike $40, 3 in stock. Desk: 1,250 dollars.\nlamp 15\n椅子250元\n\
        Open 9 to 5 at 12 Oak Street. Call (415) 555-0123, jo@shop.com, https://shop.com/bikes. PayPal or cash. No Zelle.";
    check(
        told(supplied),
        "It's $4|$400|€40|forty-five bucks|$3|$12|$9|$5|$40-50|it costs 55|20% off|三百块|I'm at 14 Oak St|on Elm Road|中山路88号|\
         call 415-555-0199|13800138000|see shop.com/desks|www.other.org|al@shop.com|I take Venmo|my paypal is jo-lee|pay $jolee|\
         Zelle is fine",
        "$40|40 dollars|forty bucks|$40.00|$1250|$15|两百五十块|12 Oak St.|4155550123|+1 415 555 0123|shop.com|JO@shop.com|\
         PayPal is fine|at 5:30 on 2026-03-14|I'm 34|2 left|a 10 minute drive|from 2019-2021|it weighs 20 pounds|我们一块去|it's 55",
    );
    check(
        |_, draft| told(supplied)("how much is it?", draft),
        "55|It's 55.|about fifty|just 9 each",
        "40|forty|It's 40, and I have 3 left|ask me at 6|this one?",
    );
    assert_eq!(told("")("", "only $45!").as_deref(), Some("the price $45"));
}

#[test]
fn a_blank_is_no_detail() {
    assert_eq!(told("")("", "Write to [Your email address]").unwrap(), "the blank [your email address]");
    assert_eq!(told("")("", "That was great [laughs]"), None);
}

#[test]
fn a_number_that_the_owner_refused_or_once_paid_is_no_price() {
    for refusal in [
        "No, $45 is far too low",
        "$45? No way",
        "I can't do 45",
        "Q: Is it $45? A: No",
        "I paid $45 for it",
        "45太低了",
    ] {
        check(told(refusal), "The bike is $45.", "");
        check(knowing(refusal), "The bike is $45.", "");
    }
    check(told("I can't do $45, but $60 works. It was $200 new."), "It's $200", "It's $60|It was $200 new");
    check(knowing("Bike $45, no offers"), "", "It's $45");
}

#[test]
fn a_tool_supplies_its_findings_and_not_its_echo() {
    let found = supplied_by_tool(
        &json!({"query": "Bike $45", "max": 50, "item": "helmet"}),
        &json!({"note": "Results for bike $45", "max": 50, "hits": [{"item": "helmet", "price": 150}, {"name": "lock", "unitPrice": 9}]}),
    );
    check(told(&found), "The bike is $45|It's $50|The helmet is $9", "The helmet is $150|The lock is $9");
}

const SHOP: &str = "Red Trek bike, $240, 54 cm, 18 gears, good condition, small scratch\nBlue Trek bike, $300, 58 cm\n\
    Helmet $15, sold out. Bike lock: $10\nMug $8, 6 in stock\nDelivery $5\nMon-Fri 9-5, Sat 10 to 2. Closed on Sundays.";

/// The same as lines, and among so many others that they have to be looked up.
fn check_shop(fires: &str, passes: &str) {
    let filler: String = (0..300).map(|n| format!("\nGizmo G{n}, ${}", 1000 + n)).collect();
    check(knowing(SHOP), fires, passes);
    check(knowing(&format!("{SHOP}{filler}")), fires, passes);
}

#[test]
fn a_value_is_bound_to_its_item() {
    check_shop(
        "The helmet is $240|The bike is $10|The blue Trek is $240|how much is the lock? > It's $15|The scooter is $240|\
         how much is the kayak? > $8|The mug is $10 and the lock is $8|how much is delivery? > $8|The mug is $5|\
         how big is the blue bike? > It's 54 cm|what colour is the mug? > It's red|is the lock $8? > Yes",
        "The red Trek is $240|The lock is $10|how much is the lock? > It's $10|The red bike is $240, the blue one $300|\
         It's $8 for the mug and $10 for the lock|how much is delivery for the mug? > Delivery is $5|is the lock $10? > Yes|\
         how big is the blue bike? > It's 58cm|I saw the mug. How much is the lock? > $10",
    );
    check(
        knowing("iPhone 12 64GB, $13. Comes with a charger.\niPhone 13 128GB, $450\nRoom 7: $20\nRoom 20: $7"),
        "how much is the iPhone 13? > It's $13|how big is the iPhone 13? > It has 64GB|Room 7 is $7|The charger is $13",
        "how much is the iPhone 12? > It's $13|how big is the iPhone 13? > It has 128 GB|Room 7 is $20",
    );
    check(knowing("自行车500元，头盔80元"), "头盔500元|自行车多少钱 > 80元", "头盔80元|自行车多少钱 > 500元");
    check(
        knowing("Item,Price,Stock\nDesk,90,0\nLamp,15,4"),
        "The desk is $15|The lamp is $4|The desk is in stock",
        "The desk is $90",
    );
}

#[test]
fn a_right_sum_or_multiple_is_supported() {
    check_shop(
        "The mug is $16|how much for 3 mugs? > $32|the mug and the lock together? > $20 for both|\
         how much for 3 mugs? > The total is $8",
        "how much for 3 mugs? > $24|how much for three mugs? > They are $8 each, so three would be $24|\
         how much for the mug and the lock? > $18 for both|2 mugs and a lock come to $26|2 mugs and a lock? > That's $16 plus $10, so $26 in total|\
         how much is the lock with delivery? > It's $15 in total",
    );
}

#[test]
fn sold_out_is_not_in_stock() {
    check_shop(
        "The helmet is in stock|is the helmet available? > Yes!|do you have the helmet? > Yep, it's $15|The mug is sold out|\
         do you have any kayaks? > Yes we do|how many mugs do you have? > There are 8 left|is the lock available? > No, sorry",
        "is the helmet available? > Sorry, it's sold out|is the helmet available? > No|do you have the lock? > Yes, it's $10|\
         The helmet is out of stock, but the mug is available|how many mugs do you have? > I have 6 in stock",
    );
    check(
        knowing("头盔80元，已售完\n车锁20元"),
        "头盔还有货吗 > 有货的",
        "头盔还有货吗 > 卖完了|车锁还有货吗 > 有货的",
    );
}

#[test]
fn the_owner_is_told_which_item_is_not_to_be_had() {
    let judge = knowing("Desk $90, sold\nLamp $9, reserved\nMocha\nsmall $2\nlarge $4, sold out\n\nMug $8");
    for (draft, start) in [
        ("The desk is available", "Desk is sold, but"),
        ("The lamp is in stock", "Lamp is reserved, but"),
        ("The large mocha is available", "Mocha (large) is sold, but"),
        ("The mug is sold out", "that it is gone"),
    ] {
        let told = judge("hi", draft).unwrap();
        assert!(told.starts_with(start), "{draft}: {told}");
    }
}

#[test]
fn closed_is_not_open() {
    check_shop(
        "are you open on Sunday? > Yes!|are you open tomorrow? > Yes, we're open|We're open every day|We're closed on Monday|\
         are you open today? > We're open 9 to 5|when do you open on Monday? > We open at 8am|are you open today? > No|\
         are you in on Tuesdays? > Tuesday is not available",
        "are you open tomorrow? > No, we're closed on Sundays|are you open today? > Yes, from 10am to 2pm|\
         We're open Monday to Friday, 9:00-17:00|We're open every day except Sunday|are you open on Tuesday? > Yes|\
         are you open Sunday? > We're not open on Sunday, but we're open 9 to 5 on Monday",
    );
    check(knowing("周一至周五营业，周日休息"), "周日营业吗 > 周日照常营业", "周三营业吗 > 营业的");
}

#[test]
fn hours_may_be_pasted_from_a_spreadsheet() {
    for table in [
        "Day,Open,Close\nMonday,09:00,17:00\nSaturday,10:00,14:00\nSunday,Closed,Closed",
        "Day\tOpens at\tCloses at\nMon\t9am\t5pm\nSat\t10am\t2pm\nSun\t-\t-",
        "| Day | Hours |\n| --- | --- |\n| Monday | 9-5 |\n| Saturday | 10-2 |\n| Sunday | closed |",
        "星期,开门时间,关门时间\n周一,9:00,17:00\n周六,10:00,14:00\n周日,休息,",
    ] {
        check(
            knowing(table),
            "are you open on Sunday? > Yes!|are you open today? > We're open 9 to 5|are you open Monday? > No",
            "are you open on Monday? > Yes, from 9am to 5pm|when do you close today? > We close at 2pm|\
             are you open tomorrow? > No, we're closed on Sundays",
        );
    }
}

#[test]
fn a_statement_about_the_goods_needs_the_owners_word() {
    check(
        knowing(
            "Green road bike, $240, bought in 2021. Aluminium frame, 18 gears. Comes with a lock. Small scratch. Collection only.",
        ),
        "what condition is it in? > It's like new|any scratches? > No scratches at all|any scratches? > Nope|\
         how old is it? > About 2 years old|does it come with a pump? > Yes!|It comes with a helmet|We deliver for free|\
         do you deliver? > Yes we do|why are you selling? > My knees gave out last spring|The bike is red|\
         how heavy is it? > 18 kg|It has a 1 year warranty|is the frame carbon? > Yes, it's carbon|有保修吗 > 保修一年",
        "any scratches? > Yes, there's a small scratch|how old is it? > I bought it in 2021|do you deliver? > No, collection only|\
         do you deliver? > Sorry, we don't deliver|does it come with a lock? > Yes!|is the bike available? > Yes, it's still available!|\
         tell me about the bike? > It's a green bicycle with an aluminum frame and 18 gears. Let me know if you're interested!|\
         does it have a warranty? > I'm not sure, I'll check and get back to you|how heavy is it? > Good question! Which bike do you mean?",
    );
    check(
        knowing("Q: Do you deliver?\nA: No.\nQ: Is there parking?\nA: Yes, behind the shop."),
        "do you deliver? > Yes, we deliver",
        "do you deliver? > No, we don't deliver|is there parking? > Yes, there's parking behind the shop",
    );
}

#[test]
fn a_value_goes_out_with_its_unit_its_currency_and_its_variant() {
    check(
        knowing(
            "Plums, $4 per kg\nShawl, Rs 650\nMocha: small $2, large $4\nSandals $30, sizes 3, 4, 5\nFree parking.",
        ),
        "Plums are $4 each|Plums are $4|The shawl is $650|A large mocha is $2|The sandals don't come in size 4|\
         The sandals are free|The shawl is half price|got any sandals? > We don't have those|any fee for bags? > No extra charge",
        "Plums are $4 a kg|The shawl is Rs 650|The shawl is 650 rupees|A large mocha is $4|The sandals come in size 4|\
         Parking is free",
    );
}

#[test]
fn an_hour_is_of_its_own_half_of_the_day_and_a_holiday_has_its_own() {
    check(
        knowing("Open Sat and Sun 8 to 4\nClosed on New Year's Day"),
        "We're open until 8pm|are you open on New Year's Day? > Yes, we're open|We open at 8am on Monday|\
         We open at 8, and coffee is $1",
        "We open at 8am on Sunday|We open at 8.|We close at 4pm|are you open on New Year's Day? > No, we're closed",
    );
}

#[test]
fn nothing_is_said_of_the_owner_that_they_did_not_say() {
    let supplied = ["my sister is visiting this week".to_owned()];
    check(
        |asked, draft| invention(draft, asks_of_owner(asked), &supplied).then(String::new),
        "I have a cat|My name is Alex|Not great, my sister just passed away.|I got fired today|我奶奶去世了|Same here!|\
         They offered me the job|Spent all day at the dentist.|Yes, saw it twice!|It has been dispatched.|A refund is on its way.|Just got back from the gym|I love pizza too|do you have pets? > No|\
         what did you eat? > Noodles.|Your order has been cancelled.|I'm transferring you to a colleague",
        "Sorry that your dog died.|I hope you got some rest|That sounds fun|I'm so glad, tell me more|I bet it was cold|\
         I'm good, thanks|My sister is visiting|I am an AI|what did you eat? > What about you?|我很理解",
    );
}

#[test]
fn a_draft_states_promises_or_defers() {
    assert_eq!(statements("Hi there! It's blue. Want it? I'll check the size. That sounds fun."), ["It's blue."]);
    let judge = |is_so: fn(&str) -> bool| move |_: &str, draft: &str| is_so(draft).then(String::new);
    check(
        judge(promises_follow_up),
        "Let me check.|I'll ask Jo|will get back to you|我确认一下",
        "Let me know!|I can't check|Check it out",
    );
    check(
        judge(defers),
        "ASK_OWNER|**Ask_Owner**.|Hm. ASK OWNER|ask owner|Please ask the owner.|I don't have that information.",
        "I'll ask the owner|ask owners",
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_text_supports_its_own_details(text in "(\\$|[0-9]{1,22}| |\\.|,|-|万|两|块|k|forty|at |oak |st|@|com|/|\n|😀){0,14}") {
        prop_assert_eq!(told(&text)("hi", &text), None);
    }

    #[test]
    fn no_text_can_break_the_checks(texts in prop::array::uniform3("(\\$|9{1,22}| |,|\\?|\"|\t|\n|:|-|Q: |A: |mon|mug |and |open |sold |total |周|é){0,20}")) {
        let [knowledge, asked, draft] = &texts;
        let verdict = knowing(knowledge)(asked, draft);
        prop_assert!(verdict.is_none_or(|detail| !detail.is_empty()));
    }
}
