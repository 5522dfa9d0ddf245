//! Whether a doubt is a use of the symbol. Its definition decides, and its references bring in its neighbours.

use std::collections::HashMap;

use super::inquiry::{Halt, Inquiry, Judgement};
use super::places::{Places, Spot};
use super::search::Doubt;
use crate::seam::{Cause, Error, Operation};
use crate::syntax::{Form, Kind};

/// Functions that take an object's fields as named arguments, in Python's own library and in common ones.
const MAKERS: [&str; 9] = ["replace", "_replace", "evolve", "__init__", "create", "filter", "exclude", "get", "update"];

pub async fn check(inquiry: &mut Inquiry<'_>, mut doubts: Vec<Doubt>) -> Result<(), Error> {
    doubts.retain(|doubt| could_be_it(inquiry, &doubt.form));
    if inquiry.has_headers() {
        // Until a C server has seen a body, it leads each use to whichever prototype is at hand.
        doubts
            .sort_by_key(|doubt| !matches!(&doubt.form, Form::Declaration(own) if !own.is_prototype && !own.is_member));
    }
    let mut judge = Judge { inquiry, by_definition: HashMap::new(), namesakes: Places::default() };
    for (done, doubt) in doubts.iter().enumerate() {
        judge.inquiry.outcome.report(done, doubts.len());
        let judged = match () {
            () if judge.inquiry.outcome.confirmed.has(&doubt.spot) => Ok(Judgement::Confirmed),
            () if judge.inquiry.target.is_empty() => Ok(Judgement::Unconfirmed(Cause::NoSubject)),
            () if doubt.is_past_the_bound || judge.inquiry.is_spent() => Ok(Judgement::Unconfirmed(Cause::Unchecked)),
            () if is_a_parameter(doubt) && matches!(judge.inquiry.search.subject.form, Form::Declaration(_)) => {
                Ok(Judgement::Unconfirmed(Cause::Fixture))
            }
            () if judge.namesakes.has(&doubt.spot) => Ok(Judgement::Refuted),
            () => judge.judge(doubt).await,
        };
        judge.inquiry.conclude(doubt, judged)?;
    }
    Ok(())
}

fn is_a_parameter(doubt: &Doubt) -> bool {
    matches!(doubt.form, Form::Local { is_parameter: true, .. })
}

/// False where the way that a doubt is written rules out the kind of symbol that was asked about.
fn could_be_it(inquiry: &Inquiry, form: &Form) -> bool {
    let Some(target) = &inquiry.declared else { return true };
    let needs_a_receiver = matches!(target.kind, Kind::Field | Kind::Method);
    match form {
        Form::Argument { .. } => target.kind == Kind::Field,
        Form::Free { .. } => !needs_a_receiver,
        Form::Declaration(own) => own.is_member || !needs_a_receiver || inquiry.has_headers(),
        Form::Import | Form::Local { .. } | Form::Bare | Form::Member { .. } | Form::Uncertain | Form::Text => true,
    }
}

struct Judge<'a, 'b> {
    inquiry: &'a mut Inquiry<'b>,
    /// What became of the doubts that had each definition.
    by_definition: HashMap<Places, Judgement>,
    /// The uses of symbols that were refuted.
    namesakes: Places,
}

impl Judge<'_, '_> {
    async fn judge(&mut self, doubt: &Doubt) -> Result<Judgement, Halt> {
        let defined = self.inquiry.ask(Operation::GoToDefinition, &doubt.spot).await?;
        // In code that is switched off, a C server guesses a definition from the text. It finds no references there.
        let may_be_a_guess = self.inquiry.has_headers() && (doubt.switch.is_some() || doubt.form == Form::Uncertain);
        if defined.is_empty() && !matches!(doubt.form, Form::Declaration(_) | Form::Text) {
            return Ok(self.without_an_answer(doubt).await);
        }
        let is_the_same = !defined.is_empty() && defined.lies_within(&self.inquiry.target);
        let is_decisive = !defined.is_empty() && !may_be_a_guess;
        if is_decisive && !is_the_same {
            if let Some(cause) = self.inquiry.twin_of(&defined, doubt).await {
                return Ok(Judgement::Unconfirmed(cause));
            }
            if let Some(verdict) = self.by_definition_alone(&defined).await {
                return Ok(verdict);
            }
        }

        let references = self.inquiry.ask(Operation::FindReferences, &doubt.spot).await?;
        if references.is_empty() && !is_decisive {
            return Ok(self.without_an_answer(doubt).await);
        }
        if is_the_same {
            if self.inquiry.has_headers() && matches!(doubt.form, Form::Declaration(_)) {
                self.inquiry.target.add(&doubt.spot);
            }
            self.inquiry.outcome.join(&references);
            return Ok(Judgement::Confirmed);
        }
        let verdict = self.by_references(doubt, &defined, &references).await?;
        self.by_definition.extend((!defined.is_empty()).then(|| (defined, verdict.clone())));
        Ok(verdict)
    }

    /// `None` if the definition may be a relative of the target: an override, a prototype, an overload, a constructor.
    async fn by_definition_alone(&mut self, defined: &Places) -> Option<Judgement> {
        let inquiry = &mut *self.inquiry;
        if let Some(known) = self.by_definition.get(defined) {
            return Some(known.clone());
        }
        // As a member of a union is. Its references would bring in those of the other members.
        if defined.meets(&inquiry.target) {
            return Some(Judgement::Confirmed);
        }
        if let Some(cause) = inquiry.flaw_of(defined).await {
            return Some(Judgement::Unconfirmed(cause));
        }
        let (first, target) = (defined.spots().next()?, inquiry.target.spots().next()?);
        if inquiry.has_headers() || defined.meets(&inquiry.outcome.confirmed) {
            return None;
        }
        // A relative in a library was in the server's sight from the start, and would have been listed.
        if !inquiry.search.holds(&first.file) && inquiry.search.holds(&target.file) {
            return Some(Judgement::Refuted);
        }
        let (own, theirs) = (inquiry.declared.clone()?, inquiry.declaration_among(defined).await?);
        let is_an_overload = first.file == target.file && own.owner == theirs.owner;
        let is_a_constructor = own.kind.is_type() && theirs.kind.is_function() && theirs.is_member;
        let may_override =
            own.is_member && theirs.is_member && inquiry.search.subject.language.is_none_or(|it| it.inherits);
        (!is_an_overload && !is_a_constructor && !may_override).then_some(Judgement::Refuted)
    }

    /// A doubt with another definition counts if its references hold the target's declaration.
    async fn by_references(&mut self, doubt: &Doubt, defined: &Places, references: &Places) -> Result<Judgement, Halt> {
        let inquiry = &mut *self.inquiry;
        let is_member = inquiry.declared.as_ref().is_some_and(|own| own.is_member);
        if inquiry.target.meets(references) || inquiry.target.meets(defined) {
            // The references of an interface's method hold each implementer, which does not make it one of theirs.
            let may_be_a_base = is_member && !defined.meets(&inquiry.outcome.confirmed);
            let is_a_base =
                may_be_a_base && inquiry.ask(Operation::GoToImplementation, &doubt.spot).await?.meets(&inquiry.target);
            return Ok(if is_a_base { Judgement::Refuted } else { Judgement::Confirmed });
        }
        // A use that is its own definition: the server has made up a declaration for a name that it cannot find.
        if defined.has(&doubt.spot) && matches!(doubt.form, Form::Bare | Form::Free { .. }) && inquiry.has_headers() {
            return Ok(Judgement::Unconfirmed(Cause::NoAnswer));
        }
        // A method's list may mix in the uses of its relatives, and so of the target.
        if inquiry.has_headers() && inquiry.declared.as_ref().is_some_and(|own| own.kind != Kind::Method) {
            self.namesakes.join(references);
        }
        Ok(Judgement::Refuted)
    }

    async fn without_an_answer(&mut self, doubt: &Doubt) -> Judgement {
        let declared = self.inquiry.declared.as_ref();
        let needs_a_receiver = declared.is_some_and(|own| matches!(own.kind, Kind::Field | Kind::Method));
        Judgement::Unconfirmed(match &doubt.form {
            Form::Import if needs_a_receiver => return Judgement::Refuted,
            // An argument names a field only where an object is made, copied or looked up.
            Form::Argument { callee: Some(callee) }
                if needs_a_receiver && callee.starts_with(char::is_lowercase) && !MAKERS.contains(&&**callee) =>
            {
                return Judgement::Refuted;
            }
            Form::Import | Form::Free { is_imported: true } => Cause::UnresolvedImport,
            Form::Member { receiver: Some(receiver) } => {
                // Only a module has the project's functions and types as members, and a variable is seldom one.
                let is_top_level = declared.is_some_and(|own| !own.is_member);
                let receiver = Spot::at(&doubt.spot.file, *receiver);
                if is_top_level
                    && matches!(self.inquiry.form_at(&receiver).await, Some(Form::Local { .. } | Form::Declaration(_)))
                {
                    return Judgement::Refuted;
                }
                Cause::UnknownReceiver
            }
            _ => Cause::NoAnswer,
        })
    }
}
