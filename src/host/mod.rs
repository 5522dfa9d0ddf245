//! Discovery, trust, and the registry that front ends ask.
