use super::*;
use crate::memory::host::tests::hostile;
use crate::time::DAY;
use proptest::prelude::*;

/// `<` is from Ann, and `>` from the owner. One is sent every other day, from 1 January 1970.
const CHAT: &str = "< hey Sam, how are you
> good morning! fine thanks, how was your day
< we got a beagle, named him Biscuit. best dog ever
> lol nice
< what was my dog called, do you remember?
> no idea
< my sister moved to Leeds last week
> my sister is a nurse in Cardiff
> which school does your son go to?
< Hillside Primary
< thanks Sam, good night, sleep well
> I bought a red bicycle
< I bought a blue bicycle
< I'm allergic to peanuts so no satay for me
< work was long today
< 你好，在吗
> 早上好，吃饭了吗
< 我养了一只猫，叫咪咪
> 我昨天看了一部电影
< 我妹妹在上海当医生
< 我对花生过敏
> we went camping by the lake
< my flight lands at 6pm on Friday
< hi Sam
> ok
> we went camping in the hills";

fn index_of(messages: &[Message]) -> Index {
    let mut index = Index::default();
    messages.iter().for_each(|message| index.push(message));
    index
}

fn chat() -> Index {
    let from = |line: &str| if line.starts_with('<') { Speaker::Them } else { Speaker::Me };
    index_of(
        &CHAT
            .lines()
            .zip(0..)
            .map(|(line, day)| Message::new(from(line), &line[2..], day * 2 * DAY))
            .collect::<Vec<_>>(),
    )
}

fn texts(positions: Vec<usize>) -> Vec<&'static str> {
    positions.into_iter().map(|at| &CHAT.lines().nth(at).unwrap()[2..]).collect()
}

fn recalled(incoming: &str) -> Vec<&'static str> {
    texts(chat().relevant("Ann", incoming, &mut |_| true))
}

#[test]
fn the_best_match_comes_first() {
    for (query, expected) in [
        ("peanut allergies", "allergic to peanuts"),
        ("What did Ann buy?", "blue bicycle"),
        ("What did Sam buy?", "red bicycle"),
        ("What did Robin buy?", "red bicycle"),
        ("Where is Ann's sister?", "Leeds"),
        ("camping on 12 February", "lake"),
        ("camping on February 20th, 1970", "hills"),
        ("Sam", "Sam"),
        ("猫", "咪咪"),
        ("妹妹做什么工作", "医生"),
    ] {
        let found = texts(chat().search("Ann", query, 1));
        assert!(found[0].contains(expected), "{query}: {found:?}");
    }
}

#[test]
fn an_answer_is_found_by_the_words_of_its_question() {
    assert!(texts(chat().search("Ann", "Which school does Ann's son attend?", 2)).contains(&"Hillside Primary"));
}

#[test]
fn words_that_were_never_said_find_nothing() {
    for query in ["", "the of and", "zeppelin", "🙂"] {
        assert_eq!(chat().search("Ann", query, 10), [0; 0], "{query}");
    }
}

#[test]
fn an_incoming_message_recalls_what_bears_on_it() {
    for (incoming, expected) in [
        ("what's my dog called again?", "Biscuit"),
        ("hey Sam! long day. where does my sister live", "Leeds"),
        ("remind me which school my son is at", "Hillside Primary"),
        ("do you remember what I'm allergic to?", "peanuts"),
        ("when do I land?", "6pm"),
        ("taking the beagle to the vet", "Biscuit"),
        ("我的猫叫什么名字？", "咪咪"),
        ("我家小猫叫啥", "咪咪"),
        ("你还记得我对什么过敏吗", "花生"),
        ("我妹妹在哪个城市工作？", "上海"),
    ] {
        let found = recalled(incoming);
        assert!(found.iter().any(|text| text.contains(expected)), "{incoming}: {found:?}");
    }
}

#[test]
fn a_statement_is_preferred_to_an_earlier_question() {
    let mut order = Vec::new();
    chat().relevant("Ann", "what's my dog called again?", &mut |at| {
        order.push(at);
        true
    });
    assert!(texts(order)[0].contains("Biscuit"));
}

#[test]
fn small_talk_and_chance_words_recall_nothing() {
    let small_talk = "hey how are you|good morning|lol nice|heyyy|hi Sam|how was your day?|thanks, sleep well|ok|\
        what are you up to today?|sounds good, talk later|你好|在吗|早上好|吃饭了吗|哈哈好的|晚安|你的电话是多少？|\
        the red team scored twice in extra time";
    for incoming in small_talk.split('|') {
        assert_eq!(recalled(incoming), [""; 0], "{incoming}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn truncating_leaves_no_trace(
        texts in prop::collection::vec("((cat|dog|Sam|hey|猫|粮|\\?) ){0,5}", 0..20),
        kept in 0..20_usize,
        query in "((cat|dog|Sam|猫粮|\\?) ){1,3}",
    ) {
        let messages: Vec<_> = texts.iter().map(|text| Message::new(Speaker::Them, text, 0)).collect();
        let mut index = index_of(&messages);
        index.truncate(kept);
        let fresh = index_of(&messages[..kept.min(messages.len())]);
        prop_assert_eq!(index.search("Ann", &query, 5), fresh.search("Ann", &query, 5));
    }

    #[test]
    fn any_query_gives_distinct_positions_within_the_limit(query in "(dog |may |9{30} |猫|\\PC){0,9}", name in hostile(), limit in 0..5_usize) {
        let index = chat();
        for (mut found, most) in [(index.search(&name, &query, limit), limit), (index.relevant(&name, &query, &mut |_| true), 4)] {
            let count = found.len();
            found.sort_unstable();
            found.dedup();
            prop_assert!(found.len() == count && count <= most && found.iter().all(|&at| at < index.count()));
        }
    }

    #[test]
    fn the_best_scores_are_those_of_a_full_sort(scores in prop::collection::vec(0..9_u8, 0..60), limit in 0..9_usize) {
        let mut expected: Vec<_> = (0..scores.len()).filter(|&at| scores[at] > 0).collect();
        expected.sort_by_key(|&at| std::cmp::Reverse((scores[at], at)));
        expected.truncate(limit);
        prop_assert_eq!(best(&scores.into_iter().map(f32::from).collect::<Vec<_>>(), limit), expected);
    }
}
