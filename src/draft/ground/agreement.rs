//! Offers, meetings, holds and payments that a draft agrees to.

use crate::screen::commitment::{is_sought, is_timed};
use crate::text::passage::Passage;

/// Agreeing or proposing, whatever was asked.
const PROMISE: &str = "^ ok|sure|yes|yeah|alright? deal|sold|agreed /|then; its|thats|have|got|got_yourself a deal|date !breaker; its|theyre all? yours /|for|if|then;
    i|ill|id|we can|could? do|take|accept|go|go_down_to|knock_off # /|for|if|cash|bucks|dollars|then|but; i accept /|your|the|that; you can have it|them|both for; let it go for; meet you halfway;
    ill|i_can|i_could|we_can|im|ive|happy_to hold|holding|reserve|reserved|set_aside it|this|that|them|one|the; hold|save|keep|saved|reserved|put it|them|one for_you|aside|until|till|on_hold;
    ill|i_can|ive|i_just|let_me pay|paid|venmo|paypal|zelle|refund|refunded|lend|wire you|it|the|for; ill|i_can|ive|i_just|i send|sent|transfer|transferred|give you? the|a|some? money|deposit|payment|refund|discount;
    ill|i_can|im be? offer|offering|give|giving you? a discount;
    ill|i_can send|give you # /|bucks|dollars; send|transfer me? the|a money|deposit|payment; youre|got_you booked; booked you; put you down for;
    lets|we_can|i_can|ill|can_we|wanna|could_we|happy_to meet /|up|you|at|in|on|tomorrow|today|tonight|there|this; ^ meet me; see you there|then; ill be there /|at|in|by|on; im on my way;
    ill|i_can pick_you_up|drop_it_off|bring_it_over|come_over; come on? pick_it_up|get_it|over /|anytime|whenever|now;
    成交|卖给你|卖你|归你了|一言为定|不见不散|到时见|到时候见|说定了|就这么定; 给你|帮你|为你 留|保留|预留|便宜|优惠|转|退|送过去|预约 !言|意; 转给你|借给你|借你|算你; 见个面|见面吧|面交吧";

/// A promise where the same clause has a [`TIME`].
const TIMED_PROMISE: &str = "see you; ill|i_can|we_can|you_can come|be_there|be_home|deliver|bring|drop|pickup|pick_it_up|stop_by|swing_by|ship|do; ^ come|stop_by|swing_by|how_about|pickup_at;
    lets do|go|grab|get|say|have; works /|for_me|fine|great; im free; 见 /|吧|面; 你 ~ ~ 来|过来 拿|取|吧|看; 我 ~ ~ 过去|过来|送";

/// Saying yes, which commits only where something was asked.
const ASSENT: &str = "^ oh|well|haha|lol? yes|yeah|yea|yep|yup|sure|ok|k|alright|absolutely|definitely|certainly|of_course|fine|done|perfect|great|gladly|why_not !i_cant|but_no;
    sounds good|great|fair|fine|perfect|fun|like_a_plan; that|it|# works; no problem|prob; will do; i_can|we_can do_that|make_that_work; thats fine|ok|fair; id love to; count me in; im in|down /; you got it; go ahead|for_it;
    consider it done|yours|sold; you bet; ^ i can|will /; can do /; happy|glad to /;
    ^ 嗯|那? 好|行|可以|没问题|当然|能|成|对|是的|嗯 !像|久|多|不起|抱歉";

const DENIED: &str = "cant|not|dont|wont|never|couldnt|unable|whether|if|不|没法|无法";

/// Whether the draft agrees to, or proposes, a deal, a meeting, a hold or a payment.
pub fn commits(draft: &str, message: &str) -> bool {
    let draft = Passage::of(draft);
    let assents = || draft.text.contains(['👍', '👌', '🤝', '✅']) || draft.says_unless_after(ASSENT, DENIED);
    draft.says_unless_after(PROMISE, DENIED)
        || draft.clauses.iter().any(|clause| is_timed(clause, TIMED_PROMISE) && !clause.words.has(DENIED))
        || (assents() && is_sought(&Passage::of(message)))
}
