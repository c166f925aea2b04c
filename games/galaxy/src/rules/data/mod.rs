//! The galaxy's data, from `galaxy/`. Designers name things by key; rules and saved state know them by code.

mod files;
mod names;
mod rules;

use std::collections::BTreeMap;

use pulsegate::catalog::{Loader, Place, Table};
use pulsegate_wire::protocol::login::MapOffer;

use super::generator::{self, Settings};
use super::universe::{Outcome, no_such};
use crate::wire::{Blueprint, Briefing, Building, Code, GRADES, Gear, Good, Grade, Item, Technology, grade_of};
use files::{BlueprintFile, BuildingFile, ItemFile, MapFile, TechnologyFile};
use names::{Keyed, Names};
use rules::Rules;
pub use rules::ShipRules;

pub struct GalaxyData {
    pub rules: Rules,
    pub generator: Settings,
    pub offers: Vec<MapOffer>,
    pub maps: BTreeMap<String, Map>,
    pub items: BTreeMap<Code, Item>,
    /// The items that are the generator's resources, by key.
    pub resources: BTreeMap<String, Code>,
    pub blueprints: BTreeMap<Code, Blueprint>,
    pub buildings: BTreeMap<Code, Building>,
    pub technologies: BTreeMap<Code, Technology>,
    pub first_goods: Vec<(Code, u32)>,
    /// By hardpoint, with 0 for none.
    pub first_gear: Vec<Code>,
    pub jump_ticks: u32,
    pub tow_ticks: u32,
}

/// See [`MapFile`].
#[derive(Clone, Copy)]
pub struct Map {
    pub lasting: bool,
    pub stars: Option<u32>,
    pub epoch_ticks: u32,
    pub cycle_ticks: u32,
    pub history_ticks: u32,
    pub bot_corporations: u32,
    pub bot_pilots: u32,
    pub bot_gather_percent: u32,
}

impl GalaxyData {
    /// `None` if there are faults, which the loader then holds.
    pub fn load(loader: &mut Loader) -> Option<Self> {
        loader.faultless(|loader| {
            let shape = loader.table(generator::FILE);
            let generator = Settings::check(&shape, loader);
            let rules = loader.table::<Rules>("galaxy/rules.toml");
            let maps = loader.folder::<MapFile>("galaxy/maps");
            if !loader.is_recorded() {
                check_maps(&maps, generator.as_ref(), &shape, loader);
            }
            let items: Keyed<ItemFile> = loader.table("galaxy/items.toml");
            let blueprints: Keyed<BlueprintFile> = loader.table("galaxy/blueprints.toml");
            let buildings: Keyed<BuildingFile> = loader.table("galaxy/buildings.toml");
            let technologies: Keyed<TechnologyFile> = loader.table("galaxy/technologies.toml");
            Names::of(&blueprints, "blueprint", loader);
            Names::of(&buildings, "building", loader);
            let sciences = Names::of(&technologies, "technology", loader);
            let (goods, sciences) = Names::of(&items, "item", loader).zip(sciences)?;

            let resources = generator.iter().flat_map(Settings::resources);
            let resources = resources.map(|key| (key.to_owned(), goods.resource(key, items.at(""), loader))).collect();
            let items = read_items(&items, &resources, loader);
            let blueprints = read_blueprints(&blueprints, &items, &goods, &sciences, loader);
            let buildings = read_buildings(&buildings, &goods, &sciences, loader);
            let technologies = read_technologies(&technologies, &sciences, loader);
            let (offers, maps) = maps.iter().filter_map(|(name, table)| read_map(name, table, loader)).unzip();
            let file = rules.whole.as_ref()?;
            let first_goods = goods.needs(&file.corporation.goods, &rules, "corporation.goods", loader);
            let first_gear = read_first_gear(&rules, &items, &goods, loader);
            let [jump_ticks, tow_ticks] =
                [file.ship.jump_seconds, file.ship.tow_seconds].map(|time| loader.ticks(time.into()));
            Some(Self {
                rules: rules.whole?,
                generator: generator?,
                offers,
                maps,
                items,
                resources,
                blueprints,
                buildings,
                technologies,
                first_goods,
                first_gear,
                jump_ticks,
                tow_ticks,
            })
        })
    }

    fn item(&self, good: Good) -> Option<&Item> {
        self.items.get(&Code::try_from(usize::from(good) / GRADES).ok()?)
    }

    pub fn check_good(&self, good: Good) -> Outcome<()> {
        self.item(good).filter(|item| !item.resource || grade_of(good) == 0).map(drop).ok_or_else(|| no_such("good"))
    }

    pub fn gear(&self, good: Good) -> Option<&Gear> {
        self.item(good)?.gear.as_ref()
    }

    pub fn price(&self, good: Good) -> u64 {
        let usual = self.item(good).map_or(0, |item| item.price);
        u64::from(usual * self.rules.grades[grade_of(good)].worth_percent / 100)
    }

    pub fn name(&self, good: Good) -> String {
        let name = self.item(good).map_or("", |item| &item.name);
        match grade_of(good) {
            0 => name.into(),
            grade => format!("{name} ({})", self.rules.grades[grade].name),
        }
    }

    pub fn briefing(&self, map: Map) -> Briefing {
        let Rules { grades, colony, haul, ship, .. } = &self.rules;
        let grade = |it: &rules::GradeRules| Grade {
            name: it.name.clone(),
            work_percent: it.work_percent,
            worth_percent: it.worth_percent,
        };
        Briefing {
            cycle_ticks: map.cycle_ticks,
            epoch_ticks: map.epoch_ticks,
            items: self.items.values().cloned().collect(),
            blueprints: self.blueprints.values().cloned().collect(),
            buildings: self.buildings.values().cloned().collect(),
            technologies: self.technologies.values().cloned().collect(),
            grades: grades.iter().map(grade).collect(),
            settle_credits: colony.settle_credits,
            settlers: colony.settlers,
            haul_credits: haul.credits,
            haul_cycles: haul.cycles,
            haul_links_max: haul.links_max,
            hull: ship.hull,
            hold: ship.hold,
            reach: ship.reach,
            weapon_range: ship.weapon_range,
            jump_ticks: self.jump_ticks,
        }
    }
}

/// There must be a universe, and each map's stars must fit.
fn check_maps(
    maps: &BTreeMap<String, Table<MapFile>>,
    settings: Option<&Settings>,
    shape: &Table<Settings>,
    loader: &mut Loader,
) {
    if !maps.is_empty() && maps.values().all(|map| map.field("lasting") == Some(false)) {
        let fault = Place::file("galaxy/maps").fault("no map is lasting, so there would be no universe");
        loader.report(fault.hint("set `lasting = true` in at least one map"));
    }
    let Some(settings) = settings else { return };
    if let Err(why) = generator::try_out(settings) {
        return loader.report(shape.at("min_distance").fault(why.to_string()));
    }
    for (map, stars) in maps.values().filter_map(|map| Some((map, map.field("stars")?))) {
        if let Err(why) = generator::try_out(&Settings { stars, ..settings.clone() }) {
            loader.report(map.at("stars").fault(why.to_string()).hint(format!("those are in {}", generator::FILE)));
        }
    }
}

fn read_map(name: &str, table: &Table<MapFile>, loader: &mut Loader) -> Option<(MapOffer, (String, Map))> {
    loader.check_line(table, "title");
    let &MapFile {
        ref title,
        lasting,
        seats,
        stars,
        bot_corporations,
        bot_pilots,
        bot_gather_percent,
        epoch_seconds,
        cycle_seconds,
        history_seconds,
    } = table.whole.as_ref()?;
    let [epoch_ticks, cycle_ticks, history_ticks] =
        [epoch_seconds.into(), cycle_seconds, history_seconds.into()].map(|time| loader.ticks(time));
    let map = Map {
        lasting,
        stars,
        epoch_ticks,
        cycle_ticks,
        history_ticks,
        bot_corporations,
        bot_pilots,
        bot_gather_percent,
    };
    Some((MapOffer { name: name.into(), title: title.clone(), seats, in_rotation: lasting }, (name.into(), map)))
}

fn read_items(
    table: &Keyed<ItemFile>,
    resources: &BTreeMap<String, Code>,
    loader: &mut Loader,
) -> BTreeMap<Code, Item> {
    let read = |(key, file): (&String, &ItemFile)| {
        let gear = file.gear.as_ref().map(|gear| {
            if !gear.curve.is_sorted_by(|cooler, hotter| cooler.degrees < hotter.degrees) {
                loader.report(table.at(&format!("{key}.gear.curve")).fault("a curve's degrees must rise"));
            }
            let curve = gear.curve.iter().map(|point| (point.degrees, point.percent)).collect();
            Gear { kind: gear.kind.into(), power: gear.power, heat: gear.heat, curve }
        });
        let &ItemFile { code, price, demand, .. } = file;
        (code, Item { code, name: file.name.clone(), price, demand, resource: resources.contains_key(key), gear })
    };
    table.whole.iter().flatten().map(read).collect()
}

fn read_blueprints(
    table: &Keyed<BlueprintFile>,
    items: &BTreeMap<Code, Item>,
    goods: &Names,
    sciences: &Names,
    loader: &mut Loader,
) -> BTreeMap<Code, Blueprint> {
    let read = |(key, file): (&String, &BlueprintFile)| {
        let at = |field| table.at(&format!("{key}.{field}"));
        let makes = goods.code(&file.makes, at("makes"), loader);
        if items.get(&makes).is_some_and(|item| item.resource) {
            loader.report(at("makes").fault("a resource is gathered, and cannot be made"));
        }
        let blueprint = Blueprint {
            code: file.code,
            name: items.get(&makes).map(|item| item.name.clone()).unwrap_or_default(),
            makes,
            needs: goods.needs(&file.needs, table, &format!("{key}.needs"), loader),
            work: file.work,
            technology: file.technology.as_ref().map(|name| sciences.code(name, at("technology"), loader)),
        };
        (file.code, blueprint)
    };
    table.whole.iter().flatten().map(read).collect()
}

fn read_buildings(
    table: &Keyed<BuildingFile>,
    goods: &Names,
    sciences: &Names,
    loader: &mut Loader,
) -> BTreeMap<Code, Building> {
    let read = |(key, file): (&String, &BuildingFile)| {
        let &BuildingFile { code, credits, work, levels, housing, factories, defence, .. } = file;
        let needs = goods.needs(&file.needs, table, &format!("{key}.needs"), loader);
        let technology =
            file.technology.as_ref().map(|name| sciences.code(name, table.at(&format!("{key}.technology")), loader));
        let boost = |task| file.boosts.filter(|boosted| *boosted as usize == task).map_or(0, |_| file.boost_percent);
        let (name, boosts) = (file.name.clone(), std::array::from_fn(boost));
        (code, Building { code, name, credits, needs, work, levels, technology, housing, factories, defence, boosts })
    };
    table.whole.iter().flatten().map(read).collect()
}

fn read_technologies(
    table: &Keyed<TechnologyFile>,
    sciences: &Names,
    loader: &mut Loader,
) -> BTreeMap<Code, Technology> {
    let at = |key: &str| table.at(&format!("{key}.requires"));
    let read = |(key, file): (&String, &TechnologyFile)| {
        let requires = file.requires.iter().map(|name| sciences.code(name, at(key), loader)).collect();
        (file.code, Technology { code: file.code, name: file.name.clone(), work: file.work, requires })
    };
    let technologies: BTreeMap<Code, Technology> = table.whole.iter().flatten().map(read).collect();
    let mut locked = technologies.clone();
    while let Some(code) =
        locked.values().find(|it| it.requires.iter().all(|code| !locked.contains_key(code))).map(|it| it.code)
    {
        locked.remove(&code);
    }
    if let Some((key, _)) = table.whole.iter().flatten().find(|(_, file)| locked.contains_key(&file.code)) {
        loader
            .report(at(key).fault(format!("`{key}` can never be researched: what it requires goes round in a circle")));
    }
    technologies
}

fn read_first_gear(
    rules: &Table<Rules>,
    items: &BTreeMap<Code, Item>,
    goods: &Names,
    loader: &mut Loader,
) -> Vec<Code> {
    let read = |(hardpoint, key): (usize, &String)| {
        let at = || rules.at(&format!("ship.gear.{hardpoint}"));
        let code = if key.is_empty() { 0 } else { goods.code(key, at(), loader) };
        if items.get(&code).is_some_and(|item| item.gear.is_none()) {
            loader.report(at().fault(format!("`{key}` is not gear")));
        }
        code
    };
    rules.whole.iter().flat_map(|rules| &rules.ship.gear).enumerate().map(read).collect()
}
