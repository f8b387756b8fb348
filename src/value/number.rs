//! Numbers.

#[derive(Clone, Debug)]
pub struct Number(f64);

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        text.parse().ok().and_then(Self::from_f64)
    }
    pub fn from_i64(value: i64) -> Self {
        Self(value as f64)
    }
    pub fn from_u64(value: u64) -> Self {
        Self(value as f64)
    }
    pub fn from_f64(value: f64) -> Option<Self> {
        value.is_finite().then_some(Self(value))
    }
    pub fn ten_digits(&self) -> String {
        self.to_string()
    }
    pub fn compare(&self, other: &Self) -> std::cmp::Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
