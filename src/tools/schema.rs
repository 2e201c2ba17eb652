//! The part of JSON Schema that describes arguments. `docs/reference/tools.md` lists the keywords.

use super::spelled_alike;
use crate::json::{Lookup, Map, Value};
use crate::text;
use thiserror::Error;

/// Whether a regular expression, the first argument, matches somewhere in a text.
pub type Matcher<'a> = &'a dyn Fn(&str, &str) -> bool;

const MAX_DEPTH: usize = 64;
/// References and alternatives can multiply the work without end, so it is counted.
const MAX_STEPS: usize = 50_000;
const MAX_FAULTS: usize = 5;

const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "object", "array", "null"];
const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// A keyword, the type that it applies to, its wording, and whether a size keeps to the limit.
type Bound = (&'static str, &'static str, &'static str, fn(f64, f64) -> bool);
const BOUNDS: [Bound; 11] = [
    ("minimum", "number", "at least", at_least),
    ("maximum", "number", "at most", at_most),
    ("exclusiveMinimum", "number", "more than", |size, limit| size > limit),
    ("exclusiveMaximum", "number", "less than", |size, limit| size < limit),
    ("multipleOf", "number", "a multiple of", |size, step| (size / step - (size / step).round()).abs() < 1e-9),
    ("minLength", "string", "of a length of at least", at_least),
    ("maxLength", "string", "of a length of at most", at_most),
    ("minItems", "array", "of a length of at least", at_least),
    ("maxItems", "array", "of a length of at most", at_most),
    ("minProperties", "object", "of a size of at least", at_least),
    ("maxProperties", "object", "of a size of at most", at_most),
];

fn at_least(size: f64, limit: f64) -> bool {
    size >= limit
}

fn at_most(size: f64, limit: f64) -> bool {
    size <= limit
}

#[derive(Debug, Error, PartialEq)]
pub enum SchemaError {
    #[error("the schema is nested too deeply")]
    TooDeep,
    #[error("{0} is not a schema")]
    NotASchema(Box<Value>),
    #[error("\"{0}\" cannot be {1}")]
    BadKeyword(String, Box<Value>),
}

/// How a value fails its schema.
#[derive(Debug, Error, PartialEq)]
pub enum Mismatch {
    #[error("the arguments are too large or too deeply nested")]
    TooLarge,
    #[error("{path} is required")]
    Missing { path: String },
    #[error("{} must be {demand}", if path.is_empty() { "the arguments" } else { path })]
    Unmet { path: String, demand: String },
}

pub fn listed(faults: &[Mismatch], joint: &str) -> String {
    faults.iter().map(Mismatch::to_string).collect::<Vec<_>>().join(joint)
}

/// Finds the mistakes in a schema that would otherwise show only once a model calls the tool.
pub fn validate(root: &Value) -> Result<(), SchemaError> {
    validate_part(root, root, 0)
}

fn validate_part(root: &Value, schema: &Value, depth: usize) -> Result<(), SchemaError> {
    let fields = match schema {
        _ if depth > MAX_DEPTH => return Err(SchemaError::TooDeep),
        Value::Bool(_) => return Ok(()),
        Value::Object(fields) => fields,
        other => return Err(SchemaError::NotASchema(other.clone().into())),
    };
    for (keyword, value) in fields {
        let mut parts = Vec::new();
        let valid = match keyword.as_str() {
            "type" => one_or_many(value).iter().all(|kind| TYPES.iter().any(|known| kind == known)),
            "required" => value.as_array().is_some_and(|names| names.iter().all(Value::is_string)),
            "enum" => value.as_array().is_some_and(|choices| !choices.is_empty()),
            "pattern" => value.is_string(),
            "$ref" => resolve(root, value).is_some(),
            "properties" | "patternProperties" | "$defs" | "definitions" => {
                parts.extend(value.as_object().into_iter().flat_map(Map::values));
                value.is_object()
            }
            "items" | "prefixItems" | "additionalProperties" | "not" | "allOf" | "anyOf" | "oneOf" => {
                parts.extend(one_or_many(value));
                value.is_array() || !COMBINATORS.contains(&keyword.as_str())
            }
            _ => value.is_number() || BOUNDS.iter().all(|bound| bound.0 != keyword),
        };
        if !valid {
            return Err(SchemaError::BadKeyword(keyword.clone(), value.clone().into()));
        }
        parts.into_iter().try_for_each(|part| validate_part(root, part, depth + 1))?;
    }
    Ok(())
}

/// What is wrong with the value. On the way it respells keys as the schema has them, and drops optional nulls.
pub fn check(root: &Value, value: &mut Value, matches: Matcher) -> Vec<Mismatch> {
    let mut checker = SchemaCheck { root, matches, steps: 0, depth: 0 };
    let mut faults = checker.check(root, value, "");
    if checker.steps > MAX_STEPS {
        return vec![Mismatch::TooLarge];
    }
    faults.truncate(MAX_FAULTS);
    faults
}

struct SchemaCheck<'a> {
    root: &'a Value,
    matches: Matcher<'a>,
    steps: usize,
    depth: usize,
}

impl SchemaCheck<'_> {
    fn check(&mut self, schema: &Value, value: &mut Value, path: &str) -> Vec<Mismatch> {
        self.steps += if self.depth > MAX_DEPTH { MAX_STEPS } else { 1 };
        if self.steps > MAX_STEPS {
            return Vec::new();
        }
        self.depth += 1;
        let mut faults = Vec::new();
        match value {
            Value::Object(fields) => self.check_fields(schema, fields, path, &mut faults),
            Value::Array(items) => self.check_items(schema, items, path, &mut faults),
            _ => {}
        }
        for part in resolve(self.root, schema.at("$ref")).into_iter().chain(schema.list("allOf")) {
            faults.append(&mut self.check(part, value, path));
        }
        let unmet = self.unmet(schema, value).or_else(|| self.unmet_choice(schema, value, path));
        faults.extend(unmet.map(|demand| Mismatch::Unmet { path: path.into(), demand }));
        self.depth -= 1;
        faults
    }

    /// The first demand on the value itself that it does not meet.
    fn unmet(&self, schema: &Value, value: &Value) -> Option<String> {
        let (kind, size) = match value {
            Value::Null => ("null", 0.0),
            Value::Bool(_) => ("boolean", 0.0),
            Value::Number(number) => ("number", number.as_f64().unwrap_or_default()),
            Value::String(text) => ("string", text.chars().count() as f64),
            Value::Array(items) => ("array", items.len() as f64),
            Value::Object(fields) => ("object", fields.len() as f64),
        };
        if schema == false {
            return Some("left out".into());
        }
        let is_kind =
            |wanted: &Value| wanted == kind || (wanted == "integer" && kind == "number" && size.fract() == 0.0);
        if let Some(wanted) = schema.get("type").filter(|wanted| !one_or_many(wanted).iter().any(is_kind)) {
            return Some(format!("of type {wanted}, not {kind}"));
        }
        if let Some(choices) = schema.get("enum").filter(|all| !one_or_many(all).iter().any(|one| same(one, value))) {
            return Some(format!("one of {choices}"));
        }
        if let Some(constant) = schema.get("const").filter(|constant| !same(constant, value)) {
            return Some(constant.to_string());
        }
        if let (Some(pattern), Some(text)) = (schema.at("pattern").as_str(), value.as_str())
            && !(self.matches)(pattern, text)
        {
            return Some(format!("a match for /{pattern}/"));
        }
        if schema.at("uniqueItems") == true && value.as_array().is_some_and(|items| has_repeats(items)) {
            return Some("free of repeats".into());
        }
        BOUNDS.iter().find_map(|&(keyword, applies_to, wording, keeps)| {
            let limit = schema.at(keyword);
            (applies_to == kind && !keeps(size, limit.as_f64()?)).then(|| format!("{wording} {limit}"))
        })
    }

    fn unmet_choice(&mut self, schema: &Value, value: &mut Value, path: &str) -> Option<String> {
        for keyword in ["anyOf", "oneOf"] {
            let (mut fits, mut faults) = (Vec::new(), Vec::new());
            for option in schema.list(keyword) {
                // Checking mends the value, and only the option that fits may do that.
                let mut mended = value.clone();
                match self.check(option, &mut mended, path).into_iter().next() {
                    Some(fault) => faults.push(fault),
                    None => fits.push(mended),
                }
            }
            if keyword == "oneOf" && fits.len() > 1 {
                return Some("of exactly one of the allowed forms".into());
            }
            match fits.into_iter().next() {
                Some(mended) => *value = mended,
                None if faults.is_empty() => {}
                None => return Some(format!("of an allowed form ({})", text::clip(&listed(&faults, ", or "), 300))),
            }
        }
        let banned = schema.get("not")?;
        self.check(banned, &mut value.clone(), path).is_empty().then(|| format!("anything but {banned}"))
    }

    fn check_items(&mut self, schema: &Value, items: &mut [Value], path: &str, faults: &mut Vec<Mismatch>) {
        let leading = schema.list(if schema.at("items").is_array() { "items" } else { "prefixItems" });
        for (index, item) in items.iter_mut().enumerate() {
            let part = leading.get(index).unwrap_or(schema.at("items"));
            faults.append(&mut self.check(part, item, &format!("{path}[{index}]")));
        }
    }

    fn check_fields(
        &mut self,
        schema: &Value,
        fields: &mut Map<String, Value>,
        path: &str,
        faults: &mut Vec<Mismatch>,
    ) {
        let (properties, required) = (schema.at("properties"), schema.list("required"));
        let path_of = |key: &str| format!("{path}{}{}", if path.is_empty() { "" } else { "." }, text::clip(key, 60));
        for (mut key, mut value) in std::mem::take(fields) {
            if properties.get(&key).is_none()
                && let Some((known, _)) = entries(properties).find(|(known, _)| spelled_alike(known, &key))
            {
                if fields.contains_key(known) {
                    continue;
                }
                key.clone_from(known);
            }
            let mut parts = Vec::from_iter(properties.get(&key));
            let patterned =
                entries(schema.at("patternProperties")).filter(|(pattern, _)| (self.matches)(pattern, &key));
            parts.extend(patterned.map(|(_, part)| part));
            if parts.is_empty() {
                parts.push(schema.at("additionalProperties"));
            }
            let before = faults.len();
            for part in parts {
                faults.append(&mut self.check(part, &mut value, &path_of(&key)));
            }
            // Models write null for an argument that they mean to leave out.
            if value.is_null() && faults.len() > before {
                faults.truncate(before);
            } else {
                fields.insert(key, value);
            }
        }
        let missing = required.iter().filter_map(Value::as_str).filter(|key| !fields.contains_key(*key));
        faults.extend(missing.map(|key| Mismatch::Missing { path: path_of(key) }));
    }
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn resolve<'a>(root: &'a Value, reference: &Value) -> Option<&'a Value> {
    root.pointer(reference.as_str()?.strip_prefix('#')?)
}

pub fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Equality under which 1 and 1.0 are one number.
fn same(a: &Value, b: &Value) -> bool {
    a == b || (a.is_number() && a.as_f64() == b.as_f64())
}

fn has_repeats(items: &[Value]) -> bool {
    let mut hashes: Vec<u64> = items.iter().map(|item| text::hash(&item.to_string())).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes.len() < items.len()
}
