//! The messages of a bare LSP client.

use std::time::Instant;

use serde_json::{Value, json};

use crate::Result;
use crate::process::Piped;

impl Piped {
    pub fn notify(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.send(&format!("Content-Length: {}\r\n\r\n{body}", body.len()))
    }

    /// The result, and when its last byte arrived.
    pub fn request(&mut self, method: &str, params: Value) -> Result<(Value, Instant)> {
        self.notify(json!({"id": 1, "method": method, "params": params}))?;
        loop {
            let header = self.line()?;
            let Some(length) = header.strip_prefix("Content-Length:") else { continue };
            while !self.line()?.trim().is_empty() {}
            let body = self.bytes(length.trim().parse()?)?;
            let arrived = Instant::now();
            let mut message: Value = serde_json::from_slice(&body)?;
            match (message.get("method"), message.get("id")) {
                (None, _) => return Ok((message["result"].take(), arrived)),
                (Some(_), Some(id)) => self.notify(json!({"id": id, "result": null}))?,
                (Some(_), None) => {}
            }
        }
    }
}
