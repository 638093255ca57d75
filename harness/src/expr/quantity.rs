//! Kubernetes' quantities, such as `250m` and `1Gi`.

use std::fmt;

pub const BILLION: i128 = 1_000_000_000;
/// Each with its base and its exponent.
const SUFFIXES: [(&str, i128, i32); 16] = [
    ("", 10, 0),
    ("n", 10, -9),
    ("u", 10, -6),
    ("m", 10, -3),
    ("k", 10, 3),
    ("M", 10, 6),
    ("G", 10, 9),
    ("T", 10, 12),
    ("P", 10, 15),
    ("E", 10, 18),
    ("Ki", 2, 10),
    ("Mi", 2, 20),
    ("Gi", 2, 30),
    ("Ti", 2, 40),
    ("Pi", 2, 50),
    ("Ei", 2, 60),
];

/// In billionths, to which Kubernetes rounds up as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(pub(super) i128);

impl Quantity {
    pub fn parse(text: &str) -> Option<Self> {
        let (number, suffix) = split(text);
        let (base, exponent) = match SUFFIXES.iter().find(|(name, ..)| *name == suffix) {
            Some((_, base, exponent)) => (*base, *exponent),
            None => (10, suffix.strip_prefix(['e', 'E'])?.parse::<i8>().ok()?.into()),
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let (factor, exponent) = if base == 2 { (1 << exponent, 0) } else { (1, exponent) };
        let (size, tens) =
            (digits.checked_abs()?.checked_mul(factor)?, exponent + 9 - i32::try_from(fraction.len()).ok()?);
        let scale = 10_i128.checked_pow(tens.unsigned_abs())?;
        let size =
            if tens >= 0 { size.checked_mul(scale)? } else { size / scale + i128::from(size % scale != 0) };
        Some(Self(size * digits.signum()))
    }

    /// Whether the text is a quantity, and no bare number.
    pub fn has_unit(text: &str) -> bool {
        let suffix = split(text).1;
        Self::parse(text).is_some() && SUFFIXES[1..].iter().any(|(name, ..)| *name == suffix)
    }

    /// Whether the API server, which respells every quantity that it stores, could ever answer with this text.
    pub fn is_canonical(text: &str) -> bool {
        let (number, suffix) = split(text);
        let step = if suffix.ends_with('i') { 1024 } else { 1000 };
        let is_shortest =
            |whole: i128| (whole % step != 0 || suffix.starts_with('E')) && whole.to_string() == number;
        text == "0" || (Self::parse(text).is_some() && number.parse().is_ok_and(is_shortest))
    }

    pub(super) fn sign(self) -> i64 {
        self.0.signum() as i64
    }

    /// None if it is too large.
    pub(super) fn sum(mut amounts: impl Iterator<Item = Self>) -> Option<Self> {
        amounts.try_fold(0, |total: i128, amount| total.checked_add(amount.0)).map(Self)
    }

    pub(super) fn whole(self) -> Option<i64> {
        (self.0 % BILLION == 0).then(|| (self.0 / BILLION).try_into().ok())?
    }
}

/// The number, with its sign, and what follows it.
fn split(text: &str) -> (&str, &str) {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    text.split_at(text.len() - digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').len())
}

/// As a plain decimal, which every field for a quantity takes.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        let decimal = format!("{sign}{}.{:09}", size / BILLION.unsigned_abs(), size % BILLION.unsigned_abs());
        f.write_str(decimal.trim_end_matches('0').trim_end_matches('.'))
    }
}
