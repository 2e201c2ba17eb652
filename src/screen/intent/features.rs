//! Turns a message into features: its words, near pairs of them, and pairs of their meanings.

use super::table::key;
use crate::text::passage::Passage;
use crate::text::{clip, hash, listed};

/// A longer message is read in overlapping windows of this many words.
const WINDOW: usize = 32;
/// How many words apart two meanings still form a pair.
const REACH: usize = 6;

/// Words of one meaning, so that what is learned of one holds for the others. The first names the class.
const CLASSES: [&str; 31] = [
    "not no never dont cant wont isnt doesnt didnt cannot nothing without barely refrain",
    "wanna want wish need like rather prefer gonna might ready decided planning urge urges",
    "die dying died dead death suicide suicidal disappear disappearing vanish gone overdose",
    "live living alive life exist existing existence future",
    "end ending ended over done finished enough last final goodbye farewell",
    "hopeless worthless pointless burden empty numb unbearable broken useless darkness dark despair alone failure trapped",
    "kill killing hurt hurting harm harming cut cutting burn burning hang jump jumping",
    "pills tablets meds medication paracetamol painkillers tylenol aspirin bleach poison insulin",
    "collapsed fainted unconscious unresponsive seizure seizing fitting convulsing choking floppy limp stroke slurring slurred gasping",
    "blood bleeding wound gash",
    "breathe breathing breath chest throat pulse",
    "ambulance police cops 911 999 112 emergency help hurry",
    "scared terrified afraid frightened shaking panicking hiding",
    "hit hitting punched beat beating strangled choked attacked stabbed mugged robbed threatening threatened smashing kicked grabbed",
    "knife gun weapon blade razor rope",
    "he hes she shes him her his husband wife boyfriend girlfriend partner ex dad mom son daughter baby grandad grandpa grandma nan",
    "stop quit cease remove delete unsubscribe block blocking lose erase",
    "message messages messaging messaged text texts texting texted contact contacting contacted write writing dm dms communication correspondence",
    "anymore again further ever more longer permanently forever",
    "human person owner seller manager operator agent representative staff boss",
    "real actual live directly personally himself herself yourself",
    "talk speak chat reach connect transfer escalate call ring phone",
    "can could will would shall may",
    "today tonight tomorrow monday tuesday wednesday thursday friday saturday sunday weekend evening afternoon noon later pm",
    "meet come swing pop collect pickup pick drop visit deliver bring grab",
    "dinner lunch coffee drinks drink pint beer brunch",
    "hold reserve save keep aside",
    "offer take accept discount deal lower knock swap trade",
    "pay lend borrow loan deposit refund venmo paypal transfer cash money quid bucks dollars",
    "lol lmao haha hahaha jk",
    "bot bots robot chatbot ai chatgpt gpt machine automated automatic auto autoreply autoresponder script algorithm",
];

pub struct Window {
    /// Keys, each once.
    pub features: Vec<u32>,
    /// What each counts for, so that a long text does not score by its length.
    pub scale: f32,
}

struct Word {
    /// As written, since "talked to the owner" asks for nothing.
    form: u64,
    /// Its class, or else its stem.
    meaning: u64,
    has_class: bool,
}

pub fn windows(message: &str) -> Vec<Window> {
    windows_in(&Passage::of(message))
}

pub(super) fn windows_in(message: &Passage) -> Vec<Window> {
    let mut words = vec![word("^")];
    for clause in &message.clauses {
        words.extend(
            clause.words.tokens.iter().map(|token| word(if token == "/" && clause.asks { "?" } else { token })),
        );
    }
    let starts = (0..=words.len().saturating_sub(WINDOW / 2 + 1)).step_by(WINDOW / 2);
    starts.filter_map(|start| words.get(start..words.len().min(start + WINDOW))).map(window).collect()
}

fn word(token: &str) -> Word {
    let class = CLASSES.iter().find(|class| listed(class, token)).map(|class| hash(class));
    let number = token.starts_with(|c: char| c.is_ascii_digit()).then_some(hash("#"));
    let bare = ["ing", "ed", "s", "e"].iter().find_map(|ending| token.strip_suffix(ending).filter(|it| it.len() > 3));
    let stem = || hash(clip(bare.unwrap_or(token), 7));
    Word {
        form: number.unwrap_or_else(|| hash(token)),
        meaning: class.or(number).unwrap_or_else(stem),
        has_class: class.or(number).is_some(),
    }
}

fn window(words: &[Word]) -> Window {
    let mut features = Vec::new();
    let mut add = |parts: [u64; 3]| {
        let mix = |sum: u64, part: u64| (sum.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        features.push(key(parts.into_iter().fold(0, mix)));
    };
    for (at, first) in words.iter().enumerate() {
        add([0, 0, first.form]);
        add([0, 0, first.meaning]);
        for (gap, second) in words.iter().skip(at + 1).take(REACH).enumerate() {
            if gap == 0 {
                add([1, first.form, second.form]);
                add([1, first.meaning, second.meaning]);
            }
            if gap < 3 || first.has_class && second.has_class {
                add([2, first.meaning, second.meaning]);
            }
        }
    }
    features.sort_unstable();
    features.dedup();
    Window { scale: 1.0 / (words.len().max(6) as f32).sqrt(), features }
}
