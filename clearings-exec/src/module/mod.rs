//! The `clearings` module, as a routine imports it.
