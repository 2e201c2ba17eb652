//! Gets one answer from the model, waiting out a backoff, retrying what may pass and adapting to what will not.

use super::backoff::Backoff;
use super::fault::{self, Refusal, Remedy};
use super::http::{self, Broken};
use super::server::{Server, Status};
use super::stream::{Answer, Decoder, Delta, StreamError};
use super::wire::Request;
use crate::code::{Code, Reason};
use crate::port::{Ask, HttpRequest, NetFailure, Port};
use crate::settings::{DEFAULT_MODEL, Settings};
use crate::time::{HOUR, Millis};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Client<'a> {
    pub port: &'a Port,
    pub settings: Rc<Settings>,
    pub server: Rc<RefCell<Server>>,
    /// The page's origin, which a server may have to be told to allow.
    pub origin: &'a str,
}

/// Sees each new piece of an answer, and the reply so far. It returns false to stop the stream there.
pub type Watcher<'a> = &'a mut dyn FnMut(&Delta, &str) -> bool;

#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// A contact waits: sit out a backoff, and retry.
    Reply,
    /// The owner asked: try now, once.
    Test,
    /// Nobody waits: try once. A failure must not hold up the next reply, so it starts no backoff.
    Background,
}

#[derive(Debug)]
pub struct Failure {
    pub reason: Reason,
    /// The server cannot take the request as it is, and [`Server`] now knows better. Build it again.
    pub rebuild: bool,
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Self {
        Self { reason, rebuild: false }
    }
}

/// One failed request.
struct Setback {
    reason: Reason,
    remedy: Remedy,
    /// How long the server said to wait.
    wait: Option<Millis>,
}

impl Setback {
    fn refused(refusal: &Refusal, origin: &str, wait: Option<Millis>) -> Self {
        Self { reason: refusal.explain(origin), remedy: refusal.remedy(), wait }
    }
}

impl Client<'_> {
    pub async fn complete(
        &self,
        request: &Request,
        patience: Patience,
        deadline: Millis,
        watcher: Watcher<'_>,
    ) -> Result<Answer, Failure> {
        let mut retries = if patience == Patience::Reply { self.settings.max_retries } else { 0 };
        if patience == Patience::Reply {
            self.wait_out_backoff(deadline).await?;
        }
        loop {
            if self.server.borrow().retired {
                return Err(Failure {
                    reason: Code::Cancelled.because("The server or model was changed."),
                    rebuild: true,
                });
            }
            let body = self.server.borrow().body(&self.settings, request);
            let Setback { mut reason, remedy, wait } = match self.attempt(body.clone(), deadline, watcher).await {
                Ok(answer) => return Ok(self.succeed(request, answer)),
                Err(setback) => setback,
            };
            if remedy == Remedy::FindModel {
                reason = self.find_model(deadline).await.unwrap_or(reason);
            }
            if self.adapt(&remedy, request) {
                return Err(Failure { reason, rebuild: true });
            }
            // Each adaptation changes the body once, so this ends, and a refused request is never sent again as it was.
            if self.server.borrow().body(&self.settings, request) != body {
                continue;
            }
            if patience != Patience::Background {
                self.fail(&reason, wait, patience);
            }
            let backoff = self.server.borrow().backoff;
            if remedy != Remedy::Retry || retries == 0 || backoff.is_paused() || backoff.until >= deadline {
                return Err(reason.into());
            }
            retries -= 1;
            self.wait_out_backoff(deadline).await?;
        }
    }

    /// Returns early when a success elsewhere or a settings change ends the backoff.
    pub async fn wait_out_backoff(&self, deadline: Millis) -> Result<(), Reason> {
        let Backoff { until, failures } = self.server.borrow().backoff;
        if until >= deadline {
            let seconds = (until - self.port.now().steady + 999) / 1000;
            let cause = self.server.borrow().problem.as_ref().map(|problem| problem.detail.clone()).unwrap_or_default();
            let detail = format!("Requests pause for {seconds} s more, after {failures} failures in a row. {cause}");
            return Err(Code::Backoff.because(detail));
        }
        self.port.wait(until, || (self.server.borrow().backoff.failures == 0).then_some(())).await;
        Ok(())
    }

    pub(super) fn http(&self, path: &str, body: Option<String>) -> HttpRequest {
        let base = self.settings.base_url();
        let bearer = self.settings.llm_api_key.clone();
        HttpRequest { url: format!("{base}{path}"), body, bearer, probe: Some(format!("{base}/v1/models")) }
    }

    async fn attempt(&self, body: String, deadline: Millis, watcher: Watcher<'_>) -> Result<Answer, Setback> {
        let call = self.port.ask(Ask::Http(self.http("/v1/chat/completions", Some(body))));
        let head = http::head(&call, deadline).await.map_err(|broken| self.broken(&broken))?;
        if !(200..300).contains(&head.status) {
            let body = http::body(&call, deadline).await.unwrap_or_default();
            let wait = head.retry_after.map(|seconds| ((seconds * 1000.0) as Millis).clamp(0, HOUR));
            let origin = head.origin.as_deref().unwrap_or(self.origin);
            return Err(Setback::refused(&Refusal::read(head.status, &body), origin, wait));
        }
        let mut decoder = Decoder::default();
        while !decoder.is_done()
            && let Some(bytes) = http::bytes(&call, deadline).await.map_err(|broken| self.broken(&broken))?
        {
            let delta = decoder.push(&bytes).map_err(|error| self.unreadable(error))?;
            if delta != Delta::default() && !watcher(&delta, decoder.text()) && !decoder.is_done() {
                return Ok(decoder.interrupt());
            }
            if self.port.now().steady >= deadline {
                return Err(self.broken(&Broken::Timeout));
            }
        }
        decoder.finish().map_err(|error| self.unreadable(error))
    }

    fn broken(&self, broken: &Broken) -> Setback {
        let may_pass = matches!(broken, Broken::Net(NetFailure::Unreachable(_)));
        // A server that went away may come back with another model or context size.
        self.server.borrow_mut().surveyed &= !may_pass;
        let reason = fault::explain(broken, self.settings.base_url(), self.origin);
        Setback { reason, remedy: if may_pass { Remedy::Retry } else { Remedy::GiveUp }, wait: None }
    }

    fn unreadable(&self, error: StreamError) -> Setback {
        match error {
            StreamError::Reported(body) => Setback::refused(&Refusal::of(200, body), self.origin, None),
            StreamError::Malformed(wrong) => {
                let reason = Code::BadResponse.because(format!("The server's answer {wrong}."));
                Setback { reason, remedy: Remedy::GiveUp, wait: None }
            }
        }
    }

    /// Picks a model where the owner named none. Without a model list, the 404 was not about the model.
    async fn find_model(&self, deadline: Millis) -> Option<Reason> {
        self.list_models(deadline).await.ok()?;
        let mut server = self.server.borrow_mut();
        if self.settings.model_name == DEFAULT_MODEL {
            server.stand_in = server.models.first().cloned();
        }
        Some(fault::model_not_found(&self.settings.model_name, &server.models))
    }

    /// Remembers what the server cannot take. True when only the caller can mend the request.
    fn adapt(&self, remedy: &Remedy, request: &Request) -> bool {
        let mut server = self.server.borrow_mut();
        match *remedy {
            Remedy::Shorten { context, counted } => {
                server.scale.calibrate(&request.messages, counted.unwrap_or_default());
                let used = server.scale.count_messages(&request.messages) + request.max_tokens as usize;
                // Where the server names no size, or one that the prompt seemed to fit, halving is a safe guess.
                server.context = Some(context.filter(|&size| size < used).unwrap_or(used / 2).max(256));
                return true;
            }
            Remedy::DropTools if !request.tools.is_empty() => {
                server.refuses_tools = true;
                return true;
            }
            Remedy::DropSchema if request.schema.is_some() => server.refuses_schema = true,
            Remedy::FoldSystem => server.folds_system = true,
            Remedy::DropExtraFields | Remedy::DropSchema => server.strict = true,
            _ => {}
        }
        false
    }

    fn succeed(&self, request: &Request, answer: Answer) -> Answer {
        let mut server = self.server.borrow_mut();
        (server.status, server.problem, server.backoff) = (Status::Connected, None, Backoff::default());
        server.answered_as.clone_from(&answer.model);
        if std::mem::take(&mut server.loads_on_demand) {
            server.surveyed = false;
        }
        if let Some(counted) = answer.prompt_tokens.filter(|_| request.tools.is_empty()) {
            server.scale.calibrate(&request.messages, counted);
        }
        answer
    }

    fn fail(&self, reason: &Reason, wait: Option<Millis>, patience: Patience) {
        self.report(Err(reason.clone()));
        if patience == Patience::Reply {
            let base = self.settings.retry_backoff_ms.into();
            self.server.borrow_mut().backoff.fail(self.port.now().steady, base, wait);
        }
    }

    /// Sets the status from the result of a check.
    pub fn report(&self, result: Result<(), Reason>) {
        let mut server = self.server.borrow_mut();
        server.problem = result.err();
        server.status = match server.problem.as_ref().map(|problem| problem.code) {
            None => Status::Connected,
            Some(Code::Unreachable) => Status::Disconnected,
            Some(_) => Status::Error,
        };
    }
}
