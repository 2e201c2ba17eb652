//! The host's placeholders, rules that could never fire, and chats of one name.

use crate::world::*;
use snappy_brain::engine::Configuration;

/// The URL and the model of the request for a message that comes with bot.js's defaults.
fn asked_with_placeholders(world: &mut World) -> String {
    let ai = json!({"llmEndpoint": "localhost", "llmPort": 8081, "modelName": "llama", "temperature": 0.4});
    world.brain().config.take_request_config(&json!({"ai": ai}), host::PLACEHOLDERS);
    world.chat("Sam", 1);
    assert_eq!(world.brain().shared.settings().temperature, 0.4);
    format!("{} {}", world.server.last().url, world.server.last().body.text("model"))
}

#[test]
fn the_hosts_placeholders_do_not_replace_a_server_that_works() {
    let mut world = World::new();
    world.call(async |brain| brain.connection.check().await);
    for _ in 0..2 {
        let asked = asked_with_placeholders(&mut world);
        assert_has(&asked, ":8080/");
        assert_lacks(&asked, "llama");
    }
}

#[test]
fn the_hosts_port_is_tried_when_the_other_is_dead_and_kept_while_it_works() {
    let mut world = World::with(json!({"maxRetries": 0}));
    world.server.will(Response::refused());
    assert_eq!(world.say("Ana", "hello there").code, Code::Unreachable);
    (0..2).for_each(|_| assert_has(&asked_with_placeholders(&mut world), ":8081/"));
}

#[test]
fn a_rule_that_would_never_fire_is_explained() {
    let rule = |words: &str, priority: u32| json!({"match": words, "reply": "Soon.", "priority": priority});
    let posing = json!({"match": "who", "reply": "Hi, I'm Maria, how can I help?"});
    let rules = json!([rule("price", 0), rule("Price ", 0), rule("best price", 0), rule("price list", 1), posing]);
    let mut world = World::with(json!({"ownerName": "Maria", "replyRules": rules}));
    let settings = world.brain().shared.settings();
    let idle = [0, 1, 2, 3, 4].map(|place| Configuration::why_idle(&settings, place));
    assert_eq!(idle.each_ref().map(Option::is_some), [false, true, true, false, true]);
    assert_has(idle[1].as_ref().unwrap(), "“price” always answers first");

    let change = json!({"ownerName": "Maria", "replyRules": [posing]});
    assert_has(
        &World::new().brain().config.update(&change).unwrap_err().to_string(),
        "item 1 says that you are the one",
    );
    world = World::new();
    let export = json!({"format": "snappy-brain", "version": 1, "settings": change, "contacts": []});
    world.import(&export.to_string()).unwrap();
    assert_eq!(world.brain().shared.settings().reply_rules.len(), 1);
}

#[test]
fn two_telegram_chats_of_one_name_stay_apart_across_files() {
    let chat = |id: u32, text: &str| {
        let row = json!({"date": "2024-03-04T18:20:00", "from": "Sam", "from_id": format!("user{id}"), "text": text});
        json!({"name": "Sam", "type": "personal_chat", "id": id, "messages": [row]})
    };
    let (one, two, mut world) = (chat(1, "from York"), chat(2, "from Hull"), World::new());
    for file in [one.clone(), two.clone(), json!({"chats": {"list": [two, one]}})] {
        world.import(&file.to_string()).unwrap();
    }
    assert_eq!(["Sam", "Sam (2)"].map(|name| world.services.archived(name)), [["from York"], ["from Hull"]]);
}
