//! Following the disk.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use symwalk::seam::Extension;
use symwalk::text::{ReadError, Text};
use symwalk::workspace::Changes;

use crate::explorer::event::Effect;
use crate::explorer::highlight::Revision;
use crate::explorer::model::{Document, State, Status};
use crate::explorer::theme::Role;

impl State {
    /// The files that must be loaded: those of the view, the preview and the subject.
    pub(super) fn files_in_use(&self) -> Vec<Arc<Path>> {
        let views = [self.shown_view(), self.view()].into_iter().flatten().map(|view| &view.path);
        let mut paths: Vec<_> = views.chain(self.subject().map(|subject| &subject.place.path)).cloned().collect();
        paths.dedup();
        paths
    }

    pub fn loaded(&mut self, path: Arc<Path>, text: Result<Arc<Text>, ReadError>) {
        if let Ok(new) = &text {
            if let Some(old) = self.documents.get(&path).map(|document| document.text.clone()) {
                if old == *new {
                    return;
                }
                let nodes = self.trail.nodes_mut().filter(|node| node.view.path == path);
                nodes.for_each(|node| node.view.follow(&old, new));
                self.notify(Role::Dim, format!("{} changed on disk and was reloaded.", self.short_path(&path)));
            }
            self.subjects
                .values_mut()
                .filter(|subject| subject.place.path == path)
                .for_each(|subject| subject.follow(new));
        }
        self.outlines.retain(|other| other != &*path || self.documents.get(&path).is_none());
        let revision = Revision(self.ticket().0);
        self.documents.insert(path.clone(), text.map(|text| Document::new(&path, text, revision)));
    }

    pub(super) fn changed(&mut self, changes: &Changes) {
        let paths: Option<HashSet<&Path>> = match changes {
            Changes::Files(files) => Some(files.iter().map(|change| change.path.as_path()).collect()),
            Changes::Unknown => None,
        };
        // A folder that is renamed or removed takes its files with it.
        let changed =
            |path: &Path| paths.as_ref().is_none_or(|paths| path.ancestors().any(|path| paths.contains(path)));

        let in_use = self.files_in_use();
        self.documents.retain(|path| !changed(path) || in_use.iter().any(|used| **used == *path));
        self.outlines.retain(|path| !changed(path) || self.documents.get(path).is_some());
        self.effects.extend(in_use.into_iter().filter(|path| changed(path)).map(Effect::Load));
        if self.setup.config_files.iter().any(|file| changed(file)) {
            self.effects.push(Effect::ReloadConfig);
        }

        // Any file that the same server reads may hold a new caller.
        let extensions: HashSet<_> = paths.iter().flatten().filter_map(|path| Extension::of(path)).collect();
        for subject in self.subjects.values_mut() {
            let provider = self.setup.provider_for(&subject.place.path);
            let related = changed(&subject.place.path)
                || provider.is_some_and(|provider| provider.extensions.iter().any(|own| extensions.contains(own)));
            for slot in subject.slots_mut().filter(|slot| !matches!(slot.status, Status::Unasked)) {
                slot.stale |= slot.list.outdate(changed) | related;
            }
        }
    }
}
