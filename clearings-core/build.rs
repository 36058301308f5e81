//! Rebuilds the crate when a built-in routine or workload changes, which `include_dir!` cannot ask for.

fn main() {
    println!("cargo::rerun-if-changed=starters");
    println!("cargo::rerun-if-changed=workloads");
}
