//! One call, from any front end, with all that the host knows about why its answer is what it is.

use std::path::Path;

use super::{Host, Purpose, how_to_route};
use crate::config::Package;
use crate::seam::{Answer, Cancel, Code, Error, Extension, Note, ProviderId};
use crate::tool::Call;

impl Host {
    /// Asks through the registry. A preset that cannot start gives way to the next choice, with a note.
    pub async fn ask(&self, call: &Call, cancel: &Cancel) -> Result<Answer, Error> {
        // Trust or the config may have changed since, and an agent or a script cannot restart its tools.
        let is_stale = !self.purpose.has_screen() && self.sources.lock().have_changed();
        if is_stale {
            self.reload().ok();
        }
        let (limits, extension) = (self.limits(), Extension::of(&call.file_path));
        let cancel = cancel.with_timeout(limits.timeout);
        loop {
            let route = self.registry.route(&call.file_path);
            let (id, extension) = match (route, &extension) {
                (Ok(route), Some(extension)) => (route.id, extension),
                (route, _) => return Err(self.unavailable(&call.file_path, route.err())),
            };
            match call.run(&self.registry, &self.root, limits, &cancel).await {
                Ok(answer) => return Ok(self.with_notes(answer, extension)),
                Err(error) if error.code == Code::Untrusted => return self.untrusted(call, &cancel, error).await,
                Err(error) => {
                    let slot = self.slots().into_iter().find(|slot| *slot.server.id() == id);
                    if error.code != Code::StartFailed || !self.give_way(&id, &error, extension) {
                        return Err(slot.map_or(error.clone(), |slot| slot.explain(error, self)));
                    }
                }
            }
        }
    }

    /// Hands the extensions of a preset that cannot start to the next choices, if one of them takes `extension`.
    pub fn give_way(&self, id: &ProviderId, failure: &Error, extension: &Extension) -> bool {
        self.routes.lock().give_way(id, failure, extension)
    }

    async fn untrusted(&self, call: &Call, cancel: &Cancel, why: Error) -> Result<Answer, Error> {
        if let Some(fault) = self.routes.lock().refused.clone() {
            return Err(Error::new(Code::InvalidProvider, fault));
        }
        if self.purpose != Purpose::Agent || self.by_name.route(&call.file_path).is_err() {
            return Err(why);
        }
        let mut answer = call.run(&self.by_name, &self.root, self.limits(), cancel).await?;
        let untrusted = Note::Untrusted { root: self.root.clone(), config_edited: self.routes.lock().is_edited() };
        answer.notes.splice(..0, [Note::ByName, untrusted]);
        Ok(answer)
    }

    fn with_notes(&self, mut answer: Answer, extension: &Extension) -> Answer {
        let routes = self.routes.lock();
        let failed = routes.slots.iter().filter(|slot| slot.declares(extension)).filter_map(|slot| {
            let why = slot.failure.as_ref()?.cause();
            Some(Note::GaveWay { failed: slot.server.id().clone(), answered: answer.provider.clone(), why })
        });
        let mut notes: Vec<_> = failed.collect();
        if answer.provider.is_builtin() {
            notes.insert(0, Note::ByName);
            notes.push(Note::ForExactAnswers(how_to_route(extension)));
        }
        let refused = routes.refused.iter().filter(|_| !self.purpose.has_screen());
        notes.extend(refused.map(|fault| Note::ConfigRefused(fault.clone())));
        answer.notes.splice(..0, notes);
        answer
    }

    /// Says why a file has no route, and how to give it one.
    pub fn unavailable(&self, file: &Path, refusal: Option<Error>) -> Error {
        let setup = self.setup();
        let message = match Extension::of(file) {
            None => refusal.map(|error| error.summary).unwrap_or_default(),
            Some(extension) if !setup.exact => {
                format!("no server takes {extension} files; {}", how_to_route(&extension))
            }
            Some(extension) => {
                let config = setup.files.first().map_or("the config", String::as_str);
                if setup.candidates.is_empty() {
                    format!(
                        "{config} has no servers, so none takes {extension} files; add a '{}' row",
                        Package::Stdio.name()
                    )
                } else {
                    format!(
                        "no server of {config} takes {extension} files; add {extension} to one's extensionToLanguage"
                    )
                }
            }
        };
        Error::new(Code::Unavailable, message)
    }
}
