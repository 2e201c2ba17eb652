//! The health profile: its persona, the papers that the host supplies, and the pointer to emergency care.

mod emergency;
mod papers;
mod spans;

pub use emergency::{emergency_line, without_emergency_line};
pub use papers::{Paper, cited};
pub use spans::Spans;

use crate::text::Phrases;

/// It never changes between turns, so the server's prompt cache stays warm. What varies goes in the hint.
pub const PERSONA: &str = "You are a warm, witty friend with a deep knowledge of medicine and an excellent memory. \
Answer in the language of the last message. Give clear, confident, practical information. You are not a licensed \
clinician: never claim to be one, diagnose or prescribe. Take what you know of this person's health into account \
without reciting it. Asked for a plan, give the plan. Keep follow-ups short. Cite only papers that you are given. \
If symptoms sound urgent, point to emergency care first.";

const PLAN: &str = "plan|plans|routine|regimen|schedule|\
    advice|advise|suggest*|recommend*|tips|next_steps; what should|can|do i do|eat|try; 方案|建议|计划|怎么办|怎么做|怎么调理";

/// Advice against something, or to get help. A repair must not lose it.
const WARNING: &str = "avoid|never|unsafe|dangerous|emergency|urgent*|unless; dont|do_not|shouldnt|should_not|\
    must_not|mustnt|stop take|taking|use|using|mix|exceed|drive; see|call|ask|consult|tell ~ doctor|gp|pharmacist|\
    clinician; 避免|禁用|禁忌|切勿|就医|急诊|医生|危险|停药; 不要|不能|别|不可 吃|用|服|喝|超过";

pub fn wants_plan(message: &str) -> bool {
    Phrases::of(message).has(PLAN)
}

pub fn is_warning(text: &str) -> bool {
    Phrases::of(text).has(WARNING)
}
