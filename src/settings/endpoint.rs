//! The model server's address, read as people type it.

use super::SettingError;
use std::net::IpAddr;

#[derive(Debug, PartialEq)]
pub(super) struct Address {
    secure: bool,
    host: String,
    port: Option<u16>,
    /// A path that a proxy puts before `/v1`.
    prefix: String,
}

impl Address {
    pub fn parse(typed: &str) -> Result<Self, SettingError> {
        let (scheme, rest) = typed.split_once("://").unwrap_or(("http", typed));
        let secure = scheme.eq_ignore_ascii_case("https");
        if !secure && !scheme.eq_ignore_ascii_case("http") {
            return Err(SettingError::BadScheme);
        }
        let (authority, path) = rest.split_at_checked(rest.find('/').unwrap_or(rest.len())).unwrap_or_default();
        let authority = authority.trim().to_ascii_lowercase();
        let (host, port) = match authority.rsplit_once(':') {
            _ if authority == "::1" => ("[::1]", None),
            Some((host, port)) if !port.contains(']') => (host.trim(), Some(port.trim())),
            _ => (authority.as_str(), None),
        };
        let plain = |text: &str, marks: &[u8]| text.bytes().all(|b| b.is_ascii_alphanumeric() || marks.contains(&b));
        let named = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
            Some(address) => address.contains(':') && plain(address, b":."),
            None => !host.is_empty() && plain(host, b".-_"),
        };
        if !named || !plain(path, b"/.-_~") || typed.len() > 500 {
            return Err(SettingError::BadHost);
        }
        let port = port.map(|port| port.parse().ok().filter(|&port| port > 0).ok_or(SettingError::BadPort));
        let api_paths = ["/", "/chat/completions", "/models", "/v1"];
        let prefix = api_paths.iter().fold(path, |path, tail| path.trim_end_matches(tail));
        // Servers print the address that they listen on, which browsers refuse to reach.
        let host = if host == "0.0.0.0" { "127.0.0.1" } else { host };
        Ok(Self { secure, host: host.into(), port: port.transpose()?, prefix: prefix.into() })
    }

    pub fn is_loopback(&self) -> bool {
        let loopback = |address: IpAddr| address.is_loopback();
        self.host == "localhost" || self.host.trim_matches(['[', ']']).parse().is_ok_and(loopback)
    }

    pub fn split_port(&self) -> Option<(u16, String)> {
        Some((self.port?, [if self.secure { "https://" } else { "" }, &self.host, &self.prefix].concat()))
    }

    /// The URL to which `/v1/...` is added.
    pub fn base_url(&self, port_setting: u32) -> String {
        let port = match self.port {
            Some(port) => port.into(),
            // Nobody who types a bare https address means llama.cpp's plain port.
            None if self.secure && port_setting == 8080 => 443,
            None => port_setting,
        };
        format!("{}://{}:{port}{}", if self.secure { "https" } else { "http" }, self.host, self.prefix)
    }
}
