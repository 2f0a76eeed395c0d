///|
/// Returns the URL to connect to and the file in which a server on loopback leaves its token, or else nothing.
/// Without TLS the URL has the address, since another user could listen on the other one of localhost.
pub extern "js" fn local_server(
  base : String,
  state_folder : String,
) -> FixedArray[String] =
  #| (base, state) => {
  #|   const url = new URL(base);
  #|   const address = /^(.*\.)?localhost$/.test(url.hostname) ? "127.0.0.1" : url.hostname;
  #|   if (!/^(127(\.\d+){3}|\[::1])$/.test(address)) return [];
  #|   const secure = url.protocol === "https:";
  #|   if (!secure) url.hostname = address;
  #|   return [url.href.replace(/\/$/, ""), `${state}/weir/tokens/${address}-${url.port || (secure ? 443 : 80)}`];
  #| }
