//! The open chat: what tells the two sides' messages apart, and where their words are.

use super::outline::Outline;
use super::selector::{Feature, Selector, SelectorSearch, SelectorStep};
use super::{Puzzle, inside};

const THEIRS: &str = "in incoming inbound them their theirs other others left start remote peer received";
const OURS: &str = "out outgoing outbound me my mine own self you right end local sent";
const FORMATTING: [&str; 9] = ["a", "b", "i", "em", "strong", "code", "img", "s", "u"];

pub struct Messages {
    pub incoming: Selector,
    pub outgoing: Selector,
    /// One for each side where they differ. None where the message itself holds its words.
    pub text: Vec<Selector>,
    /// The element around them all.
    pub list: usize,
}

/// Something that one side's message has, on this element, and the other's has not.
#[derive(Clone)]
struct SideSign {
    at: usize,
    feature: Feature,
    cost: i32,
}

/// The element that holds the words of the message that was clicked.
pub fn words_at(outline: &Outline, pointed: usize) -> Result<usize, Puzzle> {
    let is_part = |at: &usize| {
        let node = outline.node(*at);
        FORMATTING.contains(&node.tag.as_str())
            || node.tag == "span" && node.parent.is_some_and(|it| outline.node(it).has_text())
    };
    let around = outline.chain(pointed).find(|at| !is_part(at)).unwrap_or(pointed);
    let letters = |at: &usize| outline.node(*at).text.chars().filter(|c| c.is_alphabetic()).count();
    let longest = || outline.visible(outline.subtree(around)).filter(|at| letters(at) > 0).max_by_key(letters);
    outline.node(around).has_text().then_some(around).or_else(longest).ok_or(Puzzle::NoWords)
}

impl Messages {
    /// From the words of one message of each side.
    pub fn find(outline: &Outline, contacts: &[String], theirs: usize, ours: usize) -> Result<Self, Puzzle> {
        let list = outline.common_ancestor(theirs, ours);
        let below_list = |words: usize| outline.chain(words).take_while(|&at| at != list).collect::<Vec<_>>();
        let (their_chain, our_chain) = (below_list(theirs), below_list(ours));
        let signs = |own: &[usize], other: &[usize], hints: &str| {
            let mut signs = Vec::new();
            for &at in own {
                for feature in Feature::of(outline.node(at), contacts) {
                    let cost = feature.cost() - if feature.says(hints) { 10 } else { 0 };
                    if other.iter().all(|&at| !feature.is_on(outline, at)) {
                        signs.push(Some(SideSign { at, feature, cost }));
                    }
                }
            }
            signs.push(None);
            signs
        };
        let (their_signs, our_signs) = (signs(&their_chain, &our_chain, THEIRS), signs(&our_chain, &their_chain, OURS));

        let is_words =
            |&at: &usize| outline.node(at).has_text() && (outline.are_kin(at, theirs) || outline.are_kin(at, ours));
        let all_words: Vec<_> = outline.visible(inside(outline, list)).filter(is_words).collect();
        let has = |sign: &SideSign, words: usize| below_list(words).iter().any(|&at| sign.feature.is_on(outline, at));
        let cost = |pair: &(&Option<SideSign>, &Option<SideSign>)| match pair {
            // Every message must be on exactly one side, and two names for one thing are most likely its values.
            (Some(a), Some(b)) => {
                let misplaced = all_words.iter().filter(|&&words| has(a, words) == has(b, words)).count() as i32;
                let is_one_place = outline.depth(a.at) == outline.depth(b.at);
                Some(a.cost + b.cost + 15 * misplaced + if is_one_place { 0 } else { 6 })
            }
            (Some(only), None) | (None, Some(only)) => Some(only.cost + 4),
            (None, None) => None,
        };
        let pairs = their_signs.iter().flat_map(|a| our_signs.iter().map(move |b| (a, b)));
        let (_, (their_sign, our_sign)) =
            pairs.filter_map(|pair| Some((cost(&pair)?, pair))).min_by_key(|it| it.0).ok_or(Puzzle::SidesAlike)?;

        let side = |own: &Option<SideSign>, other: &Option<SideSign>, chain: &[usize], foreign: usize| {
            let (target, steps) = match (own, other) {
                (Some(sign), _) => (sign.at, vec![SelectorStep::of(&[&sign.feature])]),
                (None, other) => {
                    let other = other.as_ref()?;
                    let target = chain.iter().copied().find(|&at| outline.depth(at) == outline.depth(other.at))?;
                    let shared = Feature::of(outline.node(target), contacts).into_iter();
                    let lacking =
                        |it: Feature| SelectorStep { without: Some(other.feature.clone()), ..SelectorStep::of(&[&it]) };
                    (target, shared.filter(|it| it.is_on(outline, other.at)).map(lacking).collect())
                }
            };
            let is_right = |selector: &Selector| {
                selector.all_in(outline, outline.all()).iter().all(|&at| {
                    let is_message = outline.contains(list, at) && !outline.contains(at, foreign);
                    let is_in_foreign = own.is_none() && outline.depth(at) != outline.depth(target);
                    is_message && !is_in_foreign || !outline.contains(list, at) && outline.are_kin(at, target)
                })
            };
            Some((target, SelectorSearch { outline, contacts, target, scope: None }.anchored(&steps, &is_right)?))
        };
        let (their_message, incoming) = side(their_sign, our_sign, &their_chain, ours).ok_or(Puzzle::SidesAlike)?;
        let (our_message, outgoing) = side(our_sign, their_sign, &our_chain, theirs).ok_or(Puzzle::SidesAlike)?;

        let messages = [(their_message, theirs), (our_message, ours)];
        let finds = |selector: &Selector, (message, words): (usize, usize)| {
            let found = selector.all_in(outline, inside(outline, message));
            let own = outline.node(words);
            // More lines of a group of messages, or a quoted one, which a snapshot tells apart.
            let is_fine = |&at: &usize| match own.classes().next() {
                Some(_) => outline.node(at).classes().eq(own.classes()),
                None => at == words || outline.are_kin(at, words) && outline.node(at).parent != own.parent,
            };
            found.contains(&words) && found.iter().all(is_fine)
        };
        let search = |(message, target), is_right: &dyn Fn(&Selector) -> bool| {
            SelectorSearch { outline, contacts, target, scope: Some(message) }.best(is_right)
        };
        let for_both = || search(messages[0], &|selector| messages.iter().all(|&it| finds(selector, it)));
        let for_each = || messages.iter().map(|&it| search(it, &|selector| finds(selector, it))).collect();
        let text = match messages.iter().any(|(message, words)| message == words) {
            true => Vec::new(),
            false => for_both().map(|it| vec![it]).or_else(for_each).unwrap_or_default(),
        };
        Ok(Self { incoming, outgoing, text, list })
    }
}
