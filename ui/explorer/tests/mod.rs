//! The explorer driven through its real loop, with files in memory and answers given by the test.

mod answers;
mod lists;
mod rig;
mod screens;
mod source;
mod trail;
mod tree;
mod waiting;
mod world;
