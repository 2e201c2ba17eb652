//! The brain as its own host: it reads and types in a messenger's page.
//!
//! Nothing here knows the browser. `web::page` takes a [`Snapshot`], hands it to [`Reader::step`], and carries out the
//! [`Act`] that comes back before the page can change again.

mod desk;
mod reader;
mod seen;
mod site;
mod snapshot;
pub mod teach;
mod view;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use desk::{Desk, EngineDesk};
pub use reader::{Act, Reader};
pub use site::{Site, SiteError, SiteStatus};
pub use snapshot::{ChatLine, ChatRow, Hands, MEDIA, Pane, Snapshot, UnreadMark};
