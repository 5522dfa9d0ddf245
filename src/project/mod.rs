//! The project that a file belongs to: its root, its environment, its compile database and its installed packages.
//!
//! It only reads the project, and must never know a server, a config or a screen.

mod build_scripts;
mod cache;
mod cargo;
mod checkout;
mod database;
mod includes;
mod manifests;
mod memo;
mod packages;
mod python;
mod roots;
#[cfg(test)]
mod tests;

pub use build_scripts::BuildInputs;
pub use cache::{ProjectCache, user_cache};
pub use database::Database;
pub use includes::Includes;
pub use manifests::Manifests;
pub use packages::Packages;
pub use python::{environment_in, site_packages};
pub use roots::Project;
