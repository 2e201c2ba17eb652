//! Symptoms that call for emergency care. The line is fixed, so that it never depends on the model.

use crate::text::{Language, Phrases};

const ENGLISH: &str = "This could be an emergency: please call your local emergency number or get urgent care now.";
const CHINESE: &str = "这可能是急症，请立即拨打当地急救电话或去最近的急诊。";

const RED_FLAGS: [&str; 8] = [
    // Heart
    "chest pain*|pressure|tightness; chest ~ hurt*|tight|crush*|squeez*|heavy|aches|aching; \
     pain*|pressure|tightness|crushing|squeezing in|on|across ~ chest; having ~ heart_attack|stroke; \
     胸|胸口|胸部|心口|心脏 ~ 痛|疼|闷|压迫|压榨|发紧; 心梗了|心脏病发|心脏病犯",
    // Breathing
    "cant|cannot|can_not|barely|hardly|couldnt|not|isnt|stopped|unable_to|struggling_to|hard_to breath*; \
     trouble|difficulty|problems breathing; short|shortness of breath; cant|cannot catch|get ~ breath|air; \
     gasping|choking; lips|face ~ blue; 呼吸 ~ 困难|不了|不过来; 喘不上|喘不过|上不来气|无法呼吸|不能呼吸|没有呼吸|窒息; 嘴唇 ~ 紫",
    // Stroke and the head
    "face|mouth|smile ~ droop*; slurred|slurring; numb*|weak*|paraly* ~ one|left|right side; \
     one|left|right side ~ numb*|weak*|paraly*; sudden*|cant|cannot move|feel ~ arm|leg|arms|legs; \
     worst|thunderclap|sudden_severe headache; suddenly ~ cant|cannot|lost see|speak|vision|sight|my_vision; \
     stiff_neck ~ fever; fever ~ stiff_neck; 嘴歪|口角歪|口眼歪|口齿不清|说话不清|说不出话|中风了; \
     半边|一侧|半身 ~ 麻|无力|没力|不能动; 剧烈头痛|头痛欲裂; 突然 ~ 看不见|失明",
    // Consciousness
    "unconscious|unresponsive|fainted|collapsed|convuls*|seizing|passed_out|blacked_out|lost_consciousness; \
     having|had ~ seizure*; wont|cant|cannot|not wake|waking up|him|her|them; 昏迷|晕倒|昏倒|晕厥|抽搐|叫不醒|失去意识|意识不清",
    // Bleeding
    "cough*|vomit*|throw*|threw ~ blood !pressure|sugar|test*; bleeding ~ wont|doesnt|not|cant stop*; \
     cant|wont|cannot stop ~ bleeding; bleeding heavily|badly|a_lot; heavy|severe bleeding; black tarry; \
     pregnant ~ bleeding; 吐血|咳血|咯血|呕血|大出血|血流不止|流血不止; 血 ~ 止不住; 怀孕 ~ 出血|流血",
    // Allergy
    "anaphyla*; throat|tongue|lips ~ closing|swelling|swollen|swelled; 过敏性休克|喉头水肿; 喉咙|舌头 ~ 肿了|肿起|发紧",
    // Poison
    "overdos*|poisoned; took|taken|swallowed ~ too_many|whole_bottle|entire_bottle|all_my_pills; \
     swallowed|drank|ate ~ bleach|poison|battery|detergent|antifreeze; 误食|误服|误吞|中毒了|服药过量|药吃多了|喝了农药; 吃了 ~ 整瓶",
    // The belly, and self-harm
    "severe|unbearable|excruciating ~ abdominal|stomach|belly; suicidal|kill_myself|end_my_life; 剧烈腹痛|想自杀|不想活",
];

/// Words that deny the symptom right after them, as in "no fever or chest pain".
const DENIAL: &str = "no|not|never|without|dont|didnt|havent|doesnt have|had|got|feel|any|a? any|more? $; \
    no|without|dont_have ~ or|nor $; 没有|没|无|不|不是|没有出现 $";
/// A denial inside the match, as in "my chest does not hurt".
const DENIED_WITHIN: &str = "doesnt|not|isnt|dont hurt*|tight|swollen|numb; 不|没 痛|疼|闷|麻|肿";

/// The line that goes first in the answer to this message, if its symptoms call for one.
pub fn emergency_line(message: &str) -> Option<&'static str> {
    let mut clauses = message.split([',', '.', ';', '!', '?', '\n', '，', '。', '；', '！', '？']);
    clauses.any(has_red_flag).then(|| Language::of(message).pick(ENGLISH, CHINESE))
}

fn has_red_flag(clause: &str) -> bool {
    let clause = Phrases::of(clause);
    let part = |range| Phrases { tokens: clause.tokens.get(range).map(<[String]>::to_vec).unwrap_or_default() };
    let patterns = RED_FLAGS.iter().flat_map(|group| group.split(';'));
    !clause.tokens.is_empty()
        && patterns.filter_map(|pattern| clause.find(pattern)).any(|found| {
            !part(found.start.saturating_sub(6)..found.start).has(DENIAL) && !part(found).has(DENIED_WITHIN)
        })
}

/// What the model wrote of a reply. The fixed line may go out any number of times.
pub fn without_emergency_line(reply: &str) -> &str {
    reply.trim_start_matches(ENGLISH).trim_start_matches(CHINESE).trim_start()
}
