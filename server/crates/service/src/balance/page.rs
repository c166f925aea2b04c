//! The report as HTML.

use super::Report;
use super::charts::{clock, lengths, rate_bar, side_class};
use super::report::{GRID_HEROES_MAX, HeroLine, Overview};
use super::statistics::Estimate;

/// The console links the same sheet.
const STYLE: &str = include_str!("../../../../../assets/web/console/report.css");
/// A match-up with fewer matches gets no colour.
const COLOURED_MATCHES_MIN: u32 = 5;

impl Report {
    /// A page that needs no other file.
    pub fn page(&self) -> String {
        let (mode, article) = (escaped(&self.mode), self.article());
        format!(
            r#"<!doctype html>
<html lang="en" class="report-page"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Balance of {mode}</title><link rel="icon" href="data:,"><style>{STYLE}</style></head>
<body>{article}</body></html>
"#
        )
    }

    /// The page's content.
    pub fn article(&self) -> String {
        let Self { seed, matches, .. } = self;
        let [mode, queue, label] = [&self.mode, &self.queue, &self.data.label].map(|text| escaped(text));
        let compared = self.against.as_ref().map(|against| {
            format!(r#", and the same again with <b class="before">{}</b> ("before")"#, escaped(&against.label))
        });
        let versions: Vec<_> = [&self.data].into_iter().chain(&self.against).collect();
        format!(
            r#"<article class="report"><h1>Balance of {mode}</h1>
<p>{queue}: {matches} matches from seed {seed} with <b>{label}</b>{}.</p>
<p class="caveat"><b>These are bots' results.</b> They show how each hero does in a bot's hands, in teams drawn at random. Among several teams, a win rate is the share of them that it beat. People pick, aim and plan differently, so take this as a guide to what to try, and not as a verdict.</p>
{}{}{}<section><h2>Match lengths</h2><p>The number of matches by their length in minutes and seconds.</p>{}</section></article>"#,
            compared.unwrap_or_default(),
            self.figures(),
            self.win_rates(),
            self.match_ups(),
            lengths(&versions),
        )
    }

    fn figures(&self) -> String {
        let figure = |title: &str, text: &dyn Fn(&Overview) -> String| {
            let before = self.against.as_ref().map(|against| format!("<small>before: {}</small>", text(against)));
            format!("<div><dt>{title}</dt><dd>{}{}</dd></div>", text(&self.data), before.unwrap_or_default())
        };
        let figures = [
            figure("Median length", &|version| clock(version.median_seconds)),
            figure("First team wins", &|version| with_interval(version.first_team_win_rate)),
            figure("Draws", &|version| version.draws.to_string()),
            figure("Ended by the clock", &|version| version.timeouts.to_string()),
        ];
        format!("<dl>{}</dl>", figures.concat())
    }

    fn win_rates(&self) -> String {
        let dash = || "–".to_owned();
        let row = |HeroLine { name, name_against, win_rate, win_rate_against, change, .. }: &HeroLine| {
            let comparison = self.against.as_ref().map(|_| {
                let before = win_rate_against.map_or_else(dash, |rate| percent(rate.value));
                let class = side_class(change.map_or(0, |change| change.side_of(0.0)));
                format!(r#"<td>{before}</td><td class="{class}">{}</td>"#, change.map_or_else(dash, in_points))
            });
            format!(
                r#"<tr><th scope="row">{}{}</th><td>{}</td><td class="{}">{}</td><td class="bar-cell">{}</td>{}</tr>"#,
                escaped(name),
                name_against
                    .as_ref()
                    .map(|name| format!(" <small>before: {}</small>", escaped(name)))
                    .unwrap_or_default(),
                win_rate.map_or(0, |rate| rate.matches),
                side_class(win_rate.map_or(0, |rate| rate.side_of(0.5))),
                win_rate.map_or_else(dash, with_interval),
                rate_bar(*win_rate, *win_rate_against),
                comparison.unwrap_or_default(),
            )
        };
        let (columns, note) = match self.against {
            Some(_) => (
                "<th>Before</th><th>Change, in points</th>",
                " The change is over the seeds that the hero played with both versions, and is coloured where its interval leaves out zero.",
            ),
            None => ("", ""),
        };
        format!(
            r#"<section><h2>Win rate by hero</h2><p>With 95% confidence intervals. A draw counts as half a win. A hero is coloured where its whole interval is <b class="above">above</b> or <b class="below">below</b> 50%, which chance alone does to one in twenty.{note}</p>
<div class="wide"><table class="rates"><thead><tr><th>Hero</th><th>Matches</th><th>Win rate</th><th><div class="scale"><span>0</span><span>50%</span><span>100</span></div></th>{columns}</tr></thead>
<tbody>{}</tbody></table></div></section>"#,
            self.heroes.iter().map(row).collect::<String>()
        )
    }

    fn match_ups(&self) -> String {
        let heroes = || self.grid.heroes.iter().map(|rank| &self.heroes[*rank]);
        let cell = |own: &HeroLine, enemy: &HeroLine| match self.grid.win_rates.get(&(own.code, enemy.code)) {
            None => "<td></td>".to_owned(),
            Some(&Estimate { matches, value, low, high }) => {
                let step = ((value - 0.5) * 10.0).round().clamp(-3.0, 3.0) as i32 + 3;
                let class = if matches < COLOURED_MATCHES_MIN { "few".into() } else { format!("heat-{step}") };
                let ([own, enemy], [low, high]) =
                    ([own, enemy].map(|hero| escaped(&hero.name)), [low, high].map(percent));
                format!(
                    r#"<td class="{class}" title="{own} against {enemy}: {low} to {high}">{:.0}<small>{matches}</small></td>"#,
                    value * 100.0
                )
            }
        };
        let row = |own| {
            let cells: String = heroes().map(|enemy| cell(own, enemy)).collect();
            format!(r#"<tr><th scope="row">{}</th>{cells}</tr>"#, escaped(&own.name))
        };
        let heads: String = heroes().map(|hero| format!("<th><span>{}</span></th>", escaped(&hero.name))).collect();
        let is_cut = self.heroes.iter().filter(|hero| hero.win_rate.is_some()).count() > GRID_HEROES_MAX;
        let cut =
            is_cut.then(|| format!(" These are the {0} strongest and the {0} weakest heroes.", GRID_HEROES_MAX / 2));
        format!(
            r#"<section><h2>Match-ups</h2><p>The percentage that the row's hero won with the column's on another team, above the number of such matches. Fewer than {COLOURED_MATCHES_MIN} get no colour.{}</p>
<div class="wide"><table class="match-ups"><thead><tr><td></td>{heads}</tr></thead><tbody>{}</tbody></table></div></section>"#,
            cut.unwrap_or_default(),
            heroes().map(row).collect::<String>()
        )
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn with_interval(Estimate { value, low, high, .. }: Estimate) -> String {
    format!(r#"{} <span class="interval">{:.0} to {:.0}</span>"#, percent(value), low * 100.0, high * 100.0)
}

fn in_points(Estimate { value, low, high, .. }: Estimate) -> String {
    let [value, low, high] = [value, low, high].map(|share| share * 100.0);
    format!(r#"{value:+.1} <span class="interval">{low:+.1} to {high:+.1}</span>"#)
}

/// For an element's text, or an attribute in double quotes.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
