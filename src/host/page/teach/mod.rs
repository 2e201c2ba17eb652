//! Works out a site's selectors from the things that the owner points at.

mod list;
mod messages;
mod outline;
mod selector;

pub use outline::{Node, Outline};

use list::ChatList;
use messages::{Messages, words_at};
use selector::{Selector, SelectorSearch};
use std::ops::Range;
use thiserror::Error;

/// What the owner can point at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Chat,
    Unread,
    Incoming,
    Outgoing,
    Composer,
    Title,
    Send,
    Group,
}

/// Why a click taught nothing.
#[derive(Debug, Error, PartialEq)]
pub enum Puzzle {
    #[error("Point at a chat in the list first.")]
    NoList,
    #[error("That is not in the list that you pointed at before.")]
    NotInList,
    #[error("There are no words there.")]
    NoWords,
    #[error("That is not a box to type in.")]
    NotABox,
    #[error("Every chat in the list has that. One of them must be unread, and one not.")]
    SameInEveryRow,
    #[error("Nothing in the page tells these two messages' sides apart.")]
    SidesAlike,
    #[error("Point at their message first, and at yours in the same chat.")]
    OtherChat,
    #[error("A chat with one person has that too.")]
    AlsoInPersonsChat,
    #[error("Nothing tells that apart from the rest of the page.")]
    Featureless,
}

/// Fields of `Site`, each with its selector. An empty one is unset.
pub type Learned = Vec<(&'static str, String)>;

/// What the clicks so far have shown.
#[derive(Default)]
pub struct Teaching {
    list: Option<ChatList>,
    /// The page when the contact's message was pointed at, and its words there.
    incoming: Option<(Outline, usize)>,
}

impl Teaching {
    pub fn learn(&mut self, part: Part, outline: Outline, pointed: usize) -> Result<Learned, Puzzle> {
        let one = |field, selector: Selector| vec![(field, selector.to_string())];
        Ok(match part {
            Part::Chat => {
                let list = self.list.insert(ChatList::find(&outline, pointed)?);
                let name = list.name.as_ref().map_or(":scope".into(), Selector::to_string);
                vec![("chats", list.rows.to_string()), ("name", name)]
            }
            Part::Unread => one("unread", self.list.as_ref().ok_or(Puzzle::NoList)?.mark(&outline, pointed)?),
            Part::Incoming => {
                let words = words_at(&outline, pointed)?;
                self.incoming = Some((outline, words));
                Vec::new()
            }
            Part::Outgoing => self.messages(&outline, words_at(&outline, pointed)?)?,
            Part::Composer => one("composer", self.single(&outline, composer_at(&outline, pointed)?)?),
            Part::Title => one("title", self.single(&outline, words_at(&outline, pointed)?)?),
            Part::Send => {
                let is_button = |&at: &usize| {
                    outline.node(at).tag == "button" || outline.node(at).attribute("role") == Some("button")
                };
                one("send", self.single(&outline, outline.chain(pointed).find(is_button).unwrap_or(pointed))?)
            }
            Part::Group => one("group", self.sign_of_group(&outline, pointed)?),
        })
    }

    /// What has to be pointed at, in order, to learn this part. Some are worked out from others.
    pub fn clicks_for(&self, part: Part) -> Vec<Part> {
        let list = self.list.is_none().then_some(Part::Chat).into_iter();
        match part {
            Part::Unread => list.chain([part]).collect(),
            Part::Incoming | Part::Outgoing => list.chain([Part::Incoming, Part::Outgoing]).collect(),
            _ => vec![part],
        }
    }

    fn contacts(&self) -> &[String] {
        self.list.as_ref().map_or(&[], |list| &list.contacts)
    }

    fn messages(&self, outline: &Outline, ours: usize) -> Result<Learned, Puzzle> {
        // The page may have been drawn again since.
        let (before, words) = self.incoming.as_ref().ok_or(Puzzle::OtherChat)?;
        let shape =
            |outline: &Outline, at| outline.chain(at).map(|it| outline.node(it).tag.clone()).collect::<Vec<_>>();
        let is_same = |&at: &usize| {
            at != ours && outline.text_of(at) == before.text_of(*words) && shape(outline, at) == shape(before, *words)
        };
        let same = outline.visible(outline.all()).filter(is_same);
        let theirs = same.min_by_key(|at| at.abs_diff(*words)).ok_or(Puzzle::OtherChat)?;

        let Messages { incoming, outgoing, text, list } = Messages::find(outline, self.contacts(), theirs, ours)?;
        let text = text.iter().map(Selector::to_string).collect::<Vec<_>>().join(", ");
        let mut learned = vec![("incoming", incoming.to_string()), ("outgoing", outgoing.to_string()), ("text", text)];
        learned.extend(self.title_of(outline, list).map(|title| ("title", title.to_string())));
        Ok(learned)
    }

    /// The contact's name that is nearest to the messages, and is neither among them nor in the list of chats.
    fn title_of(&self, outline: &Outline, messages: usize) -> Option<Selector> {
        let list = self.list.as_ref()?;
        let names = list.names(outline);
        let is_apart = |at: usize| outline.chain(at).all(|it| it != messages && !list.rows.matches(outline, it));
        let titles = outline.visible(outline.all()).filter(|&at| outline.node(at).has_text());
        let titles = titles.filter(|&at| names.contains(&outline.text_of(at)) && is_apart(at));
        let title = titles.max_by_key(|&at| (outline.depth(outline.common_ancestor(at, messages)), at < messages))?;
        self.single(outline, title).ok()
    }

    /// For something that a chat has once. Other chats' windows may have their own.
    fn single(&self, outline: &Outline, target: usize) -> Result<Selector, Puzzle> {
        let is_in_other_window = |at: usize| {
            outline.are_kin(at, target)
                && outline.node(at).classes().next() == outline.node(target).classes().next()
                && outline.depth(target) - outline.depth(outline.common_ancestor(at, target)) > 2
        };
        let is_right = |selector: &Selector| {
            selector.all_in(outline, outline.all()).into_iter().all(|at| at == target || is_in_other_window(at))
        };
        SelectorSearch { outline, contacts: self.contacts(), target, scope: None }
            .best(&is_right)
            .ok_or(Puzzle::Featureless)
    }

    fn sign_of_group(&self, outline: &Outline, pointed: usize) -> Result<Selector, Puzzle> {
        // Where no person's chat has been seen, the sign must at least be the only one of its kind.
        let is_right = |selector: &Selector| match &self.incoming {
            Some((persons_chat, _)) => selector.all_in(persons_chat, persons_chat.all()).is_empty(),
            None => selector.all_in(outline, outline.all()).len() == 1,
        };
        let search =
            |target| SelectorSearch { outline, contacts: self.contacts(), target, scope: None }.best(&is_right);
        outline.chain(pointed).take(3).find_map(search).ok_or(Puzzle::AlsoInPersonsChat)
    }
}

fn composer_at(outline: &Outline, pointed: usize) -> Result<usize, Puzzle> {
    let is_box = |&at: &usize| {
        let node = outline.node(at);
        let is_line = node.tag == "input" && matches!(node.attribute("type"), None | Some("text"));
        is_line || node.tag == "textarea" || node.attribute("contenteditable").is_some_and(|it| it != "false")
    };
    // A placeholder or a frame may lie over the box.
    let nearby =
        || outline.chain(pointed).take(3).find_map(|around| outline.visible(outline.subtree(around)).find(is_box));
    outline.chain(pointed).find(is_box).or_else(nearby).ok_or(Puzzle::NotABox)
}

/// An element's descendants.
fn inside(outline: &Outline, at: usize) -> Range<usize> {
    at + 1..outline.subtree(at).end
}
