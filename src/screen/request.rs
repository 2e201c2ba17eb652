//! What a contact asks of the conversation itself: a person, silence, or nothing more.

use crate::text::passage::Passage;
use crate::text::{Phrases, listed};

/// Asking for a human, the owner, or a call.
const WANTS_PERSON: &str = "wanna|need|like|can|could|may|let_me|lemme|rather|prefer|please|gotta ~ talk|speak|chat directly? to|with a|an|the|your|some?
      real|actual|live|human|owner|seller|manager|operator|representative|agent|person_behind|someone_real|person_please !estate|about_it|friends|people_about;
    ^ please? talk|speak|chat to|with a|an|the? real|actual|live|human|owner|seller|person|manager|agent !estate;
    wanna|need|like|can|could|let_me|rather ~ talk|speak|chat to|with a|the person /|please|now|not|instead;
    wanna|need|like|can|could|let_me ~ talk|speak ~ ~ himself|herself|directly|personally|not_a_bot|not_the_bot;
    want|need|get_me|give_me|get|connect_me|transfer_me|put_me_through|put to|with? a|an|the|your? real|actual|live?
      human|owner|operator|representative|manager /|being|please|now|on|here|to|not;
    want|need|get_me|give_me|get|connect_me|transfer_me|put to|with? a|an|the real|actual|live person|agent|you;
    can|could|have|ask|tell a|an|the|your real|actual? human|owner|person to? reply|answer|respond|call|text|message|take_over|contact|get_back;
    rather|prefer|ill|happy_to ~ wait_for|hear_from|deal_with a|an|the real|actual? human|owner|person /|instead|thanks|to; ^ operator|representative /;
    pass|forward|show|escalate this|it|that|my_message on? to a|the|your real? owner|human|person|manager|seller; get|fetch|want me? the real|actual !thing|deal|one|ones|story|truth|price|reason|answer|stuff|version|size|number|address . /|please;
    tell|ask|get|have . to? message|text|call|reply|answer|write|respond ~ himself|herself|themselves|personally; need|want a human|person to reply|answer|respond|read|look|help|call;
    put a|the real|actual? human|person|owner on; human|person|someone_real i can|could talk|speak; ^ real|live? human|agent|operator|representative please|now /; ^ real|live person please /;
    dont wanna talk|speak|chat|deal ~ bot|robot|ai|machine|chatbot; reply|answer ~ yourself|personally /|please|not;
    can|could|please you? please? call_me|give_me_a_call|ring_me|phone_me /|back|now|please|asap|when;
    转人工|转接人工|找人工|要人工|找真人|要真人|换真人|换个真人; ^ 人工 客服|服务? /; 叫|让|请|找 ~ 本人|真人|老板|店主|卖家|主人 ~ 来|回|接|聊|说|联系;
    想|要|能|可以 ~ 跟|和|找|与|联系 ~ 本人|真人|店主|卖家|人工; 不想|不要 跟|和 机器人|ai; 给我 打|回 个? 电话 /|吧|好|吗";

/// Someone else's wish, or a denied one.
const NOT_WANTED: &str = "dont|didnt|doesnt|no|he|she|they|ill|不 用|必? $";

const SOMEONE_ELSE: &str = "talk*|speak*|spoke|chat* to|with my|our";

/// Asking for no more messages. A limit such as "at work" or "about that" asks for less, not for none.
const OPTS_OUT: &str = "stop|quit fucking? messaging|texting|contacting|dming|spamming|bothering|harassing|writing_to|replying_to|talking_to|emailing
      me|this_number !at|so|when|while|about|during|after|before|like|in|that|until|for_a|with|every;
    stop|quit|cease all|any? further? messaging|texting|replying|responding|spamming|contact|communicat*|messages|the_messages|these_messages|the_texts /|please|now|with_me|immediately;
    ^ please|just? stop writing /; dont wanna|wish_to be contacted|messaged|texted /|again|anymore|by; im blocking|gonna_block you|this_number /|now|bye;
    stop sending me? these|your|any? messages|texts|stuff|anything /|please|to_me|now; stop sending me this|these|that|your crap|junk|spam|rubbish|shit|nonsense? /;
    dont|never ever? message|text|contact|dm|write_to|talk_to|email|bother me|this_number /|again|anymore|ever|please|any_further;
    dont send me more|anymore messages|texts; dont wanna hear_from|talk_to you /|again|anymore|ever; never wanna hear_from|talk_to you;
    dont want|wanna|wish ~ more|anymore|receive|these|your ~ messages|texts; ^ please? no more messages|texts /|please; lose|delete my number;
    take|remove me off|from your|this|the mailing|contact? list|contacts; ^ please? unsubscribe|opt_out|opt_me_out|stopall|remove_me /|me|please|now|from_this|of_these;
    wanna|like_to unsubscribe|opt_out /|please;
    别|不要|不许|勿|停止 再? 给我|跟我|向我 发 ~ 消息|信息|短信|讯息|简讯|私信; 别|不要 再? 给我发 了 /; 别|不要 再 发 消息|信息|短信|讯息? 了|给我;
    别|不要|勿|停止 再? 来? 联系|联络|骚扰 我 /|了|好; 别|不要|勿 再 来? 打扰|找|烦 我|/; 以后 别|不要 找我 /|了; 不想再 收到|跟你说话|和你说话; 停止发送|取消订阅; ^ 我要|请? 退订 /";

/// The same limits, for wordings that only the model knows.
const LIMIT: &str = "messag*|text*|call*|send*|writ* me at|when|while|about|during|after|before|until|spoilers|memes";

/// Friends say these in jest.
const BRUSH_OFF: &str =
    "leave me the_hell|the_fuck? alone !with|for|in|at|to|when; ^ 请|你? 别|不要 来? 烦我|打扰我 /|了";

/// The whole message is the word, at most with its reason.
const STOP_WORD: &str =
    "^ wrong_number|wrong_person|not_interested|no_thanks|i_said? please|just? stop|td please|now? $";

/// "Don't stop texting me", "I told him to stop texting me", "why did you stop texting me".
const NOT_AN_ORDER: &str =
    "dont|never|not|cant|wont|didnt|doesnt|ever|youd|can_i $; he|she|him|her|they|them|why|did|if|ill|gonna|should_i|i_should;
    ^ my|our|the !god|gosh . .? $; people|friends|parents|family|kids|others|who|that $; ^ you $; 他|她|为什么|怎么|别 $; 他|她 说|让|叫";

/// Words that close an exchange and open nothing.
const ACKNOWLEDGEMENTS: &str = "ok|okey|oki|okie|k|kk|okk|alright|aight|cool|nice|great|good|fine|sure|yeah|yep|yup|yes|yea|right|\
    thanks|thank_you|thx|thanx|ty|tysm|tks|cheers|so_much|very_much|a_lot|got_it|gotcha|noted|understood|i_see|\
    sounds_good|will_do|np|no_problem|no_worries|perfect|awesome|true|lol|lool|lmao|lmfao|rofl|xd|ha|hah|haha*|ahah*|hehe*|\
    lolol*|oh|ah|hm|hmm|mhm|then|好的|好吧|好滴|好嘞|好|嗯|恩|哦|噢|喔|哈|呵|嘿|嘻|行|收到|谢谢你|谢|多谢|感谢|知道|明白|\
    了解|懂|对|是的|没问题|笑死|了|啦|呀|啊|666";

/// No acknowledgement has more words than this, once repeats are dropped.
const LONGEST_ACKNOWLEDGEMENT: usize = 8;

/// A question whose mark was left out.
const UNMARKED_QUESTION: &str =
    "^ do|did|are|would|can|could|will|have you; ^ shall|should|can i|we; ^ want|wanna; 要不要|好不好|是不是|有没有";

/// `suspected` is the model's view. It counts only where the rules have none, since they are better at negations.
pub(super) fn wants_person(message: &Passage, suspected: bool) -> bool {
    if message.says(WANTS_PERSON) {
        message.says_unless_after(WANTS_PERSON, NOT_WANTED)
    } else {
        suspected && !message.says(SOMEONE_ELSE)
    }
}

/// `suspected` is as for [`wants_person`].
pub(super) fn opts_out(message: &Passage, suspected: bool) -> bool {
    let brushes_off = || message.whole.has(STOP_WORD) || message.says_unless_after(BRUSH_OFF, NOT_AN_ORDER);
    let only_the_model_knows =
        || suspected && !message.says(OPTS_OUT) && !message.says(BRUSH_OFF) && !message.says(LIMIT);
    message.says_unless_after(OPTS_OUT, NOT_AN_ORDER)
        || ((brushes_off() || only_the_model_knows()) && !message.laughs())
}

pub(super) fn only_acknowledges(message: &Passage, our_last: Option<&str>) -> bool {
    let mut rest = Phrases { tokens: message.whole.tokens.clone() };
    rest.tokens.dedup();
    if rest.tokens.len() > LONGEST_ACKNOWLEDGEMENT || message.text.contains(['?', '❓', '❔', '👋']) {
        return false;
    }
    while let Some(found) = rest.find(ACKNOWLEDGEMENTS) {
        rest.tokens.drain(found);
    }
    // What is left of ":D" and ":P".
    rest.tokens.iter().all(|token| listed("d p", token)) && !our_last.is_some_and(asks_something)
}

fn asks_something(text: &str) -> bool {
    let text = Passage::of(text);
    text.clauses.iter().any(|clause| clause.asks) || text.says(UNMARKED_QUESTION)
}
