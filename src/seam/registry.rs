//! Routes each query to the one provider that reserved its file's extension.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Weak};

use parking_lot::RwLock;

use super::{Answer, Cancel, Code, Error, Extension, Provider, ProviderId, Reply, Request};

/// A valid id with its extensions and their language ids.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mapping {
    id: ProviderId,
    languages: BTreeMap<Extension, Arc<str>>,
}

impl Mapping {
    pub fn new<E: AsRef<str>, L: AsRef<str>>(
        id: ProviderId,
        extension_to_language: impl IntoIterator<Item = (E, L)>,
    ) -> Result<Self, Error> {
        let invalid = |problem: &str| Error::new(Code::InvalidProvider, format!("provider \"{id}\" {problem}"));
        if id.as_str().trim().is_empty() {
            return Err(invalid("has a blank id"));
        }
        let mut languages = BTreeMap::new();
        for (extension, language) in extension_to_language {
            let extension = Extension::parse(extension.as_ref())?;
            if language.as_ref().trim().is_empty() {
                return Err(invalid(&format!("gives {extension} a blank language")));
            }
            if languages.insert(extension.clone(), language.as_ref().into()).is_some() {
                return Err(invalid(&format!("names {extension} twice")));
            }
        }
        if languages.is_empty() {
            return Err(invalid("names no extensions"));
        }
        Ok(Self { id, languages })
    }

    pub fn id(&self) -> &ProviderId {
        &self.id
    }

    pub fn languages(&self) -> impl Iterator<Item = (&Extension, &str)> {
        self.languages.iter().map(|(extension, language)| (extension, &**language))
    }
}

/// Where a file's queries go.
#[derive(Clone)]
pub struct Route {
    pub id: ProviderId,
    pub language_id: Arc<str>,
    provider: Arc<dyn Provider>,
}

impl Route {
    /// `None` if the mapping does not have the extension.
    pub fn to(mapping: &Mapping, extension: &Extension, provider: Arc<dyn Provider>) -> Option<Self> {
        Some(Self { id: mapping.id.clone(), language_id: mapping.languages.get(extension)?.clone(), provider })
    }

    pub async fn query(&self, request: &Request, cancel: &Cancel) -> Result<Answer, Error> {
        if request.workspace_root.as_os_str().is_empty() {
            return Err(Error::new(Code::WorkspaceRequired, "a query needs a workspace root"));
        }
        let Reply { result, notes } = self.provider.query(request, &self.language_id, cancel).await?;
        Ok(Answer { provider: self.id.clone(), result, unconfirmed: Vec::new(), notes })
    }
}

struct Entry {
    mapping: Mapping,
    provider: Arc<dyn Provider>,
}

type Table = RwLock<Vec<Arc<Entry>>>;

/// Clones share one table.
#[derive(Clone, Default)]
pub struct Registry(Arc<Table>);

/// Releases its ids and extensions when dropped.
#[must_use = "dropping a registration releases it"]
pub struct Registration {
    table: Weak<Table>,
    entries: Vec<Arc<Entry>>,
}

impl Registry {
    /// Reserves the id and all its extensions, or nothing.
    pub fn register(&self, mapping: Mapping, provider: Arc<dyn Provider>) -> Result<Registration, Error> {
        let mut registration = self.registration();
        registration.replace([(mapping, provider)])?;
        Ok(registration)
    }

    /// A handle that holds nothing yet, for [`Registration::replace`].
    pub fn registration(&self) -> Registration {
        Registration { table: Arc::downgrade(&self.0), entries: Vec::new() }
    }

    pub fn route(&self, file: &Path) -> Result<Route, Error> {
        let Some(extension) = Extension::of(file) else {
            let message = format!("{} has no extension, and servers are chosen by extension", file.display());
            return Err(Error::new(Code::Unavailable, message));
        };
        self.route_for(&extension).ok_or_else(|| {
            let message =
                format!("no server takes {extension} files; add {extension} to a server's extensionToLanguage");
            Error::new(Code::Unavailable, message)
        })
    }

    pub fn route_for(&self, extension: &Extension) -> Option<Route> {
        self.0.read().iter().find_map(|entry| Route::to(&entry.mapping, extension, entry.provider.clone()))
    }

    pub async fn query(&self, request: &Request, cancel: &Cancel) -> Result<Answer, Error> {
        self.route(&request.file_path)?.query(request, cancel).await
    }
}

impl Registration {
    /// Swaps what this handle holds for `providers` in one step. On a conflict nothing changes.
    pub fn replace(&mut self, providers: impl IntoIterator<Item = (Mapping, Arc<dyn Provider>)>) -> Result<(), Error> {
        let table = self.table.upgrade().ok_or_else(|| Error::new(Code::Disposed, "the registry is gone"))?;
        let entries: Vec<_> =
            providers.into_iter().map(|(mapping, provider)| Arc::new(Entry { mapping, provider })).collect();
        let mut table = table.write();
        let others = table.iter().filter(|entry| !self.entries.iter().any(|own| Arc::ptr_eq(own, entry)));
        let next: Vec<_> = others.chain(&entries).cloned().collect();
        refuse_conflicts(&next)?;
        *table = next;
        drop(table);
        self.entries = entries;
        Ok(())
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        // Only a registry that is gone can refuse this, and then nothing is left to release.
        self.replace([]).ok();
    }
}

fn refuse_conflicts(entries: &[Arc<Entry>]) -> Result<(), Error> {
    let mut ids = HashSet::new();
    let mut owners = BTreeMap::new();
    for Mapping { id, languages } in entries.iter().map(|entry| &entry.mapping) {
        if !ids.insert(id) {
            return Err(Error::new(Code::Conflict, format!("two providers have the id \"{id}\"")));
        }
        for extension in languages.keys() {
            if let Some(owner) = owners.insert(extension, id) {
                return Err(Error::new(Code::Conflict, format!("\"{owner}\" and \"{id}\" both take {extension}")));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seam::{Hover, Operation, Position, QueryResult};

    /// Answers with the language id that it was given.
    struct Echo;

    #[async_trait::async_trait]
    impl Provider for Echo {
        async fn query(&self, _: &Request, language_id: &str, _: &Cancel) -> Result<Reply, Error> {
            let hover = Some(Hover { contents: language_id.into(), range: None });
            Ok(Reply { result: QueryResult::Hover { hover }, notes: Vec::new() })
        }
    }

    fn mapping(id: &str, pairs: &[(&str, &str)]) -> Result<Mapping, Error> {
        Mapping::new(ProviderId::new(id), pairs.iter().copied())
    }

    fn register(registry: &Registry, id: &str, pairs: &[(&str, &str)]) -> Result<Registration, Code> {
        registry.register(mapping(id, pairs).unwrap(), Arc::new(Echo)).map_err(|error| error.code)
    }

    fn owner(registry: &Registry, file: &str) -> Option<String> {
        registry.route(Path::new(file)).ok().map(|route| route.id.to_string())
    }

    #[test]
    fn invalid_mappings_are_refused() {
        let cases: [(&str, &[(&str, &str)]); 4] =
            [(" ", &[(".a", "a")]), ("x", &[]), ("x", &[(".a", " ")]), ("x", &[(".a", "a"), ("A", "a")])];
        for (id, pairs) in cases {
            assert_eq!(mapping(id, pairs).unwrap_err().code, Code::InvalidProvider);
        }
    }

    #[test]
    fn a_conflict_reserves_nothing_and_a_handle_releases_all() {
        let registry = Registry::default();
        let first = register(&registry, "one", &[(".a", "a")]).unwrap();
        assert_eq!(register(&registry, "two", &[(".b", "b"), ("A", "a")]).err(), Some(Code::Conflict));
        assert_eq!(register(&registry, "one", &[(".b", "b")]).err(), Some(Code::Conflict));
        assert_eq!(owner(&registry, "x.b"), None);
        assert_eq!(owner(&registry, "x.A").as_deref(), Some("one"));
        drop(first);
        assert_eq!(owner(&registry, "x.a"), None);
    }

    #[test]
    fn a_failed_swap_keeps_what_was_held() {
        let registry = Registry::default();
        let _other = register(&registry, "other", &[(".o", "o")]).unwrap();
        let mut held = register(&registry, "one", &[(".a", "a")]).unwrap();
        let next = |extension| [(mapping("two", &[(extension, "x")]).unwrap(), Arc::new(Echo) as Arc<dyn Provider>)];
        assert_eq!(held.replace(next(".o")).unwrap_err().code, Code::Conflict);
        assert_eq!(owner(&registry, "x.a").as_deref(), Some("one"));
        held.replace(next(".a")).unwrap();
        assert_eq!(owner(&registry, "x.a").as_deref(), Some("two"));
    }

    #[tokio::test]
    async fn a_query_reaches_its_provider_with_its_language() {
        let registry = Registry::default();
        let _held = register(&registry, "ts", &[(".ts", "typescript"), (".tsx", "typescriptreact")]).unwrap();
        let ask = async |file: &str, root: &str| {
            let (file_path, workspace_root) = (file.into(), root.into());
            let request =
                Request { operation: Operation::Hover, file_path, position: Position::new(0, 0), workspace_root };
            registry.query(&request, &Cancel::default()).await
        };
        let answer = ask("a.tsx", "/w").await.unwrap();
        assert_eq!(answer.provider.as_str(), "ts");
        let hover = Some(Hover { contents: "typescriptreact".into(), range: None });
        assert_eq!(answer.result, QueryResult::Hover { hover });
        assert_eq!(ask(".ts", "/w").await.unwrap_err().code, Code::Unavailable);
        assert_eq!(ask("a.ts", "").await.unwrap_err().code, Code::WorkspaceRequired);
    }
}
