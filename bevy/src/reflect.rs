//! [`Fx`] as a reflected struct, with a field for each parameter and then each texture.

use crate::effect::{FxEffect, texture_slots};
use crate::fields;
use crate::fx::Fx;
use bevy::prelude::*;
use bevy::reflect::structs::{FieldIter, Struct, StructInfo, struct_debug, struct_partial_eq};
use bevy::reflect::utility::{GenericTypeInfoCell, GenericTypePathCell};
use bevy::reflect::{
    ApplyError, GetTypeRegistration, NamedField, ReflectCloneError, ReflectFromPtr,
    ReflectFromReflect, ReflectMut, ReflectOwned, ReflectRef, TypeInfo, TypeRegistration,
    TypeRegistry, Typed,
};
use spritefx::Parameters;
use std::any::{Any, type_name};

const CRATE: &str = "bevy_spritefx";

type TextureField = Option<Handle<Image>>;

fn struct_info<E: FxEffect>() -> &'static StructInfo {
    let info = Fx::<E>::type_info().as_struct();
    info.expect("it is described as a struct")
}

impl<E: FxEffect> TypePath for Fx<E> {
    fn type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| format!("{CRATE}::Fx<{}>", type_name::<E>()))
    }

    fn short_type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| format!("Fx<{}>", ShortName::of::<E>()))
    }

    fn type_ident() -> Option<&'static str> {
        Some("Fx")
    }

    fn crate_name() -> Option<&'static str> {
        Some(CRATE)
    }

    fn module_path() -> Option<&'static str> {
        Some(CRATE)
    }
}

impl<E: FxEffect> Typed for Fx<E> {
    fn type_info() -> &'static TypeInfo {
        static INFOS: GenericTypeInfoCell = GenericTypeInfoCell::new();
        // This runs once for each effect, and the names must last as long as the program.
        INFOS.get_or_insert::<Self, _>(|| {
            let mut all = Vec::new();
            for param in E::Params::PARAMS {
                all.push(fields::describe(param, param.field_name().leak()));
            }
            for slot in texture_slots(E::EFFECT) {
                let name = E::EFFECT.textures[slot as usize].name.replace('.', "_");
                all.push(NamedField::new::<TextureField>(name.leak()));
            }
            TypeInfo::Struct(StructInfo::new::<Self>(&all))
        })
    }
}

impl<E: FxEffect> GetTypeRegistration for Fx<E> {
    fn get_type_registration() -> TypeRegistration {
        let mut registration = TypeRegistration::of::<Self>();
        registration.register_type_data::<ReflectFromPtr, Self>();
        registration.register_type_data::<ReflectFromReflect, Self>();
        registration.register_type_data::<ReflectDefault, Self>();
        registration.register_type_data::<ReflectComponent, Self>();
        registration
    }

    fn register_type_dependencies(registry: &mut TypeRegistry) {
        fields::register_types(registry);
        registry.register::<TextureField>();
    }
}

impl<E: FxEffect> Struct for Fx<E> {
    fn field(&self, name: &str) -> Option<&dyn PartialReflect> {
        self.field_at(self.index_of_name(name)?)
    }

    fn field_mut(&mut self, name: &str) -> Option<&mut dyn PartialReflect> {
        self.field_at_mut(self.index_of_name(name)?)
    }

    fn field_at(&self, index: usize) -> Option<&dyn PartialReflect> {
        match index.checked_sub(E::Params::PARAMS.len()) {
            Some(texture) => Some(self.textures.get(texture)?),
            None => Some(self.fields()[index].as_partial_reflect()),
        }
    }

    fn field_at_mut(&mut self, index: usize) -> Option<&mut dyn PartialReflect> {
        match index.checked_sub(E::Params::PARAMS.len()) {
            Some(texture) => Some(self.textures.get_mut(texture)?),
            None => Some(self.fields_mut()[index].as_partial_reflect_mut()),
        }
    }

    fn name_at(&self, index: usize) -> Option<&str> {
        struct_info::<E>().field_at(index).map(NamedField::name)
    }

    fn index_of_name(&self, name: &str) -> Option<usize> {
        struct_info::<E>().index_of(name)
    }

    fn field_len(&self) -> usize {
        struct_info::<E>().field_len()
    }

    fn iter_fields(&self) -> FieldIter<'_> {
        FieldIter::new(self)
    }
}

impl<E: FxEffect> PartialReflect for Fx<E> {
    fn get_represented_type_info(&self) -> Option<&'static TypeInfo> {
        Some(Self::type_info())
    }

    fn into_partial_reflect(self: Box<Self>) -> Box<dyn PartialReflect> {
        self
    }

    fn as_partial_reflect(&self) -> &dyn PartialReflect {
        self
    }

    fn as_partial_reflect_mut(&mut self) -> &mut dyn PartialReflect {
        self
    }

    fn try_into_reflect(self: Box<Self>) -> Result<Box<dyn Reflect>, Box<dyn PartialReflect>> {
        Ok(self)
    }

    fn try_as_reflect(&self) -> Option<&dyn Reflect> {
        Some(self)
    }

    fn try_as_reflect_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(self)
    }

    fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
        let given = value.reflect_ref().as_struct()?;
        for (index, name) in struct_info::<E>().field_names().iter().enumerate() {
            if let Some(new) = given.field(name)
                && let Some(field) = self.field_at_mut(index)
            {
                field.try_apply(new)?;
            }
        }
        Ok(())
    }

    fn reflect_ref(&self) -> ReflectRef<'_> {
        ReflectRef::Struct(self)
    }

    fn reflect_mut(&mut self) -> ReflectMut<'_> {
        ReflectMut::Struct(self)
    }

    fn reflect_owned(self: Box<Self>) -> ReflectOwned {
        ReflectOwned::Struct(self)
    }

    fn reflect_clone(&self) -> Result<Box<dyn Reflect>, ReflectCloneError> {
        Ok(Box::new(self.clone()))
    }

    fn reflect_partial_eq(&self, value: &dyn PartialReflect) -> Option<bool> {
        struct_partial_eq(self, value)
    }
}

impl<E: FxEffect> Reflect for Fx<E> {
    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn into_reflect(self: Box<Self>) -> Box<dyn Reflect> {
        self
    }

    fn as_reflect(&self) -> &dyn Reflect {
        self
    }

    fn as_reflect_mut(&mut self) -> &mut dyn Reflect {
        self
    }

    fn set(&mut self, value: Box<dyn Reflect>) -> Result<(), Box<dyn Reflect>> {
        value.take().map(|value| *self = value)
    }
}

/// A field that is left out has its default, so a scene outlives a new parameter.
impl<E: FxEffect> FromReflect for Fx<E> {
    fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
        let mut fx = Self::default();
        fx.try_apply(value).ok()?;
        Some(fx)
    }
}

impl<E: FxEffect> std::fmt::Debug for Fx<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        struct_debug(self, f)
    }
}
