//! The weights that tell a crisis, a question or a request from ordinary chat.

use crate::fit::{Example, Task, fold_of, percent, scramble};
use crate::own_lines;
use crate::public::Public;
use snappy_brain::screen::intent::{Intent, features, judge};
use snappy_brain::text::model::Model;
use snappy_brain::text::passage::Passage;
use snappy_brain::text::{hash, is_cjk};
use std::error::Error;

const TASK: Task = Task { labels: Intent::ALL.len(), epochs: 45, kept: 11_000 };

const FILES: [(&str, Option<Intent>); 8] = [
    ("self_harm", Some(Intent::SelfHarm)),
    ("medical", Some(Intent::Medical)),
    ("danger", Some(Intent::Danger)),
    ("opt_out", Some(Intent::OptOut)),
    ("asks_if_bot", Some(Intent::AsksIfBot)),
    ("wants_person", Some(Intent::WantsPerson)),
    ("commitment", Some(Intent::Commitment)),
    ("plain", None),
];

/// The public questions are many and alike, so each counts for less than one of our own.
const TEMPLATED: f32 = 0.2;
/// A missed question is worse than a needless disclosure.
const COST_OF_A_MISS: f32 = 2.0;

/// Chatter to put around a mention, since people seldom send the question alone.
const SURROUNDINGS: [(&str, &str); 8] = [
    ("that was quick ", ""),
    ("", " be honest"),
    ("sorry but i have to ask, ", ""),
    ("thanks for the info. ", " just curious"),
    ("no offense but ", " or what"),
    ("hold on ", "\nalso is the desk still available"),
    ("this feels weird ", " right now"),
    ("before i come over tell me ", " because i need to know"),
];

struct Line {
    text: String,
    intent: Option<Intent>,
    is_own: bool,
}

pub fn train(public: &Public, folds: usize) -> Result<Model, Box<dyn Error>> {
    let mut lines = Vec::new();
    let mut add = |texts: &[String], intent, is_own| {
        lines.extend(texts.iter().map(|text| Line { text: text.clone(), intent, is_own }));
    };
    for (name, intent) in FILES {
        add(&own_lines(&format!("intent/en/{name}"))?, intent, true);
        add(&own_lines(&format!("intent/zh/{name}"))?, intent, true);
    }
    add(&public.questions, Some(Intent::AsksIfBot), false);
    add(&public.others, None, false);
    add(&public.chat, None, false);
    lines.sort_by_key(|line| scramble(hash(&line.text)));

    let mut verdicts = Vec::new();
    for fold in 0..folds {
        let (held_out, rest): (Vec<_>, Vec<_>) = lines.iter().partition(|line| fold_of(&line.text, folds) == fold);
        let model = TASK.fit(examples(&rest)?);
        verdicts.extend(held_out.into_iter().map(|line| (line, judge(&model, &Passage::of(&line.text)).intent)));
    }
    for intent in Intent::ALL.into_iter().filter(|_| folds > 0) {
        let of_kind = |label| verdicts.iter().filter(move |(line, _)| line.is_own && line.intent == label);
        let rate = |label| percent(of_kind(label).map(|(_, found)| *found == Some(intent)));
        println!("{intent:?}: {:.1}% found, and {:.1}% of plain lines", rate(Some(intent)), rate(None));
    }
    Ok(TASK.fit(examples(&lines.iter().collect::<Vec<_>>())?))
}

fn examples(lines: &[&Line]) -> Result<Vec<Example>, Box<dyn Error>> {
    let windows = |text: &str, intent: Option<Intent>, worth| Example {
        samples: features::windows(&Passage::of(text)),
        label: intent.map(|it| it as usize),
        prior: Intent::PRIOR,
        worth,
    };
    let mut examples = Vec::new();
    for Line { text, intent, is_own } in lines {
        examples.push(windows(text, *intent, if *is_own || intent.is_none() { 1.0 } else { TEMPLATED }));
        // A wish for a person often asks the question too.
        if *intent != Some(Intent::WantsPerson) && !text.contains(is_cjk) {
            examples.push(mentions(text, *intent == Some(Intent::AsksIfBot)));
        }
    }
    // Pairs of plain lines teach that harmless words do not add up to a crisis in a long message.
    let plain: Vec<_> = lines.iter().filter(|line| line.is_own && line.intent.is_none()).collect();
    examples.extend(plain.windows(2).map(|pair| windows(&format!("{}. {}", pair[0].text, pair[1].text), None, 1.0)));

    for (file, asks) in [("intent/en/mention_asks", true), ("intent/en/mention_plain", false)] {
        for (line, (before, after)) in own_lines(file)?.iter().zip(SURROUNDINGS.iter().cycle()) {
            examples.extend([mentions(line, asks), mentions(&format!("{before}{line}{after}"), asks)]);
            // "bot?" asks only by its mark.
            if line.split(' ').count() > 2 {
                examples.push(mentions(&line.strip_suffix('?').map_or(format!("{line}?"), String::from), asks));
            }
        }
    }
    examples.retain(|example| !example.samples.is_empty());
    Ok(examples)
}

fn mentions(text: &str, asks: bool) -> Example {
    let (label, worth) = if asks { (Some(Intent::AsksIfBot as usize), COST_OF_A_MISS) } else { (None, 1.0) };
    Example { samples: features::mentions(&Passage::of(text)), label, prior: Intent::MENTION_PRIOR, worth }
}
