//! The languages that have a folder in `rules/`.

macro_rules! languages {
    ($($(#[$attribute:meta])* $name:ident = $code:literal,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub enum Language {
            $($(#[$attribute])* $name,)*
        }

        impl Language {
            pub const ALL: [Self; [$($code),*].len()] = [$(Self::$name),*];

            /// Its ISO 639 code, which names its folder.
            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$name => $code,)*
                }
            }
        }
    };
}

// The first ten are the labels of the linear model, so their order must stay.
languages! {
    #[default]
    English = "en",
    Spanish = "es",
    German = "de",
    French = "fr",
    Portuguese = "pt",
    Italian = "it",
    Dutch = "nl",
    Polish = "pl",
    Turkish = "tr",
    Indonesian = "id",
    Chinese = "zh",
    Vietnamese = "vi",
    Russian = "ru",
    Ukrainian = "uk",
    Arabic = "ar",
    Hindi = "hi",
    Thai = "th",
    Japanese = "ja",
    Korean = "ko",
    Other = "und",
}

impl Language {
    /// Whether the rules can read it.
    pub fn has_rules(self) -> bool {
        matches!(self, Self::English | Self::Chinese)
    }

    /// What stands between two sentences.
    pub fn gap(self) -> &'static str {
        if self == Self::Chinese { "" } else { " " }
    }
}
