//! The page at one moment, as far as a site's selectors show it.

use crate::time::Millis;

/// Stands for a message without words. The engine takes it for a messenger's placeholder.
pub const MEDIA: &str = "[media]";

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub rows: Vec<ChatRow>,
    /// The chats that are open. Most messengers show one, and some show a window for each.
    pub panes: Vec<Pane>,
    /// There are messages and a box, and no title.
    pub has_untitled_chat: bool,
    /// The page has the words of [`super::Reader::awaited_reply`], whether or not a selector finds them.
    pub has_awaited_reply: bool,
    pub hands: Hands,
    pub is_bot_js_running: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ChatRow {
    /// Empty where the selector finds none.
    pub name: String,
    /// A hash of all its text.
    pub text: u64,
    pub mark: Option<UnreadMark>,
    pub is_group: bool,
}

/// A row's sign of unread messages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UnreadMark {
    pub count: Option<usize>,
    /// A hash of all the row's text. A preview changes with each message.
    pub row_text: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Pane {
    pub title: String,
    pub is_group: bool,
    /// The last messages, oldest first.
    pub lines: Vec<ChatLine>,
    /// Changes when the first message is another element than before.
    pub drawing: u32,
    pub is_scrolled_up: bool,
    /// The messages have words, and the selector `text` finds none of them.
    pub lacks_text: bool,
    /// What the box holds. `None` unless there is exactly one.
    pub composer: Option<String>,
    /// The site has a send button, and it is not there.
    pub lacks_send: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChatLine {
    pub is_outgoing: bool,
    pub text: String,
}

/// When the owner last used a real key or pointer, on the steady clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hands {
    pub in_messenger: Option<Millis>,
    /// Keys only.
    pub in_overlay: Option<Millis>,
    /// Over the messenger, where they may be reaching for the box.
    pub pointer_moved: Option<Millis>,
}

impl Hands {
    pub fn were_in_messenger_since(self, time: Millis) -> bool {
        self.in_messenger.is_some_and(|at| at >= time)
    }

    pub fn were_anywhere_since(self, time: Millis) -> bool {
        self.in_messenger.max(self.in_overlay).is_some_and(|at| at >= time)
    }
}

impl Snapshot {
    pub fn pane(&self, name: &str) -> Option<(usize, &Pane)> {
        self.panes.iter().enumerate().find(|(_, pane)| pane.title == name)
    }

    /// Each with its place in the list.
    pub fn rows_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (usize, &'a ChatRow)> {
        self.rows.iter().enumerate().filter(move |(_, row)| row.name == name)
    }

    pub fn mark_of(&self, name: &str) -> Option<UnreadMark> {
        self.rows_named(name).find_map(|(_, row)| row.mark)
    }

    pub fn has_unsent_text(&self) -> bool {
        self.panes.iter().any(Pane::has_unsent_text)
    }
}

impl Pane {
    pub fn has_unsent_text(&self) -> bool {
        self.composer.as_ref().is_some_and(|text| !text.trim().is_empty())
    }

    /// Whether the box holds this text and nothing else. Editors have their own ways with spaces and line breaks.
    pub fn holds(&self, text: &str) -> bool {
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        self.composer.as_deref().is_some_and(|held| visible(held) == visible(text))
    }
}

/// Where the contact's last run of lines starts.
pub fn start_of_last_run(lines: &[ChatLine]) -> usize {
    lines.iter().rposition(|line| line.is_outgoing).map_or(0, |at| at + 1)
}

pub fn joined<'a>(lines: impl IntoIterator<Item = &'a ChatLine>) -> String {
    lines.into_iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}
