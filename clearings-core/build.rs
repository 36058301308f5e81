//! Rebuilds the crate when a built-in routine changes, which `include_dir!` cannot ask for.

fn main() {
    println!("cargo::rerun-if-changed=starters");
}
