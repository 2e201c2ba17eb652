//! Parts a model's text into the calls written in it and the prose around them.

use super::literal::{LiteralReader, parse_arguments};
use super::schema::{entries, one_or_many};
use super::syntax::{ARGUMENTS, Body, JOINTS, SYNTAXES, Syntax, after};
use super::{Tool, find, is_name_char, spelled_alike};
use crate::json::{self, Lookup, Map, Value};
use crate::text::read_part;

/// Taking syntax out can join its neighbours into more. A text that needs more passes than this is given up.
const MAX_PASSES: usize = 4;

const NAME_KEYS: [&str; 5] = ["name", "tool", "tool_name", "function", "action"];
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "parameters", "args", "tool_input", "action_input"];
const WRAPPER_KEYS: [&str; 4] = ["tool_calls", "tool_call", "function_call", "function"];

/// A call as the model wrote it, not yet checked.
#[derive(Debug, PartialEq)]
pub struct CallAttempt {
    pub name: String,
    /// `None` when they could not be read.
    pub arguments: Option<Value>,
}

pub struct Recovered {
    pub attempts: Vec<CallAttempt>,
    /// The text itself where it had no tool syntax.
    pub prose: String,
}

pub fn recover(text: &str, tools: &[Tool]) -> Recovered {
    let mut recovered = Recovered { attempts: Vec::new(), prose: text.into() };
    for pass in 0..MAX_PASSES {
        let mut scanner = Scanner { reader: LiteralReader::new(&recovered.prose), tools, attempts: Vec::new() };
        let prose = scanner.prose();
        if prose.len() == recovered.prose.len() {
            return recovered;
        }
        if pass == 0 {
            recovered.attempts = scanner.attempts;
        }
        recovered.prose = tidy(&prose);
    }
    Recovered { prose: String::new(), ..recovered }
}

struct Scanner<'a> {
    reader: LiteralReader<'a>,
    tools: &'a [Tool],
    attempts: Vec<CallAttempt>,
}

impl Scanner<'_> {
    fn prose(&mut self) -> String {
        let mut prose = String::new();
        while let Some(first) = self.reader.rest.chars().next() {
            let start = self.reader.rest;
            self.reader.broken = false;
            let is_syntax = match first {
                '<' | '[' | 'c' | 't' if self.marked(prose.is_empty() || prose.ends_with('\n')) => true,
                '{' | '[' => self.bare_value(),
                _ if is_name_char(first) => self.bare_call(),
                _ => false,
            };
            if self.reader.rest.len() == start.len() {
                self.reader.rest = start.get(first.len_utf8()..).unwrap_or_default();
            }
            if !is_syntax {
                prose.push_str(read_part(start, self.reader.rest));
            }
        }
        prose
    }

    /// Reads whatever starts with a marker.
    fn marked(&mut self, starts_line: bool) -> bool {
        match SYNTAXES.iter().find(|syntax| self.reader.eat(syntax.open)) {
            Some(Syntax { body: Body::Call, close, .. }) => self.marked_calls(close),
            Some(Syntax { body: Body::Element, close, .. }) => self.element(close),
            Some(Syntax { body: Body::Result, close, .. }) => self.skip_result(close),
            None if starts_line && (self.reader.eat("[result:") || self.reader.eat("[results:")) => {
                self.skip_result("]");
            }
            None => return SYNTAXES.iter().any(|syntax| syntax.close != "]]" && self.reader.eat(syntax.close)),
        }
        true
    }

    fn skip_result(&mut self, closer: &str) {
        if self.reader.comes(&['{', '[', '"']) {
            self.reader.value();
        }
        self.reader.until(closer);
    }

    fn marked_calls(&mut self, closer: &str) {
        // One marker may only wrap others.
        if SYNTAXES.iter().any(|syntax| after(self.reader.rest.trim_start(), syntax.open).is_some()) {
            return;
        }
        let before = self.attempts.len();
        if self.reader.eat("```") {
            self.reader.eat("json");
        }
        if self.reader.comes(&['{']) || self.list_of_objects_comes() {
            let value = self.reader.value();
            self.collect(&value, true);
        } else {
            let listed = self.reader.eat("[");
            self.named_call(closer);
            while listed && !self.reader.broken && self.reader.eat(",") {
                self.named_call(closer);
            }
        }
        if self.attempts.len() == before {
            self.reader.broken = true;
            self.push("", Value::Null);
        }
        if self.reader.broken {
            self.reader.until(closer);
        } else {
            while ["```", ")", "}", "]", ";"].iter().any(|leftover| self.reader.eat(leftover)) {}
        }
    }

    fn list_of_objects_comes(&self) -> bool {
        let mut ahead = LiteralReader::new(self.reader.rest);
        ahead.eat("[") && ahead.eat("{")
    }

    /// `f(…)`, `f{…}`, `f` with elements, or `f` alone, with whatever the family puts around the name.
    fn named_call(&mut self, closer: &str) {
        self.reader.eat("function<|tool_sep|>");
        self.reader.takes_bare_strings = self.reader.eat("call:");
        let name = self.reader.word();
        // Kimi numbers its calls, as in `functions.f:0`.
        if let Some(numbered) = self.reader.rest.strip_prefix(':') {
            self.reader.rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        while JOINTS.iter().any(|joint| self.reader.eat(joint)) {}
        let arguments = if self.reader.eat("(") { self.reader.arguments() } else { self.arguments(name, closer) };
        self.reader.takes_bare_strings = false;
        self.push(name, arguments);
    }

    /// What follows `<function=` or `<invoke name=`.
    fn element(&mut self, closer: &str) {
        let name = bare_name(self.reader.rest);
        self.reader.eat("\"");
        self.reader.eat("'");
        self.reader.word();
        while ["\"", "'", ">"].iter().any(|leftover| self.reader.eat(leftover)) {}
        let arguments = self.arguments(name, closer);
        self.push(name, arguments);
        if self.reader.broken {
            self.reader.until(closer);
        }
    }

    /// An object, or one element for each argument. An element's text is JSON unless the tool wants a string there.
    fn arguments(&mut self, name: &str, closer: &str) -> Value {
        if self.reader.comes(&['{']) {
            return self.reader.value();
        }
        let mut fields = Map::new();
        while let Some([_, between, end]) = ARGUMENTS.iter().find(|[start, ..]| self.reader.eat(start)) {
            let (key, text) = (bare_name(self.reader.until(between)), self.reader.until(end).trim());
            self.reader.broken |= self.reader.rest.is_empty();
            let mut known =
                find(self.tools, name).into_iter().flat_map(|tool| entries(tool.parameters.at("properties")));
            let is_text = known.any(|(known, schema)| spelled_alike(known, key) && schema.at("type") == "string");
            fields.insert(key.into(), json::parse(text).ok().filter(|_| !is_text).unwrap_or_else(|| text.into()));
        }
        self.reader.broken |= fields.is_empty() && !self.reader.eat(closer) && !self.reader.eat("</tool_call>");
        Value::Object(fields)
    }

    /// Reads an object, or a list of them, and says whether it was a call.
    fn bare_value(&mut self) -> bool {
        let start = self.reader.rest;
        if start.starts_with('[') && !self.list_of_objects_comes() {
            return false;
        }
        let (before, value) = (self.attempts.len(), self.reader.value());
        self.collect(&value, false);
        let is_call = self.attempts.len() > before;
        if is_call && self.reader.broken {
            self.reader.until("\n\n");
        } else if !is_call {
            // Prose such as `{it's` opens a string, which must not hide a marker further on.
            let read = read_part(start, self.reader.rest);
            let mut brackets = read.match_indices(['<', '[']).filter_map(|(at, _)| start.get(at..));
            self.reader.rest = brackets.find(|rest| opens_marker(rest)).unwrap_or(self.reader.rest);
        }
        is_call
    }

    /// Reads a word, and says whether it began `f({…})`, `f(key=…)` or `call:f{…}` for a tool on offer.
    fn bare_call(&mut self) -> bool {
        let mut ahead = LiteralReader::new(self.reader.rest);
        if ahead.eat("call:") && find(self.tools, ahead.word()).is_some() && ahead.comes(&['{']) {
            self.named_call("\n");
            return true;
        }
        let name = self.reader.word();
        let Some(inside) = self.reader.rest.strip_prefix('(') else { return false };
        let mut ahead = LiteralReader::new(inside);
        let has_arguments = ahead.comes(&['{', ')']) || (!ahead.word().is_empty() && ahead.comes(&['=', ':']));
        if !has_arguments || find(self.tools, name).is_none() {
            return false;
        }
        self.reader.rest = inside;
        let arguments = self.reader.arguments();
        self.push(name, arguments);
        if self.reader.broken {
            self.reader.until("\n");
        }
        true
    }

    /// Notes the calls in a value. With no marker around it, a name alone counts only if a tool has it.
    fn collect(&mut self, value: &Value, marked: bool) {
        for item in one_or_many(value) {
            if let Some(inner) = WRAPPER_KEYS.iter().map(|key| item.at(key)).find(|v| v.is_object() || v.is_array()) {
                self.collect(inner, true);
                continue;
            }
            let Some(name) = NAME_KEYS.iter().find_map(|key| item.at(key).as_str()) else { continue };
            let tool = find(self.tools, name);
            match ARGUMENT_KEYS.iter().find_map(|key| item.get(key)) {
                Some(arguments) if marked || !name.contains(' ') => self.push(name, arguments.clone()),
                None if marked || tool.is_some() => {
                    let beside = entries(item).filter(|(_, value)| *value != name);
                    self.push(name, beside.map(|(key, value)| (key, value.clone())).collect());
                }
                _ => {}
            }
        }
    }

    fn push(&mut self, name: &str, arguments: Value) {
        let arguments = match arguments {
            _ if self.reader.broken => None,
            Value::Null => parse_arguments(""),
            Value::String(text) => parse_arguments(&text),
            value => Some(value),
        };
        self.attempts.push(CallAttempt { name: name.into(), arguments });
    }
}

fn opens_marker(text: &str) -> bool {
    SYNTAXES.iter().any(|syntax| after(text, syntax.open).or_else(|| after(text, syntax.close)).is_some())
}

/// The name at the start of `city>`, `"city" string="true"` or `city</arg_key>`.
fn bare_name(text: &str) -> &str {
    text.trim_start_matches(['"', '\'', ' ']).split(['"', '\'', '<', '>', '{', '\n']).next().unwrap_or_default().trim()
}

/// Clears away the code fences and the gaps that the syntax leaves behind.
fn tidy(prose: &str) -> String {
    let mut kept = String::new();
    for (index, piece) in prose.split("```").enumerate() {
        let is_empty =
            || piece.trim_start_matches(is_name_char).chars().all(|c| c.is_whitespace() || ",;[]".contains(c));
        if index % 2 == 0 {
            kept.push_str(piece);
        } else if !is_empty() {
            kept.extend(["```", piece, "```"]);
        }
    }
    let is_debris = |line: &str| line.chars().all(|c| c.is_whitespace() || ",;[]`".contains(c)) && line.trim() != "```";
    let lines: Vec<_> = kept.lines().filter(|line| !is_debris(line)).map(str::trim_end).collect();
    lines.join("\n").trim().replace("  ", " ")
}
