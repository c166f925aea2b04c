use std::collections::BTreeSet;

use pathfinding::directed::bfs::bfs_reach;
use pathfinding::undirected::kruskal::kruskal_indices;

use super::*;

fn with_stars(stars: u32) -> Settings {
    Settings { stars, ..Settings::read(crate::rules::test_data().get(FILE)).unwrap() }
}

fn places(galaxy: &Galaxy) -> Vec<(i32, i32)> {
    galaxy.stars.iter().map(|star| (star.x, star.y)).collect()
}

fn reachable(galaxy: &Galaxy) -> usize {
    let mut neighbours = vec![Vec::new(); galaxy.stars.len()];
    for &(one, other) in &galaxy.links {
        neighbours[one as usize].push(other);
        neighbours[other as usize].push(one);
    }
    bfs_reach(0, |star| neighbours[*star as usize].clone()).count()
}

fn link(places: &[(i32, i32)], sparsity: f64) -> Vec<(u32, u32)> {
    at_once(async |pace| links::link(places, sparsity, pace).await)
}

#[test]
fn any_galaxy_has_its_stars_apart_and_connected() {
    for seed in 0..150 {
        let mut dice = dice::Dice::new(seed, "a test");
        let settings = Settings {
            arms: dice.below(9),
            twist: dice.between(-30.0, 30.0),
            core: dice.between(0.05, 1.0),
            noise: dice.share(),
            min_distance: 1 + dice.below(40),
            sparsity: f64::from(dice.below(5)) / 4.0,
            ..with_stars(if seed < 10 { seed as u32 + 1 } else { 10 + dice.below(250) })
        };
        let galaxy = generate(&settings, seed).unwrap();
        let places = places(&galaxy);
        assert_eq!((places.len(), reachable(&galaxy)), (settings.stars as usize, places.len()), "seed {seed}");
        for (index, &one) in places.iter().enumerate() {
            let is_apart = |other: &_| distance_squared(one, *other) >= i64::from(settings.min_distance).pow(2);
            assert!(places[..index].iter().all(is_apart), "seed {seed}");
            assert!(distance_squared(one, (0, 0)) <= i64::from(galaxy.radius).pow(2), "seed {seed}");
        }
        assert!(galaxy.links.is_sorted_by(|one, other| one < other), "seed {seed}");
        assert!(galaxy.links.iter().all(|(one, other)| one < other), "seed {seed}");
    }
}

#[test]
fn the_sparsest_links_are_a_minimum_spanning_tree() {
    for seed in 0..10 {
        let galaxy = generate(&Settings { sparsity: 1.0, ..with_stars(80) }, seed).unwrap();
        let places = places(&galaxy);
        let length = |one: usize, other: usize| distance_squared(places[one], places[other]);
        let pairs = (0..80).flat_map(|one| (0..one).map(move |other| (one, other, length(one, other))));
        let least: i64 = kruskal_indices(80, pairs.collect::<Vec<_>>()).map(|(.., length)| length).sum();
        assert_eq!(galaxy.links.iter().map(|&(one, other)| length(one as usize, other as usize)).sum::<i64>(), least);
    }
}

#[test]
fn links_never_cross() {
    for seed in 0..10 {
        let galaxy = generate(&Settings { sparsity: 0.0, ..with_stars(80) }, seed).unwrap();
        let places = places(&galaxy);
        let straddles = |line: (u32, u32), ends: (u32, u32)| {
            let [from, to, one, other] = [line.0, line.1, ends.0, ends.1].map(|star| places[star as usize]);
            let side = |(x, y): (i32, i32)| ((to.0 - from.0) * (y - from.1) - (to.1 - from.1) * (x - from.0)).signum();
            side(one) * side(other) < 0
        };
        for &one in &galaxy.links {
            assert!(!galaxy.links.iter().any(|&other| straddles(one, other) && straddles(other, one)), "seed {seed}");
        }
    }
}

#[test]
fn sparsity_drops_its_share_of_the_spare_links() {
    let places = places(&generate(&with_stars(500), 1).unwrap());
    let [all, half, tree] = [0.0, 0.5, 1.0].map(|sparsity| BTreeSet::from_iter(link(&places, sparsity)));
    assert!(tree.is_subset(&half) && half.is_subset(&all));
    assert_eq!((tree.len(), half.len()), (499, (all.len() + 499).div_ceil(2)));
}

#[test]
fn the_long_redundant_link_goes_first() {
    // A flat triangle below the link 0-1, and a tall one above it, whose sides are longer but save more.
    let links = link(&[(0, 0), (100, 0), (50, -30), (50, 110)], 0.5);
    assert_eq!(links, [(0, 2), (0, 3), (1, 2), (1, 3)]);
}

#[test]
fn stars_in_a_line_are_linked_in_a_chain() {
    assert_eq!(link(&[(0, 0), (20, 20), (10, 10)], 0.5), [(0, 2), (1, 2)]);
}

#[test]
fn stars_gather_in_as_many_arms_as_asked_for() {
    for arms in 2..=6 {
        let galaxy = generate(&Settings { arms, twist: 0.0, ..with_stars(1000) }, arms.into()).unwrap();
        let strength = |waves: &u32| {
            let angles = galaxy.stars.iter().map(|star| f64::from(star.y).atan2(star.x.into()) * f64::from(*waves));
            let (x, y) = angles.fold((0.0, 0.0), |(x, y), angle| (x + angle.cos(), y + angle.sin()));
            f64::hypot(x, y) as u32
        };
        assert_eq!((1..=12).max_by_key(strength), Some(arms));
    }
}

#[test]
fn what_cannot_fit_is_refused_with_the_reason() {
    let refusal = |settings| generate(&settings, 1).unwrap_err();
    let tiny = refusal(Settings { radius: Some(100), ..with_stars(STARS_MAX) });
    assert_eq!(tiny, CannotFit::TooSmall { stars: STARS_MAX, min_distance: 25, radius: 100, most: 73 });
    let crowded = refusal(Settings { min_distance: 100, ..with_stars(300) });
    assert!(matches!(crowded, CannotFit::TooCrowded { placed: 1..300, .. }), "{crowded}");
    let mut empty = with_stars(10);
    empty.layers.stars = Layer::default();
    assert_eq!(refusal(empty), CannotFit::NoDensity);
}

#[test]
fn faults_of_meaning_are_named() {
    for (from, to, message) in [
        ("min_distance = 25", "min_distance = 900", "cannot fit"),
        ("zone_radius_min = 1000", "zone_radius_min = 9000", "is above"),
        ("resources.gas", "resources.life", "is the name of a layer"),
    ] {
        let text = crate::rules::test_data().get(FILE).unwrap().replace(from, to);
        assert!(Settings::read(Some(&text)).unwrap_err().to_string().contains(message), "{to}");
    }
}

#[test]
fn zones_hold_their_bodies_apart_under_names_of_their_own() {
    let settings = with_stars(9000);
    let (galaxy, mut names) = (generate(&settings, 3).unwrap(), BTreeSet::new());
    for (index, star) in (0..).zip(&galaxy.stars) {
        let Zone { name, bodies } = zone(&settings, 3, &galaxy, index);
        assert!(names.insert(name) && (1000..=2200).contains(&star.radius) && star.life <= FULL);
        assert!(bodies[0].kind == BodyKind::Planet && bodies.iter().any(|body| body.kind == BodyKind::Belt));
        for (index, one) in bodies.iter().enumerate() {
            let gap = |to| distance_squared((one.x, one.y), to).isqrt() as u32;
            assert!(gap((0, 0)) + one.radius < star.radius);
            assert!(bodies[..index].iter().all(|other| gap((other.x, other.y)) >= one.radius + other.radius));
        }
    }
}

#[test]
fn a_new_resource_follows_its_layer_and_changes_nothing_else() {
    let (before, mut after) = (with_stars(300), with_stars(300));
    after.resources.insert("amber".into(), Layer { base: -0.5, rim: 1.0, ..Layer::default() });
    let galaxy = generate(&after, 5).unwrap();
    assert_eq!(galaxy, generate(&before, 5).unwrap());
    for (index, place) in (0..).zip(places(&galaxy)) {
        let percent_out = distance_squared(place, (0, 0)).isqrt() * 100 / i64::from(galaxy.radius);
        let mut richer = zone(&after, 5, &galaxy, index);
        for body in &mut richer.bodies {
            let (_, amber) = body.richness.remove(0);
            assert!(percent_out == 50 || (amber > 0) == (percent_out > 50), "{amber} at {percent_out}%");
        }
        assert_eq!(richer, zone(&before, 5, &galaxy, index));
    }
}

/// A change here moves the stars of every saved universe.
#[test]
fn a_seed_gives_the_same_galaxy_everywhere() {
    let settings = with_stars(500);
    let fingerprint = |seed| {
        let galaxy = generate(&settings, seed).unwrap();
        crc32fast::hash(format!("{galaxy:?}{:?}", zone(&settings, seed, &galaxy, 7)).as_bytes())
    };
    assert_ne!(fingerprint(1), fingerprint(2));
    assert_eq!(fingerprint(1), 3_887_821_552);
}

#[test]
fn the_picture_shows_every_star_and_keeps_names_as_text() {
    let mut settings = with_stars(50);
    settings.resources.insert("<b>".into(), Layer::default());
    let galaxy = generate(&settings, 1).unwrap();
    let picture = svg(&settings, 1, &galaxy, Some("<b>")).unwrap();
    assert!(picture.contains("&lt;b&gt;") && !picture.contains("<b>"));
    assert_eq!(picture.matches("h0").count(), 50);
    let refusal = svg(&settings, 1, &galaxy, Some("gold")).unwrap_err().to_string();
    assert!(refusal.contains("`gold`") && refusal.contains("life"), "{refusal}");
}
