//! Weng and Lin's online ranking, in its Plackett-Luce form, for any number of teams and with ties.
//!
//! With two teams it equals their Bradley-Terry form. That one adds up a whole match against each other team, so a
//! first match among twenty would throw a rating off the scale.

/// How much a performance varies around the skill.
const BETA: f64 = 25.0 / 6.0;
/// The least share of a variance that one match leaves.
const KAPPA: f64 = 0.0001;

/// What is believed of a player, or of a team, which is the sum of its players.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Skill {
    pub mean: f64,
    pub variance: f64,
}

impl Default for Skill {
    fn default() -> Self {
        Self { mean: 25.0, variance: (25.0_f64 / 3.0).powi(2) }
    }
}

impl Skill {
    pub fn sum(skills: impl IntoIterator<Item = Self>) -> Self {
        let add = |sum: Self, it: Self| Self { mean: sum.mean + it.mean, variance: sum.variance + it.variance };
        skills.into_iter().fold(Self { mean: 0.0, variance: 0.0 }, add)
    }

    pub fn times(self, factor: f64) -> Self {
        Self { mean: self.mean * factor, variance: self.variance * factor }
    }
}

/// The new skill of a `player` of the first of `teams`, each of which comes with its place.
pub fn update(player: Skill, teams: &[(Skill, u16)]) -> Skill {
    let (own, own_place) = teams[0];
    let scale = teams.iter().map(|(team, _)| team.variance + BETA * BETA).sum::<f64>().sqrt();
    // Relative to the own team's, which is then 1. An infinite one only makes the own chance 0.
    let mut weights: Vec<_> =
        teams.iter().map(|(team, place)| (*place, ((team.mean - own.mean) / scale).exp())).collect();
    weights.sort_by_key(|(place, _)| std::cmp::Reverse(*place));
    let (mut contenders, mut surprise, mut information) = (0.0, 0.0, 0.0);
    // Each place is a draw among the teams that no better place has taken.
    for tied in weights.chunk_by(|one, other| one.0 == other.0) {
        contenders += tied.iter().map(|(_, weight)| weight).sum::<f64>();
        if tied[0].0 <= own_place {
            let chance = 1.0 / contenders;
            surprise += if tied[0].0 == own_place { 1.0 / tied.len() as f64 } else { 0.0 } - chance;
            information += chance * (1.0 - chance);
        }
    }
    let shrinking = player.variance / scale.powi(2) * own.variance.sqrt() / scale * information;
    Skill {
        mean: player.mean + player.variance / scale * surprise,
        variance: player.variance * (1.0 - shrinking).max(KAPPA),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A mean and a deviation.
    type Pair = (f64, f64);
    const NEW: Pair = (25.0, 25.0 / 3.0);

    /// Each team is its place, and its players before and after.
    #[track_caller]
    fn assert_rates(teams: &[(u16, &[(Pair, Pair)])]) {
        let skill = |(mean, deviation): Pair| Skill { mean, variance: deviation * deviation };
        for (index, (_, players)) in teams.iter().enumerate() {
            let sum = |players: &[(Pair, Pair)]| Skill::sum(players.iter().map(|(before, _)| skill(*before)));
            let mut sums: Vec<_> = teams.iter().map(|(place, players)| (sum(players), *place)).collect();
            sums.swap(0, index);
            for (before, (mean, deviation)) in *players {
                let after = update(skill(*before), &sums);
                let error = (after.mean - mean).abs().max((after.variance.sqrt() - deviation).abs());
                assert!(error < 1e-6, "team {index}: {after:?} is not {mean} and {deviation}");
            }
        }
    }

    /// The expected numbers are those of openskill 6.2.0, `PlackettLuce(tau=0)`.
    #[test]
    fn the_values_are_those_of_the_reference_implementation() {
        assert_rates(&[(1, &[(NEW, (27.635231, 8.065506))]), (2, &[(NEW, (22.364769, 8.065506))])]);
        assert_rates(&[(1, &[((30.0, 4.0), (29.629353, 3.974664))]), (1, &[((20.0, 7.0), (21.135105, 6.758984))])]);
        assert_rates(&[
            (1, &[(NEW, (27.795085, 8.263161))]),
            (2, &[(NEW, (26.552825, 8.179214))]),
            (3, &[(NEW, (24.689435, 8.083731))]),
            (4, &[(NEW, (20.962655, 8.083731))]),
        ]);
        let tied = [(NEW, (25.717219, 8.204837))];
        assert_rates(&[(1, &tied), (1, &tied), (3, &[(NEW, (23.565562, 8.204837))])]);
        assert_rates(&[
            (4, &[((30.0, 4.0), (29.144282, 3.979524))]),
            (2, &[((20.0, 7.0), (20.409695, 6.8731))]),
            (2, &[((27.0, 2.5), (26.947387, 2.497167))]),
            (1, &[((25.0, 8.0), (28.426517, 7.873653))]),
        ]);
        assert_rates(&[
            (2, &[((29.0, 5.0), (29.318586, 4.924949)), ((21.0, 8.0), (21.81558, 7.688845))]),
            (3, &[((25.0, 6.0), (23.005622, 5.906321)), ((26.0, 3.0), (25.501406, 2.988359))]),
            (1, &[((33.0, 2.0), (33.170624, 1.99823)), ((18.0, 7.0), (20.090141, 6.923749))]),
        ]);
    }

    #[test]
    fn a_match_of_a_hundred_moves_nobody_further_than_a_few_duels_would() {
        for place in [1, 50, 100] {
            let mut teams: Vec<_> = (1..=100).map(|place| (Skill::default(), place)).collect();
            teams.swap(0, place - 1);
            assert!((update(Skill::default(), &teams).mean - 25.0).abs() < 4.0);
        }
    }
}
