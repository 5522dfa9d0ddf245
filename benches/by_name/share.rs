//! A part of a whole, printed as a percentage.

#[derive(Default)]
pub struct Share {
    pub part: usize,
    pub whole: usize,
}

impl Share {
    pub fn add(&mut self, part: usize, whole: usize) {
        *self = Self { part: self.part + part, whole: self.whole + whole };
    }

    pub fn count(&mut self, holds: bool) {
        self.add(holds.into(), 1);
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.1}%", 100.0 * self.part as f64 / self.whole as f64)
    }
}
