//! state_diff
