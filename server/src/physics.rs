//! Rigid bodies in the plane, by [rapier](rapier2d), that replay exactly and survive a crash.
//!
//! It needs the feature `physics`. `docs/developers/modes/physics.md` is the guide.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::ops::{Deref, DerefMut};

pub use rapier2d;
pub use rapier2d::prelude::{
    Collider, ColliderBuilder, PhysicsWorld, Pose, QueryFilter, Ray, RigidBody, RigidBodyBuilder, RigidBodyHandle,
};
use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::prelude::{Component, Room, UnitId, Vec2, bevy_ecs, json};

/// One room's physics world, which knows its bodies by their units. It starts empty and without gravity.
///
/// Require it from the mode's `Setup`, and save it: `app.save::<Physics>("game.physics")`. Contacts and sleep are saved
/// with the bodies, so a restored room goes on exactly. It dereferences to rapier's [`PhysicsWorld`].
///
/// As JSON, for `replay show` and the console, it is a summary of the units' bodies, which cannot be read back. What
/// another version of rapier has saved is refused:
///
/// ```
/// # use pulsegate::physics::Physics;
/// let saved = rmp_serde::to_vec(&Physics::default()).unwrap();
/// assert!(rmp_serde::from_slice::<Physics>(&saved).is_ok());
/// let (_, world): (String, serde_bytes::ByteBuf) = rmp_serde::from_slice(&saved).unwrap();
/// assert!(rmp_serde::from_slice::<Physics>(&rmp_serde::to_vec(&("0.1.0", world)).unwrap()).is_err());
/// ```
#[derive(Component)]
pub struct Physics {
    world: PhysicsWorld,
    handles: BTreeMap<UnitId, RigidBodyHandle>,
    /// Removed bodies with joints, which go with the next step.
    leaving: Vec<RigidBodyHandle>,
}

impl Default for Physics {
    fn default() -> Self {
        let world = PhysicsWorld { gravity: Vec2::ZERO, ..Default::default() };
        Self { world, handles: BTreeMap::new(), leaving: Vec::new() }
    }
}

impl Physics {
    /// Gives a unit a body with one collider, in place of any that it had. The body's `user_data` is the unit's id.
    pub fn add(&mut self, unit: UnitId, body: RigidBodyBuilder, collider: ColliderBuilder) -> RigidBodyHandle {
        self.remove(unit);
        let (handle, _) = self.world.insert(body.user_data(unit.into()), collider);
        self.handles.insert(unit, handle);
        handle
    }

    /// Removes a unit's body, if it has one, with its colliders and joints. Despawning the unit does not do this.
    /// Queries still find a body with joints until the next step.
    pub fn remove(&mut self, unit: UnitId) {
        let Some(handle) = self.handles.remove(&unit) else { return };
        let world = &mut self.world;
        // A checkpoint before the next step would lose rapier's note that the joint is gone.
        if world.impulse_joints_with(handle).next().is_some() || world.multibody_joints_with(handle).next().is_some() {
            self.leaving.push(handle);
        } else {
            world.remove_body(handle);
        }
    }

    /// What rapier knows a unit's body by, as for a joint.
    pub fn handle(&self, unit: UnitId) -> Option<RigidBodyHandle> {
        self.handles.get(&unit).copied()
    }

    /// A unit's body, if it has one.
    pub fn body(&self, unit: UnitId) -> Option<&RigidBody> {
        self.world.bodies.get(self.handle(unit)?)
    }

    /// A unit's body, to push or to place.
    pub fn body_mut(&mut self, unit: UnitId) -> Option<&mut RigidBody> {
        let handle = self.handle(unit)?;
        self.world.bodies.get_mut(handle)
    }

    /// The unit that a collider from a query or a contact belongs to. `None` for scenery, which has no unit.
    pub fn unit_of(&self, collider: rapier2d::prelude::ColliderHandle) -> Option<UnitId> {
        let handle = self.world.colliders.get(collider)?.parent()?;
        let unit = self.world.bodies.get(handle)?.user_data.try_into().ok()?;
        (self.handle(unit) == Some(handle)).then_some(unit)
    }

    /// Advances by one of the room's ticks. Call it once a tick, and after any change to joints: rapier does not save
    /// such a change until a step has taken it in.
    pub fn step(&mut self, room: &Room) {
        for handle in self.leaving.drain(..) {
            self.world.remove_body(handle);
        }
        self.world.integration_parameters.dt = 1.0 / room.tick_rate() as f32;
        self.world.step();
    }

    // Not generic, so that rapier's many encoders are compiled here and not with each edit of a game. Without the
    // fields' names, which would take most of the bytes.
    fn encode(&self) -> Result<Vec<u8>, rmp_serde::encode::Error> {
        rmp_serde::to_vec(&(&self.world, &self.handles, &self.leaving))
    }

    fn decode(bytes: &[u8]) -> Result<Self, rmp_serde::decode::Error> {
        rmp_serde::from_slice(bytes).map(|(world, handles, leaving)| Self { world, handles, leaving })
    }
}

impl Deref for Physics {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.world
    }
}

impl DerefMut for Physics {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.world
    }
}

/// Only the version of rapier that has encoded a world can be trusted to decode it.
#[derive(Serialize, Deserialize)]
struct Saved {
    rapier: String,
    #[serde(with = "serde_bytes")]
    world: Vec<u8>,
}

impl Serialize for Physics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let world = self.encode().map_err(S::Error::custom)?;
        if !serializer.is_human_readable() {
            return Saved { rapier: rapier2d::VERSION.into(), world }.serialize(serializer);
        }
        let show = |body: &RigidBody| json!({ "at": body.translation(), "angle": body.rotation().angle(), "velocity": body.linvel() });
        let bodies: BTreeMap<_, _> = self.handles.keys().map(|unit| (unit, self.body(*unit).map(show))).collect();
        // So that two worlds look different whenever they are.
        let mut checksum = DefaultHasher::new();
        checksum.write(&world);
        json!({ "bodies": bodies, "checksum": format!("{:016x}", checksum.finish()) }).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Physics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (Saved { rapier, world }, ours) = (Saved::deserialize(deserializer)?, rapier2d::VERSION);
        if rapier != ours {
            return Err(D::Error::custom(format!("rapier {rapier} saved these physics, and this build has {ours}")));
        }
        Self::decode(&world).map_err(D::Error::custom)
    }
}
