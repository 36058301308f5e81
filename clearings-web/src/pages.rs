//! The embedded pages. They hold nothing of the library, so they need no token.

use actix_web::web::{self, Data};
use actix_web::{HttpRequest, HttpResponse};
use include_dir::{Dir, include_dir};

use crate::api::Refused;
use crate::state::State;

static PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/pages");

const CSS: &str = "text/css; charset=utf-8";
/// In the order of the cascade.
const STYLES: [&str; 4] = ["base", "shell", "parts", "edit"];

pub(crate) async fn asset(request: HttpRequest) -> Result<HttpResponse, Refused> {
    let path = match request.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let kind = match path.rsplit('.').next() {
        Some("html") => Some("text/html; charset=utf-8"),
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("css") => Some(CSS),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    let (kind, file) = kind.zip(PAGES.get_file(path)).ok_or_else(Refused::no_route)?;
    Ok(HttpResponse::Ok().content_type(kind).body(file.contents()))
}

/// The tokens and all that uses them, as the one stylesheet that the first paint waits for. A
/// damaged choice gives the default.
pub(crate) async fn theme(state: Data<State>) -> actix_web::Result<HttpResponse> {
    let mut css =
        web::block(move || state.workbench.theme.load().unwrap_or_default().css()).await?;
    let files = STYLES.map(|name| PAGES.get_file(format!("styles/{name}.css")));
    css.extend(files.into_iter().filter_map(|file| file?.contents_utf8()));
    Ok(HttpResponse::Ok().content_type(CSS).body(css))
}
