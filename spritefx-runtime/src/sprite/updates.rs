//! What `update` accepts.
//!
//! A bound of `P: Borrow<Params>` would leave rustc unable to choose `P` for `[]`. So there is one
//! impl for owned parameters, which is the only one that `[]` fits, and others for borrowed ones.

use super::instance::Sprite;
use std::borrow::Borrow;
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::ops::Deref;

/// The changes for [`crate::SpriteBatch::update`]: items of `(index, sprite, params)`.
///
/// Owned parameters may come from any `IntoIterator`, and `[]` is no changes. Parameters behind a
/// reference or a pointer may come from an iterator, a `Vec`, a `VecDeque`, an `Option`, or an
/// array of up to 32; call `into_iter` on anything else. `Kind` is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of changes to sprites",
    note = "`update` takes an iterator of `(usize, Sprite, {Params})`, or of `&{Params}` there"
)]
pub trait Updates<Params, Kind> {
    /// Each change.
    fn into_changes(self) -> impl Iterator<Item = (usize, Sprite, impl Borrow<Params>)>;
}

/// The `Kind` of an iterator of pointers.
pub struct Iterated<P>(PhantomData<P>);

/// The `Kind` of a [`Collection`] of pointers.
pub struct Collected<P>(PhantomData<P>);

/// The standard collections that are not iterators, without the empty array.
pub trait Collection: IntoIterator {}

impl<T> Collection for Vec<T> {}
impl<T> Collection for VecDeque<T> {}
impl<T> Collection for Option<T> {}

macro_rules! arrays {
    ($($length:literal)*) => { $(impl<T> Collection for [T; $length] {})* };
}

arrays!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

impl<Params, I> Updates<Params, Params> for I
where
    I: IntoIterator<Item = (usize, Sprite, Params)>,
{
    fn into_changes(self) -> impl Iterator<Item = (usize, Sprite, impl Borrow<Params>)> {
        self.into_iter()
    }
}

impl<Params, P, I> Updates<Params, Iterated<(Params, P)>> for I
where
    I: Iterator<Item = (usize, Sprite, P)>,
    P: Deref<Target = Params> + Borrow<Params>,
{
    fn into_changes(self) -> impl Iterator<Item = (usize, Sprite, impl Borrow<Params>)> {
        self
    }
}

impl<Params, P, I> Updates<Params, Collected<(Params, P)>> for I
where
    I: Collection<Item = (usize, Sprite, P)>,
    P: Deref<Target = Params> + Borrow<Params>,
{
    fn into_changes(self) -> impl Iterator<Item = (usize, Sprite, impl Borrow<Params>)> {
        self.into_iter()
    }
}
