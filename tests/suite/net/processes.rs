//! The multiplayer example in three processes, over a bad network on loopback. `GRAINFALL_NET_TICKS` lengthens it.

use super::{game, sockets};
use crate::harness::{Backend, Dice, Suite};
use grainfall::{CellPos, Edit, Gpu, MaterialId};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Lines};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, ChildStdout, Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: three_processes_end_on_one_hash);
}

const ROLE: &str = "GRAINFALL_NET_CHILD";
/// In each direction.
const DELAY: Duration = Duration::from_millis(100);
const LOSES_ONE_IN: i32 = 20;

fn ticks() -> u64 {
    std::env::var("GRAINFALL_NET_TICKS").map_or(900, |ticks| ticks.parse().unwrap())
}

/// In a process that the test has started, it hosts or joins.
pub fn be_the_child() -> Option<ExitCode> {
    let (role, level) = (std::env::var(ROLE).ok()?, game::level().unwrap());
    let Some((backend, address)) = role.split_once(' ') else {
        // A software adapter may be slower than the game. The host waits for it, so that it plays every tick.
        let may_run = |host: &grainfall::net::Host| {
            host.players().next().is_some()
                && host.players().all(|one| host.lag(one).is_none_or(|lag| lag < 120))
        };
        sockets::host(
            Backend::Cpu.world(level),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
            ticks(),
            may_run,
        )
        .unwrap();
        return Some(ExitCode::SUCCESS);
    };
    let gpu = (backend == "gpu").then(|| Gpu::wait_open().unwrap());
    let world = match &gpu {
        Some(gpu) => grainfall::World::on_gpu(&gpu.device, &gpu.queue, level).unwrap(),
        None => Backend::Cpu.world(level),
    };
    let (mut planted, mut told) = (gpu.is_none(), gpu.is_none());
    let each_frame = |world: &mut grainfall::World| {
        if world.tick() > ticks() / 5 && !std::mem::replace(&mut told, true) {
            println!("under way");
        }
        if world.tick() > ticks() / 2 && !std::mem::replace(&mut planted, true) {
            world.edit(Edit::paint(CellPos::new(0, 127), MaterialId::WOOD))?;
        }
        Ok(())
    };
    sockets::join(world, address.parse().unwrap(), each_frame).unwrap();
    Some(ExitCode::SUCCESS)
}

/// A child, which does not outlive a test that fails.
struct Process(Child, Lines<BufReader<ChildStdout>>);

impl Process {
    fn start(role: &str) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let mut child = command.env(ROLE, role).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, lines)
    }

    fn line(&mut self) -> String {
        self.1.next().unwrap().unwrap()
    }

    fn rest(&mut self) -> Vec<String> {
        let lines = Vec::from_iter(self.1.by_ref().map(Result::unwrap));
        assert!(self.0.wait().unwrap().success(), "{lines:?}");
        println!("{lines:?}");
        lines
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Passes datagrams between the host and one client, late and with losses.
fn relay(socket: UdpSocket, host: SocketAddr, seed: u64, stop: &AtomicBool) {
    let (mut dice, mut client, mut waiting, mut bytes) =
        (Dice(seed), host, VecDeque::new(), [0; 2048]);
    socket.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
    while !stop.load(Relaxed) {
        if let Some((length, from)) =
            socket.recv_from(&mut bytes).ok().filter(|_| !dice.one_in(LOSES_ONE_IN))
        {
            client = if from == host { client } else { from };
            waiting.push_back((
                Instant::now() + DELAY,
                if from == host { client } else { host },
                bytes[..length].to_vec(),
            ));
        }
        while let Some((_, to, datagram)) = waiting.pop_front_if(|one| one.0 <= Instant::now()) {
            _ = socket.send_to(&datagram, to);
        }
    }
}

fn three_processes_end_on_one_hash(_: &Gpu) {
    static STOP: AtomicBool = AtomicBool::new(false);
    let mut host = Process::start("host");
    let address = host.line().rsplit(' ').next().unwrap().parse().unwrap();
    let join = |backend: &str, seed| {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let role = format!("{backend} {}", socket.local_addr().unwrap());
        std::thread::spawn(move || relay(socket, address, seed, &STOP));
        Process::start(&role)
    };
    let mut on_gpu = join("gpu", 1);
    assert!(on_gpu.line().starts_with("Loaded") && on_gpu.line() == "under way");
    let mut late = join("cpu", 2);
    let [on_gpu, late, host] = [&mut on_gpu, &mut late, &mut host].map(Process::rest);
    STOP.store(true, Relaxed);

    let kinds = |lines: &[String]| {
        Vec::from_iter(lines.iter().map(|line| line.split(' ').next().unwrap().to_owned()))
            .join(" ")
    };
    assert_eq!([kinds(&on_gpu), kinds(&late)], ["Diverged Loaded ended", "Loaded ended"]);
    assert_eq!([on_gpu.last(), late.last()], [host.last(); 2]);
}
