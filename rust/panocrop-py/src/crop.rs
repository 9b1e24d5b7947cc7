//! `panocrop._core.crop`.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod crop {
    use numpy::PyReadonlyArray2;
    use panocrop::crop::{
        self, CropOptions, Ellipse, LShape, Outline, Point, Polygon, Rectangle, Shape, TShape,
        Trapezoid,
    };
    use panocrop::{Error, Rect, Size};
    use pyo3::prelude::*;

    use crate::arrays::{Bounds, Mask, Pixels, bounds, from_image, rect, view, with_picture};
    use crate::call::Call;
    use crate::errors::raise;

    #[pymodule_export]
    const PAPER_MIN_QUALITY: f64 = crop::PAPER_MIN_QUALITY;

    /// The options of a crop, checked against the size of its picture.
    #[pyclass(frozen)]
    struct Request {
        min_quality: Option<f64>,
        veto: Option<f64>,
        aspect: Option<f64>,
        shape: Box<dyn Shape + Send>,
        keep: Vec<Rect>,
        wrap: bool,
    }

    /// What [`crop::Crop`] holds, as a dictionary.
    #[derive(IntoPyObject)]
    struct Found {
        bounds: Bounds,
        outline: Vec<Point>,
        conservative: Bounds,
        known_kept: f64,
        filled_share: f64,
        mean_quality: f64,
        meets_quality: bool,
    }

    #[pymethods]
    impl Request {
        #[new]
        fn new(
            size: (usize, usize),
            min_quality: Option<f64>,
            veto: Option<f64>,
            aspect: Option<f64>,
            shape: (String, usize),
            keep: Vec<Bounds>,
            wrap: bool,
        ) -> PyResult<Self> {
            let shape = named_shape(&shape.0, shape.1).map_err(raise)?;
            let keep = keep.into_iter().map(rect).collect();
            let request = Self { min_quality, veto, aspect, shape, keep, wrap };
            request.options().check(Size::new(size.1, size.0)).map_err(raise)?;
            Ok(request)
        }

        fn best_crop(
            &self,
            py: Python<'_>,
            known: Mask<'_>,
            quality: PyReadonlyArray2<'_, f32>,
            importance: Option<PyReadonlyArray2<'_, f32>>,
            call: &Call,
        ) -> PyResult<Found> {
            let (known, quality) = (view(&known)?, view(&quality)?);
            let importance = importance.as_ref().map(view).transpose()?;
            let options = CropOptions { importance, ..self.options() };
            let found =
                call.run(py, |progress| crop::best_crop(known, quality, &options, progress))?;
            Ok(Found {
                bounds: bounds(found.bounds),
                outline: found.outline.corners().to_vec(),
                conservative: bounds(found.conservative),
                known_kept: found.known_kept,
                filled_share: found.filled_share,
                mean_quality: found.mean_quality,
                meets_quality: found.meets_quality,
            })
        }
    }

    impl Request {
        fn options(&self) -> CropOptions<'_> {
            let Self { min_quality, veto, aspect, wrap, .. } = *self;
            let (shape, keep) = (&*self.shape, &self.keep[..]);
            CropOptions { min_quality, veto, aspect, shape, keep, importance: None, wrap }
        }
    }

    fn named_shape(name: &str, sides: usize) -> panocrop::Result<Box<dyn Shape + Send>> {
        Ok(match name {
            "rectangle" => Box::new(Rectangle),
            "trapezoid" => Box::new(Trapezoid),
            "polygon" => Box::new(Polygon::new(sides)?),
            "ellipse" => Box::new(Ellipse),
            "t" => Box::new(TShape),
            "l" => Box::new(LShape),
            _ => Err(Error::Invalid(format!(
                "shape is {name:?}; use rectangle, trapezoid, polygon, ellipse, t or l"
            )))?,
        })
    }

    #[pyfunction]
    fn conservative(py: Python<'_>, known: Mask<'_>, wrap: bool, call: &Call) -> PyResult<Bounds> {
        let known = view(&known)?;
        let find = if wrap { crop::conservative_band } else { crop::conservative_crop };
        call.run(py, |_| find(known)).map(bounds)
    }

    #[pyfunction]
    fn cut(
        py: Python<'_>,
        pixels: Pixels<'_>,
        corners: Vec<Point>,
        call: &Call,
    ) -> PyResult<Py<PyAny>> {
        with_picture!(pixels, |picture| {
            let outline = Outline::new(corners, picture.size().frame())
                .ok_or_else(|| raise(Error::Invalid("the crop's outline has no area".into())))?;
            from_image(py, call.run(py, |_| Ok(outline.cut(picture)))?)
        })
    }
}
