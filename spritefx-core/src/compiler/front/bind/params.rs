//! Makes a parameter of a uniform, from its role, its initialiser and its annotation.

use super::bindings::{Binding, BoundTo};
use super::{Binder, hinted};
use crate::compiler::front::annotation::{self, Attached, Origin};
use crate::compiler::front::dialect::{Role, covering_default};
use crate::compiler::front::glsl::check::InterfaceVariable;
use crate::compiler::front::glsl::tree::VariableId;
use crate::compiler::front::interface::blank_param;
use crate::compiler::source::Error;
use crate::{ParamType, Scalar};

impl<'s> Binder<'_, 's> {
    pub(super) fn param(
        &mut self,
        variable: &InterfaceVariable,
        attached: Option<Attached<'_, 's>>,
        (uniform, path): (String, String),
        ty: ParamType,
        initial: Option<Vec<u32>>,
    ) -> Result<(), Error> {
        let mut param = match self.roles.get(&*uniform) {
            Some(Role::HintedParam(hinted)) => hinted::as_before(self.interface, &hinted.param),
            _ => blank_param(&uniform, ty),
        };
        if initial
            .iter()
            .flatten()
            .any(|&word| !ty.scalar.decode(word).is_finite())
        {
            return Err(self.error(
                variable.id,
                format!("the default of `{uniform}` is not a finite number"),
            ));
        }
        if let Some(&&Role::One { color }) =
            self.roles.get(&*uniform).filter(|_| attached.is_none())
        {
            let column = |index: u32| index / ty.rows % ty.columns;
            let is_one = |index: u32| ty.columns == 1 || index % ty.rows == column(index);
            let components = 0..ty.components() as u32;
            param.default = components
                .map(|index| ty.scalar.encode(is_one(index).into()))
                .collect();
            param.color = color && ty.scalar == Scalar::Float && ty.columns == 1 && ty.rows >= 3;
        }
        param.default = initial.map_or(param.default, Into::into);
        let covering = self
            .groups
            .partition_point(|(position, _)| *position <= variable.position);
        if let Some((_, label)) = self.groups[..covering].last() {
            param.group = label.clone().into();
        }
        let sources = &self.session.sources;
        let origin = match attached {
            Some(attached) => {
                let read = if attached.keyword == "=" {
                    annotation::read_transition_default
                } else {
                    annotation::read_param
                };
                // The annotation's range takes the place of a hint's.
                let hinted_range = param.range.take();
                let slot = read(attached, &mut param)?;
                param.range = param
                    .range
                    .or(hinted_range.map(|it| covering_default(it, &param)));
                Origin::new(sources, slot).filter(|_| attached.alone)
            }
            None if let Some(Role::HintedParam(hinted)) = self.roles.get(&*uniform) => {
                hinted.origin.clone()
            }
            None => Origin::for_new_annotation(sources, self.session.program[variable.id].span)
                .filter(|_| path.is_empty()),
        };
        self.add_param(variable.id, path, param, origin)
    }

    pub(super) fn add_param(
        &mut self,
        variable: VariableId,
        path: String,
        param: crate::Param,
        origin: Option<Origin>,
    ) -> Result<(), Error> {
        let id = self
            .interface
            .add_param(param, origin)
            .map_err(|message| self.error(variable, message))?;
        self.bound.bindings.push(Binding {
            variable,
            path,
            value: BoundTo::Param(id),
        });
        Ok(())
    }
}
