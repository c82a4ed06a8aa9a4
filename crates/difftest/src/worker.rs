//! Runs the device in a process of its own, since a driver may crash.

use std::error::Error;
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};

use spirant::spirv::bytes_from_words;

use crate::device::Device;
use spirant_shadergen::program::INPUT_WORDS;

/// The argument that makes this executable the worker.
pub const FLAG: &str = "worker";

fn send(writer: &mut impl Write, words: &[u32]) -> io::Result<()> {
    writer.write_all(&bytes_from_words(&[&[words.len() as u32], words].concat()))?;
    writer.flush()
}

fn receive(reader: &mut impl Read) -> io::Result<Vec<u32>> {
    let mut count = [0; 4];
    reader.read_exact(&mut count)?;
    let mut words = vec![[0; 4]; u32::from_le_bytes(count) as usize];
    reader.read_exact(words.as_flattened_mut())?;
    Ok(words.into_iter().map(u32::from_le_bytes).collect())
}

/// Says that the device is open, then answers each module, its specialization and its inputs with
/// the results, until the input ends.
pub fn serve() -> Result<(), Box<dyn Error>> {
    let mut device = Device::open()?;
    let mut stdin = io::stdin().lock();
    let mut stdout = io::stdout().lock();
    send(&mut stdout, &[])?;
    while let Ok(module) = receive(&mut stdin) {
        let specialization = receive(&mut stdin)?;
        let inputs = receive(&mut stdin)?;
        send(&mut stdout, &device.run(&module, &specialization, inputs.chunks(INPUT_WORDS))?)?;
    }
    Ok(())
}

pub struct Worker(Child);

impl Worker {
    /// Fails if there is no device.
    pub fn start() -> io::Result<Worker> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut worker = Worker(
            command
                .arg(format!("--{FLAG}"))
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?,
        );
        worker.answer().map(|_| worker)
    }

    fn answer(&mut self) -> io::Result<Vec<u32>> {
        receive(self.0.stdout.as_mut().ok_or(io::ErrorKind::BrokenPipe)?)
    }

    /// The results of a module. If the driver fails, a new worker takes this one's place.
    pub fn run(
        &mut self,
        module: &[u32],
        specialization: &[u32],
        inputs: &[u32],
    ) -> io::Result<Vec<u32>> {
        let stdin = self.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let sent =
            [module, specialization, inputs].into_iter().try_for_each(|words| send(stdin, words));
        sent.and_then(|()| self.answer()).or_else(|_| {
            let status = self.0.wait()?;
            *self = Worker::start()?;
            Err(io::Error::other(format!("the driver ended with {status}")))
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.0.wait();
    }
}
