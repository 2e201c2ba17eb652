//! Fact gathering: what a case still lacks, how to ask for it, and how to note it without the model's help.

use super::casebook::{Case, Casebook};
use crate::facts::book::{Fact, FactBook, FactType};
use crate::text::{self, Language, Phrases};
use crate::time::Millis;

pub const MIN_FACTS: usize = 3;
/// Notes of one type that are taken for a case.
const MAX_NOTES: usize = 4;
const MAX_NOTE: usize = 200;

/// The words of each area of law.
const AREAS: [(&str, &str); 6] = [
    (
        "employment",
        "dismiss*|fired|sacked|redundan*|employ*|boss|manager|wage*|salary|overtime|payslip*|workplace|at_work|my_job|\
         laid_off|let_me_go|maternity|holiday_pay|解雇|辞退|开除|裁员|工资|老板|雇主|加班",
    ),
    (
        "housing",
        "landlord*|landlady|evict*|tenan*|rent|deposit|lease*|mould|letting_agent|mortgage|房东|房租|押金|租房|驱逐",
    ),
    ("family", "divorc*|custody|child_support|child_maintenance|adopt*|my_ex|separated|domestic|离婚|抚养|家暴"),
    ("immigration", "visa*|asylum|deport*|immigra*|home_office|citizenship|leave_to_remain|签证|移民|庇护|遣返"),
    ("criminal", "arrest*|police|charged_with|bail|prosecut*|assault*|theft|stole*|convict*|逮捕|警察|被捕|盗窃|保释"),
    (
        "civil",
        "refund*|owe|owes|owed|debt*|contract*|sue|sued|suing|negligen*|injur*|accident|faulty|neighbo*|defam*|\
         small_claim*|退款|欠|合同|起诉|受伤|邻居",
    ),
];

/// Something that every case needs.
pub struct Need {
    fact_type: FactType,
    key: &'static str,
    english: &'static str,
    chinese: &'static str,
    /// Phrases of a question that asks for it.
    asked_by: &'static str,
    /// Phrases of a sentence that gives it.
    given_by: &'static str,
}

/// In the order in which they are asked for.
const NEEDS: [Need; 4] = [
    Need {
        fact_type: FactType::Event,
        key: "what_happened",
        english: "What happened?",
        chinese: "请问发生了什么事？",
        asked_by: "what ~ happen*|reason*|problem|issue; why; describe|details|tell_me_more|发生|经过|原因",
        given_by: "they|he|she|i|we ~ told|said|refus*|took|gave|sent|stopped|kept|wont|didnt|hasnt|havent; \
                   no|without ~ notice|warning|reason; 拒绝|不给|不退|没给",
    },
    Need {
        fact_type: FactType::Party,
        key: "who",
        english: "Who is the other person or organisation?",
        chinese: "对方是谁（个人或机构的名称）？",
        asked_by: "who|whom|name|names|谁|名称|名字; which company|employer",
        given_by: "ltd|limited|plc|llp|inc|council|mr|mrs|ms|公司|先生|女士|房东|老板; is|hes|shes|its called|named; \
                   name is; my|our|the boss|manager|employer|landlord|landlady|ex|wife|husband|neighbo*|police",
    },
    Need {
        fact_type: FactType::Date,
        key: "when",
        english: "When did this happen?",
        chinese: "这是什么时候发生的？",
        asked_by: "when|date|dates|how_long|什么时候|何时|日期|多久",
        given_by: "yesterday|ago|january|february|march|april|june|july|august|september|october|november|december|\
                   monday|tuesday|wednesday|thursday|friday|saturday|sunday|昨天|今天|前天|上周|上个月|去年; \
                   last|this week|month|year|night|morning; in|since|from may|199*|201*|202*; \
                   jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec #; # 年|月|may; # # 202*",
    },
    Need {
        fact_type: FactType::OutcomeSought,
        key: "outcome",
        english: "What outcome would you like?",
        chinese: "你希望得到什么结果？",
        asked_by: "outcome|hoping|achieve|结果|希望",
        given_by: "i|id|we ~ want|like|hope ~ compensat*|back|reinstat*|apology|paid|refund*|stay; 我希望|我想要",
    },
];

impl Need {
    pub fn question(&self, language: Language) -> &'static str {
        language.pick(self.english, self.chinese)
    }

    pub fn is_asked_by(&self, question: &Phrases) -> bool {
        question.has(self.asked_by)
    }
}

/// The area of law that most of the text's legal words belong to.
pub fn classify(text: &str) -> Option<&'static str> {
    let phrases = Phrases::of(text);
    let scores = AREAS.iter().rev().map(|(area, words)| (*area, words.split('|').filter(|w| phrases.has(w)).count()));
    scores.filter(|&(_, score)| score > 0).max_by_key(|&(_, score)| score).map(|(area, _)| area)
}

pub fn is_gathering(cases: &Casebook, facts: &FactBook) -> bool {
    cases.current().is_none_or(|case| facts.of(Some(case.id)).count() < MIN_FACTS)
}

/// What to ask for. Nothing, once the case has enough facts.
pub fn missing(cases: &Casebook, facts: &FactBook) -> Vec<&'static Need> {
    let has = |need: &Need| cases.current().is_some_and(|case| count(facts, case, need) > 0);
    NEEDS.iter().filter(|need| is_gathering(cases, facts) && !has(need)).collect()
}

fn count(facts: &FactBook, case: &Case, need: &Need) -> usize {
    facts.of(Some(case.id)).filter(|fact| fact.fact_type == need.fact_type).count()
}

/// A line for the last user turn while facts are being gathered.
pub fn hint(cases: &Casebook, facts: &FactBook) -> Option<String> {
    let need = *missing(cases, facts).first()?;
    Some(format!("Give no legal information yet. Ask for what you have not been told, such as: {}", need.english))
}

/// Opens a case and notes facts from the message, in the contact's own sentences, for a model that cannot be relied on
/// to call the tools. Says whether it changed the books.
pub fn take_notes(message: &str, cases: &mut Casebook, facts: &mut FactBook, now: Millis) -> bool {
    let mut changed = false;
    for sentence in text::sentences(message) {
        let (sentence, phrases) = (text::shorten(sentence.trim(), MAX_NOTE), Phrases::of(sentence));
        // "Can they fire me?" tells nothing, while "They fired me, is that fair?" does.
        if phrases.has("^ can|could|what|how|is|are|do|does|should|when|who|if|will|would|如果|什么|怎么") {
            continue;
        }
        let area = classify(sentence);
        if let (None, Some(area)) = (cases.current(), area) {
            let title = format!("New {area} case");
            let case = Case { title, case_type: area.into(), description: text::one_line(sentence), ..Case::default() };
            changed |= cases.open(case, now).is_ok();
        }
        let Some(case) = cases.current() else { continue };
        for need in &NEEDS {
            let noted = count(facts, case, need);
            let is_given = phrases.has(need.given_by)
                || (need.fact_type == FactType::Event && noted == 0 && area.is_some())
                || (need.fact_type == FactType::Party && has_name(sentence));
            let is_new = !facts.of(Some(case.id)).any(|old| old.fact_type == need.fact_type && old.value == sentence);
            if is_given && is_new && noted < MAX_NOTES {
                changed |= facts.store(note(case, need, sentence, facts), now).is_ok();
            }
        }
    }
    changed
}

fn note(case: &Case, need: &Need, sentence: &str, facts: &FactBook) -> Fact {
    let mut keys = (1..).map(|number| if number == 1 { need.key.into() } else { format!("{}_{number}", need.key) });
    Fact {
        case_id: Some(case.id),
        fact_type: need.fact_type,
        key: keys.find(|key| facts.of(Some(case.id)).all(|fact| fact.key != *key)).unwrap_or_default(),
        value: sentence.into(),
        quote: Some(sentence.into()),
        confidence: 1.0,
        sensitive: case.is_sensitive(),
        ..Fact::default()
    }
}

/// Whether a capitalised word stands where a name does: `at Tesco`, `it was Acme`, `Jane Doe`.
fn has_name(sentence: &str) -> bool {
    const LEADS: [&str; 7] = ["at", "for", "by", "with", "against", "is", "was"];
    let is_name = |word: &str| {
        let is_common = || {
            let phrases = Phrases::of(word);
            phrases.has("i|im|ive|id|ill|the|on|in|last|thank*|you|ok")
                || NEEDS.iter().any(|need| phrases.has(need.given_by))
        };
        word.starts_with(char::is_uppercase) && !is_common()
    };
    let words: Vec<_> = sentence.split_whitespace().collect();
    let mut pairs = words.iter().zip(words.iter().skip(1));
    pairs.any(|(before, word)| is_name(word) && (LEADS.contains(before) || is_name(before)))
}
