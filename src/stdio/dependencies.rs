//! The files outside the workspace that answers have pointed to. A reader may go on from them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::project::Project;
use crate::workspace::Reach;

pub struct Dependencies {
    reach: Reach,
    /// By workspace, each file with the project that named it last. Only that project's server has loaded it.
    named: Mutex<HashMap<PathBuf, HashMap<PathBuf, Project>>>,
}

impl Dependencies {
    pub fn new(reach: Reach) -> Self {
        Self { reach, named: Mutex::default() }
    }

    /// Takes note of the files in an answer.
    pub fn add(&self, files: &[PathBuf], project: &Project) {
        if self.reach == Reach::Dependencies {
            let outside = files.iter().filter(|file| !file.starts_with(&project.workspace));
            let mut named = self.named.lock();
            named.entry(project.workspace.clone()).or_default().extend(outside.map(|it| (it.clone(), project.clone())));
        }
    }

    pub fn project_of(&self, file: &Path, workspace: &Path) -> Option<Project> {
        self.named.lock().get(workspace)?.get(file).cloned()
    }
}
