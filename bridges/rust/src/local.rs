//! A server on loopback leaves a token for its user's programs in a file, which is named by its address and port.

use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::{env, fs};

use url::{Host, Url};

use crate::WeirError;

/// Returns the URL to connect to, and the file with its token.
pub(crate) fn locate(mut url: Url) -> Result<(Url, PathBuf), WeirError> {
    let refuse = |problem| WeirError::refused("not-configured", problem);
    let address: IpAddr = match url.host() {
        Some(Host::Domain(name)) if name == "localhost" || name.ends_with(".localhost") => Ipv4Addr::LOCALHOST.into(),
        Some(Host::Ipv4(address)) if address.is_loopback() => address.into(),
        Some(Host::Ipv6(address)) if address.is_loopback() => address.into(),
        _ => return Err(refuse("WEIR_LOCAL_URL must be on loopback; for any other server, configure a custom one")),
    };
    if url.scheme() == "http" {
        // Another user could listen on the other address of localhost, which only a certificate would show.
        url.set_ip_host(address).expect("an http URL has a host");
    }
    let folder_in = |variable| env::var_os(variable).filter(|text| !text.is_empty()).map(PathBuf::from);
    let state = folder_in("XDG_STATE_HOME")
        .or_else(|| folder_in("HOME").map(|home| home.join(".local/state")))
        .ok_or_else(|| refuse("set HOME or XDG_STATE_HOME, under which a local server leaves its token"))?;
    let port = url.port_or_known_default().unwrap_or_default();
    let name = if address.is_ipv6() { format!("[{address}]-{port}") } else { format!("{address}-{port}") };
    Ok((url, state.join("weir/tokens").join(name)))
}

/// Is called for each request, since every start of the server writes a new token.
pub(crate) fn read_token(file: &Path) -> Result<String, String> {
    fs::read_to_string(file).map(|text| text.trim().to_owned()).map_err(|_| {
        format!(
            "no local server has left its token in {}; start `weir dev` as this user and with the same \
             XDG_STATE_HOME, or configure a custom server",
            file.display()
        )
    })
}
