//! `clearings`, or its refusal on a system where routines cannot be confined.

#[cfg(any(test, not(target_os = "linux")))]
mod unsupported;

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    clearings_cli::main();
    #[cfg(not(target_os = "linux"))]
    unsupported::refuse(std::env::args_os(), &mut std::io::stdout(), &mut std::io::stderr()).into()
}
