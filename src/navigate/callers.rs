//! Who calls a function: its references, less imports and declarations, gathered by the function around each.

use super::hop::{CallSite, Hop};
use super::walker::Walker;
use crate::host::Mode;
use crate::seam::{Error, Location, Note, Operation};
use crate::syntax::{self, Item, Kind, Likelihood, Survey, Usage, Use};

pub fn by_name(survey: &Survey, of: &Item) -> Hop {
    let users = survey.users(of);
    let notes = (users.unsure > 0).then(|| Note::MayAlsoCall { name: of.qualified_name(), count: users.unsure });
    let sites = users.sure.iter().map(|(site, via)| (site.within.clone(), CallSite::new(site, via.as_ref(), false)));
    Hop::of(sites, Vec::from_iter(notes))
}

pub fn is_at(location: &Location, item: &Item) -> bool {
    location.range.contains(item.range.start) && location.uri.to_path().is_some_and(|path| path == *item.file)
}

/// What else a call may name and yet reach a function.
#[derive(Default)]
struct Relatives {
    bases: Vec<Item>,
    overriders: Vec<Item>,
    /// The type that it constructs.
    made: Option<Item>,
    is_structural: bool,
    is_abstract: bool,
    is_getter: bool,
}

/// What a site's definition shows it to be.
enum Reach {
    Direct,
    Via(Item),
    Elsewhere,
}

impl Walker<'_> {
    pub(super) async fn callers(&self, of: &Item) -> Result<Hop, Error> {
        let (mut notes, item) = (Vec::new(), of.clone());
        let mut sites = self.users(of, &mut notes).await?;
        let relatives = move |it: &Survey| Relatives {
            bases: it.bases(&item),
            overriders: it.overriders(&item),
            made: it.constructed(&item),
            is_abstract: it.is_abstract(&item),
            is_getter: it.is_getter(&item),
            is_structural: it.is_structural(),
        };
        let relatives = self.survey_if_known(&of.file, relatives).await?;
        for base in &relatives.bases {
            sites.extend(self.users(base, &mut notes).await?.into_iter().filter(|(site, _)| !site.is_exact));
        }
        sites.sort_by(|(a, _), (b, _)| {
            (a.within.file.as_os_str(), a.range.start).cmp(&(b.within.file.as_os_str(), b.range.start))
        });
        sites.dedup_by(|(a, _), (b, _)| (&a.within.file, a.range) == (&b.within.file, b.range));
        // Servers mix the uses of a method with those of its relatives, each in its own way.
        let has_relatives = !relatives.bases.is_empty()
            || !relatives.overriders.is_empty()
            || (relatives.is_structural && of.kind == Some(Kind::Method));
        let mut found = Vec::new();
        for (mut site, is_confirmed) in sites {
            if relatives.is_getter {
                site.usage = Usage::Call;
            }
            let reach =
                if has_relatives && is_confirmed { self.reach(&site, of, &relatives).await? } else { Reach::Direct };
            match reach {
                Reach::Direct => found.push((site.within.clone(), CallSite::new(&site, None, is_confirmed))),
                Reach::Via(base) => found.push((site.within.clone(), CallSite::new(&site, Some(&base), true))),
                Reach::Elsewhere => {}
            }
        }
        if let Some(made) = relatives.made.filter(|made| made.name != of.name) {
            let calls = self.users(&made, &mut notes).await?.into_iter().filter(|(site, _)| site.usage == Usage::Call);
            found.extend(
                calls.map(|(site, is_confirmed)| (site.within.clone(), CallSite::new(&site, None, is_confirmed))),
            );
        }
        notes.extend(found.iter().any(|(caller, _)| !syntax::has_grammar(&caller.file)).then_some(Note::CallersByFile));
        Ok(Hop::of(found, notes))
    }

    /// The references that call an item or use it as a value, each with whether it is confirmed.
    async fn users(&self, of: &Item, notes: &mut Vec<Note>) -> Result<Vec<(Use, bool)>, Error> {
        let answer = self.ask(Operation::FindReferences, &of.file, of.range.start, Mode::Complete).await?;
        let is_use = |site: &Use| {
            matches!(site.usage, Usage::Call | Usage::Read) && (&site.within.file, site.range) != (&of.file, of.range)
        };
        let (mut users, mut imports) = (Vec::new(), Vec::new());
        for (locations, is_confirmed) in
            [(answer.result.locations(), !answer.provider.is_builtin()), (&answer.unconfirmed, false)]
        {
            let all = self.uses(locations).await?;
            imports.extend(all.iter().filter(|site| site.usage == Usage::Import).cloned());
            users.extend(all.into_iter().filter(is_use).map(|site| (site, is_confirmed)));
        }
        // Some servers stop at an import that gives the item another name.
        if !imports.is_empty() {
            let renamed = self.survey_if_known(&of.file, move |survey| survey.renamed_uses(&imports)).await?;
            for site in renamed.into_iter().filter(is_use) {
                if users.iter().all(|(own, _)| (&own.within.file, own.range) != (&site.within.file, site.range)) {
                    let answer =
                        self.ask(Operation::GoToDefinition, &site.within.file, site.range.start, Mode::Raw).await?;
                    users.extend(answer.result.locations().iter().any(|it| is_at(it, of)).then_some((site, true)));
                }
            }
        }
        notes.extend(answer.notes.into_iter().filter(|note| !matches!(note, Note::Unconfirmed { .. })));
        self.without_namesakes(users, of, notes).await
    }

    /// A match that no server has confirmed would bring its own callers along, so the syntax trees must favour it.
    async fn without_namesakes(
        &self,
        mut users: Vec<(Use, bool)>,
        of: &Item,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<(Use, bool)>, Error> {
        let (doubts, item) = (
            Vec::from_iter(users.iter().filter(|(_, is_confirmed)| !is_confirmed).map(|(site, _)| site.clone())),
            [of.clone()],
        );
        if doubts.is_empty() {
            return Ok(users);
        }
        let judge = move |survey: &Survey| Vec::from_iter(doubts.iter().map(|site| survey.likelihood(site, &item)));
        let verdicts = self.survey_if_known(&of.file, judge).await?;
        let count = verdicts.iter().filter(|verdict| **verdict == Likelihood::Possible).count();
        let mut verdicts = verdicts.into_iter();
        users.retain(|(_, is_confirmed)| {
            *is_confirmed || verdicts.next().is_none_or(|verdict| verdict == Likelihood::Likely)
        });
        notes.extend(users.iter().any(|(_, is_confirmed)| !is_confirmed).then_some(Note::UnconfirmedCalls));
        notes.extend((count > 0).then(|| Note::MayAlsoCall { name: of.qualified_name(), count }));
        Ok(users)
    }

    async fn reach(&self, site: &Use, of: &Item, relatives: &Relatives) -> Result<Reach, Error> {
        let Relatives { bases, overriders, is_abstract, .. } = relatives;
        let answer = self.ask(Operation::GoToDefinition, &site.within.file, site.range.start, Mode::Raw).await?;
        let defined = answer.result.locations();
        if defined.is_empty() || defined.iter().any(|it| is_at(it, of)) {
            return Ok(Reach::Direct);
        }
        let declared: Vec<_> = self.uses(defined).await?.into_iter().filter_map(|it| it.declares).collect();
        // A prototype and its body are in different places.
        let is_among = |item: &Item| declared.iter().any(|it| (&it.name, &it.owner) == (&item.name, &item.owner));
        let is_outside = |item: &&Item| !item.file.starts_with(self.asker.root());
        Ok(match bases.iter().find(|base| is_among(base)).or_else(|| declared.iter().find(is_outside)) {
            _ if declared.is_empty() || is_among(of) => Reach::Direct,
            _ if site.is_exact => Reach::Elsewhere,
            Some(base) => Reach::Via(base.clone()),
            // A call of an override never runs the body that it replaces.
            None if !is_abstract && overriders.iter().any(is_among) => Reach::Elsewhere,
            // The server has related the two, and nothing here says otherwise.
            None if bases.is_empty() => Reach::Via(declared[0].clone()),
            None => Reach::Elsewhere,
        })
    }
}
