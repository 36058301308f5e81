//! Mends what stock Boa gets wrong or does too slowly, through its public API.
//!
//! Each repair stands beside a test that shows the stock fault, so it can go when Boa mends it.
