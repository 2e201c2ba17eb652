//! A sensitive case is never stored or exported in plain once there is a passphrase, and the lock loses none of it.

use crate::world::*;

const PASSPHRASE: &str = "correct horse";
/// The chat holds none of these words, so they can only come from a case.
const SECRETS: [&str; 4] = ["Shoplifting", "Stopped at the till", "Receipt", "Harrowgate"];

fn legal() -> World {
    World::with(json!({"profile": "legal"}))
}

/// The model leaves the intake form empty, and calls this tool.
fn calls(world: &mut World, name: &str, arguments: Value) {
    let call = json!({"id": "a", "function": {"name": name, "arguments": arguments}});
    let words = Dice(world.now().steady as u64).words(4);
    let mut call = Some(Response::ends(json!({"tool_calls": [call]}), "tool_calls"));
    world.server.model = Box::new(move |request| match request.body.get("response_format") {
        Some(_) => Response::says("{}"),
        None => call.take().unwrap_or_else(|| Response::says(&words)),
    });
    let message = format!("about my case, and the evidence: {}", Dice(world.now().wall as u64).words(3));
    let decision = world.say("Sam", &message);
    assert_eq!((decision.code, decision.trace.tool_calls.len()), (Code::Ok, 1));
}

fn states(world: &mut World, value: &str) {
    calls(world, "store_case_fact", json!({"caseId": 1, "factType": "party", "factKey": "shop", "factValue": value}));
}

fn opens_case(world: &mut World, case_type: &str) {
    calls(world, "create_case", json!({"title": SECRETS[0], "caseType": case_type, "description": SECRETS[1]}));
    calls(world, "create_evidence", json!({"caseId": 1, "title": SECRETS[2], "evidenceType": "document"}));
    states(world, SECRETS[3]);
}

#[track_caller]
fn assert_encrypted(world: &mut World) {
    let written = world.stored() + &world.export();
    SECRETS.iter().for_each(|secret| assert_lacks(&written, secret));
}

#[track_caller]
fn assert_readable(world: &World) {
    let facts = &world.brain().facts;
    let ([case], fact) = (&facts.cases("Sam")[..], &facts.list("Sam", Some(1), None)) else { panic!("not one case") };
    let fact = fact.iter().find(|fact| fact.key == "shop").unwrap();
    assert_eq!([&case.title, &case.description, &case.evidence[0].title, &fact.value], SECRETS);
}

#[test]
fn a_sensitive_case_is_encrypted_whenever_the_passphrase_was_set_and_even_while_it_is_locked() {
    for (comes_first, locks) in [(false, false), (true, false), (true, true)] {
        let mut world = legal();
        if comes_first {
            world.unlock(PASSPHRASE).unwrap();
        }
        if locks {
            world.reload();
        }
        opens_case(&mut world, "criminal");
        if !comes_first {
            world.unlock(PASSPHRASE).unwrap();
        }
        assert_encrypted(&mut world);
        world.reload();
        assert!(world.brain().facts.cases("Sam")[0].is_locked());
        assert_lacks(&world.preview("Sam", "what now?"), SECRETS[0]);
        world.unlock(PASSPHRASE).unwrap();
        assert_readable(&world);
        world.brain().facts.remove_passphrase().unwrap();
        world.reload();
        assert_readable(&world);
    }
}

#[test]
fn a_case_that_becomes_sensitive_is_encrypted_with_its_facts() {
    for locks in [false, true] {
        let mut world = legal();
        world.unlock(PASSPHRASE).unwrap();
        opens_case(&mut world, "civil");
        if locks {
            world.reload();
        }
        assert_readable(&world);
        calls(&mut world, "update_case", json!({"caseId": 1, "caseType": "criminal"}));
        assert_encrypted(&mut world);
        world.unlock(PASSPHRASE).unwrap();
        assert_readable(&world);
    }
}

#[test]
fn what_is_added_while_locked_joins_what_was_there() {
    let mut world = legal();
    world.unlock(PASSPHRASE).unwrap();
    opens_case(&mut world, "family");
    world.reload();
    calls(&mut world, "create_evidence", json!({"caseId": 1, "title": "Footage", "evidenceType": "document"}));
    states(&mut world, "Selfridge");
    ["Footage", "Selfridge"].iter().for_each(|secret| assert_lacks(&world.stored(), secret));

    let mut elsewhere = legal();
    elsewhere.import(&world.export()).unwrap();
    for world in [&mut world, &mut elsewhere] {
        world.reload();
        world.unlock(PASSPHRASE).unwrap();
        let case = world.brain().facts.cases("Sam").remove(0);
        assert_eq!([case.title, case.description], SECRETS[..2]);
        assert_eq!(case.evidence.iter().map(|it| &it.title).collect::<Vec<_>>(), [SECRETS[2], "Footage"]);
        let fact = world.brain().facts.list("Sam", Some(1), None).into_iter().find(|it| it.key == "shop").unwrap();
        assert_eq!((&*fact.value, fact.superseded), ("Selfridge", vec![SECRETS[3].to_owned()]));
    }
}

#[test]
fn a_passphrase_with_no_public_key_yet_holds_a_case_back_until_it_is_unlocked() {
    let mut world = legal();
    let check = format!("test.{:x}.00", snappy_brain::text::hash("a"));
    let header = json!({"v": 1, "at": 1, "data": {"check": check}});
    world.page.disk().items.insert("snappy_brain:vault:header".into(), header.to_string());
    world.reload();
    opens_case(&mut world, "criminal");
    assert_encrypted(&mut world);
    assert_has(&world.warnings(), "Unlock with your passphrase");
    world.unlock("a").unwrap();
    assert_readable(&world);
    assert_encrypted(&mut world);
}

#[test]
fn a_plain_case_is_encrypted_as_it_is_imported_and_is_imported_once() {
    let (mut there, mut here) = (legal(), legal());
    opens_case(&mut there, "immigration");
    here.unlock(PASSPHRASE).unwrap();
    for _ in 0..2 {
        here.import(&there.export()).unwrap();
        assert_encrypted(&mut here);
        assert_readable(&here);
    }
}

#[test]
fn resetting_the_passphrase_leaves_a_case_without_its_text() {
    let mut world = legal();
    world.unlock(PASSPHRASE).unwrap();
    opens_case(&mut world, "criminal");
    world.reload();
    world.brain().facts.reset_passphrase().unwrap();
    let case = world.brain().facts.cases("Sam").remove(0);
    assert_eq!((&*case.title, case.is_locked()), ("criminal", false));
    assert_eq!(world.unlock("another one"), Ok(()));
}

#[test]
fn a_short_new_passphrase_is_refused() {
    let mut world = World::new();
    for short in ["", "a", "1234567", "   ab     ", "密码密码"] {
        assert_has(&world.unlock(short).unwrap_err(), "at least 8 characters");
    }
    assert_eq!(world.unlock("12345678"), Ok(()));
}

/// The referral reads the contact's cases. Without a model there is no second place that could ask for it.
#[test]
fn a_client_is_referred_after_one_look_whether_or_not_a_model_could_check() {
    let hosts: [&'static dyn snappy_brain::port::Host; 2] = [&host::Caller, &host::RulesOnly];
    let [with_model, without] = hosts.map(|host| {
        let mut world = World::with(json!({"profile": "legal", "modelChecks": "on"}));
        world.has_own_storage = true;
        world.open_tab();
        world.server.always(|| Response::says("{}").after(MINUTE));
        world.page.disk().watched = Some(("cases:Sam", 0));
        let ticket = world.submit(message("Sam", "my landlord has changed the locks"), host);
        assert_has(&world.finish(ticket).reply.unwrap(), "housing advice today");
        world.page.disk().watched.unwrap().1
    });
    assert!(without > 0);
    assert_eq!(with_model, without);
}
