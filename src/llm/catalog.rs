//! The models that a server has, which of them are loaded, and which would take a chat off this machine.

use crate::json::{Lookup, Value};
use crate::rules::servers::NOT_FOR_CHAT;
use crate::text::Phrases;

const MAX_MODELS: usize = 200;
/// The name under which mlx_lm serves the model that it was started with.
pub const MLX_DEFAULT: &str = "default_model";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Software {
    LlamaCpp,
    Ollama,
    LmStudio,
    Mlx,
    #[default]
    Unknown,
}

impl Software {
    pub fn usually_on(port: &str) -> Self {
        match port {
            "8080" | "9931" => Self::LlamaCpp,
            "11434" => Self::Ollama,
            "1234" => Self::LmStudio,
            _ => Self::Unknown,
        }
    }

    /// Told from the entries of `/v1/models`. mlx_lm lists repositories and folders, with a date and no owner.
    fn listing(entries: &[Value]) -> Self {
        let is_like_mlx = |entry: &Value| entry.text("id").contains('/') && entry.at("created").is_number();
        match entries.first().map(|entry| entry.text("owned_by")) {
            Some("llamacpp") => Self::LlamaCpp,
            Some("library") => Self::Ollama,
            Some("organization_owner") => Self::LmStudio,
            Some("") if entries.iter().all(is_like_mlx) => Self::Mlx,
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub software: Software,
    /// The ones that can chat.
    pub models: Vec<String>,
    /// Those in memory, on a server that loads models on demand and says which it has loaded.
    pub loaded: Option<Vec<String>>,
    /// Those that Ollama forwards to another host, once the server has been asked.
    pub forwarded: Option<Vec<String>>,
    /// The server answers whatever name it is asked for, or knows names that it does not list.
    pub takes_unlisted: bool,
    /// Context sizes, as far as they were told.
    contexts: Vec<(String, usize)>,
}

impl Catalog {
    /// Starts afresh from the entries of `/v1/models`.
    pub fn read_listing(&mut self, entries: &[Value]) {
        self.software = Software::listing(entries);
        (self.models, self.loaded, self.contexts) = (Vec::new(), None, Vec::new());
        for entry in entries.iter().take(MAX_MODELS) {
            let id = entry.text("id");
            if !id.is_empty() && !Phrases::of(&format!("{id} {}", entry.text("type"))).has(NOT_FOR_CHAT) {
                self.models.push(id.into());
                self.note_context(
                    id,
                    [entry.at("meta").at("n_ctx"), entry.at("max_model_len"), entry.at("context_length")],
                );
            }
            // Only llama.cpp's router gives a status.
            if let Some(status) = entry.at("status").at("value").as_str() {
                let loaded = self.loaded.get_or_insert_default();
                match status {
                    "loaded" => loaded.insert(0, id.into()),
                    "loading" | "sleeping" => loaded.push(id.into()),
                    _ => {}
                }
            }
        }
        let has_one_model = |entry: &Value| matches!(entry.text("owned_by"), "llamacpp" | "koboldcpp");
        self.takes_unlisted |=
            self.software == Software::Mlx || self.loaded.is_none() && entries.iter().any(has_one_model);
    }

    /// Ollama's `/api/ps`.
    pub fn read_running(&mut self, page: &Value) {
        if page.at("models").is_array() {
            self.software = Software::Ollama;
            self.loaded = Some(Vec::new());
            page.list("models").iter().for_each(|it| self.note_loaded(it.text("name"), it.at("context_length")));
        }
    }

    /// LM Studio's `/api/v0/models`.
    pub fn read_states(&mut self, page: &Value) {
        for entry in page.list("data").iter().filter(|entry| entry.at("state").is_string()) {
            self.software = Software::LmStudio;
            if entry.text("state") == "loaded" {
                self.note_loaded(entry.text("id"), entry.at("loaded_context_length"));
            }
        }
    }

    /// Ollama's `/api/tags`. A copy of a cloud model can have any name, and only this page gives it away.
    pub fn read_tags(&mut self, page: &Value) {
        let remote = page.list("models").iter().filter(|entry| !entry.text("remote_host").is_empty());
        self.forwarded = Some(remote.flat_map(|entry| ["name", "model"].map(|key| entry.text(key).into())).collect());
    }

    fn note_loaded(&mut self, name: &str, context: &Value) {
        self.loaded.get_or_insert_default().push(name.into());
        self.note_context(name, [context; 3]);
    }

    fn note_context(&mut self, name: &str, candidates: [&Value; 3]) {
        self.contexts.extend(candidates.into_iter().find_map(context_size).map(|size| (name.to_owned(), size)));
    }

    pub fn context_of(&self, name: &str) -> Option<usize> {
        let is_only_model = self.models.len() == 1;
        self.contexts.iter().rfind(|(model, _)| is_only_model || is_same(model, name)).map(|(_, size)| *size)
    }

    pub fn lists(&self, name: &str) -> bool {
        contains(&self.models, name)
    }

    /// Whether a request for it would first have to load it.
    pub fn must_load(&self, name: &str) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| !contains(loaded, name)) && !self.is_remote(name)
    }

    pub fn is_remote(&self, name: &str) -> bool {
        let name_alone = short_name(name);
        let last_word = name_alone.rsplit([':', '-']).next().filter(|word| word.len() < name_alone.len());
        last_word.is_some_and(|word| word.trim().eq_ignore_ascii_case("cloud"))
            || contains(self.forwarded.as_deref().unwrap_or_default(), name)
    }

    /// The first model that is loaded, which is the one that the owner is using.
    pub fn in_use(&self) -> Option<&str> {
        let mut loaded = self.loaded.iter().flatten().map(String::as_str);
        loaded.find(|name| self.lists(name) && !self.is_remote(name))
    }

    /// The model to use where the owner named none. A remote one comes last.
    pub fn first_choice(&self) -> Option<&str> {
        let mut models = self.models.iter().map(String::as_str);
        self.in_use().or_else(|| models.clone().find(|name| !self.is_remote(name))).or_else(|| models.next())
    }
}

pub fn context_size(stated: &Value) -> Option<usize> {
    stated.as_u64().filter(|&size| size > 0).map(|size| size.min(1 << 24) as usize)
}

fn contains(names: &[String], name: &str) -> bool {
    names.iter().any(|listed| is_same(listed, name))
}

fn is_same(one: &str, other: &str) -> bool {
    short_name(one) == short_name(other)
}

/// Ollama ignores case, and fills in its registry, namespace and tag.
fn short_name(name: &str) -> String {
    let name = name.trim().to_ascii_lowercase();
    let name = name.rsplit("://").next().unwrap_or_default();
    let name = name.trim_start_matches("registry.ollama.ai/").trim_start_matches("library/");
    name.trim_end_matches(":local").trim_end_matches(":latest").into()
}
