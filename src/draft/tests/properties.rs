use super::Chat;
use crate::draft::{clean, should_stop};
use proptest::prelude::*;

/// Pieces that the rules react to, in any order.
fn drafts() -> impl Strategy<Value = String> {
    let pieces = "we can take the early train and be there by noon. |bring a coat for the evening. |so |so so so so |好|好的。|\
        , |\n|Sam: |<|\"|《|》|(|)|[P1]|[2]|Lee |2020|et al. |honey|宝子|**|- |Evidence: |you have asthma|é|😀|'|睡眠与血糖控制的关系";
    prop::collection::vec(prop::sample::select(pieces.split('|').collect::<Vec<_>>()), 0..14)
        .prop_map(|all| all.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_copied_start_is_rejected_however_it_goes_on(start in drafts(), rest in drafts(), copies in any::<bool>()) {
        let old = "we can take the early train and be there by noon. bring a coat for the evening. ";
        let chat = Chat::default().after("trip", old);
        let (scene, start) = (chat.scene("fine by me"), if copies { format!("{old}{start}") } else { start });
        let is_stopped = should_stop(&start, "Kim", &scene);
        prop_assert!(is_stopped || !copies);
        prop_assert!(!copies || chat.review("fine by me", &(start + &rest), None).is_err());
    }

    #[test]
    #[cfg(feature = "health")]
    fn no_repair_leaves_an_empty_reply(old in drafts(), message in drafts(), raw in drafts(), is_health in any::<bool>()) {
        let chat = if is_health { crate::profile::health::tests::chat(&["asthma"]) } else { Chat::default() }.after(&raw, &old);
        let draft = clean(&raw, "Sam", is_health);
        if let Ok(passed) = chat.review(&message, &draft, Some(&old)) {
            prop_assert_eq!(passed.text.is_empty(), draft.is_empty());
        }
    }
}
