//! One chat of a messenger's export, and the contact that it is filed under.

use super::{Choices, ImportError, ImportedContact};
use crate::json::Value;
use crate::memory::{Message, Speaker};
use crate::rules::import::PLACEHOLDER;
use crate::text::{self, Phrases};
use crate::time::Millis;

/// No placeholder has more bytes.
const LONGEST_PLACEHOLDER: usize = 120;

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
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub struct Person {
    pub name: String,
    /// Empty where the messenger has none.
    pub id: String,
}

#[derive(Debug)]
pub struct Line {
    /// A place in [`Thread::people`].
    person: usize,
    text: String,
    timestamp: Millis,
}

impl Thread {
    /// Notes the speaker, and keeps the text if a person typed it.
    pub fn push(&mut self, name: &str, id: &str, text: &str, timestamp: Millis) {
        let (person, text) = (self.place_of(name, id), text.trim());
        let is_placeholder = text.len() <= LONGEST_PLACEHOLDER && Phrases::of(text).has(PLACEHOLDER);
        if !text.is_empty() && !is_placeholder {
            self.lines.push(Line { person, text: text.into(), timestamp });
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
            (None, None) => (self.people.len() == 1 && !self.title.is_empty()).then_some(0),
        })
    }

    /// `name` replaces the one that the file gives.
    fn into_contact(self, choices: &Choices, name: Option<&str>) -> Result<ImportedContact, ImportError> {
        let owner = self.owner(choices).ok_or_else(|| ImportError::WhoIsOwner(self.names()))?;
        if name.is_none() && !self.is_between_two() {
            return Err(ImportError::Group(self.names()));
        }
        let other = self.people.get(usize::from(owner == 0)).map(|person| person.name.as_str());
        let id = name.or(other).unwrap_or(&self.title).to_owned();
        if id.is_empty() {
            return Err(ImportError::UnnamedChat);
        }
        // What the rest of a group said must not pass for this member's words.
        let member = self.find(name).or_else(|| self.find_by_first_name(name?));
        let member = member.filter(|&member| member != owner);
        let mut messages = Vec::with_capacity(self.lines.len());
        for Line { person, text, timestamp } in self.lines {
            if person == owner {
                messages.push(Message { text, from: Speaker::Me, timestamp });
            } else if member.is_none_or(|member| member == person) {
                messages.push(Message { text, from: Speaker::Them, timestamp });
            }
        }
        Ok(ImportedContact { id, messages, records: Value::Null })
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

    let (mut contacts, mut names) = (Vec::new(), Vec::new());
    for thread in threads {
        let mut filed = thread.into_contact(choices, contact)?;
        // Two people of one name keep a memory each.
        let namesakes = names.iter().filter(|name| **name == filed.id).count();
        names.push(filed.id.clone());
        if namesakes > 0 {
            filed.id += &format!(" ({})", namesakes + 1);
        }
        contacts.push(filed);
    }
    Ok(contacts)
}

fn is_same_name(one: &str, other: &str) -> bool {
    text::normalize(&text::one_line(one)) == text::normalize(&text::one_line(other))
}
