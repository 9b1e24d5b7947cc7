//! `panocrop._core.memory`: arrays that can lie in scratch files, as all of the crate's can.

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: panocrop_scratch::Allocator = panocrop_scratch::Allocator;

#[pymodule(submodule)]
pub mod memory {
    use std::path::PathBuf;

    use numpy::PyArray1;
    use pyo3::exceptions::PyMemoryError;
    use pyo3::prelude::*;

    /// Until it is closed, blocks of `least` bytes or more go to files in `folder`.
    #[pyclass]
    struct Scratch(Option<panocrop_scratch::Scratch>);

    #[pymethods]
    impl Scratch {
        #[new]
        fn new(folder: PathBuf, least: usize) -> Self {
            Self(Some(panocrop_scratch::Scratch::open(folder, least)))
        }

        fn close(&mut self) {
            self.0 = None;
        }
    }

    /// At least so many bytes of zeros, aligned for any sample.
    #[pyfunction]
    fn zeros(py: Python<'_>, bytes: usize) -> PyResult<Bound<'_, PyArray1<u64>>> {
        let words = py.detach(|| bytemuck::try_zeroed_vec(bytes.div_ceil(size_of::<u64>())));
        Ok(PyArray1::from_vec(py, words.map_err(|()| PyMemoryError::new_err(()))?))
    }

    #[pyfunction]
    fn mapped_bytes() -> usize {
        panocrop_scratch::mapped_bytes()
    }
}
