//! Staged proposals, and the transaction that approves one.

use clearings_core::authoring::{Proposal, ProposalStore, StoredProposal};
use clearings_core::json::to_text;
use clearings_core::{Change, Digest, StoreError};
use sqlx::query;

use super::db::{Db, json, word};
use super::{SqliteStore, routines};

impl ProposalStore for SqliteStore {
    fn stage(&self, proposal: &Proposal) -> Result<(), StoreError> {
        let statement = query(
            "INSERT OR IGNORE INTO proposals (id, project, digest, state, proposal)
            VALUES (?, ?, ?, 'staged', ?)",
        )
        .bind(&proposal.id)
        .bind(&proposal.project)
        .bind(proposal.digest.as_str())
        .bind(to_text(proposal));
        self.change(|db| if db.run(statement)? == 0 { Err(StoreError::Stale) } else { Ok(()) })
    }

    fn proposals(
        &self,
        project: &str,
        key: Option<&str>,
    ) -> Result<Vec<StoredProposal>, StoreError> {
        let statement = query(
            "SELECT proposal, state FROM proposals
            WHERE project = ?1 AND (?2 IN (id, digest) OR ?2 IS NULL AND state = 'staged')
            ORDER BY seq DESC LIMIT 100",
        );
        self.with(|db| {
            db.all(statement.bind(project).bind(key), |row| {
                Ok(StoredProposal { proposal: json(row, 0)?, state: word(row, 1)? })
            })
        })
    }

    fn approve(&self, proposal: &Proposal, change: Option<&Change<'_>>) -> Result<(), StoreError> {
        self.change(|db| {
            if close(db, &proposal.project, &proposal.digest, "approved")? == 0 {
                return Err(StoreError::Stale);
            }
            let Some(change) = change else { return Ok(()) };
            routines::commit(db, change)?;
            let file = query("UPDATE charges SET routine = ? WHERE job = ? AND routine IS NULL");
            db.run(file.bind(&change.routine.0).bind(proposal.job())).map(drop)
        })
    }

    fn discard(&self, project: &str, digest: &Digest) -> Result<(), StoreError> {
        self.change(|db| close(db, project, digest, "discarded").map(drop))
    }
}

/// Gives the number of staged proposals that it closed.
fn close(db: &mut Db, project: &str, digest: &Digest, state: &str) -> Result<u64, StoreError> {
    let statement = query(
        "UPDATE proposals SET state = ? WHERE project = ? AND digest = ? AND state = 'staged'",
    );
    db.run(statement.bind(state).bind(project).bind(digest.as_str()))
}
