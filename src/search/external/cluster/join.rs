//! Makes the connections. A caller begins with its number, in eight bytes with the highest first.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::thread;
use std::time::{Duration, Instant};

use crate::search::Control;
use crate::search::external::{ClusterError, ExternalError};

const GLANCE: Duration = Duration::from_millis(20);
const CALLING_TIME: Duration = Duration::from_secs(1);

/// A process calls those before it, and listens on its own address for those after. It gets a
/// socket for each process but itself.
pub fn sockets(
    addresses: &[String],
    own: usize,
    patience: Duration,
    control: &Control,
) -> Result<Vec<Option<TcpStream>>, ExternalError> {
    let (began, mut callers) = (Instant::now(), Vec::new());
    let listener = listen(&addresses[own]).map_err(|error| {
        ExternalError::Cluster(ClusterError::Unlistening(
            addresses[own].clone(),
            error.to_string(),
        ))
    })?;
    let mut sockets = Vec::from_iter(addresses.iter().map(|_| None));
    loop {
        for (address, socket) in addresses.iter().zip(&mut sockets).take(own) {
            *socket = socket.take().or_else(|| call(address, own).ok());
            control.check()?;
        }
        callers.extend(listener.incoming().map_while(Result::ok));
        for caller in std::mem::take(&mut callers) {
            match number_of(&caller) {
                Ok(None) => callers.push(caller),
                Ok(Some(number)) if number > own && number < sockets.len() => {
                    sockets[number] = Some(caller)
                }
                Ok(Some(_)) => {
                    let reason = "a caller is not one of the later lines of the hosts file";
                    return Err(ExternalError::Cluster(ClusterError::Unjoined(
                        reason.into(),
                    )));
                }
                // It has left without a word, as a test of the port does.
                Err(_) => {}
            }
        }
        let missing =
            Vec::from_iter((0..sockets.len()).filter(|&it| it != own && sockets[it].is_none()));
        if missing.is_empty() {
            return Ok(sockets);
        }
        if began.elapsed() > patience {
            return Err(ExternalError::Cluster(ClusterError::Missing(
                missing, patience,
            )));
        }
        control.check()?;
        thread::sleep(GLANCE);
    }
}

fn listen(address: &str) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

fn call(address: &str, own: usize) -> io::Result<TcpStream> {
    let connect = |it| TcpStream::connect_timeout(&it, CALLING_TIME).ok();
    let socket = address.to_socket_addrs()?.find_map(connect);
    let mut socket = socket.ok_or(ErrorKind::ConnectionRefused)?;
    socket.set_nodelay(true)?;
    socket.write_all(&(own as u64).to_be_bytes())?;
    Ok(socket)
}

/// `None` until the caller has said it all.
fn number_of(mut caller: &TcpStream) -> io::Result<Option<usize>> {
    let mut bytes = [0; 8];
    caller.set_nonblocking(true)?;
    match caller.peek(&mut bytes) {
        Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
        Ok(8) => caller.read_exact(&mut bytes)?,
        Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
        _ => return Ok(None),
    }
    caller.set_nonblocking(false)?;
    caller.set_nodelay(true)?;
    Ok(Some(
        u64::from_be_bytes(bytes).try_into().unwrap_or(usize::MAX),
    ))
}
