//! Tells the caller what a slow step is doing.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

type Closure = Box<dyn Fn(&str) + Send + Sync>;

/// A caller's closure. It must not cost `Options` its `Clone`, `Debug` or unwind safety, and we
/// keep no state that a panic in it could break.
#[derive(Clone)]
pub struct ProgressListener(Arc<AssertUnwindSafe<Closure>>);

impl ProgressListener {
    pub fn new(listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Arc::new(AssertUnwindSafe(Box::new(listener))))
    }
}

impl fmt::Debug for ProgressListener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ProgressListener").finish_non_exhaustive()
    }
}

/// All who want to be told: a plain function, and perhaps a closure.
#[derive(Clone, Copy)]
pub struct Progress<'a>(pub fn(&str), pub Option<&'a ProgressListener>);

impl Progress<'_> {
    pub fn report(self, step: &str) {
        self.0(step);
        if let Some(ProgressListener(listener)) = self.1 {
            listener.0(step);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_closure_hears_each_step_through_a_copy_of_the_options() {
        let (sender, steps) = std::sync::mpsc::channel();
        let mut options = crate::Options::default();
        options.on_progress(move |step| sender.send(step.to_owned()).unwrap());
        options.clone().progress().report("waiting");
        assert_eq!(steps.try_iter().collect::<Vec<_>>(), ["waiting"]);
    }
}
