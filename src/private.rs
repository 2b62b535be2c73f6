//! What generated code names. The macros let this crate's features, and not the program's, decide
//! what is generated.

pub use crate::describe::*;
pub use crate::{
    __recipe as recipe, __serde_choices as serde_choices, __serde_params as serde_params,
};
pub use spritefx_core::bytemuck::{Pod, Zeroable, cast_slice};
pub use spritefx_core::generated::*;
pub use spritefx_core::{
    Blend, Effect, Filter, Param, ParamError, Parameters, Recipe, ShaderEffect, Wrap,
};
#[cfg(feature = "serde")]
pub use spritefx_core::{preset, serde};
pub use std::borrow::Cow::Borrowed;
pub use std::option::Option::{None, Some};
pub use std::result::Result::{self, Err, Ok};

#[cfg(feature = "hot-reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __recipe {
    ($recipe:expr) => {
        $recipe
    };
}

#[cfg(not(feature = "hot-reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __recipe {
    ($recipe:expr) => {
        $crate::__private::Recipe::NONE
    };
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_params {
    ($params:ty) => {
        impl $crate::__private::serde::Serialize for $params {
            fn serialize<__S: $crate::__private::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> $crate::__private::Result<__S::Ok, __S::Error> {
                let params = <Self as $crate::Parameters>::PARAMS;
                $crate::preset::serialize(
                    params,
                    $crate::__private::cast_slice(&[*self]),
                    serializer,
                )
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for $params {
            fn deserialize<__D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> $crate::__private::Result<Self, __D::Error> {
                let mut loaded = Self::DEFAULT;
                let params = <Self as $crate::Parameters>::PARAMS;
                $crate::Parameters::edit_words(&mut loaded, |words| {
                    $crate::preset::deserialize(params, words, deserializer)
                })
                .map(|()| loaded)
            }
        }
    };
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_choices {
    ($choices:ty, $($name:literal => $variant:ident),*) => {
        impl $crate::__private::serde::Serialize for $choices {
            fn serialize<__S: $crate::__private::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> $crate::__private::Result<__S::Ok, __S::Error> {
                serializer.serialize_str(match self { $(Self::$variant => $name),* })
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for $choices {
            fn deserialize<__D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> $crate::__private::Result<Self, __D::Error> {
                let name: ::std::string::String =
                    $crate::__private::serde::Deserialize::deserialize(deserializer)?;
                match name.as_str() {
                    $($name => $crate::__private::Ok(Self::$variant),)*
                    other => $crate::__private::Err(
                        $crate::__private::serde::de::Error::unknown_variant(other, &[$($name),*]),
                    ),
                }
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_params {
    ($($ignored:tt)*) => {};
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_choices {
    ($($ignored:tt)*) => {};
}
