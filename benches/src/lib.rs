//! Benchmarks of Clearings
