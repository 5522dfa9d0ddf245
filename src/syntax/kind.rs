//! What a declaration declares, and what a mention does.

use std::fmt;

use serde::Deserialize;

/// `Parameter`, `Generic` and `Import` are never in an outline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Module,
    Class,
    Struct,
    Enum,
    Interface,
    Trait,
    /// A block of methods, under the name of a type that is declared elsewhere.
    Impl,
    Type,
    Function,
    Method,
    Constructor,
    Macro,
    Field,
    Variant,
    Constant,
    Variable,
    Parameter,
    /// A type parameter.
    Generic,
    Import,
}

impl Kind {
    pub fn is_type(self) -> bool {
        matches!(
            self,
            Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Trait | Self::Type | Self::Generic
        )
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor)
    }

    /// Whether it only holds a value.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Field | Self::Constant | Self::Variable | Self::Parameter)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Module => "mod",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Impl => "impl",
            Self::Type => "type",
            Self::Function => "fn",
            Self::Method => "method",
            Self::Constructor => "new",
            Self::Macro => "macro",
            Self::Field => "field",
            Self::Variant => "variant",
            Self::Constant => "const",
            Self::Variable => "var",
            Self::Parameter => "param",
            Self::Generic => "generic",
            Self::Import => "import",
        })
    }
}

/// What a mention does with the thing that it names. They are in the order that a list steps through them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    Write,
    Call,
    Read,
    Type,
    Import,
    Declaration,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Write => "write",
            Self::Call => "call",
            Self::Read => "read",
            Self::Type => "type",
            Self::Import => "import",
            Self::Declaration => "declaration",
        })
    }
}
