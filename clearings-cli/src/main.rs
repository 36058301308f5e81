//! The `clearings` program.

fn main() {}
