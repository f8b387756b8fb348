//! Analysis sees true values, and a report never does.
