//! Skills, which are trees of effects, and the checks that a tree makes sense.

use pulsegate::catalog::{Loader, Table};
use schemars::JsonSchema;
use serde::Deserialize;

use super::numbers::{Amount, Change, Distance, Fixed, Ranked, Seconds, Speed, Stat};
use crate::wire::{Aim, EffectKind, Filter};

/// How deeply effects may lie within effects.
const DEPTH_MAX: usize = 4;

/// A skill. Any of its numbers can be a list of five, one for each rank.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Skill {
    /// The name that players see.
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
    /// A line of flavour. What the skill does is told from its numbers.
    #[serde(default)]
    #[schemars(length(max = 200))]
    pub about: String,
    /// How it is used, and so where its effects begin.
    pub cast: Casting,
    /// Whom a `target` skill can be cast on. Enemies if left out.
    #[serde(default)]
    pub targets: Targets,
    /// The mana that a cast costs.
    #[serde(default)]
    pub mana: Amount,
    /// The time from one use to the next.
    #[serde(default)]
    pub cooldown_seconds: Seconds,
    /// How far away a `target` or `point` may be.
    #[serde(default)]
    pub range: Distance,
    /// What it does, in order.
    #[schemars(length(min = 1, max = 8))]
    pub effects: Vec<Effect>,
}

/// How a skill is used, and so where its effects begin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Casting {
    /// On the hero itself.
    #[serde(rename = "self")]
    Caster,
    /// On a unit.
    Target,
    /// On a point.
    Point,
    /// On the hero itself, whenever the cooldown is over.
    Passive,
    /// On the unit that a basic attack hits, if the cooldown is over.
    OnAttack,
}

/// Enemies include monsters, and allies include the caster. Skills never affect structures.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Targets {
    #[default]
    Enemies,
    EnemyHeroes,
    Allies,
    AlliedHeroes,
}

impl Targets {
    pub fn filter(self) -> Filter {
        match self {
            Self::Enemies => Filter::Enemies,
            Self::EnemyHeroes => Filter::EnemyHeroes,
            Self::Allies => Filter::Allies,
            Self::AlliedHeroes => Filter::AlliedHeroes,
        }
    }
}

/// One thing that a skill does to a unit or at a point.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Effect {
    /// Takes health. Defence does not lessen it.
    Damage {
        /// The health taken, before skill power.
        amount: Amount,
        /// The part of the caster's attack that is added.
        #[serde(default)]
        attack_percent: Ranked<0, 1000>,
    },
    /// Gives health.
    Heal {
        /// The health given, before skill power.
        amount: Amount,
    },
    /// Absorbs damage for a time.
    Shield {
        /// The damage absorbed in all, before skill power.
        amount: Amount,
        /// How long it lasts, unless it is used up first.
        seconds: Seconds,
    },
    /// Lowers move speed. Of several slows the strongest counts.
    Slow {
        /// The part of the move speed that is lost.
        percent: Ranked<0, 100>,
        /// How long the unit is slowed.
        seconds: Seconds,
    },
    /// Stops walking, attacking and casting.
    Stun {
        /// How long the unit is stunned.
        seconds: Seconds,
    },
    /// Raises or lowers a stat.
    Stat {
        /// Which of the unit's numbers changes.
        stat: Stat,
        /// What is added. Below zero it lowers the stat.
        amount: Change,
        /// Left out at the top of a `passive` or `on_attack` skill, it changes the hero for good.
        seconds: Option<Seconds>,
    },
    /// Carries the caster to the unit or point, over any wall.
    Dash {
        /// Units that the caster covers in a second.
        speed: Speed,
        /// What happens to that unit or at that point on arrival.
        #[serde(default)]
        #[schemars(length(max = 8))]
        effects: Vec<Effect>,
    },
    /// Flies from the caster. At a unit it never misses; at a point it hits what is in its way.
    Projectile {
        /// Units that it flies in a second.
        speed: Speed,
        /// Half its width.
        radius: Ranked<5, 500>,
        /// Whom it hits on the way to a point. Enemies if left out.
        #[serde(default)]
        targets: Targets,
        /// Whether it flies on after a hit.
        #[serde(default)]
        pierces: bool,
        /// What happens to each unit that it hits.
        #[schemars(length(min = 1, max = 8))]
        effects: Vec<Effect>,
    },
    /// Strikes every unit around the unit or point.
    Area {
        /// How far it reaches from its centre, in units.
        radius: Ranked<10, 5000>,
        /// Whom it strikes. Enemies if left out.
        #[serde(default)]
        targets: Targets,
        /// How long a warning shows first.
        #[serde(default)]
        delay_seconds: Seconds,
        /// What happens to each unit that it strikes.
        #[schemars(length(min = 1, max = 8))]
        effects: Vec<Effect>,
    },
    /// Repeats effects on the unit or at the point.
    OverTime {
        /// How long the pulses go on.
        seconds: Seconds,
        /// The time until the first pulse, and between pulses.
        #[schemars(range(min = 0.1, max = 600))]
        every_seconds: Fixed,
        /// What each pulse does.
        #[schemars(length(min = 1, max = 8))]
        effects: Vec<Effect>,
    },
    /// Turns effects on the caster instead.
    OnCaster {
        /// What happens to the caster.
        #[schemars(length(min = 1, max = 8))]
        effects: Vec<Effect>,
    },
}

impl Effect {
    /// The effects directly within this one. Empty for a kind that holds none.
    pub fn inner(&self) -> &[Effect] {
        match self {
            Self::Dash { effects, .. }
            | Self::Projectile { effects, .. }
            | Self::Area { effects, .. }
            | Self::OverTime { effects, .. }
            | Self::OnCaster { effects } => effects,
            _ => &[],
        }
    }

    /// Whether it changes a stat for good.
    pub fn is_permanent(&self) -> bool {
        matches!(self, Self::Stat { seconds: None, .. })
    }

    /// What clients are told that it is. `None` for `on_caster`, which only redirects others.
    pub fn kind(&self) -> Option<EffectKind> {
        Some(match self {
            Self::Damage { .. } => EffectKind::Damage,
            Self::Heal { .. } => EffectKind::Heal,
            Self::Shield { .. } => EffectKind::Shield,
            Self::Slow { .. } => EffectKind::Slow,
            Self::Stun { .. } => EffectKind::Stun,
            Self::Stat { .. } => EffectKind::Stat,
            Self::Dash { .. } => EffectKind::Dash,
            Self::Projectile { .. } => EffectKind::Projectile,
            Self::Area { .. } => EffectKind::Area,
            Self::OverTime { .. } => EffectKind::OverTime,
            Self::OnCaster { .. } => return None,
        })
    }
}

/// Each effect of a tree, before those within it.
pub fn flattened(effects: &[Effect]) -> Vec<&Effect> {
    effects.iter().flat_map(|effect| [effect].into_iter().chain(flattened(effect.inner()))).collect()
}

impl Skill {
    /// What a client must send to cast it, which follows from `cast` and the first effect.
    pub fn aim(&self) -> Aim {
        match (self.cast, &self.effects[0]) {
            (Casting::Passive | Casting::OnAttack, _) => Aim::Passive,
            (Casting::Caster, _) => Aim::Caster,
            (Casting::Target, _) => Aim::Target,
            (Casting::Point, Effect::Dash { .. } | Effect::Projectile { .. }) => Aim::Direction,
            (Casting::Point, _) => Aim::Point,
        }
    }

    /// Whether using it does anything, beyond the stats that it changes for good.
    pub fn has_use(&self) -> bool {
        !self.effects.iter().all(Effect::is_permanent)
    }

    /// The effect that a list of indices leads to. After an edit in a practice room there may be none.
    pub fn effect_at(&self, path: &[u8]) -> Option<&Effect> {
        let (first, rest) = path.split_first()?;
        let first = self.effects.get(usize::from(*first))?;
        rest.iter().try_fold(first, |effect, index| effect.inner().get(usize::from(*index)))
    }
}

pub fn check(file: &Table<Skill>, loader: &mut Loader) {
    loader.check_line(file, "name");
    let Some(skill) = &file.whole else { return };
    if matches!(skill.cast, Casting::Target | Casting::Point) && skill.range.is_ever_zero() {
        loader.report(file.at("range").fault("a skill that is aimed needs a `range`").allowed("above 0 at every rank"));
    }
    if skill.cast != Casting::OnAttack && skill.has_use() && skill.cooldown_seconds.is_ever_zero() {
        let fault = file.at("cooldown_seconds").fault("this skill needs `cooldown_seconds`");
        loader.report(fault.allowed("above 0 at every rank"));
    }
    if skill.aim() == Aim::Passive && file.sets("mana") {
        loader.report(file.at("mana").fault("a skill that is not cast costs no mana").hint("leave out `mana`"));
    }
    let place = Place { field: "effects".into(), depth: 1, has_unit: skill.cast != Casting::Point };
    place.check(&skill.effects, skill, file, loader);
}

/// Where in a skill a list of effects is.
struct Place {
    field: String,
    depth: usize,
    /// Whether they happen to a unit, and not just at a point.
    has_unit: bool,
}

impl Place {
    fn check(&self, effects: &[Effect], skill: &Skill, file: &Table<Skill>, loader: &mut Loader) {
        for (index, effect) in effects.iter().enumerate() {
            let at = || file.at(&format!("{}.{index}.kind", self.field));
            if self.depth > DEPTH_MAX {
                let fault = at().fault("this effect lies within too many others");
                return loader.report(fault.allowed(format!("effects {DEPTH_MAX} deep")));
            }
            if !self.has_unit && effect.inner().is_empty() && !matches!(effect, Effect::Dash { .. }) {
                let fault = at().fault("this effect needs a unit, and here there is only a point");
                loader.report(fault.hint("put it in the `effects` of an `area`, a `projectile` or `on_caster`"));
            }
            if effect.is_permanent() && (self.depth > 1 || skill.aim() != Aim::Passive) {
                let hint = "only the first level of a `passive` or `on_attack` skill changes a stat for good";
                loader.report(at().fault("this change needs `seconds`").hint(hint));
            }
            if let Effect::OverTime { seconds, every_seconds, .. } = effect
                && seconds.0.iter().any(|seconds| *seconds < every_seconds.0)
            {
                let fault = at().fault("this effect ends before its first pulse");
                loader.report(fault.allowed("`seconds` of at least `every_seconds`"));
            }
            let has_unit = self.has_unit || !matches!(effect, Effect::Dash { .. } | Effect::OverTime { .. });
            let inner = Self { field: format!("{}.{index}.effects", self.field), depth: self.depth + 1, has_unit };
            inner.check(effect.inner(), skill, file, loader);
        }
    }
}
