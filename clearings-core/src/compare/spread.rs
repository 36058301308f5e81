//! How a measurement varies between trials.

use serde::Serialize;

/// Student's t at 95%, two-sided, for 1 to 9 degrees of freedom.
const T_95: [f64; 9] = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26];

/// The values of one measurement.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// How many trials it is known for.
    pub n: usize,
    /// Their mean.
    pub mean: f64,
    /// Their median.
    pub median: f64,
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// Their sample standard deviation; none for one value.
    pub sd: Option<f64>,
}

impl Spread {
    /// None if there are no values.
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let (n, min, max) = (values.len(), *values.first()?, *values.last()?);
        let mean = values.iter().sum::<f64>() / n as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let sd = (n > 1).then(|| (squares / (n - 1) as f64).sqrt());
        Some(Self { n, mean, median: values[(n - 1) / 2].midpoint(values[n / 2]), min, max, sd })
    }

    /// The 95% confidence interval of the mean; none for one value.
    pub(super) fn interval(&self) -> Option<[f64; 2]> {
        let (sd, freedom) = (self.sd?, self.n - 1);
        let t = T_95.get(freedom - 1).copied().unwrap_or(1.96 + 2.7 / freedom as f64);
        let margin = t * sd / (self.n as f64).sqrt();
        Some([self.mean - margin, self.mean + margin])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_values_give_the_textbook_figures() {
        let spread = Spread::of([9.0, 1.0, 3.0, 3.0]).unwrap();
        assert_eq!((spread.mean, spread.median, spread.min, spread.max), (4.0, 3.0, 1.0, 9.0));
        assert_eq!(spread.sd, Some(12_f64.sqrt()));
        assert_eq!(spread.interval().unwrap().map(|end| (end * 10.0).round()), [-15.0, 95.0]);
        assert_eq!(Spread::of([1.0]).unwrap().interval(), None);
    }
}
