//! Parameters, as inspectors, scenes and tweening see them.

use crate::effects::{Look, Stack};
use crate::images::Pair;
use crate::stage::*;
use bevy::prelude::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy::reflect::{TypeRegistry, Typed};
use bevy_spritefx::Fx;
use bevy_spritefx::effects::Dissolve;
use serde::de::DeserializeSeed;
use spritefx::ShaderEffect;
use std::ops::RangeInclusive;

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/kinds.glsl")]
struct Kinds;

fn names<T: Typed>() -> &'static [&'static str] {
    T::type_info().as_struct().unwrap().field_names()
}

#[test]
fn fields_have_the_names_and_ranges_of_the_shader() {
    assert_eq!(names::<Fx<Stack>>(), ["outline_thickness", "flash_amount"]);
    assert_eq!(names::<Fx<Look>>(), ["variant", "hurt_amount"]);
    assert_eq!(names::<Fx<Pair>>(), ["red", "green"]);
    assert_eq!(Fx::<Look>::short_type_path(), "Fx<Look>");
    let info = Fx::<Dissolve>::type_info().as_struct().unwrap();
    let range = info.field("edge_width").unwrap();
    assert_eq!(
        range.get_attribute::<RangeInclusive<f32>>(),
        Some(&(0.0..=0.5))
    );
}

#[test]
fn paths_and_setters_see_each_others_changes() {
    let mut fx = Fx::<Kinds>::default();
    assert_eq!(fx.path::<i32>("count"), Ok(&3));
    fx.set_count(5);
    assert_eq!(fx.path::<i32>("count"), Ok(&5));

    *fx.path_mut::<bool>("lit").unwrap() = false;
    *fx.path_mut::<String>("shape").unwrap() = "ring".into();
    *fx.path_mut::<f32>("offset.y").unwrap() = 0.25;
    *fx.path_mut::<Color>("color").unwrap() = Color::srgba(1.0, 0.0, 0.5, 0.5);
    *fx.path_mut::<f64>("steps[1]").unwrap() = 0.5;
    fx.set_count(6);
    let wanted = KindsParams::default()
        .with_count(6)
        .with_lit(false)
        .with_shape(KindsShape::Ring)
        .with_offset([0.5, 0.25])
        .with_color([1.0, 0.0, 0.5, 0.5])
        .with_steps([0.25, 0.5]);
    assert_eq!(*fx, wanted);
}

#[test]
fn bad_values_are_clamped_or_left_at_the_default() {
    let mut fx = Fx::<Kinds>::default();
    *fx.path_mut::<i32>("count").unwrap() = 99;
    *fx.path_mut::<String>("shape").unwrap() = "blob".into();
    *fx.path_mut::<f32>("offset.x").unwrap() = f32::NAN;
    *fx.path_mut::<Vec<f64>>("steps").unwrap() = vec![2.0; 7];
    assert_eq!(
        *fx,
        KindsParams::default().with_count(9).with_steps([1.0; 2])
    );
    assert!(fx.try_apply(&1.0_f32).is_err());
}

#[test]
fn an_enum_changes_variant() {
    let mut fx = Fx::<Look>::default();
    *fx.path_mut::<f32>("hurt_amount").unwrap() = 0.25;
    assert!(matches!(*fx, Look::Plain));
    *fx.path_mut::<String>("variant").unwrap() = "hurt".into();
    assert!(matches!(*fx, Look::Hurt { amount: 0.25 }));
}

#[test]
fn it_survives_text() {
    let mut registry = TypeRegistry::new();
    registry.register::<Fx<Kinds>>();
    let fx = Fx::<Kinds>::new(KindsParams::default().with_shape(KindsShape::Circle));
    let text = ron::to_string(&ReflectSerializer::new(&fx, &registry)).unwrap();
    assert!(
        text.contains(r#"count:3,lit:true,shape:"circle""#),
        "{text}"
    );
    let loaded = load(&text, &registry);
    assert_eq!(*Fx::<Kinds>::from_reflect(&*loaded).unwrap(), *fx);
}

#[test]
fn a_component_from_a_scene_is_drawn() {
    let mut stage = Stage::new();
    let entity = stage.spawn(square(WHITE, 8.0));
    let registry = stage.app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let path = "bevy_spritefx::Fx<pixels::stage::Paint>";
    let green = "Srgba((red: 0, green: 1, blue: 0, alpha: 1))";
    let loaded = load(&format!(r#"{{ "{path}": (color: {green}) }}"#), &registry);
    let registration = registry.get_with_type_path(path).unwrap();
    let component = registration.data::<ReflectComponent>().unwrap().clone();
    component.insert(&mut stage.entity(entity), &*loaded, &registry);
    drop(registry);
    assert_eq!(stage.frame().at(0, 0), GREEN);

    let mut fx = component
        .reflect_mut(stage.entity(entity).into_mutable())
        .unwrap();
    *fx.path_mut::<Color>("color").unwrap() = Color::srgb(0.0, 0.0, 1.0);
    assert_eq!(stage.frame().at(0, 0), BLUE);
}

fn load(text: &str, registry: &TypeRegistry) -> Box<dyn PartialReflect> {
    let mut source = ron::Deserializer::from_str(text).unwrap();
    let seed = ReflectDeserializer::new(registry);
    seed.deserialize(&mut source).unwrap()
}
