//! How other threads, and a browser's callbacks, reach the event loop.

use anyhow::Result;
use winit::event_loop::EventLoopProxy;

pub enum Message {
    /// What a frame was waiting for may have happened.
    Woken,
    /// The open file changed on disk.
    FileChanged,
    /// A file was chosen in the system's picker.
    Picked(std::path::PathBuf),
    /// A file was written, with what to tell the user, or could not be.
    Written(Result<String>),
}

pub type Post = EventLoopProxy<Message>;
