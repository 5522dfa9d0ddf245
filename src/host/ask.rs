//! One call, from any front end, with all that the host knows about why its answer is what it is.

use std::path::Path;

use super::setup::Standing;
use super::{Host, Layer, Purpose, Slot, presets};
use crate::config::{self, Package, Server};
use crate::seam::{Answer, Cancel, Code, Error, Extension, ProviderId};
use crate::stdio::resolve_command;
use crate::tool::Call;

const BY_NAME: &str = "Matched by name, with no language server: a result may be another symbol of the same name.";

impl Host {
    /// Asks through the registry. A preset that cannot start gives way to the next choice, with a note.
    pub async fn ask(&self, call: &Call, cancel: &Cancel) -> Result<Answer, Error> {
        if self.purpose == Purpose::Agent && !matches!(self.setup().standing, Standing::Trusted) {
            // `symwalk trust` may have been run since, and an agent cannot restart its tools.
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
                Err(error) if error.code == Code::Untrusted && self.purpose == Purpose::Agent => {
                    return self.by_name_instead(call, &cancel, error).await;
                }
                Err(error) => {
                    let slot = self.slots().into_iter().find(|slot| *slot.server.id() == id);
                    if error.code != Code::StartFailed || !self.give_way(&id, &error, extension) {
                        return Err(slot.map_or(error.clone(), |slot| slot.explain(error, &self.root)));
                    }
                }
            }
        }
    }

    /// Hands the extensions of a preset that cannot start to the next choices, if one of them takes `extension`.
    pub fn give_way(&self, id: &ProviderId, failure: &Error, extension: &Extension) -> bool {
        self.routes.lock().give_way(id, failure, extension)
    }

    async fn by_name_instead(&self, call: &Call, cancel: &Cancel, why: Error) -> Result<Answer, Error> {
        if self.by_name.route(&call.file_path).is_err() {
            return Err(why);
        }
        let mut answer = call.run(&self.by_name, &self.root, self.limits(), cancel).await?;
        let root = self.root.display();
        let remedy = format!(
            "Language servers run a project's code, and this workspace is not trusted. \
             For exact answers, ask the user to run `symwalk trust` in {root}."
        );
        answer.notes.splice(..0, [BY_NAME.into(), remedy]);
        Ok(answer)
    }

    fn with_notes(&self, mut answer: Answer, extension: &Extension) -> Answer {
        let routes = self.routes.lock();
        let failed = routes.slots.iter().filter(|slot| slot.declares(extension)).filter_map(|slot| {
            let cause = slot.failure.as_ref()?.message.lines().map(str::trim).collect::<Vec<_>>().join("; ");
            Some(format!("{} did not start, so {} answered: {cause}", slot.server.id(), answer.provider))
        });
        let mut notes: Vec<_> = failed.collect();
        if answer.provider.is_builtin() {
            notes.insert(0, BY_NAME.into());
            notes.push(format!("For exact answers, {}.", how_to_route(extension)));
        }
        answer.notes.splice(..0, notes);
        answer
    }

    /// Says why a file has no route, and how to give it one.
    pub fn unavailable(&self, file: &Path, refusal: Option<Error>) -> Error {
        let setup = self.setup();
        let message = match Extension::of(file) {
            None => refusal.map(|error| error.message).unwrap_or_default(),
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

/// Reads on from "For exact answers, ".
pub fn how_to_route(extension: &Extension) -> String {
    let known = presets::taking(extension).find_map(|server| {
        let command = &server.settings.command;
        Some(format!("install {command} with `{}`", presets::install_command(command)?))
    });
    known.unwrap_or_else(|| format!("add a server for {extension} to cordis.yml"))
}

impl Slot {
    /// Adds to a server's failure what would mend it and where it is configured, and takes its secrets out.
    pub fn explain(&self, mut error: Error, root: &Path) -> Error {
        let of_server = matches!(
            error.code,
            Code::StartFailed | Code::ServerFailed | Code::ServerError | Code::MalformedResponse | Code::Timeout
        );
        if of_server {
            if let Some(fix) = self.fix_for_command(root).filter(|_| error.code == Code::StartFailed) {
                error.message += &format!("\nfix: {fix}");
            }
            let source = if self.layer == Layer::Preset {
                format!("the preset \"{}\"", self.server.id())
            } else {
                self.source()
            };
            error.message += &format!("\nconfig: {source}; `symwalk check` tells more");
        }
        error.message = config::mask_secrets_of(&self.server.settings, &error.message);
        error
    }

    /// What to do about a command that is not there. `None` if it is.
    pub fn fix_for_command(&self, root: &Path) -> Option<String> {
        let Server { settings, .. } = &self.server;
        if resolve_command(settings, root).is_some() {
            return None;
        }
        let command = settings.command.as_str();
        let (program, flags) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let known = presets::servers().iter().map(|server| server.settings.command.as_str());
        Some(if Path::new(command).is_absolute() && Path::new(command).exists() {
            format!("{command} is not an executable file: name the program itself, and `chmod +x` it")
        } else if !flags.is_empty()
            && (flags.contains(" -")
                || flags.starts_with('-')
                || !program.contains('/')
                || Path::new(program).is_file())
        {
            let shown = config::command_line(&crate::stdio::Settings {
                command: program.into(),
                args: flags.split_whitespace().map(String::from).chain(settings.args.clone()).collect(),
                ..settings.clone()
            });
            let args = shown.split_whitespace().skip(1).map(|arg| format!("'{arg}'")).collect::<Vec<_>>().join(", ");
            format!("no shell splits `command`: write `command: {program}` and `args: [{args}]`")
        } else if let Some(install) = presets::install_command(command) {
            format!("install it with `{install}`, or write its absolute path")
        } else if let Some(near) = config::nearest(command, known) {
            format!("did you mean `{near}`? Otherwise install it, or write its absolute path")
        } else if settings.env.contains_key("PATH") {
            "its `env.PATH` replaces yours: add the program's folder there, or write its absolute path".into()
        } else {
            "install it, or write its absolute path".into()
        })
    }
}
