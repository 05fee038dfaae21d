//! Points and rectangles on the page, in pixels from its top left corner.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Xy {
    pub x: f64,
    pub y: f64,
}

pub(super) const fn xy(x: f64, y: f64) -> Xy {
    Xy { x, y }
}

impl Xy {
    pub fn shifted(self, right: f64, down: f64) -> Self {
        xy(self.x + right, self.y + down)
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        xy(lerp([self.x, other.x], share), lerp([self.y, other.y], share))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn new(corner: Xy, width: f64, height: f64) -> Self {
        Self { left: corner.x, top: corner.y, width, height }
    }

    pub fn around(centre: Xy, width: f64, height: f64) -> Self {
        Self::new(centre.shifted(-width / 2.0, -height / 2.0), width, height)
    }

    pub fn between(a: Xy, b: Xy) -> Self {
        Self::around(a.towards(b, 0.5), (a.x - b.x).abs(), (a.y - b.y).abs())
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Xy {
        xy(self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    /// The centre of each of its pixels, row by row.
    pub fn pixels(self) -> impl Iterator<Item = Xy> {
        let first = xy(self.left + 0.5, self.top + 0.5);
        (0..self.height as u32)
            .flat_map(move |row| (0..self.width as u32).map(move |col| first.shifted(col.into(), row.into())))
    }

    /// Larger by `margin` on each side.
    pub fn grown(self, margin: f64) -> Self {
        Self::around(self.centre(), self.width + 2.0 * margin, self.height + 2.0 * margin)
    }

    pub fn contains(self, point: Xy) -> bool {
        (self.left..=self.right()).contains(&point.x) && (self.top..=self.bottom()).contains(&point.y)
    }

    /// Moved as little as it takes to lie inside a larger rectangle.
    pub fn slid_into(self, bounds: Self) -> Self {
        let left = self.left.min(bounds.right() - self.width).max(bounds.left);
        let top = self.top.min(bounds.bottom() - self.height).max(bounds.top);
        Self { left, top, ..self }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right()
            && other.left < self.right()
            && self.top < other.bottom()
            && other.top < self.bottom()
    }

    /// The rectangle's point nearest to another.
    pub fn nearest(self, to: Xy) -> Xy {
        xy(to.x.clamp(self.left, self.right()), to.y.clamp(self.top, self.bottom()))
    }
}

/// The value `share` of the way through a range.
pub(super) fn lerp([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}

/// The inverse of [`lerp`]; a half if the range is empty.
pub(super) fn share_of([from, to]: [f64; 2], value: f64) -> f64 {
    if to > from { (value - from) / (to - from) } else { 0.5 }
}

/// The least and the greatest value, leaving out NaN.
pub(super) fn range_of(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}
