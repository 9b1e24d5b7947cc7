//! Running the crate without the GIL, on a pool of its own, while Python can still be interrupted.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use panocrop::{Progress, Stage};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::errors::raise;

/// How long the calling thread sleeps between looks at signals and progress.
const WAKE: Duration = Duration::from_millis(50);

/// How to run calls (threads, a progress callback), and how long their stages took.
#[pyclass(frozen)]
pub struct Call {
    /// `None` is one for each core.
    #[pyo3(get)]
    pub threads: Option<usize>,
    watcher: Option<Py<PyAny>>,
    progress: Progress,
}

#[pymethods]
impl Call {
    #[new]
    #[pyo3(signature = (threads=None, progress=None))]
    pub fn new(threads: Option<usize>, progress: Option<Py<PyAny>>) -> Self {
        Self { threads, watcher: progress, progress: Progress::new() }
    }

    #[getter]
    fn seconds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let spent = |stage: Stage| (stage.name(), self.progress.spent(stage).as_secs_f64());
        Stage::ALL.map(spent).into_py_dict(py)
    }
}

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The thread that called from Python, as the work sees it.
pub struct Caller(mpsc::Sender<Errand>);

impl Caller {
    /// Has the calling thread run `errand`, where Ctrl-C can reach it. If it raises, the whole call
    /// raises that, and the work is told that it was cancelled.
    pub fn ask<R: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<R> + Send + 'static,
    ) -> panocrop::Result<R> {
        let (sender, answer) = mpsc::channel();
        drop(self.0.send(Box::new(move |py| errand(py).map(|value| drop(sender.send(value))))));
        answer.recv().map_err(|_| panocrop::Error::Cancelled)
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
        self.run_with_caller(py, |progress, _| work(progress))
    }

    /// Like [`run`](Self::run), for work that needs Python on the way.
    pub fn run_with_caller<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Progress, &Caller) -> panocrop::Result<R> + Send,
    ) -> PyResult<R> {
        let pool = (rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).build())
            .map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))?;
        let mut outcome = Err(panocrop::Error::Cancelled);
        py.detach(|| {
            let (sender, errands) = mpsc::channel();
            pool.in_place_scope(|scope| {
                scope.spawn(|_| outcome = work(&self.progress, &Caller(sender)));
                self.wait(errands).inspect_err(|_| self.progress.cancel())
            })
        })?;
        outcome.map_err(raise)
    }

    /// Serves the work until it ends and drops its [`Caller`].
    fn wait(&self, errands: mpsc::Receiver<Errand>) -> PyResult<()> {
        loop {
            match errands.recv_timeout(WAKE) {
                Ok(errand) => Python::attach(errand)?,
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| self.watch(py))?,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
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
