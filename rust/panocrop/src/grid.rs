//! Two-dimensional arrays: [`Grid`] owns its values and [`View`] borrows them.

use std::ops::{Index, IndexMut};

use rayon::prelude::*;

use crate::geometry::Point;
use crate::{Error, Rect, Result, Size};

/// Values in rows, indexed by `(x, y)`.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid<T> {
    values: Vec<T>,
    size: Size,
}

impl<T> Grid<T> {
    /// A grid that holds `value` everywhere.
    pub fn new(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Self { values: vec![value; size.area()], size }
    }

    /// Takes `values` as rows of `size.width`.
    ///
    /// # Errors
    /// As [`View::new`].
    pub fn from_values(values: Vec<T>, size: Size) -> Result<Self> {
        View::new(&values, size)?;
        Ok(Self { values, size })
    }

    /// A grid of `value(x, y)`, computed in parallel.
    pub fn from_fn(size: Size, value: impl Fn(usize, usize) -> T + Sync) -> Self
    where
        T: Clone + Default + Send,
    {
        Self::from_rows(size, |y, row| {
            row.iter_mut().enumerate().for_each(|(x, cell)| *cell = value(x, y));
        })
    }

    /// A grid of default values whose rows `write(y, row)` fills in, in parallel.
    pub(crate) fn from_rows(size: Size, write: impl Fn(usize, &mut [T]) + Sync) -> Self
    where
        T: Clone + Default + Send,
    {
        let mut grid = Self::new(size, T::default());
        grid.par_rows_mut().enumerate().for_each(|(y, row)| write(y, row));
        grid
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Borrows the whole grid.
    #[inline]
    pub fn view(&self) -> View<'_, T> {
        View { values: &self.values, size: self.size, stride: self.size.width }
    }

    /// All values, row after row.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Gives up the values, row after row.
    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    /// Row `y`.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.size.width..][..self.size.width]
    }

    /// Row `y`, to write to.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.values[y * self.size.width..][..self.size.width]
    }

    pub(crate) fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    pub(crate) fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [T]>
    where
        T: Send,
    {
        self.values.par_chunks_mut(self.size.width.max(1))
    }
}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        debug_assert!(x < self.size.width);
        &self.values[y * self.size.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        debug_assert!(x < self.size.width);
        &mut self.values[y * self.size.width + x]
    }
}

/// A borrowed rectangle of values, indexed by `(x, y)`. Masks are `View<bool>`.
#[derive(Debug)]
pub struct View<'a, T> {
    values: &'a [T],
    size: Size,
    stride: usize,
}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for View<'_, T> {}

impl<'a, T> View<'a, T> {
    /// Views `values` as rows of `size.width`.
    ///
    /// # Errors
    /// If the size is empty or does not match the number of values.
    pub fn new(values: &'a [T], size: Size) -> Result<Self> {
        if values.is_empty() || size.width.checked_mul(size.height) != Some(values.len()) {
            return Err(Error::Invalid(format!("{} values do not fill {size}", values.len())));
        }
        Ok(Self { values, size, stride: size.width })
    }

    /// `height` copies of `row`, without copying.
    pub(crate) fn repeating(row: &'a [T], height: usize) -> Self {
        Self { values: row, size: Size::new(row.len(), height), stride: 0 }
    }

    /// Its width and height.
    #[inline]
    pub fn size(self) -> Size {
        self.size
    }

    /// Row `y`.
    #[inline]
    pub fn row(self, y: usize) -> &'a [T] {
        &self.values[y * self.stride..][..self.size.width]
    }

    /// The rows from the top.
    pub fn rows(self) -> impl Iterator<Item = &'a [T]> {
        (0..self.size.height).map(move |y| self.row(y))
    }

    /// The part inside `rect`, without copying.
    ///
    /// # Panics
    /// If `rect` reaches outside.
    pub fn part(self, rect: Rect) -> Self {
        assert!(self.size.frame().contains(rect), "{rect} is outside {}", self.size);
        let start = (rect.y * self.stride + rect.x).min(self.values.len());
        Self { values: &self.values[start..], size: rect.size(), stride: self.stride }
    }

    /// The middle one of every `step` rows, without copying. There must be so many.
    pub(crate) fn thinned(self, step: usize) -> Self {
        let size = Size::new(self.size.width, self.size.height / step);
        Self { values: &self.values[step / 2 * self.stride..], size, stride: self.stride * step }
    }

    /// A grid of `convert(value)`, computed in parallel.
    pub fn map<U>(self, convert: impl Fn(&T) -> U + Sync) -> Grid<U>
    where
        T: Sync,
        U: Clone + Default + Send,
    {
        Grid::from_rows(self.size, |y, row| {
            row.iter_mut().zip(self.row(y)).for_each(|(to, from)| *to = convert(from));
        })
    }

    /// A copy in which the left and right edges meet in the middle.
    pub(crate) fn turned_halfway(self) -> Grid<T>
    where
        T: Copy + Default + Send + Sync,
    {
        Grid::from_rows(self.size, |y, row| {
            row.copy_from_slice(self.row(y));
            row.rotate_right(self.size.width / 2);
        })
    }

    pub(crate) fn par_rows(self) -> impl IndexedParallelIterator<Item = &'a [T]>
    where
        T: Sync,
    {
        (0..self.size.height).into_par_iter().map(move |y| self.row(y))
    }
}

impl<T: Sync> View<'_, T> {
    pub(crate) fn count_where(self, counts: impl Fn(&T) -> bool + Sync) -> usize {
        let in_row = |row: &[T]| row.iter().map(|value| u32::from(counts(value))).sum::<u32>();
        self.par_rows().map(|row| in_row(row) as usize).sum()
    }
}

/// As `contains`, but whole blocks are compared at once.
#[inline]
fn has(flags: &[bool], value: bool) -> bool {
    const BLOCK: usize = 16;
    let differs = |block: &[bool; BLOCK]| *block != [!value; BLOCK];
    match flags.last_chunk() {
        Some(last) => flags.as_chunks().0.iter().any(differs) || differs(last),
        None => flags.contains(&value),
    }
}

impl Grid<bool> {
    /// Replaces each value by `combine(it, other's)`. `other` has the same size.
    pub(crate) fn merge(
        &mut self,
        other: View<'_, bool>,
        combine: impl Fn(bool, bool) -> bool + Sync,
    ) {
        self.par_rows_mut().zip(other.par_rows()).for_each(|(row, other)| {
            row.iter_mut().zip(other).for_each(|(own, &other)| *own = combine(*own, other));
        });
    }
}

impl View<'_, bool> {
    /// Whether it has `value` anywhere.
    pub(crate) fn has(self, value: bool) -> bool {
        self.rows().any(|row| has(row, value))
    }

    /// The smallest rectangle around the true values.
    pub(crate) fn bounds(self) -> Rect {
        let span = |(y, row): (usize, &[bool])| {
            let first = has(row, true).then(|| row.iter().position(|&set| set))??;
            Some(Rect::spanning(first..row.iter().rposition(|&set| set)? + 1, y..y + 1))
        };
        self.par_rows().enumerate().filter_map(span).reduce_with(Rect::union).unwrap_or_default()
    }

    /// The value of the pixel at a point; false beyond the mask.
    #[inline]
    pub(crate) fn holds(self, (x, y): Point) -> bool {
        let Size { width, height } = self.size;
        let inside = (0.0..width as f64).contains(&x) && (0.0..height as f64).contains(&y);
        inside && self[(x as u32 as usize, y as u32 as usize)]
    }

    /// The value of all the box between two points, if that lies inside and has only one.
    #[inline]
    pub(crate) fn even_between(self, a: Point, b: Point) -> Option<bool> {
        let span = |a: f64, b: f64, length: usize| {
            (a.min(b) >= 0.0 && a.max(b) < length as f64)
                .then(|| a.min(b) as u32 as usize..a.max(b) as u32 as usize + 1)
        };
        let (columns, rows) = (span(a.0, b.0, self.size.width)?, span(a.1, b.1, self.size.height)?);
        let part = self.part(Rect::spanning(columns, rows));
        Some(part[(0, 0)]).filter(|&value| !part.has(!value))
    }

    /// A larger mask of `size`, which has this one at `place` and is false elsewhere.
    ///
    /// # Panics
    /// If `place` does not have this size, or reaches outside.
    pub fn padded(self, size: Size, place: Rect) -> Grid<bool> {
        Grid::from_rows(size, |y, row| {
            if place.rows().contains(&y) {
                row[place.columns()].copy_from_slice(self.row(y - place.y));
            }
        })
    }

    /// How many values are true.
    pub fn count(self) -> usize {
        self.count_where(|&set| set)
    }

    /// The mask of `combine(this, other)`, which has the same size.
    pub(crate) fn zip(
        self,
        other: View<'_, bool>,
        combine: impl Fn(bool, bool) -> bool + Sync,
    ) -> Grid<bool> {
        Grid::from_rows(self.size, |y, row| {
            let pairs = self.row(y).iter().zip(other.row(y));
            row.iter_mut().zip(pairs).for_each(|(to, (&a, &b))| *to = combine(a, b));
        })
    }
}

impl<T> Index<(usize, usize)> for View<'_, T> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        debug_assert!(x < self.size.width && y < self.size.height);
        &self.values[y * self.stride + x]
    }
}
