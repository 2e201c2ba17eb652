//! Reading a response that is wanted whole.

use crate::port::{Head, NetFailure, Pending, PortAnswer};
use crate::time::Millis;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Error bodies, model lists and feeds are far smaller. What is past this is not read.
const MAX_BODY: usize = 2_000_000;

#[derive(Debug, PartialEq)]
pub enum Broken {
    Timeout,
    Net(NetFailure),
}

pub async fn head(call: &Pending<'_>, deadline: Millis) -> Result<Head, Broken> {
    match call.next(deadline).await {
        Some(PortAnswer::Head(head)) => Ok(head),
        other => Err(broken(other)),
    }
}

/// The next bytes of the body, or `None` at its end.
pub async fn bytes(call: &Pending<'_>, deadline: Millis) -> Result<Option<Vec<u8>>, Broken> {
    match call.next(deadline).await {
        Some(PortAnswer::Bytes(bytes)) => Ok(Some(bytes)),
        Some(PortAnswer::End) => Ok(None),
        other => Err(broken(other)),
    }
}

pub async fn body(call: &Pending<'_>, deadline: Millis) -> Result<String, Broken> {
    let mut body = Vec::new();
    while body.len() < MAX_BODY
        && let Some(more) = bytes(call, deadline).await?
    {
        body.extend(more);
    }
    Ok(String::from_utf8_lossy(&body).into_owned())
}

/// The status and the body.
pub async fn whole(call: &Pending<'_>, deadline: Millis) -> Result<(u16, String), Broken> {
    Ok((head(call, deadline).await?.status, body(call, deadline).await?))
}

fn broken(answer: Option<PortAnswer>) -> Broken {
    match answer {
        Some(PortAnswer::Failed(failure)) => Broken::Net(failure),
        _ => Broken::Timeout,
    }
}

/// Text as one value of a URL's query.
pub fn percent_encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}
