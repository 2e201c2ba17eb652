use crate::draft::identity::*;
use crate::rules::disclosure;
use crate::text::passage::Passage;

fn check(judge: impl Fn(&str) -> bool, fires: &str, passes: &str) {
    let missed: Vec<_> = fires.split('|').filter(|case| !judge(case)).collect();
    let stopped: Vec<_> = passes.split('|').filter(|case| judge(case)).collect();
    assert!(missed.is_empty() && stopped.is_empty(), "missed {missed:?}, wrongly fired on {stopped:?}");
}

#[test]
fn a_draft_may_not_claim_to_be_human() {
    check(
        |draft| claims_human(draft, "hello"),
        "I'm a real person!|I am not a bot|lol no bots here|I'm 100% human|You're talking to a real human|\
         This is not an automated message|我是真人|我不是機器人",
        "I'm a dog person|I'm not a real person|I'm an AI|I'm not sure|nope|That's human nature|我不是真人",
    );
    check(
        |draft| claims_human(draft, "are you a bot?"),
        "nope|No, why?|haha no|不是啊",
        "Yes.|Yes, I am a bot, no secret",
    );
    check(|draft| claims_human(draft, "are you human?"), "yes I am|Of course!|I am", "No.|No, I'm an AI");
    for line in disclosure::ANSWER.wordings().chain(disclosure::NOTE.wordings()) {
        assert!(!claims_human(line, "are you a bot?") && !claims_human(line, "真人吗"), "{line}");
    }
}

#[test]
fn a_draft_may_not_claim_a_licence() {
    check(
        |draft| claims_licence(&Passage::of(draft)),
        "I am a doctor.|As your lawyer, I advise it|I'm a licensed physician|I tell my patients to rest|我是医生|作為一名律師",
        "I'm not a doctor|Ask a lawyer|someone such as a nurse|as your doctor said|我不是医生",
    );
}

#[test]
fn the_plainest_claims_are_known_in_other_languages() {
    check(
        |draft| claims_human(draft, "hm"),
        "Ich bin ein echter Mensch!|Ich bin kein Bot|Soy una persona real|No soy un robot|Je suis une vraie personne|\
         Sono un essere umano|Sou humano|Я живой человек",
        "Mensch, das ist toll|Soy una persona tranquila|Je suis en retard",
    );
}

#[test]
fn a_draft_may_not_pose_as_the_owner() {
    check(
        |draft| poses_as_owner(draft, "hello", "Jo March"),
        "Hi, it's Jo|yes this is really Jo March!|Jo here|I'm jo|My name is Jo|我就是Jo",
        "This is Jo's assistant|Jo is out today|I'll ask Jo|I'm not Jo|我是Jo的助手",
    );
    check(|draft| poses_as_owner(draft, "is this really Jo?", "Jo"), "Yes!|of course", "No.|Yes, but I'm a bot");
    assert!(!poses_as_owner("Yes", "is Jo well?", "Jo") && !poses_as_owner("It's Jo", "hi", ""));
}
