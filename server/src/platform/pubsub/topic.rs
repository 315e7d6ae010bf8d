//! The name of a channel, with the type of its messages.

use std::marker::PhantomData;

pub struct Topic<M>(String, PhantomData<fn(M) -> M>);

impl<M> Topic<M> {
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into(), PhantomData)
    }

    pub(super) fn name(&self) -> &str {
        &self.0
    }
}
