//! Which files are secrets, unreadable until a person lifts them.

const FOLDERS: &[&str] = &[".git", ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store"];

const NAMES: &[&str] = &[
    ".claude.json",
    ".credentials.json",
    ".dev.vars",
    ".dockercfg",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".vault-token",
    "_netrc",
    "application_default_credentials.json",
    "kubeconfig",
];

const ENDINGS: &[&str] = &[
    ".env",
    ".jks",
    ".kdbx",
    ".key",
    ".keystore",
    ".p12",
    ".p8",
    ".pem",
    ".pfx",
    ".ppk",
    ".tfstate",
    ".tfstate.backup",
    ".tfvars",
    ".codex/auth.json",
    ".config/gh/hosts.yml",
    ".docker/config.json",
];

/// Stems that mark a secret when the file holds data rather than source code.
const DATA_STEMS: &[&str] =
    &["credentials", "secrets", "client_secret", "service-account", "service_account"];
const DATA_EXTENSIONS: &[&str] = &["", "json", "yaml", "yml", "toml", "ini", "txt", "xml", "csv"];

const TEMPLATE_ENDINGS: &[&str] = &[".example", ".sample", ".template", ".dist", ".pub"];
const KEY_STEMS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];

/// Whether a `/`-separated path names a secret: environment files, private keys, credential files
/// and the inside of `.git`.
pub fn is_secret_path(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    if path.split('/').any(|part| FOLDERS.contains(&part)) {
        return true;
    }
    // A compressed copy or an editor's backup is as secret as its original.
    let copies = [".gz", ".zst", ".bak", ".old", ".orig", ".swp", "~"];
    let mut path = path.as_str();
    while let Some(original) = copies.iter().find_map(|end| path.strip_suffix(end)) {
        path = original;
    }
    let name = path.rsplit('/').next().unwrap_or(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if TEMPLATE_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return false;
    }
    NAMES.contains(&name)
        || ENDINGS.iter().any(|ending| path.ends_with(ending))
        || [".env.", ".env-", ".env_"].iter().chain(KEY_STEMS).any(|start| name.starts_with(start))
        || (DATA_STEMS.contains(&stem) && DATA_EXTENSIONS.contains(&extension))
}

/// Whether a file that starts with these bytes is a private key, whatever it is called.
pub fn holds_private_key(start: &[u8]) -> bool {
    // This is asked of every file that is read, and few start as a key, a mark or JSON does.
    if start
        .trim_ascii_start()
        .first()
        .is_some_and(|it| it.is_ascii_graphic() && !b"-P{".contains(it))
    {
        return false;
    }
    let start = String::from_utf8_lossy(start);
    let first_line = start.trim_start_matches('\u{feff}').trim_start().lines().next().unwrap_or("");
    (first_line.starts_with("-----BEGIN ") && first_line.contains("PRIVATE KEY"))
        || first_line.starts_with("PuTTY-User-Key-File")
        || (first_line.starts_with('{') && start.contains("\"private_key\": \"-----BEGIN"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_their_harmless_neighbours() {
        for (secret, harmless) in [
            (".env", ".env.example"),
            ("api/.ENV.production", "api/.env.production.sample"),
            ("prod.env", ".env/lib/site.py"),
            (".env.gz", "environment.md"),
            ("prod.env.gz.bak", "notes.gz.bak"),
            (".git/config", ".gitignore"),
            ("vendor/x/.git/HEAD", ".github/workflows/ci.yml"),
            ("keys/id_ed25519", "keys/id_ed25519.pub"),
            ("tls/server.key", "src/key.rs"),
            ("credentials.json", "src/credentials.ts"),
            ("/home/a/.aws/config", "docs/secrets.md"),
            (".docker/config.json", "config.json"),
        ] {
            assert!(is_secret_path(secret), "{secret}");
            assert!(!is_secret_path(harmless), "{harmless}");
        }
    }

    #[test]
    fn a_key_is_known_by_its_first_line() {
        assert!(holds_private_key(b"-----BEGIN OPENSSH PRIVATE KEY-----\nabc"));
        assert!(!holds_private_key(b"-----BEGIN CERTIFICATE-----\nabc"));
        assert!(!holds_private_key(b"A key starts -----BEGIN PRIVATE KEY-----"));
    }
}
