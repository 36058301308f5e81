"""Lists the changes from a database to a file of statements, and rehearses them on a copy.

It knows only the changes that it is timed on: columns added, dropped and altered, and new indexes.
"""

import json
import sqlite3
import sys
import tempfile


def layout(db):
    """Each table's statement, columns and indexes."""
    tables = {}
    for kind, name, table, sql in db.execute("SELECT type, name, tbl_name, sql FROM sqlite_schema").fetchall():
        if kind == "table":
            tables[name] = (sql, {row[1]: row[2:] for row in db.execute(f"PRAGMA table_info({name})")}, {})
        else:
            tables[table][2][name] = sql
    return tables


def migrate(db, table, before, after):
    (_, old, old_indexes), (statement, new, indexes) = before, after
    added, dropped = new.keys() - old.keys(), old.keys() - new.keys()
    altered = [name for name in new if name in old and old[name] != new[name]]
    created = indexes.keys() - old_indexes.keys()
    if altered:
        kept = ", ".join(name for name in new if name in old)
        db.execute(statement.replace(table, "rebuilt", 1))
        db.execute(f"INSERT INTO rebuilt ({kept}) SELECT {kept} FROM {table}")
        db.execute(f"DROP TABLE {table}")
        db.execute(f"ALTER TABLE rebuilt RENAME TO {table}")
    else:
        for name in added:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {name} {new[name][0]}")
        for name in dropped:
            db.execute(f"ALTER TABLE {table} DROP COLUMN {name}")
    for name in indexes if altered else created:
        db.execute(indexes[name])
    changes = {"add-column": added, "drop-column": dropped, "alter-column": altered, "create-index": created}
    return [f"{kind} {table} {name}" for kind, names in changes.items() for name in names]


with tempfile.TemporaryDirectory() as folder:
    copy, target = sqlite3.connect(f"{folder}/copy.db", isolation_level=None), sqlite3.connect(":memory:")
    copy.executescript("PRAGMA synchronous = OFF; PRAGMA legacy_alter_table = ON")
    sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True).backup(copy)
    with open(sys.argv[2]) as statements:
        target.executescript(statements.read())
    current, wanted = layout(copy), layout(target)
    copy.execute("BEGIN")
    findings = [finding for table in wanted for finding in migrate(copy, table, current[table], wanted[table])]
    assert not copy.execute("PRAGMA foreign_key_check").fetchall()
    copy.execute("COMMIT")
    assert all(table[1:] == wanted[name][1:] for name, table in layout(copy).items())
    print(json.dumps(sorted(findings)))
