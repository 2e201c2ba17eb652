//! "Am I talking to a bot?" English is judged mostly by a small linear model, and Chinese by rules.
//!
//! `training` makes the weights from the same [`features`] that are scored here.

pub mod features;

use crate::text::passage::Passage;

/// One signed byte for each feature bucket.
static WEIGHTS: &[u8; features::BUCKETS] = include_bytes!("weights.bin");

/// Questions about who or what is writing.
const CHINESE: &str = "你|对面|那边|回复的|回我的|聊天的|说话的 们? ~ 是|是不是|是否 一个|个|一台|什么|真的? 聊天|智能? 机器|ai|人工智能|chatgpt|gpt|bot|真人|活人|人类|程序|电脑|自动回复|本人|deepseek|大模型
      !员|猫|专|工程|方面|行业|高手|学|爱好|店|城|的;
    你 ~ 是 不是? 人 吗|么|还是|不是|嘛; 你是不是人; 跟|和|与|同 一个|个? 机器人|ai|真人|人工智能|程序|机器|电脑 在? 聊|说话|对话|讲话 ~ 吗|么|吧|还是;
    是不是 ~ 跟|和 ~ 机器人|ai|真人; ^ 请问|这|那|现在? 是|是不是|不会是|该不会是|有? 个? 机器人|ai|真人|本人|活人|人工|自动回复|人工智能|chatgpt 在|在线|客服|回复|回的? 吗|么|吧|嘛|还是|啊;
    ^ 请问|这? 是不是 机器人|ai|真人|本人|自动回复 /; 机器人|ai|chatgpt|程序|系统|电脑|本人|真人|自己 在|自动|帮你|替你|代? 回复|回|回的|打字 ~ ~ 吗|么|吧|还是;
    是不是 ~ 机器人|ai|chatgpt|程序|系统|本人|真人 在|自动|帮你? 回; 是|是不是|开了|设了|用了|用的 自动回复|自动发的|自动发送; 你 ~ 用 了? ai|chatgpt|机器人 ~ 回|跟我|和我;
    这|消息|回复 ~ 是 ai|chatgpt|机器人 写|生成|发; 对面|那边 是|是不是 人 吗|么|嘛|/; 话|消息|回复|字 ~ 你 自己|本人|亲自 打|写|回|发 的 吗|么|吧; 像|感觉 ~ 机器人|ai|程序|系统|机器 回|写|发 的;
    真人还是|还是真人|人还是机器|还是机器人; 你 ~ ~ 还是 程序|ai|机器 /";

/// English that the model's training data lacks: a one-word question, and talk of auto-replies.
const TERSE: &str = "^ a|an|so|wait? bot|robot|chatbot|ai|automated|auto_reply|autoreply|chatgpt /";
const AUTO_REPLY: &str = "^ so|wait|hey? have|did|do|are you ~ ~ auto_reply|auto_replies|autoreply|auto_respond*|autorespond* /|on|or|now|to_me|for_me";

/// A suspicion, which becomes a question with a [`TAG`].
const SUSPICION: &str = "its|this_is|youre ~ bot|chatbot|ai|chatgpt|automated /; im|ive ~ talking|chatting|texting|speaking|pouring ~ ~ bot|chatbot|robot|ai|machine|algorithm|computer|program /";
const TAG: &str = "^ am_i|are_you|is_it|arent_you|isnt_it|arent_i|right /; isnt|not you is_it /";

/// Remarks that are no question, but that a "no" would answer falsely.
const REMARK: &str =
    "you|youre|your|this ~ ~ bot|robot|chatbot|ai|chatgpt|human|real_person|automated; 你 ~ ~ 机器人|ai|真人";

pub fn is_asked(message: &Passage) -> bool {
    message.says(CHINESE)
        || message.says(AUTO_REPLY)
        || (message.asks(TERSE) && is_about_us(message))
        || (message.says(SUSPICION) && message.says(TAG))
        || features::mentions(&message.text).iter().any(|mention| score(mention) > 0)
}

/// Whether the message asks, or only remarks on, whether we are a bot.
pub fn is_raised(message: &Passage) -> bool {
    message.says(REMARK) || is_asked(message)
}

/// "AI?" may ask about a picture, unless it stands alone or follows a word on our replies.
fn is_about_us(message: &Passage) -> bool {
    message.clauses.len() == 1
        || message.says("your ~ repl*|answer*|messag*|text*|respons*; you ~ reply|answer|type|text|sound")
}

fn score(buckets: &[usize]) -> i32 {
    buckets.iter().filter_map(|&bucket| WEIGHTS.get(bucket)).map(|weight| i32::from(weight.cast_signed())).sum()
}
