//! What a draft may rest on.

use super::context::Context;
use crate::draft::ground;
use crate::facts::book::FactSource;
use crate::memory::Speaker;
use crate::tools::CallRecord;

/// The owner supplies their settings and notes, what was sent in their name, and what their tools return.
pub(super) fn unsupported(context: &Context, calls: &[CallRecord], draft: &str, asked: &str) -> Option<String> {
    // Where the owner has listed what they sell, sizes and weights must come from there too. Between friends they need not.
    let is_selling = !context.settings.owner_knowledge.trim().is_empty();
    let check = |supplied: &[&str]| {
        let measure = || ground::unsupported_measure(draft, &[supplied, &[asked]].concat()).filter(|_| is_selling);
        ground::unsupported(draft, asked, supplied).or_else(measure)
    };
    // Most drafts state no detail at all, and then what the owner supplied need not be read.
    check(&[])?;
    let results: Vec<_> = calls.iter().filter_map(|call| Some(call.result.as_ref()?.to_string())).collect();
    let mut supplied = vec![&context.settings.owner_knowledge, &context.settings.system_prompt, &context.notes.notes];
    supplied.extend(context.notes.facts.iter().chain(&results));
    supplied.extend(context.usable_facts().filter(|fact| fact.source == FactSource::Owner).map(|fact| &fact.value));
    supplied.extend(context.history.iter().filter(|it| it.from == Speaker::Me).map(|it| &it.text));
    check(&supplied.into_iter().map(String::as_str).collect::<Vec<_>>())
}
