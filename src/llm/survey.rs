//! Asks a server about itself, with GET requests only: its models, its context size, and whether it takes tools.

use super::client::Client;
use super::fault::{self, Refusal};
use super::http;
use crate::code::{Code, Reason};
use crate::json::{self, Lookup, Value};
use crate::port::{Ask, Pending};
use crate::text::Phrases;
use crate::time::Millis;

const MAX_MODELS: usize = 200;

impl Client<'_> {
    /// What fails is simply not known afterwards. The result says whether the model list came.
    pub async fn survey(&self, deadline: Millis) -> Result<(), Reason> {
        let listed = self.list_models(deadline).await;
        if listed.as_ref().is_err_and(|reason| reason.code != Code::Http && reason.code != Code::BadResponse) {
            // A server that leaves these requests hanging would otherwise delay every reply.
            self.server.borrow_mut().surveyed = listed.as_ref().is_err_and(|reason| reason.code == Code::Timeout);
            return listed;
        }
        let props = self.json(&self.get("/props"), deadline).await.unwrap_or_default();
        let mut context = size([props.at("default_generation_settings").at("n_ctx"), props.at("n_ctx")]);
        let is_llama_cpp = props.at("default_generation_settings").is_object();
        let mut running = Value::Null;
        if context.is_none() {
            running = self.json(&self.get("/api/ps"), deadline).await.unwrap_or_default();
        }
        let mut server = self.server.borrow_mut();
        for model in running.list("models").iter().filter(|it| is_named(it.text("name"), server.model(&self.settings)))
        {
            context = size([model.at("context_length")]);
        }
        server.context = context.or(server.context);
        server.loads_on_demand = running.at("models").is_array() && server.context.is_none();
        let takes_tools = [props.at("chat_template_caps"), &props].map(|caps| caps.at("supports_tools").as_bool());
        server.refuses_tools |= takes_tools.contains(&Some(false));
        server.shifts_cache = is_llama_cpp;
        server.surveyed = true;
        listed
    }

    pub async fn list_models(&self, deadline: Millis) -> Result<(), Reason> {
        let list = self.json(&self.get("/v1/models"), deadline).await?;
        if list.get("data").is_none() {
            return Err(Code::BadResponse.because("What answers there is not a model server. Check the port."));
        }
        let chats = |model: &&Value| {
            let words = Phrases::of(&format!("{} {}", model.text("id"), model.text("type")));
            !model.text("id").is_empty() && !words.has("embed*|rerank*|bge|minilm|e5|gte|whisper|tts")
        };
        let models: Vec<_> = list.list("data").iter().filter(chats).take(MAX_MODELS).collect();
        let mut server = self.server.borrow_mut();
        let ours = models.iter().find(|model| is_named(model.text("id"), server.model(&self.settings)));
        if let Some(model) = ours.or(models.first().filter(|_| models.len() == 1)) {
            let sizes = [model.at("meta").at("n_ctx"), model.at("max_model_len"), model.at("context_length")];
            server.context = size(sizes).or(server.context);
        }
        server.models = models.iter().map(|model| model.text("id").into()).collect();
        Ok(())
    }

    fn get(&self, path: &str) -> Pending<'_> {
        self.port.ask(Ask::Http(self.http(path, None)))
    }

    async fn json(&self, call: &Pending<'_>, deadline: Millis) -> Result<Value, Reason> {
        match http::whole(call, deadline).await {
            Ok((200, body)) => Ok(json::parse(&body).unwrap_or_default()),
            Ok((status, body)) => Err(Refusal::read(status, &body).explain(self.origin)),
            Err(broken) => Err(fault::explain(&broken, self.settings.base_url(), self.origin)),
        }
    }
}

fn is_named(listed: &str, name: &str) -> bool {
    listed == name || listed.strip_suffix(":latest") == Some(name)
}

fn size<const N: usize>(candidates: [&Value; N]) -> Option<usize> {
    candidates.iter().filter_map(|size| size.as_u64()).find(|&size| size > 0).map(|size| size.min(1 << 24) as usize)
}
