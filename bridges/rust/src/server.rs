use std::path::PathBuf;
use std::{env, fmt};

use url::Url;

use crate::{WeirError, local};

const LOCAL_URL: &str = "WEIR_LOCAL_URL";
const CLOUD_URL: &str = "WEIR_CLOUD_URL";

/// A server's API port, with the token for it.
#[derive(Clone)]
pub enum WeirServer {
    /// This user's `weir dev`: at its default port, or at the URL in the variable `WEIR_LOCAL_URL`.
    Local,
    /// The server whose URL is in the variable `WEIR_CLOUD_URL`.
    Cloud {
        /// The bearer token.
        token: String,
    },
    /// Any other server.
    Custom {
        /// An `http` or `https` URL, perhaps with a proxy's path.
        url: Url,
        /// The bearer token.
        token: String,
    },
}

pub(crate) enum Token {
    Given(String),
    InFile(PathBuf),
}

impl WeirServer {
    pub(crate) fn resolve(self) -> Result<(Url, Token), WeirError> {
        match self {
            Self::Local => {
                let (url, file) = local::locate(url_in(LOCAL_URL, Some("http://localhost:9881"))?)?;
                Ok((url, Token::InFile(file)))
            }
            Self::Cloud { token } => Ok((url_in(CLOUD_URL, None)?, Token::Given(token))),
            Self::Custom { url, token } => Ok((url, Token::Given(token))),
        }
    }
}

fn url_in(variable: &str, default: Option<&str>) -> Result<Url, WeirError> {
    let set = env::var(variable).ok().filter(|text| !text.trim().is_empty());
    let text = set.as_deref().or(default).ok_or_else(|| {
        WeirError::refused("not-configured", format!("set {variable} to the URL of the server's API port"))
    })?;
    Url::parse(text).map_err(|why| WeirError::refused("not-configured", format!("{variable} is not a URL: {why}")))
}

/// Leaves out the token, and the parts of a URL that may hold a secret.
impl fmt::Debug for WeirServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local => f.write_str("Local"),
            Self::Cloud { .. } => f.debug_struct("Cloud").finish_non_exhaustive(),
            Self::Custom { url, .. } => {
                let url = url.origin().ascii_serialization() + url.path();
                f.debug_struct("Custom").field("url", &url).finish_non_exhaustive()
            }
        }
    }
}
