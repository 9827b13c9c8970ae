//! The least and greatest value that a node can have.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub lo: i64,
    pub hi: i64,
}

impl Interval {
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);
    pub const BOOL: Self = Self::new(0, 1);

    pub const fn new(lo: i64, hi: i64) -> Self {
        Self { lo, hi }
    }

    pub fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The ints whose bits, read as unsigned, are at most `max`.
    pub fn up_to(max: u64) -> Self {
        i64::try_from(max).map_or(Self::ALL, |hi| Self::new(0, hi))
    }

    /// The places in a list, or 0 if it has none.
    pub fn indices(count: usize) -> Self {
        Self::up_to(count.saturating_sub(1) as u64)
    }

    /// The least interval that holds these, if they are all ints.
    pub fn around(values: impl IntoIterator<Item = i128> + Clone) -> Option<Self> {
        let lo = values.clone().into_iter().min()?.try_into().ok()?;
        Some(Self::new(lo, values.into_iter().max()?.try_into().ok()?))
    }

    pub fn len(self) -> u64 {
        self.hi.abs_diff(self.lo).saturating_add(1)
    }

    pub fn values(self) -> std::ops::RangeInclusive<i64> {
        self.lo..=self.hi
    }

    pub fn contains(self, value: i64) -> bool {
        self.values().contains(&value)
    }

    pub fn includes(self, inner: Self) -> bool {
        self.lo <= inner.lo && inner.hi <= self.hi
    }

    #[must_use]
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    /// The bits that may be set.
    pub fn ones(self) -> u64 {
        match self.lo {
            ..0 => u64::MAX,
            _ => u64::MAX.checked_shr(self.hi.leading_zeros()).unwrap_or(0),
        }
    }

    /// Tightened by knowing which bits may be set.
    #[must_use]
    pub fn with_ones(self, ones: u64) -> Self {
        match i64::try_from(ones) {
            Ok(most) => Self::new(self.lo.max(0), self.hi.min(most)),
            Err(_) => self,
        }
    }
}
