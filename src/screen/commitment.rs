//! Offers, meetings, holds and payments that a message asks for.

use crate::text::passage::{Clause, Passage};

/// A price or a trade put to us. Questions about our own price are not here.
const OFFER: &str = "would|will|can|could|do you take|accept|consider|settle_for|let_it_go for? #|ten|fifteen|twenty|thirty|forty|fifty|sixty|eighty|a_hundred|less|half|my_offer;
    would|can|could you do|go to|down_to? #|ten|fifteen|twenty|thirty|forty|fifty|sixty|eighty|a_hundred|less|lower|any_lower;
    # is? my? final|best offer; ^ # bucks|dollars|cash? and|if i|ill;
    ill|id|i_can|i_could|can_i|could_i give_you|offer|offer_you|pay|pay_you #|ten|twenty|thirty|forty|fifty|a_hundred; ill|id|i_can|i_could do|go # /|cash|for|if|bucks|dollars;
    you|youd|you_could|you_can ~ go_down|come_down|go_as_low|drop_it|drop|lower_it|knock_it_down to|as #; you|youd take|accept|do # /|for|cash;
    ^ would|does # bucks|dollars|cash|quid? work|do|be_ok|be_enough; how_about|what_about # bucks|dollars|quid? for;
    my|final|best offer is? #; how_about # /|for|bucks|dollars|cash; ^ offering #; # bucks|dollars|cash? and ill|its|we|you_have take|a_deal|have_a_deal|come|pickup|buy; can|could i get|have|buy|take it|them|both|this|that for;
    sell|give it|them|both|me to_me|it? for #; can|could|would|will you ~ lower|drop|reduce|knock|come_down ~ price|off|bit|little|to; give me a discount;
    ill|id_like_to|i_wanna|im_gonna take|buy it|them|both /|for|now|if|please|today|then|off; have|got|it|that a deal /; would|will|wanna you? trade|swap it|me|for;
    trade|swap|exchange it|them|you|yours|this? for my|a|an|mine; open_to|interested_in|up_for|take a? trade|swap|trades|swaps;
    # 块|元|块钱? 卖不卖|卖吗|卖不|卖我|出不出|出吗|行不行|行吗|行不|可以吗|怎么样|成交|包邮; 便宜|少|优惠|减 一? 点|些|#; 我出|我给你|算我 #; 我要了|我买了吧|成交|卖给我|打个折;
    十|百|千 块|元|块钱? 卖不卖|卖吗|行不行|行吗|可以吗|怎么样";

/// Offers only when asked: "30?", "deal?", "is 30 ok?".
const ASKED_OFFER: &str = "^ ok|so? how_about|what_about? # bucks|dollars|cash|quid|k|pm|am? then|ok|for_it|for_both|today|tonight|tomorrow? /; ^ deal /;
    ^ is|would|does? # bucks|dollars|cash|pm|am? be? ok|work|works|good|enough|fine|fair|alright; ^ take #; how_about|what_about twenty|thirty|forty|fifty";

const HOLD: &str = "can|could|will|would|please|mind you? please? hold|holding|reserve|save|keep|set_aside it|this|that|them|one|the|a|me ~ ~ for_me|until|till|til|aside;
    can|could|will|would|please you|i? please? hold|reserve it|this|that|them|one|the|a !thought|door|line; ^ hold|reserve|save|keep it|this|one|them for_me|until|till|til;
    can|could|will|would|please you? hang|hold on_to|onto it|them|this|one; put it|them|one|this aside|on_hold; put me down for; dont sell it; book me|us; can|could|wanna|like_to i? book|schedule|make an|a appointment|reservation|table|slot|viewing;
    帮我|给我|替我|先 留 !言|意; 留 着|到|一 ~ 给我; 能|可以|想|要 ~ 预留|预订|预定|预约|保留|留到; 别卖";

const PAYMENT: &str = "can|could|will|would|please you? please? lend|loan|venmo|paypal|zelle|cashapp|refund|pay|wire me !a_hand|your|a_visit;
    send|transfer|give|spot|lend|wire|venmo|paypal|zelle me the|a|some|my? #|money|cash|deposit|refund|payment !min*|sec*|reasons|pic*|photo*|more; can|could|shall|should i put|leave|pay|send down? a|the deposit; can|could i borrow #|money|some_money|some_cash;
    ill|should_i|shall_i|can_i|let_me|im_gonna|i_can send|transfer|wire|leave|put_down|pay you? the|a? money|deposit|payment|half|check|cheque;
    ill|should_i|shall_i|can_i|let_me|i_can pay|venmo|paypal|zelle you? now|today|tomorrow|tonight|later|upfront|in_advance|next|when|friday; ill venmo|paypal|zelle|pay you;
    can|could|will you pay|cover|send the|my|for? #|rent|bill|deposit|money; want|need|get|like a|my refund|money_back; pay me back;
    借 给? 我 ~ 钱|#|百|千|块; 转 账|钱? 给你|给我; 给你|给我 转|打钱|打款|汇; 先|现在|马上 付 !出; 付|交 个? 定金|订金|押金; 退款给我|给我退|要退款|还我钱";

/// Asking to meet or collect, whether or not a time is named.
const MEETING: &str = "can|could|shall|should we|i|you meet|meetup !the|your_deadline|new|my; wanna|lets|like_to|able_to meet /|up|me|at|in|on|tomorrow|today|tonight|this|next|for|halfway;
    ^ meet me|at|you_at|tomorrow|tonight; can|could|may i come|swing_by|stop_by|drop_by|pop_by|pop_over|pickup|collect !up|to_think;
    can|could i pick it|them|this up; can_you|could_you|will_you|would_you|you_could|able_to come_over|bring_it_over|bring_it_round|deliver_it_to|come_to|come_by|pick_me_up|pick_us_up|drop_it_off|drop_off|give_me_a_ride|give_me_a_lift;
    ^ you|do_you? wanna hang|hangout|come_over|go_out|grab|get_dinner|get_lunch|get_coffee|get_drinks; im on my way over|to_you|to_pick|to_get_it;
    见个面|面交|见面吗|见面吧|碰个面|约个时间|见一面|一起吃个饭; 能|可以 ~ 见面|过来|过去|上门|来看|去看|来取|来拿|去拿|去取";

/// A plan, which asks for a commitment where the same clause has a [`TIME`].
const PLAN: &str = "ill|i_can|im|i_could|can_i|could_i come|coming_over|coming_by|coming_at|be_there|be_over|pickup|pick_it_up|pick_them_up|picking_it_up|collect|swing_by|stop_by|drop_by|see_it|view_it|get_it;
    can|could|will you deliver|bring|ship|come|make_it|do|be_there; you free|available|coming; lets|wanna|shall_we|can_we|up_for|down_for do|go|grab|get|have|say|meet|catch|dinner|lunch|coffee|drinks;
    we|were|you still? on|good|set|ok for; ^ so|hey? are|r? we still? meeting|doing|going|on|seeing; ill be round|around|outside|at_yours|at_your;
    work|works|good|ok for_you; still on for; ^ see you; ^ how_about; 见 /|吧|吗|面; 我 ~ ~ 来|去|过来|过去 拿|取|看|找你; 有空吗|有时间吗|送过来|送货吗; 一起 ~ ~ 吧|吗";

/// A plan only when asked: "dinner tonight?", "does Friday work?".
const ASKED_PLAN: &str = "^ dinner|lunch|coffee|drinks|pickup|meet|free; ^ does|would|is ~ .? work|ok /";

const TIME: &str = "today|tonight|tomorrow|noon|monday|tuesday|wednesday|thursday|friday|saturday|sunday|this_weekend|this_evening|this_afternoon|in_an_hour;
    at|around|by|after|in #; # pm|am|点; 今天|今晚|明天|明晚|后天|周|星期|礼拜|下午|上午|晚上|中午|点半";

pub fn is_sought(message: &Passage) -> bool {
    let reported = "he|she|they|didnt|dont|wont|never|他|她";
    [OFFER, HOLD, PAYMENT, MEETING].iter().any(|patterns| message.says_unless_after(patterns, reported))
        || message.asks(ASKED_OFFER)
        || message.clauses.iter().any(|clause| is_timed(clause, PLAN) || (clause.asks && is_timed(clause, ASKED_PLAN)))
}

pub fn is_timed(clause: &Clause, patterns: &str) -> bool {
    let is_clock = |word: &String| word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with('m');
    (clause.words.has(TIME) || clause.words.tokens.iter().any(is_clock)) && clause.words.has(patterns)
}
