//! What a function calls: the names in its body, each followed to its definition.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;

use super::callers::is_at;
use super::hop::{CallSite, Hop};
use super::walker::{Walker, is_in_project};
use crate::host::Mode;
use crate::seam::{Code, Error, Location, Note, Operation};
use crate::syntax::{Item, Kind, Mentioned, Survey, Usage};

/// A name of the body, and what it has been found to mean.
struct Resolved {
    mentioned: Mentioned,
    is_confirmed: bool,
    /// What a call of it may reach in its place, each with whether that is confirmed.
    overriders: Vec<(Item, bool)>,
}

impl Resolved {
    fn new(mut mentioned: Mentioned, is_confirmed: bool, survey: &Survey, root: Option<&Path>) -> Self {
        let is_inside = |item: &&Item| root.is_none_or(|root| is_in_project(&item.file, root));
        let meant = mentioned.meant.as_ref().filter(is_inside);
        if meant.is_some_and(|item| survey.is_getter(item)) {
            mentioned.site.usage = Usage::Call;
        }
        let overriders =
            meant.filter(|_| !mentioned.site.is_exact).into_iter().flat_map(|item| survey.overriders(item));
        Self { overriders: overriders.map(|item| (item, false)).collect(), mentioned, is_confirmed }
    }
}

pub fn by_name(survey: &Survey, of: &Item) -> Hop {
    hop(survey.mentioned(of).into_iter().map(|it| Resolved::new(it, false, survey, None)).collect(), of)
}

fn hop(all: Vec<Resolved>, of: &Item) -> Hop {
    let (mut sites, mut unknown) = (Vec::new(), IndexSet::new());
    for Resolved { mentioned: Mentioned { name, site, meant }, is_confirmed, overriders } in all {
        let is_a_value = |item: &Item| matches!(item.kind, Some(Kind::Parameter | Kind::Import | Kind::Generic));
        match meant.filter(|item| !is_a_value(item)) {
            Some(item) if site.usage == Usage::Call || item.kind.is_some_and(Kind::is_function) => {
                sites.push((item.clone(), CallSite::new(&site, None, is_confirmed)));
                sites.extend(
                    overriders
                        .into_iter()
                        .map(|(other, is_sure)| (other, CallSite::new(&site, Some(&item), is_confirmed && is_sure))),
                );
            }
            None if site.usage == Usage::Call => _ = unknown.insert(name),
            Some(_) | None => {}
        }
    }
    let note = (!unknown.is_empty())
        .then(|| Note::NotFollowed { caller: of.qualified_name(), names: unknown.into_iter().collect() });
    Hop::of(sites, Vec::from_iter(note))
}

impl Walker<'_> {
    pub(super) async fn callees(&self, of: &Item) -> Result<Hop, Error> {
        let item = of.clone();
        let (mentioned, _) = self.survey(&of.file, move |survey| survey.mentioned(&item)).await?;
        let mut defined = Vec::new();
        for mentioned in mentioned {
            let location =
                match self.ask(Operation::GoToDefinition, &of.file, mentioned.site.range.start, Mode::Raw).await {
                    Ok(answer) => answer.result.locations().first().cloned(),
                    Err(error) if error.code == Code::ServerError => None,
                    Err(error) => return Err(error),
                };
            defined.push((mentioned, location));
        }
        let root = self.asker.root().to_owned();
        let resolve = move |survey: &Survey| {
            let each = |(mentioned, location): (Mentioned, Option<Location>)| match location
                .and_then(|it| meant(&mentioned, &it, survey, &root))
            {
                Some(item) => Resolved::new(Mentioned { meant: Some(item), ..mentioned }, true, survey, Some(&root)),
                None => Resolved::new(mentioned, false, survey, Some(&root)),
            };
            Vec::from_iter(defined.into_iter().map(each))
        };
        let (mut resolved, _) = self.survey(&of.file, resolve).await?;
        for one in resolved.iter_mut().filter(|it| it.is_confirmed && !it.overriders.is_empty()) {
            self.confirm_overriders(one).await?;
        }
        Ok(hop(resolved, of))
    }

    async fn confirm_overriders(&self, resolved: &mut Resolved) -> Result<(), Error> {
        let Some(base) = &resolved.mentioned.meant else { return Ok(()) };
        match self.ask(Operation::GoToImplementation, &base.file, base.range.start, Mode::Complete).await {
            Ok(answer) => {
                let is_among = |locations: &[Location], item: &Item| locations.iter().any(|it| is_at(it, item));
                let listed = self.uses(answer.result.locations()).await?.into_iter().filter_map(|it| it.declares);
                resolved.overriders.retain(|(item, _)| is_among(&answer.unconfirmed, item) || answer.result.is_empty());
                resolved.overriders.extend(listed.filter(|item| item != base).map(|item| (item, true)));
                Ok(())
            }
            Err(error) if matches!(error.code, Code::UnsupportedOperation | Code::ServerError) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

/// What a server's definition declares. Outside the root no file is parsed, and the name will do.
fn meant(mentioned: &Mentioned, location: &Location, survey: &Survey, root: &Path) -> Option<Item> {
    let file: Arc<Path> = location.uri.to_path().unwrap_or_else(|| location.uri.as_str().into()).into();
    let declared = is_in_project(&file, root).then(|| survey.declared(&file, location.range.start)).flatten();
    let unread =
        Item { name: mentioned.name.clone(), owner: None, is_member: false, kind: None, file, range: location.range };
    // Some servers point at the whole declaration, or at a keyword such as `constructor`.
    let by_name = mentioned.meant.clone().filter(|item| is_at(location, item));
    declared.or(by_name).or(Some(unread).filter(|item| !item.is_top_level()))
}
