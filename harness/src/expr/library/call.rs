//! How a function of the library is written, and how it reads its arguments.

use std::fmt;

use cel::ExecutionError;
use cel::common::types::{CelBool, CelInt, CelList, CelString};
use cel::common::value::{CowVal, Val};
use cel::objects::Opaque;

use super::opaque;
use crate::expr::outcome::{CelResult, wrong_types};

/// `url(text)`, or for a method `.find(pattern)`.
#[derive(Clone, Copy, Debug)]
pub struct Signature(pub &'static str);

impl Signature {
    pub fn is_method(self) -> bool {
        self.0.starts_with('.')
    }

    pub fn name(self) -> &'static str {
        self.0.trim_start_matches('.').split('(').next().unwrap_or_default()
    }

    /// Without the value that a method is called on.
    pub fn arity(self) -> usize {
        if self.0.ends_with("()") { 0 } else { self.0.split(',').count() }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_method() { "value" } else { "" }, self.0)
    }
}

pub type Items<'a, 'v> = &'a [Box<dyn Val + 'v>];

/// The value that a method is called on is its argument 0.
pub struct Call<'a, 'b, 'v> {
    pub signature: Signature,
    pub args: &'a [CowVal<'b, 'v>],
}

impl<'a, 'v> Call<'a, '_, 'v> {
    pub fn any(&self, index: usize) -> &'a (dyn Val + 'v) {
        self.args[index].as_ref()
    }

    pub fn text(&self, index: usize) -> CelResult<&'a str> {
        self.any(index).downcast_ref::<CelString>().map(CelString::inner).ok_or_else(|| self.wrong_types())
    }

    pub fn int(&self, index: usize) -> CelResult<i64> {
        self.any(index).downcast_ref::<CelInt>().map(|it| *it.inner()).ok_or_else(|| self.wrong_types())
    }

    pub fn truth(&self, index: usize) -> CelResult<bool> {
        self.any(index).downcast_ref::<CelBool>().map(|it| *it.inner()).ok_or_else(|| self.wrong_types())
    }

    pub fn list(&self, index: usize) -> CelResult<Items<'a, 'v>> {
        self.any(index).downcast_ref::<CelList>().map(CelList::inner).ok_or_else(|| self.wrong_types())
    }

    pub fn opaque<T: Opaque + Clone>(&self, index: usize) -> CelResult<T> {
        opaque::read(self.any(index)).ok_or_else(|| self.wrong_types())
    }

    /// What `parse` makes of a text.
    pub fn parsed<T, E: ToString>(
        &self,
        index: usize,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> CelResult<T> {
        parse(self.text(index)?).map_err(|why| self.refuse(why))
    }

    /// `why` does not quote the value, which may be long or secret.
    pub fn refuse(&self, why: impl ToString) -> ExecutionError {
        ExecutionError::function_error(self.signature.name(), why)
    }

    pub fn wrong_types(&self) -> ExecutionError {
        wrong_types(self.signature.name(), self.args.iter().map(AsRef::as_ref))
    }
}
