//! The crate's errors as the exceptions of `panocrop.errors`.

use panocrop::Error;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::{PyErr, import_exception};

import_exception!(panocrop.errors, BackendError);
import_exception!(panocrop.errors, InputError);
import_exception!(panocrop.errors, ModelError);
import_exception!(panocrop.errors, OptionError);
import_exception!(panocrop.errors, UnsureOfBorderError);

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Invalid(_) => OptionError::new_err(message),
        Error::Model(_) => ModelError::new_err(message),
        Error::Filler(_) => BackendError::new_err(message),
        Error::UnsureOfBorder { colour, .. } => UnsureOfBorderError::new_err((message, colour)),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => InputError::new_err(message),
    }
}
