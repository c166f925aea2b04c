//! The report's pictures, as SVG. They take their look from classes, since the console allows no inline style.

use super::report::Overview;
use super::statistics::Estimate;

const BARS_MAX: u32 = 24;
/// The widths that a bar may have. The last covers the longest match that can be played.
const BAR_SECONDS: [u32; 11] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800];
const PLOT_HEIGHT: f64 = 150.0;

/// A rate on a line from 0 to 100%, with the other version's beneath it.
pub fn rate_bar(now: Option<Estimate>, before: Option<Estimate>) -> String {
    let mark = |rate: Estimate, y: u32, class: &str| {
        let [low, value, high] = [rate.low, rate.value, rate.high].map(|share| share * 100.0);
        format!(
            r#"<g class="{class}"><line x1="{low:.1}%" x2="{high:.1}%" y1="{y}" y2="{y}"/><circle cx="{value:.1}%" cy="{y}" r="4.5"/></g>"#
        )
    };
    let y = if before.is_some() { 10 } else { 15 };
    let now = now.map(|rate| mark(rate, y, side_class(rate.side_of(0.5)))).unwrap_or_default();
    let before = before.map(|rate| mark(rate, 22, "before")).unwrap_or_default();
    format!(r#"<svg height="30" aria-hidden="true"><line class="even" x1="50%" x2="50%" y2="30"/>{before}{now}</svg>"#)
}

pub fn side_class(side: i8) -> &'static str {
    ["below", "level", "above"][(side + 1) as usize]
}

/// How many matches took how long, with the versions side by side.
pub fn lengths(versions: &[&Overview]) -> String {
    let all = || versions.iter().flat_map(|version| &version.seconds).copied();
    let (shortest, longest) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
    let fits = |width: &u32| longest / width - shortest / width < BARS_MAX;
    let width = BAR_SECONDS.into_iter().find(fits).expect("matches end within hours");
    let bars = shortest / width..=longest / width;
    let count = |version: &Overview, bar: u32| version.seconds.iter().filter(|seconds| *seconds / width == bar).count();
    let tallest = bars.clone().flat_map(|bar| versions.iter().map(move |version| count(version, bar))).max();
    let (step, tallest) = (100.0 / bars.clone().count().max(8) as f64, tallest.unwrap_or(1) as f64);
    let (mut shapes, base) = (String::new(), PLOT_HEIGHT + 20.0);
    for (place, bar) in bars.enumerate() {
        let (left, part) = (place as f64 * step, step * 0.9 / versions.len() as f64);
        for (index, (version, class)) in versions.iter().zip(["now", "before"]).enumerate() {
            let (count, x) = (count(version, bar), left + index as f64 * part);
            let (height, middle) = (count as f64 / tallest * PLOT_HEIGHT, x + part / 2.0);
            let (top, label_y) = (base - height, base - height - 5.0);
            if count > 0 {
                shapes += &format!(
                    r#"<rect class="{class}" x="{x:.2}%" y="{top:.1}" width="{part:.2}%" height="{height:.1}"/><text class="count" x="{middle:.2}%" y="{label_y:.1}">{count}</text>"#
                );
            }
        }
        shapes += &format!(r#"<text x="{left:.2}%" y="{}">{}</text>"#, base + 17.0, clock(bar * width));
    }
    format!(
        r#"<svg class="lengths" height="{}" role="img" aria-label="Matches by length">{shapes}<line class="even" x2="100%" y1="{base}" y2="{base}"/></svg>"#,
        base + 24.0
    )
}

pub fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
