//! From a value to the definitions of its type, and from a hover to the definitions of the names in it.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;

use super::walker::{Walker, read};
use crate::seam::{Answer, Cause, Code, Error, Location, Note, Operation, Position, QueryResult, Uri};
use crate::syntax::{Form, Item, Kind, Survey};
use crate::text::{identifiers, whole_words};

/// The most names of one hover that are followed.
const MAX_NAMES: usize = 24;

#[derive(Default)]
struct Found {
    sure: IndexSet<Location>,
    /// Declarations of the name, where no file at hand uses it.
    by_name: IndexSet<Location>,
    /// How many names were past [`MAX_NAMES`].
    unfollowed: usize,
}

fn location(item: &Item) -> Location {
    Location { uri: Uri::from_path(&item.file), range: item.range }
}

impl Walker<'_> {
    /// The types that a declaration writes. Failing that, those that the hover names, or that the value is made from.
    pub async fn types(&mut self, file: &Arc<Path>, at: Position) -> Result<Answer, Error> {
        let (_hold, mut found) = (self.asker.hold(), Found::default());
        let defined = self.define(file, at).await?;
        let declared = self.uses(defined.result.locations()).await?.into_iter().find_map(|it| it.declares);
        match &declared {
            Some(item) if item.kind.is_some_and(Kind::is_type) => {
                found.sure.extend(defined.result.locations().iter().cloned())
            }
            Some(item) => {
                let own = item.clone();
                for position in self.survey_if_known(&item.file, move |survey| survey.written_types(&own)).await? {
                    found.sure.extend(self.definitions(&item.file, position).await?);
                }
            }
            None => {}
        }
        if found.sure.is_empty() && !self.provider.is_builtin() {
            let hover = self.hover(file, at).await?;
            let own =
                read(file).and_then(|text| Some(text.line(at.line)[text.word_at(at)?].to_owned())).unwrap_or_default();
            let files = [Some(file.clone()), declared.as_ref().map(|item| item.file.clone())];
            self.follow(type_part(&hover, &own), &Vec::from_iter(files.into_iter().flatten()), true, &mut found)
                .await?;
        }
        if let Some(item) = declared.filter(|_| found.sure.is_empty() && found.by_name.is_empty()) {
            let inferred =
                self.survey_if_known(&item.file.clone(), move |survey: &Survey| survey.inferred_types(&item)).await?;
            found.by_name.extend(inferred.iter().map(location));
        }
        Ok(self.answer(found))
    }

    /// The definitions of the names that the hover at a position writes as code.
    pub async fn hover_names(&mut self, file: &Arc<Path>, at: Position) -> Result<Answer, Error> {
        let (_hold, mut found) = (self.asker.hold(), Found::default());
        let defined = self.define(file, at).await?;
        let declaring = defined.result.locations().iter().filter_map(|it| Some(it.uri.to_path()?.into())).take(1);
        let files = Vec::from_iter(declaring.chain([file.clone()]));
        self.follow(&code_of(&self.hover(file, at).await?), &files, false, &mut found).await?;
        found.sure.retain(|location| !defined.result.locations().contains(location));
        Ok(self.answer(found))
    }

    fn answer(&self, Found { mut sure, mut by_name, unfollowed }: Found) -> Answer {
        if self.provider.is_builtin() {
            sure.append(&mut by_name);
        }
        let unconfirmed = Vec::from_iter(by_name.into_iter().filter(|it| !sure.contains(it)));
        let note = Note::Unconfirmed { cause: Cause::OnlyNamed, count: unconfirmed.len(), named: Vec::new() };
        let own = [(!unconfirmed.is_empty()).then_some(note), (unfollowed > 0).then_some(Note::NamesLeft(unfollowed))];
        let notes = self.notes.iter().cloned().chain(own.into_iter().flatten()).collect();
        let result = QueryResult::Locations {
            resolved_workspace_uri: Uri::from_path(self.asker.root()),
            locations: sure.into_iter().collect(),
        };
        Answer { provider: self.provider.clone(), result, unconfirmed, notes }
    }

    async fn hover(&self, file: &Path, at: Position) -> Result<String, Error> {
        match self.ask(Operation::Hover, file, at, self.mode.clone()).await?.result {
            QueryResult::Hover { hover } => Ok(hover.map(|hover| hover.contents).unwrap_or_default()),
            QueryResult::Locations { .. } => Ok(String::new()),
        }
    }

    /// A place that a server refuses to speak of has none.
    async fn definitions(&self, file: &Path, at: Position) -> Result<Vec<Location>, Error> {
        match self.ask(Operation::GoToDefinition, file, at, self.mode.clone()).await {
            Ok(answer) if answer.provider.is_builtin() => {
                Ok(answer.result.locations().iter().take(1).cloned().collect())
            }
            Ok(answer) => Ok(answer.result.locations().to_vec()),
            Err(error) if matches!(error.code, Code::ServerError | Code::SourceRefused | Code::Unavailable) => {
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }

    /// Asks about each name of `code` where one of `files` uses it. The others are looked up in the project.
    async fn follow(&self, code: &str, files: &[Arc<Path>], only_types: bool, found: &mut Found) -> Result<(), Error> {
        // A name before a colon is a parameter or a field, and one before a dot is a module.
        let is_followed = |word: &std::ops::Range<usize>| !only_types || !code[word.end..].starts_with([':', '.', '?']);
        let names: IndexSet<_> = identifiers(code).filter(is_followed).map(|word| code[word].to_owned()).collect();
        found.unfollowed = names.len().saturating_sub(MAX_NAMES);
        let files = files.to_vec();
        let (used, declared) = self
            .blocking(move |syntax, root, cancel| {
                let texts = Vec::from_iter(files.iter().filter_map(|file| Some((file, read(file)?))));
                let (mut used, mut unused) = (Vec::new(), Vec::new());
                for name in names.iter().take(MAX_NAMES) {
                    let mut occurrences = texts.iter().flat_map(|(file, text)| {
                        syntax.occurrences(file, text, name, cancel).into_iter().map(move |it| (*file, it))
                    });
                    let is_local =
                        |form: &Form| matches!(form, Form::Local { .. } | Form::Uncertain | Form::Argument { .. });
                    match occurrences.find(|(_, it)| !is_local(&it.form)) {
                        Some((file, occurrence)) => used.push((file.clone(), occurrence.range.start)),
                        None => unused.push(name.as_str()),
                    }
                }
                let is_kin = |other: &Path| {
                    crate::language::Language::of(other)
                        .zip(crate::language::Language::of(&files[0]))
                        .is_some_and(|(a, b)| std::ptr::eq(a, b))
                };
                (
                    used,
                    if unused.is_empty() { Vec::new() } else { syntax.declarations(root, &unused, &is_kin, cancel).0 },
                )
            })
            .await?;
        for (file, position) in used {
            let defined = self.definitions(&file, position).await?;
            let kinds = self.uses(&defined).await?.into_iter().filter_map(|it| it.declares?.kind);
            if !only_types || kinds.into_iter().all(Kind::is_type) {
                found.sure.extend(defined);
            }
        }
        found.by_name.extend(declared.iter().filter(|item| item.kind.is_some_and(Kind::is_type)).map(location));
        Ok(())
    }
}

/// What a hover writes in blocks of code and between backticks. One that has neither is all code.
fn code_of(hover: &str) -> String {
    let blocks = hover.split("```").enumerate().map(|(index, part)| match index % 2 {
        1 => part.split_once('\n').map_or(part, |(_language, code)| code).to_owned(),
        _ => Vec::from_iter(part.split('`').skip(1).step_by(2)).join("\n"),
    });
    if hover.contains('`') { Vec::from_iter(blocks).join("\n") } else { hover.into() }
}

/// The part of a hover that tells the type of `name`.
fn type_part<'a>(hover: &'a str, name: &str) -> &'a str {
    // clangd gives it a line of its own.
    if let Some(line) = hover.lines().find_map(|line| line.strip_prefix("Type:").or_else(|| line.strip_prefix('→'))) {
        return line;
    }
    let mut blocks = hover.split("```").skip(usize::from(hover.contains("```"))).step_by(2);
    let declaration = blocks.find_map(|block| Some((block, whole_words(block, name).next()?)));
    let Some((block, at)) = declaration.filter(|_| !name.is_empty()) else { return "" };
    let after = block[at + name.len()..].split(" - ").next().unwrap_or_default();
    let after = after
        .rsplit_once("->")
        .or_else(|| after.rsplit_once("):"))
        .filter(|_| after.starts_with(['(', '<']))
        .map_or(after, |it| it.1);
    // Java writes the type first.
    if identifiers(after).next().is_some() { after } else { block[..at].lines().last().unwrap_or_default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_is_found_in_each_servers_hover() {
        for (hover, part) in [
            ("```typescript\n(property) Cart.x: Item[]\n```\nDocs.", ": Item[]\n"),
            ("```rust\nshop::Cart\n```\n\n```rust\npub fn x(a: A) -> Till\n```", " Till\n"),
            ("### variable `x`\n\n---\nType: `Till *`\n", " `Till *`"),
            ("```java\nList<Item> x - shop.Cart.f()\n```", "List<Item> "),
            ("```go\nvar x *shop.Till\n```", " *shop.Till\n"),
        ] {
            assert_eq!(type_part(hover, "x"), part);
        }
    }
}
