use std::collections::BTreeSet;

use pulsegate_wire::protocol::login::HeroOffer;
use pulsegate_world::world::Slot;

use super::report::{GRID_HEROES_MAX, Grid, hero_lines};
use super::series::{Match, draw_heroes};
use super::statistics::{Estimate, Sample};
use super::*;

fn heroes(count: u32) -> Vec<HeroOffer> {
    (1..=count).map(|code| HeroOffer { code, name: code.to_string(), ..HeroOffer::default() }).collect()
}

fn sample(counts: &[(f64, u32)]) -> Sample {
    let mut sample = Sample::default();
    counts.iter().for_each(|(value, count)| (0..*count).for_each(|_| sample.add(*value)));
    sample
}

fn rounded(estimate: Option<Estimate>) -> String {
    let Estimate { value, low, high, .. } = estimate.unwrap();
    format!("{value:.3} {low:.3} {high:.3}")
}

fn played(first: &[u32], second: &[u32], winner: Option<u8>) -> Match {
    let places = [0, 1].map(|team| 1 + u8::from(winner == Some(1 - team))).into();
    Match { teams: vec![first.into(), second.into()], places, seconds: 60, timed_out: false }
}

fn lineup(hero_count: u32, team_seats: usize, number: u32) -> Vec<u32> {
    let mut slots: Vec<_> = [0, 1].into_iter().flat_map(|team| vec![Slot::bot(team); team_seats]).collect();
    draw_heroes(&mut slots, &heroes(hero_count), 7, number);
    slots.iter().map(|slot| slot.hero.unwrap()).collect()
}

/// Short gem battles, with these replacements in C++'s file.
fn version(label: &str, replacements: &[(&str, &str)]) -> Version {
    let mut files = crate::built_in::data();
    let mut set = |path: &str, key: &str, value: &str| {
        let mut file: toml_edit::DocumentMut = files.get(path).unwrap().parse().unwrap();
        file[key] = value.parse().unwrap();
        files.insert(path, file.to_string());
    };
    set("gems/rules.toml", "health_percent", "20");
    replacements.iter().for_each(|(key, value)| set("heroes/cpp.toml", key, value));
    Version { label: label.into(), data: crate::built_in::modes().load(&files, 10).unwrap() }
}

fn series(mode: &str, matches: u32, now: Version, against: Option<Version>) -> Result<Series, String> {
    let plan = Plan { mode: mode.into(), queue: None, matches, seed: 3, tick_rate: 10 };
    Series::new(&crate::built_in::modes(), plan, now, against)
}

#[test]
fn intervals_have_the_values_of_their_formulas() {
    assert_eq!(rounded(sample(&[(1.0, 8), (0.0, 2)]).rate()), "0.800 0.490 0.943");
    assert_eq!(rounded(sample(&[(0.0, 20)]).rate()), "0.000 0.000 0.161");
    assert_eq!(rounded(sample(&[(1.0, 16), (-1.0, 8), (0.0, 62)]).difference()), "0.093 -0.019 0.201");
    assert_eq!(rounded(sample(&[(0.0, 2)]).difference()), "0.000 -0.490 0.490");
    assert_eq!(Sample::default().rate(), None);
}

#[test]
fn a_draw_is_half_a_win_and_a_hero_on_both_teams_is_left_out() {
    let now = [played(&[1, 3], &[2, 3], Some(0)), played(&[2], &[1], None)];
    let before = [played(&[1, 3], &[2, 3], Some(1)), played(&[2], &[4], None)];
    let lines = hero_lines(heroes(4).iter(), &now, &before);
    let brief = |rate: Option<Estimate>| rate.map(|rate| (rate.matches, rate.value));
    let rates: Vec<_> = lines.iter().map(|line| (line.code, brief(line.win_rate), brief(line.change))).collect();
    assert_eq!(
        rates,
        [(1, Some((2, 0.75)), Some((1, 1.0))), (2, Some((2, 0.25)), Some((2, -0.5))), (3, None, None), (4, None, None)]
    );
    let grid = Grid::new(&lines, &now).win_rates;
    assert_eq!(
        grid.iter().map(|(pair, rate)| (*pair, rate.value)).collect::<Vec<_>>(),
        [((1, 2), 0.75), ((2, 1), 0.25)]
    );
}

#[test]
fn among_many_teams_a_hero_scores_the_share_that_it_beat_and_in_co_op_its_wins() {
    let rates = |teams: &[&[u32]], places: &[u8]| {
        let teams = teams.iter().map(|team| team.to_vec()).collect();
        let matches = [Match { teams, places: places.into(), seconds: 60, timed_out: false }];
        let lines = hero_lines(heroes(3).iter(), &matches, &[]);
        let rates: Vec<_> = lines.iter().filter_map(|line| Some((line.code, line.win_rate?.value))).collect();
        (rates, Grid::new(&lines, &matches).win_rates.get(&(2, 3)).map(|rate| rate.value))
    };
    assert_eq!(rates(&[&[1], &[2], &[3]], &[1, 2, 2]), (vec![(1, 1.0), (2, 0.25), (3, 0.25)], Some(0.5)));
    assert_eq!(rates(&[&[2], &[3], &[2]], &[1, 3, 2]), (vec![(2, 0.75), (3, 0.0)], Some(1.0)));
    assert_eq!(rates(&[&[2, 3]], &[2, 1]), (vec![(2, 0.0), (3, 0.0)], None));
}

#[test]
fn a_code_that_had_another_name_before_says_so() {
    let renamed = HeroOffer { code: 2, name: "Ada".into(), ..HeroOffer::default() };
    let lines = hero_lines(heroes(2).iter().chain([&heroes(1)[0], &renamed]), &[], &[]);
    let names: Vec<_> = lines.iter().map(|line| (&*line.name, line.name_against.as_deref())).collect();
    assert_eq!(names, [("1", None), ("Ada", Some("2"))]);
}

#[test]
fn the_grid_of_many_heroes_has_the_strongest_and_the_weakest() {
    let matches: Vec<_> = (1..=50).map(|code| played(&[code], &[code + 50], Some(0))).collect();
    let grid = Grid::new(&hero_lines(heroes(200).iter(), &matches, &[]), &matches);
    assert_eq!((grid.heroes.len(), grid.heroes[0], grid.heroes.last()), (GRID_HEROES_MAX, 0, Some(&99)));
}

#[test]
fn heroes_repeat_only_if_they_must_and_a_new_one_leaves_other_lineups_alone() {
    let distinct = |codes: &[u32]| codes.iter().collect::<BTreeSet<_>>().len();
    let mut with_newcomer = 0;
    for number in 1..=200 {
        assert_eq!(distinct(&lineup(10, 5, number)), 10);
        let few = lineup(4, 3, number);
        assert_eq!([distinct(&few[..3]), distinct(&few[3..]), distinct(&few)], [3, 3, 4]);
        let more = lineup(21, 2, number);
        with_newcomer += u32::from(more.contains(&21));
        assert!(more.contains(&21) || more == lineup(20, 2, number));
    }
    assert!((20..60).contains(&with_newcomer), "{with_newcomer}");
}

#[test]
fn a_stronger_hero_shows_and_any_number_of_threads_gives_the_same_report() {
    let name = "'<b>\"C\" & co</b>'";
    let strong = version("new", &[("hp", "100000"), ("attack", "5000"), ("name", name)]);
    let series = series("gems", 30, strong, Some(version("<old>", &[]))).unwrap();
    let progress = Progress::default();
    let report = series.play(3, false, &progress).unwrap();
    assert_eq!((progress.played(), &report), (60, &series.play(1, false, &Progress::default()).unwrap()));
    let hero = report.heroes.iter().find(|hero| hero.code == 1).unwrap();
    assert_eq!((hero.win_rate.unwrap().side_of(0.5), hero.change.unwrap().side_of(0.0)), (1, 1), "{hero:?}");
    let page = report.page();
    assert!(page.contains("These are bots' results") && page.contains("&lt;b&gt;&quot;C&quot; &amp; co"));
    assert!(!page.contains("<old>") && !page.contains("<b>\"C") && !page.contains("style=") && !page.contains("NaN"));
}

#[test]
fn equal_versions_differ_in_nothing() {
    let series = series("gems", 6, version("one", &[]), Some(version("other", &[]))).unwrap();
    let report = series.play(2, false, &Progress::default()).unwrap();
    assert!(report.heroes.iter().all(|hero| hero.win_rate == hero.win_rate_against));
    assert!(
        report.heroes.iter().filter_map(|hero| hero.change).map(|change| change.value).max_by(f64::total_cmp)
            == Some(0.0)
    );
}

#[test]
fn a_series_that_cannot_be_played_says_why() {
    let why = |mode, matches| series(mode, matches, version("data", &[]), None).err().unwrap();
    assert!(why("tanks", 1).starts_with("`tanks` is not a mode with heroes; those are: "));
    assert_eq!(why("gems", 0), "the number of matches must be from 1 to 1000000");
    let stopped = Progress::default();
    stopped.stop();
    let series = series("gems", 5, version("data", &[]), None).unwrap();
    assert_eq!(series.play(2, false, &stopped).unwrap_err(), "the matches were stopped");
}
