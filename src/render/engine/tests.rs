//! Behaviour that no recorded plan shows.
