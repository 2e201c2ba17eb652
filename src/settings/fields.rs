//! The one table of settings. It gives [`Config`] its fields, and feeds validation, the overlay and the docs.

use super::{ActiveHours, DEFAULT_SYSTEM_PROMPT, ModelChecks, Profile, ReplyRule, SettingKind};
use crate::json::{self, Lookup, Value};

pub const DEFAULT_MODEL: &str = "local-model";

/// Where the overlay and the docs show a setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingGroup {
    Connection,
    Replies,
    Safety,
    Memory,
    Limits,
    /// Rarely changed, so folded away.
    Advanced,
}

pub struct Field {
    pub key: &'static str,
    pub group: SettingGroup,
    pub kind: SettingKind,
    pub label: &'static str,
    pub help: &'static str,
}

macro_rules! settings {
    ($($group:ident {
        $($name:ident: $type:ty = $default:expr, $key:literal, $kind:expr, $label:literal, $help:literal;)*
    })*) => {
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "declarations", derive(ts_rs::TS), ts(rename_all = "camelCase"))]
        pub struct Config {
            $($(#[doc = $help] pub $name: $type,)*)*
        }

        pub const FIELDS: &[Field] = &[
            $($(Field { key: $key, group: SettingGroup::$group, kind: $kind, label: $label, help: $help },)*)*
        ];

        /// Every setting's default, by key.
        pub fn defaults() -> Value {
            json::object([$($(($key, Value::from($default)),)*)*])
        }

        impl Config {
            /// `values` has every key, and each has passed its [`SettingKind`].
            pub(super) fn from_checked(values: &Value) -> Self {
                Self { $($($name: read(values, $key),)*)* }
            }
        }
    };
}

fn read<T: serde::de::DeserializeOwned + Default>(values: &Value, key: &str) -> T {
    json::from_value(values.at(key)).unwrap_or_default()
}

const NONE: Value = Value::Null;
const EMPTY: Value = Value::Array(Vec::new());
const MANY: u32 = 1_000_000_000;

use SettingKind::{Choice, Endpoint, Fraction, Hours, Line, Model, Names, Rules, Secret, Text, Toggle, Url, Whole};

settings! {
    Connection {
        llm_endpoint: String = "localhost", "llmEndpoint", Endpoint, "Server",
            "A host name or URL, such as localhost:11434.";
        llm_port: u32 = 8080, "llmPort", Whole(1, 65_535), "Port",
            "Usually 8080 for llama.cpp, 11434 for Ollama, 1234 for LM Studio.";
        model_name: String = DEFAULT_MODEL, "modelName", Model, "Model",
            "With local-model, the server's loaded or first local chat model is used.";
    }
    Replies {
        enabled: bool = true, "enabled", Toggle, "Answer automatically",
            "When off, nothing is answered or remembered.";
        profile: Profile = "casual", "profile", Choice(Profile::NAMES), "Profile",
            "Casual chat, health information, or legal intake.";
        system_prompt: String = DEFAULT_SYSTEM_PROMPT, "systemPrompt", Text(50_000), "System prompt",
            "How the model should write.";
        owner_name: String = "", "ownerName", Line(100), "Your name",
            "So that \"is this really you?\" gets a true answer.";
        owner_knowledge: String = "", "ownerKnowledge", Text(3_000_000), "What it may state",
            "Listings, prices, hours and answers, one to a line. Anything else about your goods is held back.";
        temperature: f64 = 0.7, "temperature", Fraction(0.1, 1.5), "Temperature",
            "Higher is more varied, lower more predictable.";
        variation_enabled: bool = true, "variationEnabled", Toggle, "Avoid repetition",
            "Repairs or regenerates drafts that repeat or parrot.";
        reply_to_acknowledgements: bool = false, "replyToAcknowledgements", Toggle, "Answer a bare ok",
            "Also answer ok, lol or an emoji when no question was asked.";
    }
    Safety {
        review_mode: bool = false, "reviewMode", Toggle, "Approve each reply",
            "Replies wait in the inbox for you to approve, edit or discard.";
        hold_commitments: bool = true, "holdCommitments", Toggle, "Leave commitments to me",
            "Offers, meetings, holds and payments are handed to you.";
        hand_off_topics: Vec<String> = EMPTY, "handOffTopics", Names, "Always leave to me",
            "Subjects in your own words, such as refunds or the landlord.";
        model_checks: ModelChecks = "auto", "modelChecks", Choice(&["auto", "on", "off"]), "Model helps to check",
            "With auto, only a model that has passed the built-in test checks messages and drafts.";
        answer_unchecked_languages: bool = false, "answerUncheckedLanguages", Toggle, "Answer unchecked languages",
            "Also answer in a language that neither the rules nor a trusted model can check.";
        announce_automation: bool = false, "announceAutomation", Toggle, "Say that it is automatic",
            "Adds a line to the first reply to each contact.";
        hand_off_bot_questions: bool = false, "handOffBotQuestions", Toggle, "Leave bot questions to me",
            "Hands over \"are you a bot?\" in place of the fixed, true answer.";
        disclosure_note: String = "", "disclosureNote", Line(300), "Add to the bot answer",
            "Your own words, after the fixed answer. A denial is left out.";
        holding_reply: String = "", "holdingReply", Line(300), "Holding reply",
            "Sent once when a chat is handed to you. Empty sends nothing.";
        notifications: String = "off", "notifications", Choice(&["off", "name", "text"]), "Desktop notifications",
            "For new inbox items: with the contact's name alone, or with their text too.";
    }
    Memory {
        context_history_enabled: bool = true, "contextHistoryEnabled", Toggle, "Use chat history",
            "When off, the model sees only the latest message.";
        recall_enabled: bool = true, "recallEnabled", Toggle, "Recall old messages",
            "Adds the few old messages that bear on a question.";
        learn_facts: bool = true, "learnFacts", Toggle, "Learn facts",
            "Background model calls for facts and summaries.";
        retention_days: u32 = 0, "retentionDays", Whole(0, 36_500), "Keep messages for (days)",
            "Older messages are deleted, but for those in the inbox. 0 keeps them all.";
    }
    Limits {
        max_replies_per_minute: u32 = 5, "maxRepliesPerMinute", Whole(0, MANY), "Replies per minute",
            "Over all contacts and tabs.";
        max_replies_per_hour: u32 = 30, "maxRepliesPerHour", Whole(0, MANY), "Replies per hour",
            "Over all contacts and tabs.";
        max_reply_length: u32 = 500, "maxReplyLength", Whole(1, 100_000), "Longest reply (characters)",
            "Longer ones are cut at a sentence or word.";
        active_hours: Option<ActiveHours> = NONE, "activeHours", Hours, "Active hours",
            "Local time; 22:00 to 06:00 wraps midnight. Unset means always.";
        owner_quiet_minutes: u32 = 10, "ownerQuietMinutes", Whole(0, 10_080), "Quiet after I write (minutes)",
            "It leaves a chat to you for this long.";
    }
    Advanced {
        allow_list: Vec<String> = EMPTY, "allowList", Names, "Only answer",
            "Contact names. Empty means everyone.";
        deny_list: Vec<String> = EMPTY, "denyList", Names, "Never answer",
            "Contact names. Their messages are not remembered either.";
        reply_rules: Vec<ReplyRule> = EMPTY, "replyRules", Rules, "Reply rules",
            "Fixed replies, tried before the model, highest priority first. Text matches whole words.";
        random_skip_probability: f64 = 0, "randomSkipProbability", Fraction(0.0, 1.0), "Random skip",
            "The share of messages left unanswered, such as 10%.";
        llm_api_key: String = "", "llmApiKey", Secret, "Server key",
            "A bearer key, sent only to the server that it was given for. Never exported.";
        allow_remote_endpoint: bool = false, "allowRemoteEndpoint", Toggle, "Allow a server on another machine",
            "Chats then leave this machine.";
        max_tokens: u32 = 150, "maxTokens", Whole(1, 131_072), "Tokens per reply",
            "The most that the model may write.";
        max_context_messages: u32 = 10, "maxContextMessages", Whole(0, 1000), "History messages",
            "The most in a prompt. Old ones leave in blocks, down to half.";
        context_tokens: u32 = 0, "contextTokens", Whole(0, 10_000_000), "Context size (tokens)",
            "0 asks the server, and assumes 4,096 where it does not say.";
        request_timeout_ms: u32 = 30_000, "requestTimeoutMs", Whole(1, 3_600_000), "Model time limit (ms)",
            "For one answer, with its retries.";
        max_retries: u32 = 3, "maxRetries", Whole(0, 100), "Retries",
            "After a failure that may pass.";
        retry_backoff_ms: u32 = 1000, "retryBackoffMs", Whole(0, 60_000), "Backoff (ms)",
            "Doubled for each failure in a row, up to a minute.";
        prewarm: bool = true, "prewarm", Toggle, "Read ahead",
            "An idle server reads the start of the next prompt, which shortens the wait.";
        tool_timeout_ms: u32 = 10_000, "toolTimeoutMs", Whole(1, 600_000), "Tool time limit (ms)",
            "For one tool call or search.";
        review_timeout_ms: u32 = 300_000, "reviewTimeoutMs", Whole(1, 86_400_000), "Approval time limit (ms)",
            "After this the host stops waiting, and the draft stays in the inbox.";
        legal_search_enabled: bool = false, "legalSearchEnabled", Toggle, "Search UK law online",
            "The legal profile then sends search words to the two services below.";
        legislation_url: String = "https://www.legislation.gov.uk", "legislationUrl", Url, "Legislation service",
            "The base URL of legislation.gov.uk.";
        case_law_url: String = "https://caselaw.nationalarchives.gov.uk", "caseLawUrl", Url, "Case law service",
            "The base URL of Find Case Law.";
    }
}

/// What a key of a config stands for.
pub enum Key {
    /// In any case, with or without dashes and underscores.
    Setting(&'static Field),
    /// One slip of the finger away from this setting.
    Misspelt(&'static Field),
    Foreign,
}

impl Key {
    pub fn of(typed: &str) -> Self {
        if let Some(field) = FIELDS.iter().find(|field| field.key == typed) {
            return Self::Setting(field);
        }
        let typed = typed.replace(['-', '_', ' '], "").to_ascii_lowercase();
        let alike = FIELDS.iter().filter(|field| field.key.len().abs_diff(typed.len()) <= 1);
        let slips = alike.map(|field| (strsim::osa_distance(&field.key.to_ascii_lowercase(), &typed), field));
        match slips.min_by_key(|(slips, _)| *slips) {
            Some((0, field)) => Self::Setting(field),
            Some((1, field)) => Self::Misspelt(field),
            _ => Self::Foreign,
        }
    }
}
