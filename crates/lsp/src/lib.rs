//! The Language Server Protocol over `spirant_ide`. This crate only translates: URIs to paths,
//! positions to offsets, and answers to JSON.

#![deny(missing_docs)]

mod capabilities;
mod document;
mod notifications;
mod requests;
mod server;
mod shapes;
mod uri;

use std::error::Error;

use lsp_server::{Connection, Message};
use server::Server;
use spirant_ide::JobsReader;

/// Serves one editor on standard input and output. Gives whether it asked for a shutdown before it
/// left.
pub fn serve(jobs_reader: JobsReader) -> Result<bool, Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = connection.initialize_start()?;
    connection.initialize_finish(id, capabilities::of_server())?;

    // An editor that has gone ends the loop below.
    let sender = connection.sender.clone();
    let send = Box::new(move |message| _ = sender.send(message));
    let mut server = Server::new(send, &parameters, jobs_reader);
    let mut was_shut_down = false;
    while let Ok(message) = connection.receiver.recv() {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => {
                was_shut_down = true;
                break;
            }
            Message::Request(request) => server.answer(request),
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => server.take(notification),
            Message::Response(_) => {}
        }

        // Keys that have come meanwhile would make these out of date at once.
        while connection.receiver.is_empty() && server.publish_next() {}
        server.refresh_colours();
    }

    drop((server, connection));
    threads.join()?;
    Ok(was_shut_down)
}
