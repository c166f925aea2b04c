//! Numbers as people write them.

use unicode_normalization::UnicodeNormalization;

/// What separates a number's fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// How the numbers of one sheet are to be read.
#[derive(Debug, Clone, Copy)]
pub struct Numbers {
    decimal: Option<Decimal>,
    /// Whether the user said so, and the other way is thus a fault.
    is_stated: bool,
    assumes_point: bool,
}

impl Numbers {
    /// Takes the sheet's way from the numbers that can be read in only one way, if they agree.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>, stated: Option<Decimal>, is_comma_separated: bool) -> Self {
        let (mut points, mut commas) = (false, false);
        for text in texts {
            let (point, comma) = (read(text, Decimal::Point).is_some(), read(text, Decimal::Comma).is_some());
            points |= point && !comma;
            commas |= comma && !point;
        }
        let shown = (points != commas).then_some(if points { Decimal::Point } else { Decimal::Comma });
        Self { decimal: stated.or(shown), is_stated: stated.is_some(), assumes_point: is_comma_separated && !commas }
    }

    /// Fails with what is wrong and what to do about it.
    pub fn parse(&self, text: &str) -> Result<f64, (String, String)> {
        match (read(text, Decimal::Point), read(text, Decimal::Comma), self.decimal) {
            (Some(number), _, Some(Decimal::Point)) | (_, Some(number), Some(Decimal::Comma)) => Ok(number),
            (Some(point), Some(comma), _) if point == comma => Ok(point),
            // 1.234 between commas is a fraction. 1.200 might be thousands, since a fraction would drop its zeros.
            (Some(point), Some(_), _) if self.assumes_point && text.contains('.') && !text.ends_with('0') => Ok(point),
            (Some(point), Some(comma), _) => {
                Err((format!("could be {point} or {comma}"), "give --decimal point or --decimal comma".to_owned()))
            }
            (Some(number), None, _) | (None, Some(number), _) if !self.is_stated => Ok(number),
            (None, None, _) if text.ends_with('%') => Err((
                "is a percentage".to_owned(),
                "write the number that the field takes, without %: 5% could be 5 or 0.05".to_owned(),
            )),
            (None, None, _) => {
                Err(("is not a number".to_owned(), "write it like 1500 or 0.5, with no unit".to_owned()))
            }
            _ => Err(("is not written as --decimal says".to_owned(), "mend the cell or the option".to_owned())),
        }
    }
}

fn read(text: &str, decimal: Decimal) -> Option<f64> {
    let (mark, grouping) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    // East Asian keyboards type full-width digits. Other look-alikes, such as ², mean something else.
    let narrow = |c: char| if ('＋'..='９').contains(&c) { c.nfkc().next().unwrap_or(c) } else { c };
    let text: &str = &text.chars().map(narrow).collect::<String>();
    let sign = if text.starts_with(['-', '−', '–']) { "-" } else { "" };
    let text = text.strip_prefix(['+', '-', '−', '–']).unwrap_or(text).trim_start();
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’']).collect();
    let is_grouped_well = match groups.as_slice() {
        [first, rest @ ..] if !rest.is_empty() => {
            (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.iter().all(|group| group.len() == 3)
        }
        _ => true,
    };
    let whole = groups.concat();
    let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let number = format!("{sign}{whole}.{fraction}e{exponent}").parse::<f64>().ok();
    number.filter(|number| is_grouped_well && is_digits && number.is_finite())
}
