//! The console's call under `galaxy/`: a picture of what the generator's table would make, saved or not.

use anyhow::Context;
use pulsegate_wire::misfit::Misfit;
use pulsegate_wire::protocol::Refusal;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::rules::generator::{self, Settings};

/// A larger galaxy is shown by a smaller one of the same shape and density, so that the picture keeps up with typing.
const PREVIEW_STARS_MAX: u32 = 20_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    fields: toml::Table,
    seed: u64,
    layer: Option<String>,
}

pub fn answer(body: Value) -> Result<Value, Refusal> {
    let wanted = Misfit::read(&body)?;
    // A table in the midst of an edit often makes no galaxy, so that is no refusal.
    Ok(preview(wanted).unwrap_or_else(|why| json!({ "why": why.to_string() })))
}

fn preview(Wanted { fields, seed, layer }: Wanted) -> anyhow::Result<Value> {
    let settings = Settings::read(Some(&toml::to_string(&fields)?)).context("The table has faults")?;
    let is_reduced = settings.stars > PREVIEW_STARS_MAX;
    let settings = settings.reduced_to(PREVIEW_STARS_MAX);
    let svg = generator::svg(&settings, seed, &generator::generate(&settings, seed)?, layer.as_deref())?;
    Ok(json!({ "svg": svg, "reduced": is_reduced }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preview_is_a_picture_or_the_reason_for_none() {
        let ask = |field: &str, value: u32| {
            let mut fields: Value = toml::from_str(crate::rules::test_data().get(generator::FILE).unwrap()).unwrap();
            fields["stars"] = 200.into();
            fields[field] = value.into();
            answer(json!({ "fields": fields, "seed": 4, "layer": "ice" })).unwrap()
        };
        assert!(ask("stars", 77)["svg"].as_str().unwrap().contains("77 stars"));
        assert!(ask("min_distance", 100)["why"].as_str().unwrap().contains("cannot fit"));
        assert_eq!(ask("arms", 1000)["why"], "The table has faults");
    }
}
