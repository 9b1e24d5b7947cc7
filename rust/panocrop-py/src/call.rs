//! Running the crate without the GIL, on a pool of its own, while Python can still be interrupted.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use panocrop::{Progress, Stage};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::raise;

/// How long the calling thread sleeps between looks at signals and progress.
const WAKE: Duration = Duration::from_millis(50);

/// How to run calls (threads, a progress callback), and how long their stages took.
#[pyclass(frozen)]
pub struct Call {
    threads: usize,
    watcher: Option<Py<PyAny>>,
    progress: Progress,
}

#[pymethods]
impl Call {
    #[new]
    #[pyo3(signature = (threads=None, progress=None))]
    fn new(threads: Option<usize>, progress: Option<Py<PyAny>>) -> Self {
        Self { threads: threads.unwrap_or(0), watcher: progress, progress: Progress::new() }
    }

    #[getter]
    fn seconds(&self) -> HashMap<&'static str, f64> {
        Stage::ALL.map(|stage| (stage.name(), self.progress.spent(stage).as_secs_f64())).into()
    }
}

impl Call {
    /// Runs `work` on a new pool: unlike a global one, it cannot be left without threads by `fork`.
    /// Python sees signals only on its main thread, so the caller waits and watches for them.
    pub fn run<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Progress) -> panocrop::Result<R> + Send,
    ) -> PyResult<R> {
        let pool = (rayon::ThreadPoolBuilder::new().num_threads(self.threads).build())
            .map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))?;
        let outcome = py.detach(|| {
            let (sender, receiver) = mpsc::channel();
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(work(&self.progress))));
                loop {
                    match receiver.recv_timeout(WAKE) {
                        Err(RecvTimeoutError::Timeout) => {}
                        // Without a result the work panicked, and the scope raises that.
                        finished => return Ok(finished.unwrap_or(Err(panocrop::Error::Cancelled))),
                    }
                    Python::attach(|py| self.watch(py)).inspect_err(|_| self.progress.cancel())?;
                }
            })
        });
        outcome.and_then(|result| result.map_err(raise))
    }

    fn watch(&self, py: Python<'_>) -> PyResult<()> {
        py.check_signals()?;
        if let Some(watcher) = &self.watcher {
            let (stage, done) = self.progress.position();
            watcher.call1(py, (stage.name(), done))?;
        }
        Ok(())
    }
}
