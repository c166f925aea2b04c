//! What skills and items do, in words made from their numbers.

use pulsegate_heroes::{Milli, ONE};

use super::numbers::Stat;
use super::rules::Item;
use super::skill::{Casting, Effect, Skill, Targets};

/// Its bonuses on one line, such as "+20 attack, +150 health".
pub fn of_item(item: &Item) -> String {
    item.stats.iter().map(|(stat, bonus)| change(*stat, bonus.0.0)).collect::<Vec<_>>().join(", ")
}

/// A sentence for each effect at the top of the skill.
pub fn of_skill(skill: &Skill, rank: u8) -> String {
    let cooldown = skill.cooldown_seconds.at(rank);
    let opening = match skill.cast {
        Casting::Passive => format!("every {} s, ", number(cooldown)),
        Casting::OnAttack if cooldown > 0 => format!("on a basic attack, once in {} s, ", number(cooldown)),
        Casting::OnAttack => "on each basic attack, ".to_owned(),
        Casting::Caster | Casting::Target | Casting::Point => String::new(),
    };
    let sentence = |effect: &Effect| {
        let opening = if effect.is_permanent() { "" } else { &opening };
        let mut words = format!("{opening}{}.", phrase(effect, rank, skill.cast != Casting::Point));
        words[..1].make_ascii_uppercase();
        words
    };
    skill.effects.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

fn phrase(effect: &Effect, rank: u8, has_unit: bool) -> String {
    let inner =
        |has_unit| effect.inner().iter().map(|effect| phrase(effect, rank, has_unit)).collect::<Vec<_>>().join(" and ");
    let at = |numbers: &[Milli]| number(numbers[usize::from(rank) - 1]);
    match effect {
        Effect::Damage { amount, attack_percent } => match attack_percent.at(rank) {
            0 => format!("deals {} damage", at(&amount.0)),
            percent => format!("deals {} damage plus {}% of attack", at(&amount.0), number(percent)),
        },
        Effect::Heal { amount } => format!("restores {} health", at(&amount.0)),
        Effect::Shield { amount, seconds } => format!("gives a shield of {} for {} s", at(&amount.0), at(&seconds.0)),
        Effect::Slow { percent, seconds } => format!("slows by {}% for {} s", at(&percent.0), at(&seconds.0)),
        Effect::Stun { seconds } => format!("stuns for {} s", at(&seconds.0)),
        Effect::Stat { stat, amount, seconds } => match seconds {
            Some(seconds) => format!("gives {} for {} s", change(*stat, amount.at(rank)), at(&seconds.0)),
            None => format!("always gives {}", change(*stat, amount.at(rank))),
        },
        Effect::Dash { effects, .. } => {
            let goal = if has_unit { "the target" } else { "the point" };
            let then = if effects.is_empty() { "" } else { ", then " };
            format!("dashes to {goal}{then}{}", inner(has_unit))
        }
        Effect::Projectile { .. } if has_unit => format!("fires a shot that {}", inner(true)),
        Effect::Projectile { targets, pierces, .. } => {
            let which = if *pierces { "every" } else { "the first" };
            format!("fires a shot at {which} {} in a line, which {}", noun(*targets), inner(true))
        }
        Effect::Area { radius, targets, delay_seconds, .. } => {
            let delay = match delay_seconds.at(rank) {
                0 => String::new(),
                delay => format!("after {} s, ", number(delay)),
            };
            format!("{delay}to each {} within {}, {}", noun(*targets), at(&radius.0), inner(true))
        }
        Effect::OverTime { seconds, every_seconds, .. } if seconds.at(rank) / every_seconds.0 == 1 => {
            format!("after {} s, {}", number(every_seconds.0), inner(has_unit))
        }
        Effect::OverTime { seconds, every_seconds, .. } => {
            format!("every {} s for {} s, {}", number(every_seconds.0), at(&seconds.0), inner(has_unit))
        }
        Effect::OnCaster { .. } => format!("for the caster, {}", inner(true)),
    }
}

fn noun(targets: Targets) -> &'static str {
    match targets {
        Targets::Enemies => "enemy",
        Targets::EnemyHeroes => "enemy hero",
        Targets::Allies => "ally",
        Targets::AlliedHeroes => "allied hero",
    }
}

fn change(stat: Stat, amount: Milli) -> String {
    let what = match stat {
        Stat::Attack => " attack",
        Stat::Defense => " defence",
        Stat::Hp => " health",
        Stat::Mana => " mana",
        Stat::MoveSpeed => " move speed",
        Stat::AttackSpeed => "% attack speed",
        Stat::AttackRange => " attack range",
        Stat::HpRegen => " health a second",
        Stat::ManaRegen => " mana a second",
        Stat::SkillPower => "% skill power",
    };
    format!("{}{}{what}", if amount < 0 { '-' } else { '+' }, number(amount.abs()))
}

fn number(number: Milli) -> String {
    format!("{}.{:03}", number / ONE, number % ONE).trim_end_matches('0').trim_end_matches('.').to_owned()
}
