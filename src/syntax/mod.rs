//! The provider that answers by name, and outlines.
