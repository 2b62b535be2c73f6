//! A parameter as a value of one of Bevy's reflected types.

use bevy::prelude::*;
use bevy::reflect::attributes::CustomAttributesBuilder;
use bevy::reflect::{NamedField, TypeRegistry, Typed};
use spritefx::Param;
use spritefx::describe::Scalar;

/// What reflection shows of one parameter.
pub trait Field: Reflect {
    /// Its components. There may be more or fewer than the parameter has.
    fn numbers(&self, param: &Param) -> Vec<f64>;

    /// Its description, under this name.
    fn describe(&self, name: &'static str) -> NamedField;
}

/// A parameter's value in the uniform struct `words`.
pub fn load(param: &Param, words: &[u32]) -> Box<dyn Field> {
    from_numbers(param, param.numbers(words))
}

/// Puts a field in the uniform struct `words`, clamped. Components that it lacks stay as they are.
pub fn store(param: &Param, field: &dyn Field, words: &mut [u32]) {
    let mut numbers = field.numbers(param);
    numbers.truncate(param.ty.components());
    param.set_numbers(words, &numbers);
}

/// Describes a parameter's field. That of a single number has its range as an attribute.
pub fn describe(param: &Param, name: &'static str) -> NamedField {
    let field = from_numbers(param, param.default_numbers()).describe(name);
    let attributes = CustomAttributesBuilder::new();
    let range = param.range.filter(|_| param.ty.components() == 1);
    let attributes = match (range, param.ty.scalar) {
        (Some((min, max)), Scalar::Float) => attributes.attribute(min as f32..=max as f32),
        (Some((min, max)), Scalar::Int) => attributes.attribute(min as i32..=max as i32),
        (Some((min, max)), Scalar::Uint) => attributes.attribute(min as u32..=max as u32),
        _ => attributes,
    };
    field.with_custom_attributes(attributes.build())
}

/// Registers the types of fields that a registry does not start with.
pub fn register_types(registry: &mut TypeRegistry) {
    registry.register::<Vec2>();
    registry.register::<Vec3>();
    registry.register::<Vec4>();
    registry.register::<Color>();
    registry.register::<Vec<f64>>();
}

fn from_numbers(param: &Param, numbers: Vec<f64>) -> Box<dyn Field> {
    if let Some(choice) = param.choice(numbers[0]) {
        return Box::new(choice.name.to_string());
    }
    let floats: Vec<f32> = numbers.iter().map(|&number| number as f32).collect();
    match (param.ty.scalar, &*floats) {
        _ if param.ty.is_padded() => Box::new(numbers),
        (Scalar::Float, &[x]) => Box::new(x),
        (Scalar::Float, &[r, g, b]) if param.color => Box::new(Color::srgb(r, g, b)),
        (Scalar::Float, &[r, g, b, a]) if param.color => Box::new(Color::srgba(r, g, b, a)),
        (Scalar::Float, &[x, y]) => Box::new(vec2(x, y)),
        (Scalar::Float, &[x, y, z]) => Box::new(vec3(x, y, z)),
        (Scalar::Float, &[x, y, z, w]) => Box::new(vec4(x, y, z, w)),
        (Scalar::Int, [_]) => Box::new(numbers[0] as i32),
        (Scalar::Uint, [_]) => Box::new(numbers[0] as u32),
        (Scalar::Bool, [_]) => Box::new(numbers[0] != 0.0),
        _ => Box::new(numbers),
    }
}

fn named<T: Typed>(name: &'static str) -> NamedField {
    NamedField::new::<T>(name)
}

/// Each row is a type, and the components of one of its values.
macro_rules! fields {
    ($($ty:ty: |$value:ident, $param:pat_param| $components:expr;)*) => {$(
        impl Field for $ty {
            fn numbers(&self, $param: &Param) -> Vec<f64> {
                let $value = self;
                $components.into_iter().map(f64::from).collect()
            }

            fn describe(&self, name: &'static str) -> NamedField {
                named::<Self>(name)
            }
        }
    )*};
}

fields! {
    f32: |number, _| [*number];
    i32: |number, _| [*number];
    u32: |number, _| [*number];
    bool: |switch, _| [*switch];
    Vec2: |vector, _| vector.to_array();
    Vec3: |vector, _| vector.to_array();
    Vec4: |vector, _| vector.to_array();
    Color: |color, _| color.to_srgba().to_f32_array();
    Vec<f64>: |list, _| list.iter().copied();
    String: |name, param| param.choices.iter().find(|it| it.name == *name).map(|it| it.value);
}
