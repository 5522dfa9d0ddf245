//! Agent logs and recordings, as one list of steps.
