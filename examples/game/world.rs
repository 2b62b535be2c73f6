//! Who and what is where: a camp, a pond, a wood, and a battle before some ruins.

use super::Look;
use super::assets::Assets;
use super::map::{self, CAMP, MARGIN, POND, POND_RADII, Point, RUINS, RUINS_RADII, VIEW, reach};
use super::thing::{Motion, Role, Thing};
use spritefx::{Animation, SheetError, SheetFrame, Sprite};
use std::f32::consts::TAU;

pub const THINGS: usize = 2000;

const FIRELIGHT: [f32; 3] = [0.4, 0.2, 0.02];
const EMBERS: [f32; 3] = [0.36, 0.13, 0.0];
const SPELL: [f32; 3] = [0.06, 0.2, 0.28];
const AMETHYST: [f32; 3] = [0.3, 0.08, 0.36];
const FIREFLY: [f32; 3] = [0.24, 0.22, 0.02];
/// The light of a thing that is hit or burning, and its width.
const FLARE: ([f32; 3], f32) = ([0.26, 0.18, 0.08], 44.0);

const BOSS: Look = Look::Boss {
    outline_color: [1.0, 0.72, 0.3, 1.0],
    glow_color: [1.0, 0.3, 0.12],
    glow_radius: 12.0,
    drop_shadow_offset: [9.0, -5.0],
    drop_shadow_softness: 5.0,
};

pub struct World {
    things: Vec<Thing>,
    fish: Vec<Thing>,
    shadow: SheetFrame,
    light: SheetFrame,
    pub pond: Sprite,
}

struct Builder<'a> {
    assets: &'a Assets,
    dice: fastrand::Rng,
    things: Vec<Thing>,
}

type Built<T = ()> = Result<T, SheetError>;

fn on_ellipse(center: Point, radii: Point, turns: f32) -> Point {
    let (sin, cos) = (TAU * turns).sin_cos();
    [center[0] + radii[0] * cos, center[1] + radii[1] * sin]
}

/// Where the two armies meet, at this y.
fn front(y: f32) -> f32 {
    352.0 + (y - 180.0).powi(2) / 420.0
}

impl Builder<'_> {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.dice.f32()
    }

    fn anywhere(&mut self) -> Point {
        VIEW.map(|side| self.between(-MARGIN / 2.0, side + MARGIN / 2.0))
    }

    /// Adds a thing that plays an animation.
    fn add(&mut self, name: &str, home: Point, shadow: f32) -> Built<&mut Thing> {
        let thing = Thing {
            animation: self.assets.animation(name)?.with_fps(8.0),
            home,
            motion: Motion::Still,
            period: self.between(5.0, 8.0),
            head_start: self.dice.f32(),
            role: Role::Always(Look::Plain),
            faces_left: false,
            altitude: 0.0,
            shadow,
            light: None,
            seed: self.things.len() as u32,
        };
        Ok(self.things.push_mut(thing))
    }

    /// Adds a thing that shows one frame of an animation, which wraps round.
    fn prop(&mut self, name: &str, index: usize, home: Point, shadow: f32) -> Built<&mut Thing> {
        let thing = self.add(name, home, shadow)?;
        let frames = thing.animation.frames();
        thing.animation = Animation::new([&frames[index % frames.len()]]).expect("it has a frame");
        Ok(thing)
    }

    fn plant(&mut self, name: &str, home: Point, shadow: f32) -> Built {
        let variant = self.dice.u8(..).into();
        // A small plant reaches only a part of the way up its frame, whose top swings this far.
        let texels = if shadow > 0.0 { 1.5 } else { 9.0 };
        let thing = self.prop(name, variant, home, shadow)?;
        let amount = texels / thing.animation.frames()[0].region.size()[1] as f32;
        thing.role = Role::Always(Look::Swaying { amount });
        Ok(())
    }

    fn wood(&mut self) -> Built {
        let middle = [VIEW[0] / 2.0, VIEW[1] / 2.0 + 36.0];
        for index in 0..24 * 20 {
            let x = (index % 24) as f32 * 30.0 - MARGIN + self.between(0.0, 22.0);
            let y = (index / 24) as f32 * 22.0 + self.between(0.0, 14.0);
            // A clearing with round corners.
            let [u, v] = [(x - middle[0]) / 316.0, (y - middle[1]) / 176.0];
            let depth = u.powi(4) + v.powi(4);
            let hides_road = map::is_dirt([x, y]) || map::is_dirt([x, y - 30.0]);
            if depth < 0.85 || hides_road || !map::is_meadow([x, y]) {
                continue;
            }
            match self.dice.u8(..10) {
                _ if depth < 1.0 => self.plant("bush", [x, y], 22.0)?,
                0 if x > middle[0] => self.plant("maple", [x, y], 46.0)?,
                0..5 => self.plant("pine", [x, y], 36.0)?,
                _ => self.plant("oak", [x, y], 46.0)?,
            }
        }
        self.plant("cherry", [62.0, 250.0], 46.0)?;
        self.plant("cherry", [232.0, 78.0], 46.0)?;
        self.plant("maple", [300.0, 66.0], 46.0)?;
        self.plant("maple", [560.0, 340.0], 46.0)
    }

    fn camp(&mut self) -> Built {
        self.add("campfire", [CAMP[0], CAMP[1] + 14.0], 0.0)?.light = Some((FIRELIGHT, 230.0));
        for (index, place) in [[66.0, 126.0], [116.0, 96.0], [176.0, 104.0]]
            .into_iter()
            .enumerate()
        {
            self.prop("tent", index, place, 54.0)?;
        }
        for place in [[206.0, 108.0], [214.0, 114.0], [90.0, 100.0], [40.0, 140.0]] {
            self.prop("barrel", 0, place, 12.0)?;
        }
        for (name, turns) in [
            ("knight", 0.02),
            ("archer", 0.2),
            ("wizard", 0.4),
            ("knight", 0.55),
        ] {
            let place = on_ellipse([CAMP[0], CAMP[1] + 12.0], [24.0, 15.0], turns);
            self.prop(name, 1, place, 12.0)?.faces_left = place[0] > CAMP[0];
        }
        for place in [
            [30.0, 204.0],
            [226.0, 150.0],
            [284.0, 292.0],
            [326.0, 336.0],
        ] {
            self.add("torch", place, 6.0)?.light = Some((FIRELIGHT, 130.0));
        }
        Ok(())
    }

    fn pond(&mut self) -> Built {
        for _ in 0..46 {
            let turns = self.between(0.0, 3.0).floor() * 0.36 + self.between(0.06, 0.18);
            let out = self.between(0.85, 1.05);
            self.plant(
                "reed",
                on_ellipse(POND, POND_RADII.map(|it| it * out), turns),
                0.0,
            )?;
        }
        for index in 0..9 {
            let out = self.between(0.5, 0.72);
            let place = on_ellipse(POND, POND_RADII.map(|it| it * out), index as f32 * 0.382);
            self.prop("lily", index, place, 0.0)?.motion = Motion::Pace(1.0);
        }
        for (index, turns) in [0.3, 0.62, 0.66, 0.98].into_iter().enumerate() {
            self.prop("rock", index, on_ellipse(POND, POND_RADII, turns), 18.0)?;
        }
        Ok(())
    }

    fn ruins(&mut self) -> Built {
        let boss = self.add("golem", [RUINS[0], RUINS[1] + 8.0], 64.0)?;
        boss.role = Role::Always(BOSS);
        boss.light = Some((EMBERS, 300.0));
        for index in 0..7 {
            let place = on_ellipse(RUINS, RUINS_RADII, 0.58 + index as f32 * 0.092);
            self.prop("pillar", index, place, 18.0)?;
        }
        for place in [[404.0, 84.0], [556.0, 94.0], [604.0, 240.0], [530.0, 252.0]] {
            self.prop("crystal", 0, place, 0.0)?.light = Some((AMETHYST, 110.0));
        }
        for index in 0..14 {
            let place = on_ellipse([470.0, 296.0], [70.0, 26.0], index as f32 * 0.382);
            let ghost = self.add("ghost", place, 0.0)?;
            ghost.role = Role::Always(Look::Ghost);
            ghost.motion = Motion::Circle([16.0, 6.0]);
            ghost.light = Some((SPELL, 48.0));
        }
        for _ in 0..12 {
            let radii = [self.between(50.0, 90.0), self.between(8.0, 24.0)];
            let altitude = self.between(60.0, 100.0);
            let bat = self.add("bat", RUINS, 0.0)?;
            bat.motion = Motion::Circle(radii);
            bat.altitude = altitude;
        }
        Ok(())
    }

    fn heroes(&mut self) -> Built {
        for row in 0..12 {
            for (rank, name) in ["knight", "knight", "knight", "archer"]
                .into_iter()
                .enumerate()
            {
                let y = 98.0 + 15.0 * row as f32 + 6.0 * (rank % 2) as f32;
                let x = front(y) - 12.0 - 17.0 * rank as f32;
                let hero = self.add(name, [x, y], 12.0)?;
                hero.motion = Motion::Pace(2.0);
                hero.role = if rank == 0 { Role::Fighter } else { hero.role };
            }
        }
        for y in [112.0, 176.0, 240.0] {
            self.plant("banner", [front(y) - 78.0, y], 6.0)?;
        }
        for y in [128.0, 152.0, 202.0, 222.0] {
            let x = front(y) - 96.0;
            let wizard = self.add("wizard", [x, y], 12.0)?;
            wizard.role = Role::Always(Look::Picked);
            wizard.light = Some((SPELL, 56.0));
            for _ in 0..2 {
                let bolt = self.add("bolt", [x + 10.0, y + 12.0], 0.0)?;
                bolt.motion = Motion::Charge([front(y) + 90.0, y + 12.0]);
                bolt.period /= 4.0;
                bolt.altitude = 24.0;
                bolt.light = Some((SPELL, 64.0));
            }
        }
        // More are on their way along the road.
        for index in 0..14 {
            let lane = 8.0 * (index % 2) as f32;
            let hero = self.add("knight", [-MARGIN, 182.0 + lane], 12.0)?;
            hero.motion = Motion::Charge([262.0, 170.0 + lane]);
            hero.period = 24.0;
            hero.head_start = (index / 2) as f32 / 18.0 + 0.3;
        }
        Ok(())
    }

    fn monsters(&mut self) -> Built {
        const KINDS: [&str; 4] = ["goblin", "skeleton", "red_slime", "violet_slime"];
        for index in 0..84 {
            let y = 96.0 + (index as f32 * 0.618).fract() * 180.0;
            let monster = self.add(KINDS[index % KINDS.len()], [front(y) + 86.0, y], 12.0)?;
            monster.motion = Motion::Charge([front(y) - 14.0, y]);
            monster.role = Role::Doomed;
            monster.faces_left = true;
        }
        for index in 0..17 {
            let place = on_ellipse(RUINS, [84.0, 54.0], -0.2 + index as f32 / 30.0);
            let guard = self.add(KINDS[index % 2], place, 12.0)?;
            guard.motion = Motion::Pace(3.0);
            guard.faces_left = true;
        }
        Ok(())
    }

    /// Fills what is left of the count with small things.
    fn meadow(&mut self) -> Built {
        while self.things.len() < THINGS {
            let place = self.anywhere();
            let is_trampled = reach(place, [370.0, 186.0], [120.0, 100.0]) < 1.0;
            let is_lush = map::is_lush(place);
            if !map::is_meadow(place) || ((is_trampled || !is_lush) && self.dice.u8(..4) > 0) {
                continue;
            }
            match self.dice.u8(..200) {
                0 => self.add("mushrooms", place, 0.0)?.light = Some((SPELL, 44.0)),
                1..9 => {
                    let firefly = self.add("firefly", place, 0.0)?;
                    firefly.motion = Motion::Circle([14.0, 7.0]);
                    firefly.altitude = 14.0;
                    firefly.light = Some((FIREFLY, 26.0));
                }
                9..70 if !is_lush => self.plant("flower", place, 0.0)?,
                _ => self.plant("grass", place, 0.0)?,
            }
        }
        Ok(())
    }
}

impl World {
    pub fn new(assets: &Assets) -> Built<Self> {
        let mut builder = Builder {
            assets,
            dice: fastrand::Rng::with_seed(7),
            things: Vec::new(),
        };
        for _ in 0..7 {
            let radii = [builder.between(24.0, 62.0), builder.between(8.0, 30.0)];
            let koi = builder.add("koi", POND, 0.0)?;
            koi.motion = Motion::Circle(radii);
            koi.period *= 3.0;
        }
        let fish = std::mem::take(&mut builder.things);
        builder.wood()?;
        builder.camp()?;
        builder.pond()?;
        builder.ruins()?;
        builder.heroes()?;
        builder.monsters()?;
        builder.meadow()?;
        Ok(Self {
            things: builder.things,
            fish,
            shadow: assets.ground.frame("shadow_0")?.clone(),
            light: assets.ground.frame("light_0")?.clone(),
            pond: assets.ground.frame("pond_water_0")?.sprite(POND),
        })
    }

    /// All that stands, from the back to the front.
    pub fn sprites(&mut self, time: f64) -> impl Iterator<Item = (Sprite, Look)> {
        let things = &mut self.things;
        things.sort_by_cached_key(|thing| (thing.place(time)[1] as i32, thing.seed));
        things
            .iter()
            .map(move |thing| (thing.sprite(time), thing.look(time)))
    }

    /// What moves on the ground: fish and shadows.
    pub fn decals(&self, time: f64) -> impl Iterator<Item = Sprite> {
        let shadow = move |thing: &Thing| {
            let [x, y] = thing.place(time);
            let size = [thing.shadow, (0.2 * thing.shadow).round() * 2.0];
            self.shadow.sprite([x, y - 2.0]).with_size(size)
        };
        let shadows = self.things.iter().filter(|it| it.shadow > 0.0).map(shadow);
        let fish = self.fish.iter().map(move |fish| fish.sprite(time));
        fish.chain(shadows)
    }

    /// Pools of light, which flicker.
    pub fn lights(&self, time: f64) -> impl Iterator<Item = Sprite> {
        self.things.iter().filter_map(move |thing| {
            let ([red, green, blue], width) = match thing.look(time) {
                Look::Hurt { .. } | Look::Dying { .. } => FLARE,
                _ => thing.light?,
            };
            let [x, y] = thing.place(time);
            let flicker = 0.95 + 0.05 * (9.0 * time + f64::from(thing.seed)).sin() as f32;
            let light = self.light.sprite([x, y - thing.altitude - 8.0]);
            let light = light.with_size([width, 0.8 * width]);
            Some(light.with_tint([red, green, blue, flicker]))
        })
    }
}
