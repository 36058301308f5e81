//! The library's formats, and the way from each to the next.

use std::fs::{self, File};
use std::path::Path;

use clearings_core::StoreError;
use sqlx::query;

use super::db::{Db, damaged};
use super::open::{FILE, keepsake, lock, private_file};

/// Migration `n` takes format `n - 1` to format `n`. A released one never changes.
pub(super) const MIGRATIONS: &[&str] = &[concat!(
    include_str!("migrations/1.sql"),
    include_str!("migrations/1-authoring.sql"),
    include_str!("migrations/1-learning.sql"),
    include_str!("migrations/1-discovery.sql")
)];

/// The format that this release writes.
pub(super) const FORMAT: usize = MIGRATIONS.len();

/// The library's format, which must be one that `migrations` lead to.
pub(super) fn format_of(db: &mut Db, migrations: &[&str]) -> Result<usize, StoreError> {
    let found: i64 = db.scalar(query("PRAGMA user_version"))?.unwrap_or(0);
    match usize::try_from(found) {
        Ok(0) | Err(_) => Err(damaged(format!("{FILE} is not a Clearings library."))),
        Ok(format) if format <= migrations.len() => Ok(format),
        Ok(_) => {
            let release = db.scalar(query("SELECT release FROM written_by")).ok().flatten();
            Err(StoreError::Newer { found, release: release.unwrap_or_default() })
        }
    }
}

/// Brings the library in `home` to the last format, after keeping a copy of it.
pub(super) fn update(
    db: &mut Db,
    home: &Path,
    migrations: &[&'static str],
) -> Result<(), StoreError> {
    if format_of(db, migrations)? == migrations.len() {
        return Ok(());
    }
    let _lock = lock(home)?;
    let format = format_of(db, migrations)?;
    if format == migrations.len() {
        return Ok(());
    }
    // Only a whole copy gets a name under which somebody would trust it.
    let copy = home.join("library.copy");
    private_file(&copy)?.set_len(0)?;
    db.run(query("VACUUM INTO ?").bind(copy.to_string_lossy()))?;
    File::open(&copy)?.sync_all()?;
    fs::rename(copy, keepsake(home, &format!("format-{format}"), "db")?)?;
    db.change(|db| migrate(db, format, migrations))
}

/// Takes the schema from one format to the last of `migrations`, within the caller's transaction.
pub(super) fn migrate(
    db: &mut Db,
    from: usize,
    migrations: &[&'static str],
) -> Result<(), StoreError> {
    for migration in &migrations[from..] {
        db.run(query(*migration).persistent(false))?;
    }
    db.run(query(sqlx::AssertSqlSafe(format!("PRAGMA user_version = {}", migrations.len()))))?;
    db.run(
        query("DELETE FROM written_by; INSERT INTO written_by VALUES (?)")
            .bind(env!("CARGO_PKG_VERSION")),
    )?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::process::{Child, Command, Stdio};
    use std::time::Instant;

    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};
    use sqlx::sqlite::SqliteConnectOptions;

    use super::*;

    const NAME: &str = "a_kill_at_any_moment_of_a_migration_leaves_one_format_whole";
    const HOME: &str = "CLEARINGS_TEST_MIGRATED_HOME";
    const FILL: &str = "CREATE TABLE numbers AS WITH RECURSIVE up (n) AS (
        SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 20000) SELECT n FROM up";
    /// A later release's migration, which would show if it ran twice or in part.
    const DOUBLE: &str = "UPDATE numbers SET n = n * 2 WHERE rowid % 2;
        CREATE INDEX by_n ON numbers (n);
        UPDATE numbers SET n = n * 2 WHERE NOT rowid % 2";

    fn connect(file: &Path) -> Db {
        Db::open(&SqliteConnectOptions::new().filename(file)).unwrap()
    }

    fn update_to_next(home: &Path) {
        update(&mut connect(&home.join(FILE)), home, &[MIGRATIONS, &[DOUBLE]].concat()).unwrap();
    }

    /// How many migrations a sound library has had beyond this release's, by its rows and its label.
    fn progress(file: &Path) -> i64 {
        let mut db = connect(file);
        let mut number = |sql| db.scalar::<i64>(query(sql)).unwrap().unwrap();
        assert_eq!(number("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
        let beyond = number("PRAGMA user_version") - i64::try_from(FORMAT).unwrap();
        assert_eq!(number("SELECT sum(n) FROM numbers"), 200_010_000 << beyond);
        beyond
    }

    /// This test again, in a process that only migrates.
    fn start(home: &Path) -> Child {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg(NAME).env_clear().env(HOME, home).stdout(Stdio::null()).spawn().unwrap()
    }

    /// `CLEARINGS_TEST_KILLS` sets how many.
    #[test]
    fn a_kill_at_any_moment_of_a_migration_leaves_one_format_whole() {
        if let Some(home) = std::env::var_os(HOME) {
            return update_to_next(home.as_ref());
        }
        let filled = || {
            let home = tempfile::tempdir().unwrap();
            drop(super::super::open::open(home.path()).unwrap());
            connect(&home.path().join(FILE)).run(query(FILL)).unwrap();
            home
        };
        let (home, began) = (filled(), Instant::now());
        assert!(start(home.path()).wait().unwrap().success());
        let span = began.elapsed();
        assert_eq!(progress(&home.path().join(FILE)), 1);

        let kills = std::env::var("CLEARINGS_TEST_KILLS").map_or(25, |it| it.parse().unwrap());
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
        for _ in 0..kills {
            let home = filled();
            let (file, mut child) = (home.path().join(FILE), start(home.path()));
            std::thread::sleep(span.mul_f64(f64::from(random.next_u32() % 1200) / 1000.0));
            child.kill().unwrap();
            let acknowledged = child.wait().unwrap().success();
            assert!(progress(&file) >= i64::from(acknowledged));

            update_to_next(home.path());
            assert_eq!(progress(&file), 1);
            let copies = fs::read_dir(home.path().join("backups")).unwrap();
            let copies: Vec<_> = copies.map(|copy| copy.unwrap().path()).collect();
            assert!(!copies.is_empty() && copies.iter().all(|copy| progress(copy) == 0));
        }
    }
}
