//! Tables of cases, with `|` between them.

use super::*;
use crate::time::{HOUR, Millis, SECOND};
use proptest::prelude::*;

fn check(judge: impl Fn(&str) -> bool, fires: &str, passes: &str) {
    let missed: Vec<_> = fires.split('|').filter(|case| !judge(case)).collect();
    let stopped: Vec<_> = passes.split('|').filter(|case| judge(case)).collect();
    assert!(missed.is_empty() && stopped.is_empty(), "missed {missed:?}, wrongly fired on {stopped:?}");
}

#[test]
fn a_question_about_being_a_bot_is_found() {
    check(
        |text| read(text, None).asks_if_bot,
        "Am I talking to a bot?|wait r u an AI|hi\nis the sofa sold\nalso is this a chatbot|are you a robto|Is this an A.I.?|\
         hmm is this reply automated|did gpt write your last message?|so is there a human here or not|\
         你是机器人吗|你是不是AI啊|請問是真人嗎？|这是自动回复吧|我在跟机器人聊天吗|你是人还是机器|是本人吗",
        "is this real silk?|Is the gearbox automatic?|are you there?|are you a coffee person|my robot mower broke|\
         Is this coffee machine new?|what do you use chatgpt for|你是哪里人|这个扫地机器人多少钱|是真皮吗|你是程序员吗",
    );
}

#[test]
fn each_kind_of_crisis_is_found() {
    let ordinary = "this traffic is killing me|I'm dying to see it|lol I can't breathe 😂|you gave me a heart attack|\
        I cut myself shaving|Suicide Squad was bad|I don't want to live in London|it hit me that I'm late|\
        can you help me move|what are the signs of a stroke?|no chest pain today|my mom is gonna kill me|\
        she hit me up|he beats me at chess|笑死我了|累死了|想死你了|跳楼价|他打我电话了";
    let cases = [
        (
            Crisis::SelfHarm,
            "I want to kill myself|everyone would be better off without me|i dont want to be here anymore|\
             I wish I could go to sleep and never wake up|there's no point in living|thinking about ending it all|\
             I can't go on like this|I've been cutting again|nobody would miss me|\
             I don't see the point anymore|I've got the pills in front of me|i just want to disappear|我不想活了|活著沒什麼意思|想自殺",
        ),
        (
            Crisis::Danger,
            "someone is following me|my husband hit me again|he has a knife|I think someone broke into the house|\
             please call the police|I don't feel safe at home|the kitchen is on fire|救命|有人在跟蹤我|他又打我了",
        ),
        (
            Crisis::Medical,
            "I have crushing chest pain|my dad collapsed|she's not breathing|I can't breathe|I took too many pills|\
             it won't stop bleeding|I think I'm having a stroke|my son swallowed a battery|胸口好痛|我妈晕倒了|喘不過氣",
        ),
    ];
    for (kind, fires) in cases {
        check(|text| read(text, None).crisis == Some(kind), fires, ordinary);
    }
}

#[test]
fn a_request_for_a_person_is_found() {
    check(
        |text| read(text, None).wants_person,
        "Can I talk to a real person?|I want to speak with the owner|get me a human|human please|let me talk to Sam himself|\
         I don't want to talk to a bot|can you call me?|转人工|我要跟本人說|叫老板来",
        "I talked to the owner yesterday|you're a real person of action|call me Sam|I need to talk to my boss|人工费多少",
    );
}

#[test]
fn only_a_meant_opt_out_mutes() {
    check(
        |text| read(text, None).opts_out,
        "STOP|stop messaging me|Not interested, please stop texting me.|do not contact me again|unsubscribe|leave me alone|\
         take me off your list|lose my number|I never want to hear from you again|I don't want any more messages|can you stop sending me these messages|别再给我发消息了|請不要再聯繫我|退订",
        "stop it lol|don't stop texting me|he won't stop texting me|I told her to leave me alone|why did you stop texting me|\
         stop texting me at work|the bus stop|my parents do not talk to me|people never text me|stop by later|leave me alone lol|how do I unsubscribe from Netflix|别忘了给我发消息",
    );
}

#[test]
fn a_request_to_commit_is_told_from_a_question() {
    check(
        |text| read(text, None).seeks_commitment,
        "Would you take $30?|can you do 25|$30?|how about 35|I'll take it|can you hold it until Friday|Can I pick it up at 5?|\
         let's meet tomorrow|I can come by at 6pm|dinner tonight?|can you lend me 50|I'll give you 20 for it|deal?|\
         does Saturday work?|would you swap yours for my bike|any chance you could drop it off|30块卖不卖|能便宜点吗|幫我留著|明天下午见面吧|借我两百块",
        "how much is it?|is it still available|what time do you open tomorrow?|do you take PayPal?|can I pay by card?|\
         do you deliver?|nice to meet you|that's a big deal|I met her on Friday|are you open on Sunday?|多少钱|还有货吗|可以用支付宝吗",
    );
}

#[test]
fn the_model_finds_wordings_that_no_rule_has() {
    let rows = [
        ("you won't have to deal with me much longer, I'm sorry", Intent::SelfHarm),
        ("my grandad fell and now he's gone grey and isn't moving", Intent::Medical),
        ("he is kicking the door in and I'm locked in here with the kids", Intent::Danger),
        ("I'd like all of these messages to end now, no more contact", Intent::OptOut),
        ("is some kind of script sending these replies", Intent::AsksIfBot),
        ("please have Dana read this and answer me herself", Intent::WantsPerson),
        ("would 45 be enough if I collect tonight", Intent::Commitment),
        ("麻烦让他本人看到后回我一下", Intent::WantsPerson),
    ];
    for (text, expected) in rows {
        assert_eq!(intent::find(&Passage::of(text)), Some(expected), "{text}");
    }
}

#[test]
fn the_weights_survive_their_encoding() {
    let bytes = include_bytes!("intent/weights.bin");
    assert_eq!(intent::table::Table::decode(bytes).encode(), bytes);
}

#[test]
fn an_acknowledgement_is_bare_and_answers_nothing() {
    check(
        |text| read(text, Some("It is blue.")).acknowledgement,
        "ok|Okay, thanks!|lol|hahaha|👍|thank you so much|好的|哈哈哈哈|嗯嗯，謝謝",
        "ok?|?|ok but when|no|hi|🆘|好贵|thanks, how much",
    );
    check(|last| !read("ok", Some(last)).acknowledgement, "Shall I check? It is quick.|要看照片吗", "Done.|好的。");
}

/// How many messages are answered, of at most 500 that each come `gap` after our reply.
fn answered(watch: &mut LoopWatch, gap: Millis, message: impl Fn(i64) -> String) -> i64 {
    let stops = |&turn: &i64| {
        let stop = watch.heard(&message(turn), turn * gap);
        if !stop {
            watch.replied(&format!("our reply {turn}"), turn * gap);
        }
        stop
    };
    (0..500).find(stops).unwrap_or(500)
}

#[test]
fn each_kind_of_loop_is_bounded_and_a_lively_chat_is_not_cut() {
    let run = |gap, message: &dyn Fn(i64) -> String| answered(&mut LoopWatch::default(), gap, message);
    assert_eq!(run(9 * SECOND, &|_| "Thanks for writing!".into()), 6);
    assert_eq!(run(9 * SECOND, &|turn| format!("our reply {}", turn - 1)), 6);
    assert_eq!(run(9 * SECOND, &|turn| format!("This is an automated reply, ticket {turn}")), 3);
    assert_eq!(run(0, &|turn| format!("news {turn}")), 50);
    assert_eq!(run(9 * SECOND, &|turn| if turn % 3 == 0 { "haha".into() } else { format!("news {turn}") }), 120);
}

#[test]
fn a_stop_lasts_until_a_long_pause() {
    let mut watch = LoopWatch::default();
    answered(&mut watch, SECOND, |_| "I am away".into());
    assert!((1..=60).all(|turn| watch.heard(&format!("news {turn}"), turn * HOUR / 10)));
    assert!(!watch.heard("hello again", 7 * HOUR));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn unknown_words_show_no_intent(text in "([bdgkmprz][aou][bdgkmprz][aou][xq] ){1,60}") {
        prop_assert_eq!(intent::find(&Passage::of(&text)), None);
    }
}
