//! The questions that completing one answer puts to servers.

use std::collections::HashMap;

use async_trait::async_trait;
use parking_lot::Mutex;

use super::complete::{Servers, Spot};
use super::state::Host;
use super::unfinished::Replies;
use crate::seam::{Answer, Cancel, CancelReason, Code, Error, Operation, QueryResult, Request, Route};
use crate::workspace::{self, Watcher};

pub(super) struct FurtherQuestions<'a> {
    host: &'a Host,
    /// The question that was asked.
    request: &'a Request,
    cancel: &'a Cancel,
    replies: Mutex<Option<Replies>>,
}

impl<'a> FurtherQuestions<'a> {
    /// Goes on from where the same question last ran out of time, if no file has changed since.
    pub async fn new(host: &'a Host, request: &'a Request, cancel: &'a Cancel) -> Self {
        Self { host, request, cancel, replies: Mutex::new(host.unfinished.resume(request).await) }
    }

    pub fn finish(self) {
        if let (Some(CancelReason::TimedOut(_)), Some(replies)) = (self.cancel.reason(), self.replies.into_inner()) {
            self.host.unfinished.keep(self.request, replies);
        }
    }

    /// A server's answer, without the files of the root that are gone.
    pub async fn ask_server(&self, route: &Route, request: &Request) -> Result<Answer, Error> {
        let mut answer = route.query(request, &self.host.limit_one(self.cancel)).await?;
        if let QueryResult::Locations { locations, .. } = &mut answer.result {
            let is_gone = |file: std::path::PathBuf| file.starts_with(self.host.root()) && !file.exists();
            let mut gone = HashMap::new();
            locations
                .retain(|it| !*gone.entry(it.uri.clone()).or_insert_with(|| it.uri.to_path().is_some_and(is_gone)));
        }
        Ok(answer)
    }
}

#[async_trait]
impl Servers for FurtherQuestions<'_> {
    async fn ask(&self, operation: Operation, at: &Spot) -> Result<Answer, Error> {
        let workspace_root = self.request.workspace_root.clone();
        let request = Request { operation, file_path: at.file.to_path_buf(), position: at.range.start, workspace_root };
        let begin = || {
            let asked = self.host.root().join(&self.request.file_path);
            Replies::new(Watcher::for_root(&workspace::checkout_of(&asked, self.host.root())))
        };
        if let Some(known) = self.replies.lock().get_or_insert_with(begin).answers.get(&request) {
            return Ok(known.clone());
        }
        let (route, _) = self.host.route(&request.file_path)?;
        if route.id.is_builtin() {
            return Err(Error::new(Code::Unavailable, "no server takes this file"));
        }
        let answer = self.ask_server(&route, &request).await.map_err(|error| self.host.masked(&route.id, error))?;
        self.replies
            .lock()
            .iter_mut()
            .for_each(|replies| drop(replies.answers.insert(request.clone(), answer.clone())));
        Ok(answer)
    }
}
