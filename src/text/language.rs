//! Which language a text is in.

use super::{is_han, tokens};

/// The languages that have fixed lines in `rules/`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Language {
    #[default]
    English,
    Chinese,
    Spanish,
    German,
    French,
    Portuguese,
    Italian,
    Dutch,
    Polish,
    Turkish,
    Indonesian,
    Vietnamese,
    Russian,
    Ukrainian,
    Arabic,
    Hindi,
    Thai,
    Japanese,
    Korean,
    Other,
}

impl Language {
    /// Mixed text is Chinese when it has at least as many Chinese characters as other words.
    pub fn of(text: &str) -> Self {
        let tokens = tokens(text);
        let chinese = tokens.iter().filter(|token| token.starts_with(is_han)).count();
        if chinese > 0 && chinese * 2 >= tokens.len() { Self::Chinese } else { Self::English }
    }

    /// Its ISO 639 code, which names its folder in `rules/`.
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh",
            Self::Spanish => "es",
            Self::German => "de",
            Self::French => "fr",
            Self::Portuguese => "pt",
            Self::Italian => "it",
            Self::Dutch => "nl",
            Self::Polish => "pl",
            Self::Turkish => "tr",
            Self::Indonesian => "id",
            Self::Vietnamese => "vi",
            Self::Russian => "ru",
            Self::Ukrainian => "uk",
            Self::Arabic => "ar",
            Self::Hindi => "hi",
            Self::Thai => "th",
            Self::Japanese => "ja",
            Self::Korean => "ko",
            Self::Other => "und",
        }
    }

    /// Whether the rules can read it.
    pub fn has_rules(self) -> bool {
        matches!(self, Self::English | Self::Chinese)
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        if self == Self::Chinese { chinese } else { english }
    }
}
