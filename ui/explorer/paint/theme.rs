//! Themes: a style for each role, chosen to suit the terminal.

use std::collections::BTreeMap;
use std::path::Path;

use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use crate::explorer::settings::{self, SettingsError, Version};

/// What a piece of the screen is. Everything drawn names a role, never a colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Text,
    Dim,
    Border,
    Title,
    Focus,
    Bar,
    Key,
    Path,
    Good,
    Warning,
    Error,
    LineNumber,
    CursorLine,
    Cursor,
    Selection,
    Hit,
    Match,
    Label,
    Heading,
    Emphasis,
    Strong,
    Link,
    Code,
    Comment,
    String,
    Keyword,
    Function,
    Type,
    Constant,
    Operator,
    Attribute,
}

const ROLES: usize = Role::Attribute as usize + 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Builtin {
    Dark,
    Light,
    Ansi,
    Contrast,
    Plain,
}

impl Builtin {
    const ALL: [Self; 5] = [Self::Dark, Self::Light, Self::Ansi, Self::Contrast, Self::Plain];

    fn name_and_yaml(self) -> (&'static str, &'static str) {
        match self {
            Self::Dark => ("dark", include_str!("../../../themes/dark.yml")),
            Self::Light => ("light", include_str!("../../../themes/light.yml")),
            Self::Ansi => ("ansi", include_str!("../../../themes/ansi.yml")),
            Self::Contrast => ("contrast", include_str!("../../../themes/contrast.yml")),
            Self::Plain => ("plain", include_str!("../../../themes/plain.yml")),
        }
    }

    fn file(self) -> Result<ThemeFile, SettingsError> {
        let (name, yaml) = self.name_and_yaml();
        settings::parse(yaml, Path::new(name))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ThemeFile {
    #[serde(rename = "version")]
    _version: Version,
    base: Option<Builtin>,
    styles: BTreeMap<Role, StyleSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StyleSpec {
    #[serde(deserialize_with = "colour")]
    fg: Option<Color>,
    #[serde(deserialize_with = "colour")]
    bg: Option<Color>,
    bold: bool,
    dim: bool,
    italic: bool,
    underline: bool,
    reverse: bool,
}

fn colour<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Color>, D::Error> {
    settings::scalar(deserializer, |text| {
        let hint = "write '#rrggbb' in quotes, a number up to 255, or a name such as light-blue";
        text.parse().map(Some).map_err(|_| format!("{text:?} is no colour: {hint}"))
    })
}

impl StyleSpec {
    fn style(&self, depth: Depth) -> Style {
        let flags = [
            (self.bold, Modifier::BOLD),
            (self.dim, Modifier::DIM),
            (self.italic, Modifier::ITALIC),
            (self.underline, Modifier::UNDERLINED),
            (self.reverse, Modifier::REVERSED),
        ];
        let style = Style { fg: self.fg.map(|c| depth.fit(c)), bg: self.bg.map(|c| depth.fit(c)), ..Style::new() };
        flags.into_iter().filter(|(on, _)| *on).fold(style, |style, (_, modifier)| style.add_modifier(modifier))
    }
}

/// How many colours the terminal shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    None,
    Sixteen,
    Indexed,
    True,
}

impl Depth {
    pub fn from_environment() -> Self {
        let var = |name| std::env::var(name).unwrap_or_default();
        if symwalk::os::environment::refuses_colour() {
            Self::None
        } else if matches!(var("COLORTERM").as_str(), "truecolor" | "24bit") {
            Self::True
        } else if ["256", "direct", "kitty", "ghostty", "alacritty", "foot"].iter().any(|t| var("TERM").contains(t)) {
            Self::Indexed
        } else {
            Self::Sixteen
        }
    }

    fn fit(self, colour: Color) -> Color {
        match colour {
            Color::Rgb(r, g, b) if self < Self::True => {
                Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(r, g, b)).index())
            }
            other => other,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Background {
    Dark,
    Light,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Theme([Style; ROLES]);

impl Theme {
    /// The theme that suits a terminal. Until its background is known, only its own palette is sure to be readable.
    pub fn suiting(depth: Depth, background: Option<Background>) -> Result<Self, SettingsError> {
        let builtin = match (depth, background) {
            (Depth::None, _) => Builtin::Plain,
            (Depth::Sixteen, _) | (_, None) => Builtin::Ansi,
            (_, Some(Background::Dark)) => Builtin::Dark,
            (_, Some(Background::Light)) => Builtin::Light,
        };
        let mut theme = Self::from_file(builtin.file()?, depth)?;
        theme.0[Role::Text as usize] = Style::new();
        Ok(theme)
    }

    /// `NAME.yml` in `folder`, else the built-in theme of that name.
    pub fn named(name: &str, folder: Option<&Path>, depth: Depth) -> Result<Self, SettingsError> {
        let own = folder.map(|folder| settings::read(&folder.join(format!("{name}.yml")))).transpose()?.flatten();
        let builtin = Builtin::ALL.into_iter().find(|builtin| builtin.name_and_yaml().0 == name);
        match (own, builtin) {
            (Some(file), _) => Self::from_file(file, depth),
            (None, Some(builtin)) => Self::from_file(builtin.file()?, depth),
            (None, None) => {
                let names = Builtin::ALL.map(|builtin| builtin.name_and_yaml().0).join(", ");
                let own = folder.map(|folder| format!(", or write {}/{name}.yml", folder.display()));
                Err(SettingsError::NoSuchTheme { name: name.into(), known: names + &own.unwrap_or_default() })
            }
        }
    }

    fn from_file(file: ThemeFile, depth: Depth) -> Result<Self, SettingsError> {
        let mut theme = match file.base {
            Some(base) => Self::from_file(base.file()?, depth)?,
            None => Self([Style::new(); ROLES]),
        };
        for (role, spec) in file.styles {
            theme.0[role as usize] = spec.style(depth);
        }
        // Without these two the explorer cannot be used, so no theme may leave them invisible.
        for role in [Role::Cursor, Role::Selection] {
            if theme.style(role) == Style::new() {
                theme.0[role as usize] = Style::new().reversed();
            }
        }
        Ok(theme)
    }

    pub fn style(&self, role: Role) -> Style {
        self.0[role as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(yaml: &str) -> Result<Theme, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("own.yml"), yaml).unwrap();
        Theme::named("own", Some(folder.path()), Depth::True).map_err(|error| error.to_string())
    }

    #[test]
    fn no_theme_uses_more_colours_than_the_terminal_has() {
        let colours = |theme: Theme| theme.0.into_iter().flat_map(|style| [style.fg, style.bg]).flatten();
        for builtin in Builtin::ALL {
            let theme = Theme::named(builtin.name_and_yaml().0, None, Depth::Indexed).unwrap();
            assert!(!colours(theme).any(|colour| matches!(colour, Color::Rgb(..))));
        }
        let suiting = |depth| Theme::suiting(depth, Some(Background::Dark)).unwrap();
        assert_eq!(colours(suiting(Depth::None)).count(), 0);
        assert!(!colours(suiting(Depth::Sixteen)).any(|colour| matches!(colour, Color::Rgb(..) | Color::Indexed(_))));
    }

    #[test]
    fn a_users_theme_builds_on_its_base() {
        let theme =
            own("\u{feff}version: 1\r\nbase: light\r\nstyles:\r\n  keyword: {fg: 208, bold: true}\r\n").unwrap();
        assert_eq!(theme.style(Role::Keyword), Style::new().fg(Color::Indexed(208)).bold());
        assert_eq!(theme.style(Role::String), Theme::named("light", None, Depth::True).unwrap().style(Role::String));
    }

    #[test]
    fn a_bad_theme_gives_its_line() {
        for (yaml, line, cause) in [
            ("styles:\n  text: {}\n  keyword:\n    bold: true\n    fg: blurple\n", 5, "\"blurple\" is no colour"),
            ("styles:\n  text:\n    fg: #ff0000\n", 3, "in quotes"),
            ("styles:\n  text: {}\n  keywrd: {}\n", 3, "unknown variant `keywrd`"),
            ("version: 2\n", 1, "not version 2"),
        ] {
            let message = own(yaml).unwrap_err();
            assert!(message.contains(&format!("own.yml:{line}:")) && message.contains(cause), "{message}");
        }
    }
}
