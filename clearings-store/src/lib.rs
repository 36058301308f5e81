//! What Clearings keeps on disk: the SQLite library and routine folders
