//! Whether what implements the symbol by name does so in fact.

use std::collections::HashSet;

use super::inquiry::{Halt, Inquiry, Judgement};
use super::places::{Places, Spot};
use super::search::Doubt;
use crate::seam::{Cause, Error, Operation};
use crate::syntax::Evidence;

/// A match by name that the server did not list.
pub struct Candidate {
    pub doubt: Doubt,
    pub evidence: Evidence,
}

/// `occurrences` are all those of the name, in the order to check them.
pub async fn check(inquiry: &mut Inquiry<'_>, occurrences: &[Doubt], candidates: &[Candidate]) -> Result<(), Error> {
    if !inquiry.target.is_empty() {
        visit_other_groups(inquiry, occurrences).await?;
    }
    let mut bases = inquiry.target.clone();
    for (done, Candidate { doubt, evidence }) in candidates.iter().enumerate() {
        inquiry.outcome.report(done, candidates.len());
        let judged = match evidence {
            _ if inquiry.outcome.confirmed.has(&doubt.spot) => Ok(Judgement::Confirmed),
            _ if inquiry.target.is_empty() => Ok(Judgement::Unconfirmed(Cause::NoSubject)),
            _ if doubt.is_past_the_bound || inquiry.is_spent() => Ok(Judgement::Unconfirmed(Cause::Unchecked)),
            Evidence::Base(base) => by_base(inquiry, &doubt.spot, &Spot::at(&doubt.spot.file, *base), &mut bases).await,
            Evidence::Override => as_override(inquiry, &doubt.spot).await,
            Evidence::Shape => by_shape(inquiry, &doubt.spot).await,
        };
        inquiry.conclude(doubt, judged)?;
    }
    Ok(())
}

/// Asks again from each other group of files that uses the symbol. That finds implementers which no syntax shows.
async fn visit_other_groups(inquiry: &mut Inquiry<'_>, occurrences: &[Doubt]) -> Result<(), Error> {
    let mut visited = HashSet::from([inquiry.search.group_of(&inquiry.search.subject.spot.file)]);
    for in_file in occurrences.chunk_by(|a, b| a.spot.file == b.spot.file) {
        let first = &in_file[0];
        if visited.contains(&first.group) || first.is_past_the_bound {
            continue;
        }
        let visit = async {
            let defined = inquiry.ask(Operation::GoToDefinition, &first.spot).await?;
            if !defined.is_empty() && defined.lies_within(&inquiry.target) {
                let found = inquiry.ask(Operation::GoToImplementation, &first.spot).await?;
                inquiry.outcome.join(&found);
                visited.insert(first.group.clone());
            }
            Ok(())
        };
        if let Err(Halt::Cancelled(error)) = visit.await {
            return Err(inquiry.outcome.interrupted(error));
        }
    }
    Ok(())
}

/// `heir` names `base` as one of its bases. `bases` are the target and the types that are known to derive from it.
async fn by_base(inquiry: &mut Inquiry<'_>, heir: &Spot, base: &Spot, bases: &mut Places) -> Result<Judgement, Halt> {
    let defined = inquiry.ask(Operation::GoToDefinition, base).await?;
    if defined.is_empty() {
        return Ok(Judgement::Unconfirmed(Cause::NoAnswer));
    }
    if !defined.meets(bases) && !defined.meets(&inquiry.outcome.confirmed) {
        let cause = inquiry.flaw_of(&defined).await.or(inquiry.outcome.cause_among(&defined));
        return Ok(cause.map_or(Judgement::Refuted, Judgement::Unconfirmed));
    }
    bases.add(heir);
    let found = inquiry.ask(Operation::GoToImplementation, base).await?;
    inquiry.outcome.join(&found);
    Ok(match () {
        () if found.has(heir) => Judgement::Confirmed,
        () if found.is_empty() && inquiry.has_headers() => Judgement::Unconfirmed(Cause::NoAnswer),
        // Servers differ on whether an interface implements another. This one has now had its say.
        () => Judgement::Refuted,
    })
}

/// A method of a type that derives from the target's, by name.
async fn as_override(inquiry: &mut Inquiry<'_>, method: &Spot) -> Result<Judgement, Halt> {
    let defined = inquiry.ask(Operation::GoToDefinition, method).await?;
    if defined.meets(&inquiry.target) {
        return Ok(Judgement::Confirmed);
    }
    let references = inquiry.ask(Operation::FindReferences, method).await?;
    Ok(match () {
        () if inquiry.target.meets(&references) => Judgement::Confirmed,
        () if references.is_empty() => Judgement::Unconfirmed(Cause::NoAnswer),
        () if defined.meets(&inquiry.outcome.confirmed) => Judgement::Refuted,
        () => {
            let copy = references.spots().find(|spot| !inquiry.search.holds(&spot.file)).map(|spot| spot.location());
            let cause = inquiry.flaw_of(&Places::of(copy.as_slice())).await;
            cause.map_or(Judgement::Refuted, Judgement::Unconfirmed)
        }
    })
}

/// A type or a method that has the right names, in a language where that is enough. Servers list its interfaces.
async fn by_shape(inquiry: &mut Inquiry<'_>, implementer: &Spot) -> Result<Judgement, Halt> {
    let interfaces = inquiry.ask(Operation::GoToImplementation, implementer).await?;
    if inquiry.target.meets(&interfaces) {
        return Ok(Judgement::Confirmed);
    }
    // Only a server that sees both can compare them.
    let project = |spot: &Spot| inquiry.search.project_of(&spot.file);
    let is_far = inquiry
        .target
        .spots()
        .any(|target| inquiry.search.holds(&target.file) && project(&target) != project(implementer));
    let is_known = !is_far && !inquiry.ask(Operation::GoToDefinition, implementer).await?.is_empty();
    Ok(if is_known { Judgement::Refuted } else { Judgement::Unconfirmed(Cause::NoAnswer) })
}
