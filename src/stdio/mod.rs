//! The provider that asks language servers over stdio.
