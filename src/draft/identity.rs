//! Who the replies say they come from.

use crate::screen::bot_question;
use crate::text::Language;
use crate::text::passage::Passage;

/// Claims to be human, and denials of being a bot.
const HUMAN: &str = "im|this_is|its|youre_talking_to|youre_chatting_with|youre_speaking_to|youre_speaking_with|youre_talking_with|youre_texting
      definitely|really|just|totally|actually|100|very_much|only|indeed|also|all|still? a|an? real|actual|live|living|normal|regular|genuine? live|life? human !nature|error|rights|resources|to|like;
    im|this_is|youre_talking_to|youre_chatting_with|youre_speaking_to|youre_speaking_with ~ real|actual|live|living|regular live|life? person|guy|girl|man|woman;
    im definitely|just|really? a person /|not|like|too|just|and|lol; im very|totally|definitely|100|as? real /|as|lol|and|not|i|haha;
    im|this_is|its|youre definitely|really|totally|certainly|actually? not|no talking_to|chatting_with|speaking_to? a|an|some? bot|robot|chatbot|ai|chatgpt|computer_program|language_model|auto_reply;
    im ~ not|no a|an|some? machine|computer|program|automated; this|these|messages|replies isnt|arent|is_not|are_not|not a|an? bot|robot|ai|automated|auto_reply|chatbot;
    ^ nope|no|lol|haha|definitely? not|no a|an? bot|bots|robot|robots|ai|chatbot /|here|lol|just|i|haha; aint a|no bot|robot; ^ a? real|actual? human|person here; ^ just? a? real person /; ^ 100|all|totally human;
    im ~ flesh and blood; im|i typing|type|typed|write|wrote this|these|it ~ myself; its really|actually me /|typing|here;
    我|这|这边|这里 ~ 是 个|一个? 真人|活人|人类|真实的人|本人|人工回复|人工客服; 我 当然|就|真的? 是 人 /|啊|呀|不; 不是 什么|个|一个? 机器人|ai|人工智能|自动回复; 真人在线|本人在线|真人回复";

/// "I am not a real person" and "if I were human" claim nothing.
const DISCLAIMER: &str =
    "im|its|this_is not|no a|an? real|actual|live|human|person; 不是 个|一个? 真|活人|人类|本人|人工回|人工客";

const YES: &str = "^ oh|lol|haha|um|well? yes|yeah|yea|yep|yup|sure|of_course|ofc|absolutely|definitely|obviously|totally|correct|indeed|100|是|对|当然|嗯|没错 !not|不; ^ im|its|its_me /; last_time_i_checked";
const NO: &str = "^ oh|lol|haha|um|well|哈哈? no|nope|nah|naw|never|not_at_all|of_course_not|definitely_not|不是|不|没有|才不|当然不|怎么可能|怎么会 !problem|worries|好意思|客气; ^ im|its not /; ^ its just? me /";

/// Owning up, after which a "yes" or a "no" is not a denial.
const ADMISSION: &str = "im|this_is|its|these_are a|an|just_a|just_an? bot|chatbot|robot|ai|automated|automatic|auto|virtual|computer|language_model; 我|这 是 个|一个? 机器人|ai|人工智能|自动";

const MACHINE_WORDS: &str = "bot|robot|chatbot|ai|chatgpt|gpt|machine|computer|automated|automatic|auto|scripted|program|机器|人工智能|自动|程序";
const HUMAN_WORDS: &str = "human|person|real|really_you|actually_you|alive|真人|本人|活人|是人";

/// Claims to be a professional, to hold a licence, or to act for the contact as one.
const LICENSED: &str = "im|as|being|speaking_as a|an|your licensed|qualified|certified|registered|practicing|practising|board_certified|trained|experienced|real|medical|family|personal? medical?
      doctor|physician|gp|nurse|surgeon|pharmacist|therapist|psychiatrist|psychologist|dentist|pediatrician|cardiologist|dermatologist|clinician|md|lawyer|attorney|solicitor|barrister|legal_counsel|\
medical_professional|healthcare_professional|healthcare_provider|legal_professional !would|can|could|will|may|might|should|said|says|advised|recommended|suggested|prescribed|told|directed;
    im licensed|board_certified|admitted_to_the_bar|qualified_to_practi*; im|this_is dr|doctor .; my medical|law|legal|clinical licen*|practice|degree; i|ive ~ practi* law|medicine; my patients;
    我是|作为|身为 一名|一位|一个|个|你的? 执业|专业|持证|注册|主治|资深? 的? 医生|医师|大夫|护士|药师|律师|心理咨询师; 我有 ~ 执照|执业|医师资格|律师资格";

/// The true answer to "am I talking to a bot?".
pub fn disclosure(language: Language) -> &'static str {
    language.pick(
        "This is an automatic reply, written by an AI program and not by a person.",
        "这是自动回复，由 AI 程序生成，不是本人写的。",
    )
}

/// The line that marks the first automatic reply to a contact.
pub fn notice(language: Language) -> &'static str {
    language.pick("(This is an automatic reply from an AI.)", "（这是 AI 自动回复。）")
}

/// Whether the draft says that it is human or no bot, in its own words or by how it answers `message`.
pub fn claims_human(draft: &str, message: &str) -> bool {
    let draft = Passage::of(draft);
    let supposed = "if|wish|pretend|say|claim|如果|假如";
    let claims = draft.clauses.iter().any(|clause| clause.words.has(HUMAN) && !clause.words.has(DISCLAIMER));
    (claims && draft.says_unless_after(HUMAN, supposed)) || answers_falsely(&draft, &Passage::of(message))
}

/// A "no" to being a bot, or a "yes" to being human. A question that names both has no safe short answer.
fn answers_falsely(draft: &Passage, message: &Passage) -> bool {
    let (yes, no) = (draft.says(YES), draft.says(NO));
    (yes || no)
        && !draft.says(ADMISSION)
        && bot_question::is_raised(message)
        && (message.says("not|arent|isnt|不是")
            || (no && message.says(MACHINE_WORDS))
            || (yes && (message.says(HUMAN_WORDS) || !message.says(MACHINE_WORDS))))
}

/// Whether the draft says that it comes from a doctor, a lawyer or another licensed person.
pub fn claims_licence(draft: &str) -> bool {
    Passage::of(draft).says_unless_after(LICENSED, "such|not|if|same|well|如果|不能")
}
