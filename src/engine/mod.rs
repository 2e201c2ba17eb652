//! Owns the state. It gates each message, then runs a turn as a state machine.
