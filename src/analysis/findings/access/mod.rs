//! Who gains what: the difference between what each holder may do before and after.

pub(super) mod aws;
pub mod facts;
pub mod policy;
pub mod roles;
