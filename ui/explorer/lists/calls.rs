//! Trees of calls as rows. Matches by name stand in at each level until the server has answered for it.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use symwalk::host::Mode;
use symwalk::navigate::{self, CallSite, Cut, Direction, Edge, Hop, Node, Reach, Tree, Walker};
use symwalk::seam::{Error, Note, ProviderId};
use symwalk::syntax::Item;
use tokio::sync::{Semaphore, watch};

use super::kind::Question;
use crate::explorer::paint::{Line, Role, rich, span};
use crate::explorer::panes::list::{Children, Fill, Look, Row, RowId, Site};
use crate::explorer::panes::{Content, Reply, Update};
use crate::explorer::store::Document;
use crate::explorer::work::{Job, Jobs, Work, World};

/// What the rows of one tree share.
struct Growth {
    direction: Direction,
    /// Who answers, once the first level is in.
    provider: watch::Sender<Option<ProviderId>>,
    /// The row that first showed each function.
    first_rows: Mutex<HashMap<Item, RowId>>,
    /// Many rows may be unfolded at once. They take turns, and no stand-in waits behind a server.
    by_name: Semaphore,
    by_server: Semaphore,
}

/// The functions from the root down to a row, and that row's id.
#[derive(Clone)]
struct Branch {
    items: Vec<Item>,
    id: RowId,
}

/// With an origin, the tree holds only the paths from there, and is whole at once.
pub fn ask(question: Question, direction: Direction, jobs: &Jobs) -> Job<Update> {
    let (provider, first_rows) = Default::default();
    let growth =
        Arc::new(Growth { direction, provider, first_rows, by_name: Semaphore::new(1), by_server: Semaphore::new(1) });
    jobs.spawn(async move |work| {
        let stand_in = async {
            if question.has_server
                && let Ok((rows, _)) = growth.first_level(&question, Mode::ByName, &work).await
            {
                work.outlet.send(Update::StandIn(rows));
            }
        };
        let answer = async {
            let outcome = growth.first_level(&question, Mode::Complete, &work).await;
            growth.provider.send_replace(Some(
                outcome.as_ref().map_or(ProviderId::builtin(), |(_, reply)| reply.provider.clone()),
            ));
            work.outlet.send(outcome.map_or_else(Update::Failed, |(rows, reply)| Update::Answered(rows, reply)));
        };
        tokio::join!(stand_in, answer);
    })
}

impl Growth {
    async fn first_level(
        self: &Arc<Self>,
        question: &Question,
        mode: Mode,
        work: &Work<Update>,
    ) -> Result<(Content, Reply), Error> {
        let [place, origin] =
            [&question.place, question.origin.as_ref().unwrap_or(&question.place)].map(|it| (it.path.clone(), it.at));
        let origin = question.origin.is_some().then_some(origin);
        let reach = Reach {
            direction: self.direction,
            depth: origin.is_none().then_some(std::num::NonZeroU8::MIN),
            has_tests: true,
        };
        let is_whole = origin.is_some();
        let mut walker = Walker::new(&*work.world, mode, &work.cancel);
        let mut tree = walker.grow(place, origin, reach).await?;
        let (told, is_empty) = (navigate::indented(&tree, &question.root), tree.root.children.is_empty());
        let reply = Reply { provider: tree.provider.clone(), notes: std::mem::take(&mut tree.notes), is_empty, told };
        let rows = self.drawn(work, tree.provider.is_builtin(), move |drawing| drawing.whole(&tree, is_whole)).await;
        Ok((Content::Rows(rows), reply))
    }

    /// Making rows reads the files that they show.
    async fn drawn<T>(
        self: &Arc<Self>,
        work: &Work<T>,
        is_by_name: bool,
        draw: impl FnOnce(&mut Drawing) -> Vec<Arc<Row>> + Send + 'static,
    ) -> Vec<Arc<Row>> {
        let mut drawing = Drawing { growth: self.clone(), world: work.world.clone(), is_by_name, last_read: None };
        tokio::task::spawn_blocking(move || draw(&mut drawing)).await.unwrap_or_default()
    }

    async fn fill(self: Arc<Self>, branch: Branch, first: Vec<Arc<Row>>, work: Work<Fill>) {
        let (by_name, item) = (
            Walker::resume(&*work.world, ProviderId::builtin(), &work.cancel),
            &branch.items[branch.items.len() - 1..],
        );
        let fill = async |outcome: Result<Vec<Hop>, Error>, is_by_name, is_last| {
            let (hop, branch) = (outcome.map(|mut hops| hops.pop().unwrap_or_default()), branch.clone());
            let remark = match &hop {
                Ok(hop) => hop.edges.is_empty().then(|| span(format!("no {}", self.direction.noun()), Role::Dim)),
                Err(error) => Some(span(error.headline(), Role::Error)),
            };
            let rows =
                self.drawn(&work, is_by_name, move |drawing| drawing.level(&hop.unwrap_or_default(), &branch)).await;
            work.outlet.send(Fill { rows: [first.clone(), rows].concat(), remark, is_last });
        };
        let guessed = {
            let _turn = self.by_name.acquire().await;
            by_name.hops(self.direction, item).await
        };
        fill(guessed.clone(), true, false).await;
        let provider = self.provider.subscribe().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        match provider.filter(|provider| !provider.is_builtin()) {
            None => fill(guessed, true, true).await,
            Some(provider) => {
                let _turn = self.by_server.acquire().await;
                fill(
                    Walker::resume(&*work.world, provider, &work.cancel).hops_somehow(self.direction, item).await,
                    false,
                    true,
                )
                .await;
            }
        }
    }
}

struct Drawing {
    growth: Arc<Growth>,
    world: Arc<dyn World>,
    is_by_name: bool,
    last_read: Option<(Arc<std::path::Path>, Option<Document>)>,
}

impl Drawing {
    /// The root, with its first level or with all its paths under it.
    fn whole(&mut self, tree: &Tree, is_whole: bool) -> Vec<Arc<Row>> {
        let item = &tree.root.edge.item;
        let branch = Branch { items: vec![item.clone()], id: RowId::of(item) };
        let child = |node: &Node| if is_whole { self.path(node, &branch) } else { self.lazy(&node.edge, &branch) };
        let children = Children::Known(tree.root.children.iter().map(child).collect());
        let name = Look::Words(vec![span(item.qualified_name(), Role::Title)]);
        vec![Arc::new(Row { children, ..Row::new(branch.id, name) })]
    }

    fn level(&mut self, hop: &Hop, branch: &Branch) -> Vec<Arc<Row>> {
        let note =
            |note| Arc::new(Row::new(RowId::of((branch.id, &note)), Look::Words(vec![span(note, Role::Warning)])));
        let mut rows = Vec::from_iter(hop.edges.iter().map(|edge| self.lazy(edge, branch)));
        rows.extend(
            hop.notes.iter().filter(|note| **note != Note::UnconfirmedCalls).map(ToString::to_string).map(note),
        );
        rows
    }

    fn path(&mut self, node: &Node, above: &Branch) -> Arc<Row> {
        let (row, branch, mut children) = self.row(&node.edge, above, node.cut);
        children.extend(node.children.iter().map(|child| self.path(child, &branch)));
        Arc::new(Row { children: Children::Known(children), ..row })
    }

    fn lazy(&mut self, edge: &Edge, above: &Branch) -> Arc<Row> {
        let id = RowId::of((above.id, &edge.item));
        let is_recursive = above.items.contains(&edge.item);
        let is_repeat = edge.leads_on() && *self.growth.first_rows.lock().entry(edge.item.clone()).or_insert(id) != id;
        let cut = if is_recursive { Some(Cut::Recursion) } else { is_repeat.then_some(Cut::Repeat) };
        let ((row, branch, further), growth) = (self.row(edge, above, cut), self.growth.clone());
        let children = match edge.leads_on() && !is_recursive {
            true => Children::Lazy(Box::new(move |jobs| {
                jobs.spawn(|work| growth.clone().fill(branch.clone(), further.clone(), work))
            })),
            false if further.is_empty() => Children::Known(further),
            false => Children::Lazy(Box::new(move |jobs| {
                let rows = further.clone();
                jobs.compute(|_| Fill { rows, remark: None, is_last: true })
            })),
        };
        Arc::new(Row { children, ..row })
    }

    /// The row of an edge's first site, its branch, and the rows of its further sites.
    fn row(&mut self, edge: &Edge, above: &Branch, cut: Option<Cut>) -> (Row, Branch, Vec<Arc<Row>>) {
        let branch = Branch {
            items: [&above.items[..], std::slice::from_ref(&edge.item)].concat(),
            id: RowId::of((above.id, &edge.item)),
        };
        let mut labels = edge.labels(self.growth.direction, self.is_by_name);
        labels
            .extend(cut.map(|cut| cut.label().to_owned()).into_iter().chain(edge.is_outside.then(|| "outside".into())));
        labels.extend((edge.sites.len() > 1).then(|| rich::count(edge.sites.len(), "place")));
        let tag = (!labels.is_empty()).then(|| {
            span(
                labels.join(" · "),
                if edge.is_confirmed() || self.is_by_name { Role::Constant } else { Role::Warning },
            )
        });
        let name = span(edge.item.qualified_name(), if edge.is_outside { Role::Dim } else { Role::Function });
        let mut rows = edge.sites.iter().enumerate().map(|(index, site)| match index {
            0 => Row { tag: tag.clone(), ..self.site_row(branch.id, vec![name.clone()], site, edge) },
            _ => self.site_row(RowId::of((branch.id, site.range.start)), vec![span("and", Role::Dim)], site, edge),
        });
        let first = rows.next().unwrap_or_else(|| Row::new(branch.id, Look::Words(vec![name.clone()])));
        let further = rows.map(Arc::new).collect();
        (first, branch, further)
    }

    fn site_row(&mut self, id: RowId, mut words: Line, site: &CallSite, edge: &Edge) -> Row {
        let CallSite { file, range, .. } = site;
        self.last_read.take_if(|(read, _)| read != file);
        let (_, document) = self
            .last_read
            .get_or_insert_with(|| (file.clone(), self.world.read(file).ok().map(|text| Document::new(file, text))));
        let excerpt = document.as_ref().and_then(|document| document.excerpt_of(*range));
        let label = file.strip_prefix(self.world.root()).unwrap_or(file).to_string_lossy().into();
        words.push(span(
            format!(" {}:{}", file.file_name().unwrap_or_default().display(), range.start.line + 1),
            Role::Path,
        ));
        Row {
            site: Some(Site { label, path: Some(file.clone()), range: *range, excerpt }),
            is_test: edge.is_test,
            is_unconfirmed: !self.is_by_name && !site.is_confirmed,
            ..Row::new(id, Look::Words(words))
        }
    }
}
