//! The requests to legislation.gov.uk and Find Case Law, and what their answers mean.

use crate::json::{Value, json};
use crate::llm::http::percent_encode;
use crate::profile::cases::Source;
use crate::rules::legal as rules;
use crate::settings::Settings;
use crate::text::{self, Phrases};
use roxmltree::{Document, NS_XML_URI, Node};
use thiserror::Error;

const MAX_RESULTS: usize = 4;
const MAX_FIELD: usize = 200;
const MAX_URL: usize = 300;

/// The model is shown these.
#[derive(Debug, Error, PartialEq)]
pub enum SearchError {
    #[error("Legal search is turned off. Do not say that you looked.")]
    Off,
    #[error("The query is blank. Give a few keywords.")]
    Blank,
    #[error("{service} {cause}. Say that you could not look this up.", service = .0.name(), cause = .1)]
    Failed(Service, FeedError),
}

#[derive(Debug, Error, PartialEq)]
pub enum FeedError {
    #[error("could not be reached, or the page blocked the request")]
    Unreachable,
    #[error("has rate-limited the searches for a few minutes")]
    RateLimited,
    #[error("has blocked or rate-limited the searches")]
    Forbidden,
    #[error("blocked the search: it sent no complete feed")]
    NoFeed,
    #[error("answered with HTTP {0}")]
    Status(u16),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    Legislation,
    CaseLaw,
}

impl Service {
    fn name(self) -> &'static str {
        if self == Self::CaseLaw { "Find Case Law" } else { "legislation.gov.uk" }
    }
}

/// A search that is ready to be sent, as a GET.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub url: String,
    service: Service,
}

impl Search {
    pub(super) fn new(service: Service, query: &str, settings: &Settings) -> Result<Self, SearchError> {
        if !settings.legal_search_enabled {
            return Err(SearchError::Off);
        }
        let query = text::one_line(query);
        if query.is_empty() {
            return Err(SearchError::Blank);
        }
        let (base, path, options) = match service {
            // A feed is in order of date unless told otherwise, which buries a named Act under those that amend it.
            Service::Legislation if Phrases::of(&query).has(rules::NAMED_STATUTE) => {
                (&settings.legislation_url, "primary+secondary/data.feed?title", "sort=relevance&results-count")
            }
            Service::Legislation => (&settings.legislation_url, "primary+secondary/data.feed?text", "results-count"),
            Service::CaseLaw => (&settings.case_law_url, "atom.xml?query", "order=relevance&per_page"),
        };
        let url = format!("{}/{path}={}&{options}={MAX_RESULTS}", base.trim_end_matches('/'), percent_encode(&query));
        Ok(Self { url, service })
    }

    /// Sends it, and gives what [`Self::read`] makes of the answer.
    pub async fn send(&self, get: impl AsyncFn(&str) -> (u16, String)) -> Result<(Value, Vec<Source>), SearchError> {
        let (mut status, mut body) = get(&self.url).await;
        // An earlier version of Find Case Law's feed refuses that order, and can only give the newest.
        if status == 400 && self.service == Service::CaseLaw {
            (status, body) = get(&self.url.replace("&order=relevance&", "&")).await;
        }
        self.read(status, &body)
    }

    /// The result for the model, and the sources in it. Status 0 stands for a request that got no response.
    pub fn read(&self, status: u16, body: &str) -> Result<(Value, Vec<Source>), SearchError> {
        let is_feed = |document: &Document| document.root_element().has_tag_name("feed");
        let feed = match (status, self.service) {
            (0, _) => Err(FeedError::Unreachable),
            (429, _) => Err(FeedError::RateLimited),
            (403, Service::Legislation) => Err(FeedError::Forbidden),
            (200..=299 | 401 | 403, _) => {
                Document::parse(body.trim_start()).ok().filter(is_feed).ok_or(FeedError::NoFeed)
            }
            _ => Err(FeedError::Status(status)),
        };
        let feed = feed.map_err(|cause| SearchError::Failed(self.service, cause))?;
        let (key, about) = if self.service == Service::CaseLaw { ("court", "author") } else { ("summary", "summary") };
        let found = |entry| {
            let it = self.source(entry)?;
            Some((json!({"title": it.title, "citation": it.citation, key: field(entry, about), "url": it.url}), it))
        };
        let (results, sources): (Vec<_>, _) =
            children(feed.root_element(), "entry").filter_map(found).take(MAX_RESULTS).unzip();
        Ok((json!({"results": results}), sources))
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
