//! An answer's locations as rows, grouped by file, with their code.

use std::path::Path;
use std::sync::Arc;

use symwalk::language::{is_stub, is_test_path, test_lines};
use symwalk::seam::{Answer, Location, QueryResult, Range};
use symwalk::syntax::Usage;
use symwalk::tool::locations_by_file;

use super::ask::Setting;

use crate::explorer::paint::{Role, count, span};
use crate::explorer::panes::Content;
use crate::explorer::panes::list::{Children, Look, Row, RowId, Site};
use crate::explorer::store::Document;

/// More files outside the root than this are folded into one group, behind the project's own.
const FEW_LIBRARY_FILES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Files stay as the answer gave them, and so do matches by name, which come best first.
    AsGiven,
    /// The files of declarations, then the project's by name, then those outside it.
    ByPath,
}

pub fn rows(answer: &Answer, setting: &Setting, order: Order) -> Content {
    let QueryResult::Locations { resolved_workspace_uri, locations } = &answer.result else {
        return Content::Rows(Vec::new());
    };
    let files = |locations, is_unconfirmed| {
        let file = |(label, mut locations): (String, Vec<&Location>)| {
            if order == Order::ByPath || !answer.provider.is_builtin() {
                locations.sort_by_key(|location| location.range.start);
            }
            File::read(label.into(), &locations, is_unconfirmed, setting)
        };
        let mut files: Vec<_> = locations_by_file(locations, resolved_workspace_uri).into_iter().map(file).collect();
        files.sort_by_cached_key(|file| {
            let by_path = (!file.declares, file.path.is_none() || file.label.starts_with('/'), file.label.clone());
            (is_stub(Path::new(&*file.label)), (order == Order::ByPath).then_some(by_path))
        });
        let is_of_a_library = |file: &File| !file.declares && file.label.starts_with('/');
        let (libraries, own): (Vec<_>, _) = files.iter().partition(|file| is_of_a_library(file));
        let folds = order == Order::ByPath && libraries.len() > FEW_LIBRARY_FILES && !own.is_empty();
        let (libraries, own): (Vec<_>, _) = files.into_iter().partition(|file| folds && is_of_a_library(file));
        let name = format!("{} in libraries", count(libraries.iter().map(|file| file.hits.len()).sum(), "hit"));
        let [mut rows, libraries] = [own, libraries]
            .map(|files| Vec::from_iter(files.into_iter().map(|file| Arc::new(file.heading(is_unconfirmed)))));
        let heading = Row::new(RowId::of(&name), Look::Words(vec![span(name, Role::Dim)]));
        rows.extend(
            folds.then(|| Arc::new(Row { starts_folded: true, children: Children::Known(libraries), ..heading })),
        );
        rows
    };
    let (mut rows, unconfirmed) = (files(locations, false), files(&answer.unconfirmed, true));
    if !unconfirmed.is_empty() {
        let heading = Row::new(RowId::of(()), Look::Unconfirmed);
        rows.push(Arc::new(Row { is_unconfirmed: true, children: Children::Known(unconfirmed), ..heading }));
    }
    Content::Rows(rows)
}

struct File {
    label: Arc<str>,
    path: Option<Arc<Path>>,
    declares: bool,
    hits: Vec<Arc<Row>>,
}

impl File {
    fn read(label: Arc<str>, locations: &[&Location], is_unconfirmed: bool, setting: &Setting) -> Self {
        let path: Option<Arc<Path>> = locations.first().and_then(|location| location.uri.to_path()).map(Arc::from);
        let wanted = path.as_deref().filter(|_| setting.work.cancel.reason().is_none());
        let document = wanted.and_then(|path| Some(Document::new(path, setting.work.world.read(path).ok()?)));
        let is_test_file = path.is_some() && is_test_path(Path::new(&*label));
        let test_modules = document.as_ref().map(|it| test_lines(Path::new(&*label), it.text())).unwrap_or_default();
        let declared: Vec<_> = setting.declared.iter().filter(|place| Some(&place.path) == path.as_ref()).collect();
        let is_declaration =
            |range: Range| declared.iter().any(|place| place.at == range.start || range.contains(place.at));
        let usages = path.as_ref().zip(document.as_ref()).filter(|_| setting.tells_usage).map(|(path, document)| {
            let starts = Vec::from_iter(locations.iter().map(|location| location.range.start));
            setting.work.world.syntax().uses(path, document.text(), &starts, &setting.work.cancel)
        });
        let hit = |(index, location): (usize, &&Location)| {
            let (range, line) = (location.range, location.range.start.line);
            let excerpt = document.as_ref().and_then(|document| document.excerpt_of(range));
            let is_declaration = is_declaration(range);
            Arc::new(Row {
                site: Some(Site { label: label.clone(), path: path.clone(), range, excerpt }),
                usage: usages
                    .iter()
                    .find_map(|all| Some(all[index].as_ref()?.usage))
                    .filter(|it| !is_declaration || *it == Usage::Write)
                    .or(is_declaration.then_some(Usage::Declaration)),
                is_test: is_test_file || test_modules.iter().any(|lines| lines.contains(&line)),
                is_unconfirmed,
                ..Row::new(RowId::of((&label, range.start)), Look::Code)
            })
        };
        let hits = locations.iter().enumerate().map(hit).collect();
        Self { declares: locations.iter().any(|it| is_declaration(it.range)), label, path, hits }
    }

    fn heading(self, is_unconfirmed: bool) -> Row {
        let heading =
            Row::new(RowId::of((&self.label, is_unconfirmed)), Look::File { label: self.label, path: self.path });
        Row { is_unconfirmed, children: Children::Known(self.hits), ..heading }
    }
}
