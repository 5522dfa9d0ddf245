//! The columns of the table of languages.

/// Files of one language can name each other's symbols. C and C++ are one language here, as are TypeScript and JavaScript.
#[derive(Debug)]
pub struct Language {
    /// The name of its rules file in `syntax/languages`, if it has one.
    pub name: &'static str,
    pub dialects: &'static [Dialect],
    /// Files that no server of the language takes, but that can hold its code.
    pub holders: &'static [Holder],
    /// A regular expression for its comments and strings, where no grammar tells them.
    pub prose: Option<&'static str>,
    /// The extensions of files that are included as text. A name is then declared in one file and defined in another.
    pub headers: &'static [&'static str],
    /// The endings of files that only declare the types of what other files define.
    pub stubs: &'static [&'static str],
    /// Whether a class can override the members of another. A server may then list both under either.
    pub inherits: bool,
    pub switches: Switches,
    /// The line above a module of tests that lies inside an ordinary file.
    pub test_module_mark: Option<&'static str>,
    /// A word in the decorator of a function whose result tests get by naming a parameter after it.
    pub fixture_mark: Option<&'static str>,
    pub projects: Projects,
}

/// The files that one grammar reads.
#[derive(Debug)]
pub struct Dialect {
    /// The protocol's language id.
    pub id: &'static str,
    /// A script, or a file that is known by its name, is routed like the first of these.
    pub extensions: &'static [&'static str],
    pub file_names: &'static [&'static str],
    /// The programs that a script's `#!` line may name, without their version numbers.
    pub interpreters: &'static [&'static str],
    pub sample: Option<Sample>,
}

/// A kind of file that holds code among other text, or in a form that no server reads.
#[derive(Debug)]
pub struct Holder {
    pub extensions: &'static [&'static str],
    /// A regular expression for the parts that are code. `None` if all of it may be.
    pub code: Option<&'static str>,
    /// A regular expression for the parts that are not.
    pub prose: Option<&'static str>,
}

/// How a language leaves code out of a build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Switches {
    None,
    /// `#if`
    Preprocessor,
    /// `#[cfg(…)]`
    Attributes,
    /// `//go:build`, and file names that end in a system or an architecture
    BuildTags,
}

/// The files that tell a server what the project is.
#[derive(Debug)]
pub struct Projects {
    /// Each marks the top of a project.
    pub manifests: &'static [&'static str],
    /// The manifests that no server reads, so that a change to one changes nothing.
    pub unread: &'static [&'static str],
    /// Other files that change how a project loads. `*` stands for any text.
    pub settings: &'static [&'static str],
    /// What a server does without a manifest, and the remedy. `None` if it does well.
    pub without: Option<&'static str>,
    pub roots: Roots,
    /// The folder of installed packages that is looked for above each file.
    pub packages: Option<&'static str>,
}

/// Which folder a server must be given as its root in order to load a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Roots {
    /// Its servers find nested projects themselves.
    Checkout,
    NearestManifest,
    CargoWorkspace,
    /// The nearest folder with an environment, a type checker's settings or an installable package.
    PythonProject,
    /// The top of the sources that the nearest compile database is for.
    CompileDatabase,
}

/// A tiny project, for asking a server about where the workspace has nothing suitable.
#[derive(Debug)]
pub struct Sample {
    /// `@` is a name that is declared after `~`, some emoji, and is used on the last line.
    pub source: &'static str,
    /// Its name and its text.
    pub manifest: Option<(&'static str, &'static str)>,
}
