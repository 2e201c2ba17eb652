//! Function calling: schemas, argument checks, and the loop.
