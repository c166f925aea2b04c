//! A galaxy as an SVG picture.

use super::field::Field;
use super::{Galaxy, Settings, Star};

/// Cells across the picture of a layer.
const LAYER_SIDE: usize = 120;
const SHADES: usize = 32;
/// From the core to the rim.
const STAR_COLOURS: [&str; 5] = ["#fff1cf", "#fff8ec", "#e9f0ff", "#c9dcff", "#aec8ff"];

/// A picture was asked of a layer that the settings lack. Its message lists those that they have.
#[derive(Debug, thiserror::Error)]
#[error("there is no layer `{name}`; there are: {known}")]
pub struct NoSuchLayer {
    name: String,
    known: String,
}

/// The stars and links of a galaxy that these settings and seed made, over the glow of a layer if one is named.
pub fn svg(settings: &Settings, seed: u64, galaxy: &Galaxy, layer: Option<&str>) -> Result<String, NoSuchLayer> {
    let name = layer.unwrap_or("stars");
    let field = Field::named(settings, seed, name).ok_or_else(|| {
        let known: Vec<_> = settings.named_layers().map(|(known, _)| known).collect();
        NoSuchLayer { name: name.to_owned(), known: known.join(", ") }
    })?;
    let glow = glow(&field, if layer.is_some() { heat } else { starlight });

    // The picture is 1000 wide, and the galaxy fills most of it.
    let scale = 470.0 / f64::from(galaxy.radius);
    let dot = (110.0 / (galaxy.stars.len() as f64).sqrt()).clamp(0.6, 6.0) / scale;
    let (links, stars, line) = (links(galaxy), stars(galaxy), dot / 4.0);
    let (cell, strength) = (940.0 / LAYER_SIDE as f64, if layer.is_some() { 0.55 } else { 1.0 });
    let (count, link_count) = (galaxy.stars.len(), galaxy.links.len());
    let legend = layer.map(legend).unwrap_or_default();
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-500 -500 1000 1000" font-family="sans-serif" font-size="16" style="background:#060814">
<filter id="soft" color-interpolation-filters="sRGB"><feGaussianBlur stdDeviation="0.7"/></filter>
<rect x="-500" y="-500" width="1000" height="1000" fill="#060814"/>
<g transform="translate(-470 -470) scale({cell})" filter="url(#soft)" shape-rendering="crispEdges">{glow}</g>
<g transform="scale({scale})" fill="none" stroke-linecap="round" opacity="{strength}">
<path stroke="#8fb0ff" stroke-opacity="0.3" stroke-width="{line:.3}" d="{links}"/>
<g stroke-width="{dot:.3}">{stars}</g>
</g>
<g fill="#b8c2e0"><text x="-484" y="484">{count} stars, {link_count} links, seed {seed}</text>{legend}</g>
</svg>
"##
    ))
}

fn glow(field: &Field, colour: fn(f64) -> String) -> String {
    let mut shades = vec![String::new(); SHADES + 1];
    for (cell, value) in field.raster(LAYER_SIDE).enumerate() {
        let square = format!("M{} {}h1v1h-1z", cell % LAYER_SIDE, cell / LAYER_SIDE);
        shades[(value * SHADES as f64).round() as usize] += &square;
    }
    let path =
        |shade: usize| format!(r#"<path fill="{}" d="{}"/>"#, colour(shade as f64 / SHADES as f64), shades[shade]);
    (1..=SHADES).map(path).collect()
}

fn starlight(value: f64) -> String {
    ramp(&[[6, 8, 20], [22, 32, 78], [44, 60, 128], [120, 104, 140], [226, 184, 136]], value)
}

fn heat(value: f64) -> String {
    ramp(&[[6, 8, 20], [66, 20, 104], [164, 46, 98], [238, 114, 40], [250, 228, 110]], value)
}

fn ramp(stops: &[[u8; 3]], value: f64) -> String {
    let along = value * (stops.len() - 1) as f64;
    let stop = (along as usize).min(stops.len() - 2);
    let channel = |index: usize| {
        let (from, to) = (f64::from(stops[stop][index]), f64::from(stops[stop + 1][index]));
        (from + (to - from) * (along - stop as f64)) as u8
    };
    format!("#{}", hex::encode([0, 1, 2].map(channel)))
}

fn links(galaxy: &Galaxy) -> String {
    let line = |&(one, other): &(u32, u32)| {
        let (one, other) = (&galaxy.stars[one as usize], &galaxy.stars[other as usize]);
        format!("M{} {}l{} {}", one.x, one.y, other.x - one.x, other.y - one.y)
    };
    galaxy.links.iter().map(line).collect()
}

/// As round-capped lines of no length, which a browser draws far faster than as many circles.
fn stars(galaxy: &Galaxy) -> String {
    let mut rings = STAR_COLOURS.map(|_| String::new());
    for &Star { x, y, .. } in &galaxy.stars {
        let out = super::distance_squared((x, y), (0, 0)).isqrt() as usize;
        rings[out * STAR_COLOURS.len() / (galaxy.radius as usize + 1)] += &format!("M{x} {y}h0");
    }
    STAR_COLOURS.iter().zip(rings).map(|(colour, dots)| format!(r#"<path stroke="{colour}" d="{dots}"/>"#)).collect()
}

fn legend(layer: &str) -> String {
    let name = layer.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ");
    let step = |shade: usize| {
        let (x, fill) = (330 + 4 * shade, heat(shade as f64 / SHADES as f64));
        format!(r#"<rect x="{x}" y="472" width="4.5" height="12" fill="{fill}"/>"#)
    };
    let steps: String = (0..=SHADES).map(step).collect();
    format!(
        r#"<text x="484" y="460" text-anchor="end">{name}</text><text x="314" y="484">0</text>{steps}<text x="474" y="484">1</text>"#
    )
}
