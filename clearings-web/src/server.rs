//! Binding, serving and stopping.

use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;
use std::{io, thread};

use actix_web::dev::ServerHandle;
use actix_web::middleware::from_fn;
use actix_web::web::{self, Data};
use actix_web::{App, HttpServer, rt};

use crate::state::State;
use crate::{Link, Workbench, access, api, pages};

const MAX_CONNECTIONS: usize = 128;
/// How many requests may be in core at once.
const MAX_BLOCKING_THREADS: usize = 32;
/// How often the server asks itself whether to stop.
const TICK: Duration = Duration::from_millis(500);

/// A workbench that has its port and its token.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    state: Data<State>,
}

impl Server {
    /// Listens on 127.0.0.1, at any free port when `port` is 0.
    pub fn bind(workbench: Workbench, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let link = Link::random(listener.local_addr()?.port())?;
        let state = State::new(workbench, link).map_err(io::Error::other)?;
        Ok(Self { listener, state: Data::new(state) })
    }

    /// The link that opens it.
    pub fn link(&self) -> &Link {
        &self.state.link
    }

    /// Serves until the link has expired and every request has finished.
    pub fn run(self) -> io::Result<()> {
        let Self { listener, state } = self;
        let watched = state.clone();
        let app = move || {
            App::new()
                .app_data(state.clone())
                .wrap(from_fn(access::require_host))
                .wrap(access::headers())
                .service(api::routes().wrap(from_fn(access::require_link)))
                .route("/theme.css", web::get().to(pages::theme))
                .route("/{path:.*}", web::get().to(pages::asset))
        };
        rt::System::new().block_on(async {
            let server = HttpServer::new(app)
                .workers(1)
                .max_connections(MAX_CONNECTIONS)
                .worker_max_blocking_threads(MAX_BLOCKING_THREADS)
                .tcp_nodelay(true)
                .disable_signals()
                .shutdown_timeout(2)
                .listen(listener)?
                .run();
            let handle = server.handle();
            thread::spawn(move || stop_when_due(&watched, &handle));
            server.await
        })
    }
}

fn stop_when_due(state: &State, server: &ServerHandle) {
    while !state.has_expired() || state.lifetime.is_working() {
        thread::sleep(TICK);
    }
    // The command is sent at once; the future only tells when it has been carried out.
    drop(server.stop(true));
}
