//! What a call costs beyond the routine's own work: `cargo build --release && cargo bench`.

use clearings_benches::{Rig, add, small_input};
use clearings_core::{Call, Limits};
use criterion::Criterion;
use serde_json::json;

fn main() -> anyhow::Result<()> {
    let (rig, draft) = (Rig::new()?, add()?);
    let Rig { library, project, .. } = &rig;
    let large = json!({"a": 2, "b": 3, "unused": (0..10_000).collect::<Vec<u32>>()});
    let mut criterion = Criterion::default().configure_from_args();
    let mut time = |name: &str, work: &dyn Fn() -> anyhow::Result<()>| {
        criterion.bench_function(name, |bencher| bencher.iter(|| work().expect(name)));
    };

    time("run, back to back", &|| rig.call(small_input()));
    time("run, 10,000 numbers in", &|| rig.call(large.clone()));
    time("try, with compiling", &|| {
        let call = Call::new(small_input());
        Ok(library.try_source(project, &draft.source, Limits::default(), call).map(drop)?)
    });
    time("test, one example", &|| Ok(library.test_draft(&draft).map(drop)?));
    time("a new library, its first save and call", &|| Rig::new()?.call(small_input()));
    criterion.final_summary();
    Ok(())
}
