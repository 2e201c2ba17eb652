//! Parts a model's text into the calls written in it and the prose around them.

use super::literal::{Reader, parse_arguments, strip_prefix};
use super::schema::{entries, one_or_many};
use super::{Tool, find, is_name_char, spelled_alike};
use crate::json::{self, Lookup, Map, Value};

/// Taking syntax out can join its neighbours into more. A text that needs more passes than this is given up.
const MAX_PASSES: usize = 4;

/// The opener and the closer of a call, in the chat templates of the common model families.
const CALLS: [(&str, &str); 12] = [
    ("[[call:", "]]"),
    ("[[ call:", "]]"),
    ("[[call ", "]]"),
    ("<tool_call>", "</tool_call>"),
    ("<tool_calls>", "</tool_calls>"),
    ("<function_call>", "</function_call>"),
    ("<functioncall>", "</functioncall>"),
    ("<|tool_call|>", "<|/tool_call|>"),
    ("<|tool_call_start|>", "<|tool_call_end|>"),
    ("<|python_tag|>", "<|eom_id|>"),
    ("[TOOL_CALLS]", "[/TOOL_CALLS]"),
    ("[TOOL_REQUEST]", "[END_TOOL_REQUEST]"),
];
const FUNCTION: (&str, &str) = ("<function=", "</function>");
/// Results, which a model makes up or copies from its prompt.
const RESULTS: [(&str, &str); 5] = [
    ("[[result:", "]]"),
    ("[[results:", "]]"),
    ("<tool_response>", "</tool_response>"),
    ("<tool_result>", "</tool_result>"),
    ("[TOOL_RESULTS]", "[/TOOL_RESULTS]"),
];

const NAME_KEYS: [&str; 5] = ["name", "tool", "tool_name", "function", "action"];
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "parameters", "args", "tool_input", "action_input"];
const WRAPPER_KEYS: [&str; 4] = ["tool_calls", "tool_call", "function_call", "function"];

/// A call as the model wrote it, not yet checked.
#[derive(Debug, PartialEq)]
pub struct Attempt {
    pub name: String,
    /// `None` when they could not be read.
    pub arguments: Option<Value>,
}

pub struct Recovered {
    pub attempts: Vec<Attempt>,
    /// The text itself where it had no tool syntax.
    pub prose: String,
}

pub fn recover(text: &str, tools: &[Tool]) -> Recovered {
    let mut recovered = Recovered { attempts: Vec::new(), prose: text.into() };
    for pass in 0..MAX_PASSES {
        let mut scanner = Scanner { reader: Reader::new(&recovered.prose), tools, attempts: Vec::new() };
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
    reader: Reader<'a>,
    tools: &'a [Tool],
    attempts: Vec<Attempt>,
}

impl Scanner<'_> {
    fn prose(&mut self) -> String {
        let mut prose = String::new();
        while let Some(first) = self.reader.rest.chars().next() {
            let start = self.reader.rest;
            self.reader.broken = false;
            let is_syntax = match first {
                '<' | '[' if self.marked(prose.is_empty() || prose.ends_with('\n')) => true,
                '{' | '[' => self.bare_value(),
                _ if is_name_char(first) => self.bare_call(),
                _ => false,
            };
            if self.reader.rest.len() == start.len() {
                self.reader.rest = start.get(first.len_utf8()..).unwrap_or_default();
            }
            if !is_syntax {
                prose.push_str(start.strip_suffix(self.reader.rest).unwrap_or_default());
            }
        }
        prose
    }

    /// Reads whatever starts with a marker.
    fn marked(&mut self, starts_line: bool) -> bool {
        if self.reader.eat(FUNCTION.0) {
            self.function();
        } else if let Some((_, closer)) = CALLS.iter().find(|(opener, _)| self.reader.eat(opener)) {
            self.marked_calls(closer);
        } else if let Some((_, closer)) = RESULTS.iter().find(|(opener, _)| self.reader.eat(opener)) {
            self.skip_result(closer);
        } else if starts_line && (self.reader.eat("[result:") || self.reader.eat("[results:")) {
            self.skip_result("]");
        } else {
            let mut closers = CALLS.iter().chain(&RESULTS).chain([&FUNCTION]).map(|(_, closer)| *closer);
            return closers.any(|closer| closer != "]]" && self.reader.eat(closer));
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
        let before = self.attempts.len();
        if self.reader.eat("```") {
            self.reader.eat("json");
        }
        if self.reader.eat(FUNCTION.0) {
            self.function();
        } else if self.reader.comes(&['{']) || self.list_of_objects_comes() {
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
        let mut ahead = Reader::new(self.reader.rest);
        ahead.eat("[") && ahead.eat("{")
    }

    /// `f(…)`, `f{…}`, `f[ARGS]{…}`, or `f` alone.
    fn named_call(&mut self, closer: &str) {
        let name = self.reader.word();
        self.reader.eat("[ARGS]");
        let arguments = if self.reader.eat("(") {
            self.reader.arguments()
        } else if self.reader.comes(&['{']) {
            self.reader.value()
        } else {
            self.reader.broken |= !self.reader.eat(closer);
            Value::Null
        };
        self.push(name, arguments);
    }

    /// What follows `<function=`: a name, then an object or `<parameter=key>value</parameter>` elements.
    fn function(&mut self) {
        let name = self.reader.word();
        self.reader.eat(">");
        let mut fields = Map::new();
        while self.reader.eat("<parameter=") {
            let (key, text) = (self.reader.until(">"), self.reader.until("</parameter>").trim());
            self.reader.broken |= self.reader.rest.is_empty();
            let mut known =
                find(self.tools, name).into_iter().flat_map(|tool| entries(tool.parameters.at("properties")));
            let is_text = known.any(|(known, schema)| spelled_alike(known, key) && schema.at("type") == "string");
            fields.insert(key.into(), json::parse(text).ok().filter(|_| !is_text).unwrap_or_else(|| text.into()));
        }
        let arguments = if self.reader.comes(&['{']) {
            self.reader.value()
        } else {
            self.reader.broken |= fields.is_empty() && !self.reader.comes(&['<']);
            Value::Object(fields)
        };
        self.push(name, arguments);
        if self.reader.broken {
            self.reader.until(FUNCTION.1);
        }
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
            let read = start.strip_suffix(self.reader.rest).unwrap_or_default();
            let mut brackets = read.match_indices(['<', '[']).filter_map(|(at, _)| start.get(at..));
            self.reader.rest = brackets.find(|rest| opens_marker(rest)).unwrap_or(self.reader.rest);
        }
        is_call
    }

    /// Reads a word, and says whether it began `f({…})` or `f(key=…)` for a tool on offer.
    fn bare_call(&mut self) -> bool {
        let name = self.reader.word();
        let Some(inside) = self.reader.rest.strip_prefix('(') else { return false };
        let mut ahead = Reader::new(inside);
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
                    let mut beside = Map::new();
                    for (key, value) in entries(item).filter(|(_, value)| *value != name) {
                        beside.insert(key.clone(), value.clone());
                    }
                    self.push(name, Value::Object(beside));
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
        self.attempts.push(Attempt { name: name.into(), arguments });
    }
}

fn opens_marker(text: &str) -> bool {
    let mut markers = CALLS.iter().chain(&RESULTS).chain([&FUNCTION]).flat_map(|(opener, closer)| [*opener, *closer]);
    markers.any(|marker| strip_prefix(text, marker).is_some())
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
