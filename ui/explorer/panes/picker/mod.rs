//! Choosing one of many by typing part of it: files, symbols, text, stops of the trail and logs.

mod gather;
mod home;
mod item;
mod pane;
mod ranking;

pub use item::{Goal, Item};
pub use pane::{Choice, Picker, Topic};
