//! The pages are embedded, so an edit of one must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=pages");
}
