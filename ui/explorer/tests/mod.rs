//! The explorer driven through `update` and `draw`, with files in memory and answers given by the test.

mod answers;
mod lists;
mod rig;
mod screens;
mod source;
mod trail;
