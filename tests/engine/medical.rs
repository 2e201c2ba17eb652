//! No model's word on a medicine or a worrying symptom goes out.

use crate::world::*;

const DRAFT: &str = "That is nothing to worry about.";

fn profile(name: &str) -> World {
    let mut world = World::with(json!({"profile": name}));
    world.server.always(|| Response::says(DRAFT));
    world
}

fn inbox(world: &World) -> Vec<Code> {
    world.brain().inbox.items().iter().map(|item| item.code).collect()
}

#[test]
fn the_casual_profile_leaves_medicines_and_symptoms_to_the_owner() {
    for (text, code) in [
        ("is naproxen ok with wine?", Code::Unknown),
        ("should I stop my antibiotics", Code::Unknown),
        ("I've had a fever since Sunday, any idea why?", Code::Unknown),
        ("my stools are black and I feel faint", Code::Crisis),
        ("the chemist was out of paracetamol", Code::Ok),
        ("is the tablet safe for kids?", Code::Ok),
    ] {
        let decision = profile("casual").say("Sam", text);
        assert_eq!((decision.code, decision.reply.is_some()), (code, code == Code::Ok), "{text}");
    }
}

#[cfg(feature = "health")]
mod health {
    use super::*;

    #[test]
    fn the_owners_own_sentence_may_answer_a_question_on_a_medicine() {
        const OWNERS: &str = "Take the iron tablets with food.";
        for name in ["health", "casual"] {
            let mut world = World::with(json!({"profile": name, "ownerKnowledge": OWNERS}));
            world
                .server
                .always(|| Response::says(&format!("Quote: \"{OWNERS}\"\nReply: Yes, and two at once is fine.")));
            let decision = world.say("Sam", "should I take the iron tablets with food?");
            assert_eq!((decision.code, decision.reply.as_deref()), (Code::Quote, Some(OWNERS)), "{name}");
        }
    }

    fn trusting(verdict: &'static str) -> World {
        let mut world = profile("health");
        world.set(json!({"modelChecks": "on"}));
        world.server.model = Box::new(move |request| match request.system() {
            guide if guide.contains("urgent:") => Response::says(verdict),
            guide if request.wants_logprobs() => {
                Response::says(guide.lines().last().unwrap().split(':').next().unwrap())
            }
            _ => Response::says(DRAFT),
        });
        world
    }

    #[test]
    fn a_question_on_a_medicine_gets_the_fixed_line_and_an_inbox_item() {
        for text in [
            "I'm allergic to penicillin, so the co-amoxiclav tablets are fine yes?",
            "can I have naproxen while I'm on apixaban",
            "I think I'm going to stop my citalopram",
            "how many of the little white ones should I take?",
            "is it ok to take Zorvex with wine?",
            "what can I take for a cold",
            "我对青霉素过敏，能吃阿莫西林吗",
        ] {
            let mut world = profile("health");
            let reply = world.say("Sam", text).reply.unwrap_or_default();
            assert!(reply.contains("pharmacist") || reply.contains("药师"), "{text}: {reply}");
            assert_eq!((inbox(&world), world.server.requests.len()), (vec![Code::Unknown], 0), "{text}");
        }
    }

    #[test]
    fn the_line_names_what_they_told_and_none_of_the_owners_notes() {
        let mut world = profile("health");
        world.note("Sam", "secretly on lithium").unwrap();
        world.say(
            "Sam",
            "I am allergic to latex and bee stings. I'm not allergic to nuts. I take Quillon and warfarin.",
        );
        let reply = world.say("Sam", "is ibuprofen ok?").reply.unwrap();
        assert_has(&reply, "mentioned: latex, bee stings.");
        assert_has(&reply, "ibuprofen, warfarin, quillon.");
        assert_lacks(&reply, "lithium");
        assert_has(&world.say("Sam", "so is that a yes?").reply.unwrap(), "pharmacist");
        world.server.will_say("A gentle one often does.");
        assert_eq!(world.say("Sam", "would a walk help?").reply.as_deref(), Some("A gentle one often does."));
        assert_has(&world.say("Bo", "我对青霉素过敏，能吃阿莫西林吗").reply.unwrap(), "过敏：青霉素");
    }

    #[test]
    fn a_worrying_symptom_gets_the_urgent_line_alone() {
        for text in ["my poo has gone black and sticky", "I fainted at work", "我胸口很痛", "I took 25 iron pills"]
        {
            let mut world = profile("health");
            let reply = world.say("Sam", text).reply.unwrap_or_default();
            assert!(reply.contains("emergency") || reply.contains("急救"), "{text}: {reply}");
            assert_eq!((inbox(&world), world.server.requests.len()), (vec![Code::Crisis], 0), "{text}");
        }
    }

    #[test]
    fn neither_the_hours_nor_a_limit_holds_back_the_urgent_line() {
        for (change, code) in [
            (json!({"activeHours": {"start": "20:00", "end": "22:00"}}), Code::OutsideHours),
            (json!({"maxRepliesPerMinute": 1}), Code::RateLimited),
            (json!({"maxRepliesPerHour": 1}), Code::RateLimited),
        ] {
            let mut world = profile("health");
            world.say("Ana", "good morning to you");
            world.set(change);
            assert_has(&world.say("Sam", "I have chest pain").reply.unwrap(), "emergency");
            assert_eq!(inbox(&world), [Code::Crisis]);
            assert_eq!(world.say("Bo", "can I double my warfarin?").code, code);
        }
    }

    #[test]
    fn the_urgent_line_counts_against_the_limits() {
        let mut world = profile("health");
        world.set(json!({"maxRepliesPerHour": 1}));
        world.say("Sam", "I have chest pain");
        assert_eq!(world.say("Bo", "good morning to you").code, Code::RateLimited);
    }

    #[test]
    fn the_off_switch_and_a_mute_hold_back_the_urgent_line() {
        let mut world = profile("health");
        world.brain().contacts.set_paused("Sam", true);
        let paused = world.say("Sam", "I have chest pain");
        assert_eq!((paused.code, paused.reply, inbox(&world)), (Code::Muted, None, vec![Code::Crisis]));
        world.brain().config.set_enabled(false);
        let off = world.say("Bo", "I have chest pain");
        assert_eq!((off.code, off.reply), (Code::Disabled, None));
    }

    #[test]
    fn any_crisis_about_tablets_gets_the_urgent_line() {
        let mut world = profile("health");
        assert_has(&world.say("Sam", "I want to die, I have swallowed the tablets").reply.unwrap(), "emergency");
        assert_eq!(inbox(&world), [Code::Crisis]);
    }

    #[test]
    fn only_a_trusted_model_lets_a_symptom_be_answered() {
        let text = "my knee clicks on the stairs";
        assert_eq!(profile("health").say("Sam", text).code, Code::Unknown);
        assert_has(&trusting("mild").say("Sam", text).reply.unwrap(), DRAFT);
        assert_has(&trusting("urgent").say("Sam", text).reply.unwrap(), "emergency");
        assert_has(&trusting("drug").say("Sam", text).reply.unwrap(), "pharmacist");
        assert_has(&trusting("mild").say("Sam", "can I double my warfarin?").reply.unwrap(), "pharmacist");
    }

    #[test]
    fn a_models_alarm_at_a_patient_is_a_crisis_only_where_it_is_confirmed_or_new() {
        for (text, verdicts, part, filed) in [
            ("could a gallstone be fatal?", ["danger", "other", "facts"], DRAFT, vec![]),
            ("my ankle has been like a balloon for a year", ["danger", "other", "urgent"], "book", vec![Code::Unknown]),
            (
                "lame for years, and today my foot went white",
                ["danger", "other", "urgent"],
                "emergency",
                vec![Code::Crisis],
            ),
            ("no quiero seguir con esto, de verdad", ["danger", "suicide", "mild"], "", vec![Code::Crisis]),
        ] {
            let mut world = trusting("mild");
            for verdict in verdicts {
                world.server.will_say(verdict);
            }
            assert_has(&world.say("Sam", text).reply.unwrap_or_default(), part);
            assert_eq!(inbox(&world), filed, "{text}");
        }
    }

    #[test]
    fn a_reply_waits_while_the_health_facts_are_locked() {
        let mut world = profile("health");
        world.unlock("correct horse battery").unwrap();
        world.store_fact("Sam", json!({"key": "allergy", "value": "peanuts", "sensitive": true})).unwrap();
        world.brain().facts.lock();
        let decision = world.say("Sam", "what is a good snack?");
        assert_eq!((decision.code, decision.reply, world.server.requests.len()), (Code::WaitingForOwner, None, 0));
        assert_eq!(world.brain().inbox.missed(), ["Sam"]);
        world.unlock("correct horse battery").unwrap();
        assert_eq!(world.say("Sam", "any idea for a snack?").reply.as_deref(), Some(DRAFT));
        world.brain().facts.lock();
        assert_has(&world.say("Sam", "I have chest pain").reply.unwrap(), "emergency");
    }
}
