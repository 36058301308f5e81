//! Chromium, driven over its debugging pipe, for `check journey`.

mod accessibility;
mod page;
mod pipe;

use std::path::PathBuf;
use std::time::Duration;

use clearings_core::check::{Browser, Page, PageFault, Viewport};
use url::Url;

use self::page::Tab;
use self::pipe::Pipe;
use crate::launch::locate;

const PROGRAMS: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-crash-reporter",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-gpu",
    "--password-store=basic",
    // The same page gives the same pixels.
    "--force-color-profile=srgb",
    "--force-prefers-reduced-motion",
    "--disable-partial-raster",
    "--hide-scrollbars",
    "--lang=en-US",
    // Every request but those of the page's origin goes to a proxy whose name resolves to nothing.
    // That holds for workers, sockets and new windows too.
    "--proxy-server=http://blocked.invalid",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/// Starts a headless Chromium for each page.
#[derive(Clone, Debug, Default)]
pub struct Chromium {
    /// The browser's program. Without one, the usual names are looked for on the `PATH`.
    pub program: Option<PathBuf>,
    /// Whether to go without Chromium's own sandbox, as is done for root, whom it refuses.
    pub unsandboxed: bool,
}

impl Browser for Chromium {
    fn open(&self, url: &Url, viewport: Viewport, time: Duration) -> Result<Box<dyn Page>, String> {
        let program =
            self.program.clone().or_else(|| PROGRAMS.into_iter().find_map(locate)).ok_or(
                "The PATH has no Chromium. Install one, or use `check journey --browser`.",
            )?;
        let (host, port) =
            (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or(80));
        let mut flags: Vec<_> = FLAGS.iter().map(|flag| (*flag).to_owned()).collect();
        flags.push(format!("--proxy-bypass-list=<-loopback>;{host}:{port}"));
        flags.push(format!(
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {}",
            host.trim_matches(['[', ']'])
        ));
        if self.unsandboxed || rustix::process::geteuid().is_root() {
            flags.push("--no-sandbox".to_owned());
        }
        let tab = Pipe::start(&program, &flags, time)
            .and_then(|pipe| Tab::open(pipe, url.origin(), viewport));
        match tab {
            Ok(tab) => Ok(Box::new(tab)),
            Err(PageFault::NotYet(cause) | PageFault::Broken(cause)) => {
                Err(format!("Cannot start {}: {cause}.", program.display()))
            }
        }
    }
}
