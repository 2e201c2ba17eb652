//! Prints the TypeScript form of every type that crosses to JavaScript. `npm run build` puts it in the declarations.

use snappy_brain::{code, engine, facts, llm, memory, profile, prompt, settings, tools};
use ts_rs::{Config, TS};

macro_rules! print_types {
    ($($type:ty),* $(,)?) => {
        let config = Config::new().with_large_int("number");
        $(println!("{}export {}", <$type>::docs().unwrap_or_default(), <$type>::decl(&config));)*
    };
}

fn main() {
    print_types!(
        code::Code,
        code::Outcome,
        engine::Approval,
        engine::ConnectionResult,
        engine::Contact,
        engine::Decision,
        engine::Event,
        engine::FoundServer,
        engine::ImportReport,
        engine::InboxItem,
        engine::IncomingMessage,
        engine::Mute,
        engine::NewFact,
        engine::RejectedDraft,
        engine::SentReply,
        engine::StatusReport,
        engine::Trace,
        engine::UserMemory,
        engine::ValidationResult,
        llm::Status,
        llm::wire::ChatMessage,
        llm::wire::Role,
        memory::Message,
        memory::Speaker,
        facts::book::Fact,
        facts::book::FactSource,
        facts::book::FactType,
        facts::vault::VaultState,
        profile::legal::Case,
        profile::legal::Evidence,
        profile::legal::Source,
        prompt::Section,
        settings::ActiveHours,
        settings::Config,
        settings::Profile,
        settings::ReplyRule,
        tools::CallRecord,
    );
}
