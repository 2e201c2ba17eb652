//! IndexedDB: a connection, the brain's records in it, and word of other tabs' writes.

mod channel;
mod connection;
mod packing;
mod records;

pub use channel::Channel;
pub use connection::{OpenDatabase, Transaction, storage_error};
pub use records::Records;
