//! One chat of a messenger's export, and the contact that it is filed under.

use super::{Choices, ImportError, ImportedContact};
use crate::json::Value;
use crate::memory::{Message, Speaker};
use crate::rules::import::{ASSISTANT, PLACEHOLDER};
use crate::rules::notice::{MARKETPLACE, SPEAKS};
use crate::text::{self, Phrases};
use crate::time::Millis;
use std::collections::HashMap;

/// No placeholder has more bytes.
const LONGEST_PLACEHOLDER: usize = 120;
/// A marketplace's notice says what it is within so many.
const NOTICE_START: usize = 80;
/// What a chat is filed under where the file has no name for it, as when the account was deleted.
const UNNAMED: &str = "Unnamed chat";

#[derive(Debug, Default)]
pub struct Thread {
    /// The same in every part of a chat that is spread over several files.
    pub id: String,
    /// The other person's name, where the messenger gives it.
    pub title: String,
    pub is_group: bool,
    /// The messenger marks the owner's lines, and gives them no name.
    pub marks_owner: bool,
    pub people: Vec<Person>,
    pub lines: Vec<ImportedLine>,
}

#[derive(Debug)]
pub struct Person {
    pub name: String,
    /// Empty where the messenger has none.
    pub id: String,
}

#[derive(Debug)]
pub struct ImportedLine {
    /// A place in [`Thread::people`].
    person: usize,
    text: String,
    timestamp: Millis,
}

impl Thread {
    /// Notes the speaker, and keeps the text if a person typed it.
    pub fn push(&mut self, name: &str, id: &str, text: &str, timestamp: Millis) {
        if is_assistant(name) {
            return;
        }
        let (person, text) = (self.place_of(name, id), text.trim());
        let is_placeholder = text.len() <= LONGEST_PLACEHOLDER && Phrases::of(text).has(PLACEHOLDER);
        if !text.is_empty() && !is_placeholder && !is_marketplace_notice(name, text) {
            self.lines.push(ImportedLine { person, text: text.into(), timestamp });
        }
    }

    pub fn put_oldest_first(&mut self) {
        if self.lines.first().map(|line| line.timestamp) > self.lines.last().map(|line| line.timestamp) {
            self.lines.reverse();
        }
    }

    fn place_of(&mut self, name: &str, id: &str) -> usize {
        self.people.iter().position(|known| known.name == name && known.id == id).unwrap_or_else(|| {
            self.people.push(Person { name: name.into(), id: id.into() });
            self.people.len() - 1
        })
    }

    /// Takes in a part of the chat that is older than this one.
    fn join(&mut self, mut older: Self) {
        let places: Vec<_> = older.people.iter().map(|person| self.place_of(&person.name, &person.id)).collect();
        older.lines.iter_mut().for_each(|line| line.person = places.get(line.person).copied().unwrap_or_default());
        older.lines.append(&mut self.lines);
        self.lines = older.lines;
    }

    fn is_between_two(&self) -> bool {
        !self.is_group && self.people.len() <= 2
    }

    fn has_ids(&self) -> bool {
        !self.id.is_empty() && self.people.iter().all(|person| !person.id.is_empty())
    }

    fn find(&self, name: Option<&str>) -> Option<usize> {
        let name = name?;
        let exact = self.people.iter().position(|person| person.name == name);
        exact.or_else(|| self.people.iter().position(|person| is_same_name(&person.name, name)))
    }

    /// The one member of a group whose name starts so, since a host may know them by their first name.
    fn find_by_first_name(&self, name: &str) -> Option<usize> {
        let is_theirs = |person: &Person| person.name.split(' ').next().is_some_and(|first| is_same_name(first, name));
        let mut places = (0..self.people.len()).filter(|&at| self.people.get(at).is_some_and(is_theirs));
        places.next().filter(|_| places.next().is_none())
    }

    fn names(&self) -> Vec<String> {
        self.people.iter().map(|person| person.name.clone()).collect()
    }

    /// The owner's place among the people. It is past their end where the owner never speaks.
    fn owner(&self, choices: &Choices) -> Option<usize> {
        if self.marks_owner {
            return self.find(Some("")).or(Some(usize::MAX));
        }
        let by_id = self.people.iter().position(|person| !person.id.is_empty() && person.id == self.id);
        // Two people may have one name, and then only the id tells them apart.
        if let Some(other) = by_id.filter(|_| self.is_between_two()) {
            return Some(usize::from(other == 0));
        }
        let other = self.find(Some(&self.title)).or(self.find(choices.contact.as_deref()));
        self.find(choices.me.as_deref()).or(match (other.filter(|_| self.is_between_two()), &choices.me) {
            (Some(other), _) => Some(usize::from(other == 0)),
            (None, Some(_)) => (self.people.len() == 1).then_some(usize::MAX),
            (None, None) => (self.people.len() == 1 && (!self.title.is_empty() || self.has_ids())).then_some(0),
        })
    }

    /// The contact's id is empty where neither the owner nor the file names them.
    fn into_contact(self, choices: &Choices, likely_owner: &Choices) -> Result<ImportedContact, ImportError> {
        let name = choices.contact.as_deref();
        let owner = self.owner(choices).or_else(|| self.owner(likely_owner));
        let owner = owner.ok_or_else(|| ImportError::WhoIsOwner(self.names()))?;
        if name.is_none() && !self.is_between_two() {
            return Err(ImportError::Group(self.names()));
        }
        let other = self.people.get(usize::from(owner == 0)).map(|person| person.name.as_str());
        let id = name.or(other).unwrap_or(&self.title).to_owned();
        let source = (name.is_none() && self.has_ids()).then(|| (id.clone(), self.id.clone()));
        // What the rest of a group said must not pass for this member's words.
        let member = self.find(name).or_else(|| self.find_by_first_name(name?));
        let member = member.filter(|&member| member != owner);
        let mut messages = Vec::with_capacity(self.lines.len());
        for ImportedLine { person, text, timestamp } in self.lines {
            if person == owner {
                messages.push(Message { text, from: Speaker::Me, timestamp });
            } else if member.is_none_or(|member| member == person) {
                messages.push(Message { text, from: Speaker::Them, timestamp });
            }
        }
        Ok(ImportedContact { id, messages, records: Value::Null, source })
    }
}

/// Each chat as a contact. Of a file with several, groups are left out, and `contact` picks one.
pub fn contacts(parts: Vec<Thread>, choices: &Choices) -> Result<Vec<ImportedContact>, ImportError> {
    let mut threads: Vec<Thread> = Vec::new();
    for part in parts {
        match threads.iter_mut().find(|known| !part.id.is_empty() && known.id == part.id) {
            Some(known) => known.join(part),
            None => threads.push(part),
        }
    }
    threads.retain(|thread| !thread.lines.is_empty());
    let contact = choices.contact.as_deref();
    if threads.len() > 1 {
        let is_asked_for = |thread: &Thread, name: &str| {
            let speaks = thread.find(contact).is_some_and(|place| Some(place) != thread.owner(choices));
            is_same_name(&thread.title, name) || (thread.is_between_two() && speaks)
        };
        threads.retain(|thread| contact.map_or(thread.is_between_two(), |name| is_asked_for(thread, name)));
    }
    let Some(first) = threads.first() else {
        return Err(contact.map_or(ImportError::NoMessages, |name| ImportError::NoSuchChat(name.into())));
    };
    let allows_me = |it: &Thread| it.marks_owner || it.people.len() == 1 || it.find(choices.me.as_deref()).is_some();
    if choices.me.is_some() && !threads.iter().any(allows_me) {
        return Err(ImportError::WhoIsOwner(first.names()));
    }

    let likely_owner = Choices { me: choices.me.clone().or_else(|| common_speaker(&threads)), ..choices.clone() };
    let (is_alone, mut namesakes, mut contacts) = (threads.len() == 1, HashMap::new(), Vec::new());
    for thread in threads {
        let mut filed = thread.into_contact(choices, &likely_owner)?;
        if filed.id.is_empty() && is_alone {
            return Err(ImportError::UnnamedChat);
        } else if filed.id.is_empty() {
            filed.id = UNNAMED.into();
            filed.source = filed.source.map(|(_, id)| (UNNAMED.into(), id));
        }
        // Two people of one name keep a memory each.
        let number = namesakes.entry(filed.id.clone()).and_modify(|number| *number += 1).or_insert(1);
        filed.id = numbered(&filed.id, *number);
        contacts.push(filed);
    }
    Ok(contacts)
}

/// `Sam`, `Sam (2)`, and so on.
pub fn numbered(name: &str, number: usize) -> String {
    if number == 1 { name.into() } else { format!("{name} ({number})") }
}

/// The one person who speaks in more of the chats than anyone else. In an export of a whole account that is the owner.
fn common_speaker(threads: &[Thread]) -> Option<String> {
    let mut chats: HashMap<&str, usize> = HashMap::new();
    for person in threads.iter().flat_map(|thread| &thread.people).filter(|person| !person.name.is_empty()) {
        *chats.entry(&person.name).or_default() += 1;
    }
    let most = chats.values().copied().max().filter(|&most| most > 1)?;
    let mut leaders = chats.into_iter().filter(|(_, count)| *count == most);
    leaders.next().filter(|_| leaders.next().is_none()).map(|(name, _)| name.into())
}

/// The messenger's own AI, which anyone can call into a chat. It is neither side, and makes no group.
pub fn is_assistant(name: &str) -> bool {
    Phrases::of(name).has(ASSISTANT)
}

/// A marketplace writes its notices in the name of the buyer or the seller.
fn is_marketplace_notice(name: &str, text: &str) -> bool {
    let start = text::sentences(text::clip(text, NOTICE_START)).first().copied().unwrap_or_default();
    let tells_of_sale = |seller: &str| {
        let item = text.strip_prefix(seller).and_then(|rest| rest.strip_prefix(" sold "));
        item.is_some_and(|item| !item.starts_with(char::is_lowercase) && item.ends_with('.'))
    };
    let words = Phrases::of(start);
    [name, name.split(' ').next().unwrap_or_default(), "You"].into_iter().any(tells_of_sale)
        || words.has(MARKETPLACE) && !words.has(SPEAKS) && !start.contains('?')
}

fn is_same_name(one: &str, other: &str) -> bool {
    text::normalize(&text::one_line(one)) == text::normalize(&text::one_line(other))
}
