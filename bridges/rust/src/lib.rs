//! The runtime of the Rust clients that Weir generates: values, streams, errors and reconnection.
//!
//! A generated crate re-exports all of it. Calls need a tokio runtime with I/O and time enabled.

#![forbid(unsafe_code)]

mod agent;
mod call;
mod codec;
mod error;
mod local;
mod server;
mod session;
mod stream;
mod transport;
mod values;

pub use agent::Invoked;
pub use chrono::{DateTime, TimeDelta, Utc};
pub use error::{ErrorKind, WeirError};
pub use indexmap::IndexMap;
pub use server::WeirServer;
pub use stream::AgentStream;
pub use url::Url;
pub use uuid::Uuid;
pub use values::{AgentBinary, AgentText, Entries, FilePath, Quantity, Uri};

/// What methods with streams take and return.
pub mod invocation_session {
    pub use crate::{AgentBinary, AgentStream};
}

/// For generated code and this crate's tests. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::agent::{Agent, AgentType, Arguments, Settings};
    pub use crate::codec::{Decoder, Encoder, Json, Misfit, Parts, Wire, from_tagged};
    pub use crate::session::{Ending, Frame, Invocation, Limits, Piece, Session};
}
