//! Who gains what: the difference between what each holder may do before and after.

pub mod policy;
