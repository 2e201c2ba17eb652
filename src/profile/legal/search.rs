//! The requests to legislation.gov.uk and Find Case Law, and what their answers mean.

use crate::json::{Value, object};
use crate::llm::http::percent_encode;
use crate::profile::cases::Source;
use crate::rules::legal as rules;
use crate::text::{self, Phrases};
use roxmltree::{Document, NS_XML_URI, Node};

const MAX_RESULTS: usize = 4;
const MAX_FIELD: usize = 200;
const MAX_URL: usize = 300;

#[derive(Clone, Copy, Debug, Default)]
pub struct SearchSettings<'a> {
    pub enabled: bool,
    pub legislation_url: &'a str,
    pub case_law_url: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    Legislation,
    CaseLaw,
}

/// A search that is ready to be sent, as a GET.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub url: String,
    service: Service,
}

impl Search {
    pub(super) fn new(service: Service, query: &str, settings: &SearchSettings) -> Result<Self, String> {
        if !settings.enabled {
            return Err("Legal search is turned off. Do not say that you looked.".into());
        }
        let query = text::one_line(query);
        if query.is_empty() {
            return Err("The query is blank. Give a few keywords.".into());
        }
        let (base, path, options) = match service {
            // A feed is in order of date unless told otherwise, which buries a named Act under those that amend it.
            Service::Legislation if Phrases::of(&query).has(rules::NAMED_STATUTE) => {
                (settings.legislation_url, "primary+secondary/data.feed?title", "sort=relevance&results-count")
            }
            Service::Legislation => (settings.legislation_url, "primary+secondary/data.feed?text", "results-count"),
            Service::CaseLaw => (settings.case_law_url, "atom.xml?query", "order=relevance&per_page"),
        };
        let url = format!("{}/{path}={}&{options}={MAX_RESULTS}", base.trim_end_matches('/'), percent_encode(&query));
        Ok(Self { url, service })
    }

    /// An earlier version of Find Case Law's feed refuses that order with status 400, and can only give the newest.
    pub fn by_date(&self) -> Option<String> {
        (self.service == Service::CaseLaw).then(|| self.url.replace("&order=relevance&", "&"))
    }

    /// The result for the model, and the sources in it. Status 0 stands for a request that got no response.
    pub fn read(&self, status: u16, body: &str) -> Result<(Value, Vec<Source>), String> {
        let failure = |what: &str| {
            let name = if self.service == Service::CaseLaw { "Find Case Law" } else { "legislation.gov.uk" };
            format!("{name} {what}. Say that you could not look this up.")
        };
        let is_feed = |document: &Document| document.root_element().has_tag_name("feed");
        let feed = match (status, self.service) {
            (0, _) => Err(failure("could not be reached, or the page blocked the request")),
            (429, _) => Err(failure("has rate-limited the searches for a few minutes")),
            (403, Service::Legislation) => Err(failure("has blocked or rate-limited the searches")),
            (200..=299 | 401 | 403, _) => {
                let feed = Document::parse(body.trim_start()).ok().filter(is_feed);
                feed.ok_or_else(|| failure("blocked the search: it sent no complete feed"))
            }
            _ => Err(failure(&format!("answered with HTTP {status}"))),
        }?;
        let (mut results, mut sources) = (Vec::new(), Vec::new());
        let entries = children(feed.root_element(), "entry");
        for (entry, source) in entries.filter_map(|entry| Some((entry, self.source(entry)?))).take(MAX_RESULTS) {
            let about = match self.service {
                Service::Legislation => ("summary", field(entry, "summary").into()),
                Service::CaseLaw => ("court", field(entry, "author").into()),
            };
            let Source { title, citation, url, .. } = source.clone();
            results.push(object([("title", title.into()), ("citation", citation.into()), about, ("url", url.into())]));
            sources.push(source);
        }
        Ok((object([("results", results.into())]), sources))
    }

    fn source(&self, entry: Node) -> Option<Source> {
        let is_page = |link: &Node| {
            let is = |name, usual| link.attribute(name).is_none_or(|value| value == usual);
            is("rel", "alternate") && is("type", "text/html")
        };
        let link = children(entry, "link").find(is_page).and_then(|link| link.attribute("href"));
        let url = link.map_or_else(|| field(entry, "id"), String::from);
        let is_plain =
            url.len() <= MAX_URL && url.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>\"".contains(&byte));
        let (citation, licence) = match self.service {
            Service::Legislation => {
                (chapter(entry), "public sector information licensed under the Open Government Licence v3.0")
            }
            Service::CaseLaw => (neutral_citation(entry), "information licensed under the Open Justice Licence"),
        };
        let citation = text::clip(&citation.unwrap_or_default(), MAX_FIELD).into();
        let source =
            Source { title: field(entry, "title"), url, citation, attribution: format!("Contains {licence}.") };
        let is_web = source.url.starts_with("https://") || source.url.starts_with("http://");
        (is_web && is_plain && !source.title.is_empty()).then_some(source)
    }
}

/// Namespaces are ignored.
fn children<'a, 'input>(node: Node<'a, 'input>, name: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn field(entry: Node, name: &'static str) -> String {
    children(entry, name).next().map(text_of).unwrap_or_default()
}

/// On one line, without markup, and without its Welsh where it has English too.
fn text_of(node: Node) -> String {
    let is_english = |it: &Node| it.attribute((NS_XML_URI, "lang")).is_some_and(|tag| tag.starts_with("en"));
    let part = node.descendants().find(is_english).unwrap_or(node);
    let text: String = part.descendants().filter(Node::is_text).filter_map(|it| it.text()).collect();
    let text = if node.attribute("type") == Some("html") { text::without_tags(&text) } else { text };
    text::clip(&text::one_line(&text), MAX_FIELD).into()
}

fn chapter(entry: Node) -> Option<String> {
    let value = |name| children(entry, name).next()?.attribute("Value");
    // Each legislature numbers its Acts in a series of its own.
    let series = match value("DocumentMainType").unwrap_or_default() {
        "UnitedKingdomPublicGeneralAct" | "NorthernIrelandAct" | "NorthernIrelandParliamentAct" => "c.",
        "ScottishAct" => "asp",
        "WelshNationalAssemblyAct" => "anaw",
        "WelshParliamentAct" => "asc",
        "WelshAssemblyMeasure" => "nawm",
        _ => "No.",
    };
    Some(format!("{} {series} {}", value("Year")?, value("Number")?))
}

fn neutral_citation(entry: Node) -> Option<String> {
    children(entry, "identifier").find(|it| it.attribute("type") == Some("ukncn")).map(text_of)
}
