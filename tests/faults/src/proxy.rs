//! A plain round-robin TCP proxy, whose connections can be slowed, held, cut or left half open.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpSocket, TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    sync::{oneshot, watch},
    task::JoinSet,
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

const BACKLOG: u32 = 4096;
/// Small, so that a server soon feels it when the proxy stops reading.
const RECEIVE_BUFFER_BYTES: u32 = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Free,
    /// Each read is passed on this much later.
    Slow(Duration),
    /// Nothing passes, and nothing is lost.
    Held,
}

pub struct Proxy {
    pub address: SocketAddr,
    shared: Arc<Shared>,
    _listening: AbortOnDropHandle<()>,
}

struct Shared {
    flow: watch::Sender<Flow>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// `None` while a target is down.
    targets: Vec<Option<SocketAddr>>,
    turn: usize,
    /// With the number of each one's target.
    pipes: Vec<(usize, Weak<Pipe>)>,
    traps: Vec<oneshot::Sender<CaughtCommit>>,
}

#[derive(Default)]
struct Pipe {
    cut: CancellationToken,
    /// Both ends stay open and can write, but neither hears anything again.
    muted: CancellationToken,
}

/// A `COMMIT` on its way to Postgres. It goes on when this is dropped.
pub struct CaughtCommit {
    pipe: Arc<Pipe>,
    _waiting: oneshot::Sender<()>,
}

impl CaughtCommit {
    /// Postgres commits, and its client only sees the connection end.
    pub fn lose_the_answer(self) {
        self.pipe.cut.cancel();
    }
}

impl Proxy {
    /// Its `targets` are all down until they are aimed at.
    pub fn start(targets: usize) -> std::io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.bind(([127, 0, 0, 1], 0).into())?;
        let address = socket.local_addr()?;
        let listener = socket.listen(BACKLOG)?;
        let state = Mutex::new(State { targets: vec![None; targets], ..State::default() });
        let shared = Arc::new(Shared { flow: watch::Sender::new(Flow::Free), state });
        let served = shared.clone();
        let listening = tokio::spawn(async move {
            let mut pipes = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                pipes.spawn(served.clone().serve(client));
                while pipes.try_join_next().is_some() {}
            }
        });
        Ok(Self { address, shared, _listening: AbortOnDropHandle::new(listening) })
    }

    pub fn to(target: SocketAddr) -> std::io::Result<Self> {
        Self::start(1).inspect(|proxy| proxy.aim(0, Some(target)))
    }

    pub fn aim(&self, target: usize, address: Option<SocketAddr>) {
        self.shared.state().targets[target] = address;
    }

    pub fn set_flow(&self, flow: Flow) {
        self.shared.flow.send_replace(flow);
    }

    pub fn connections_to(&self, target: usize) -> usize {
        self.pipes().iter().filter(|(to, pipe)| *to == target && !pipe.muted.is_cancelled()).count()
    }

    pub fn cut_all(&self) {
        self.pipes().iter().for_each(|(_, pipe)| pipe.cut.cancel());
    }

    pub fn leave_half_open(&self, one_in: usize) {
        self.pipes().iter().step_by(one_in).for_each(|(_, pipe)| pipe.muted.cancel());
    }

    /// The trap is set at once, and holds until the receiver is dropped.
    pub fn catch_commit(&self) -> oneshot::Receiver<CaughtCommit> {
        let (trap, caught) = oneshot::channel();
        self.shared.state().traps.push(trap);
        caught
    }

    fn pipes(&self) -> Vec<(usize, Arc<Pipe>)> {
        let pipes = &mut self.shared.state().pipes;
        pipes.retain(|(_, pipe)| pipe.strong_count() > 0);
        pipes.iter().filter_map(|(target, pipe)| Some((*target, pipe.upgrade()?))).collect()
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn serve(self: Arc<Self>, mut client: TcpStream) -> Option<()> {
        let (target, mut server) = self.connect().await?;
        client.set_nodelay(true).and(server.set_nodelay(true)).ok()?;
        let pipe = Arc::<Pipe>::default();
        self.state().pipes.push((target, Arc::downgrade(&pipe)));
        let (from_client, to_client) = client.split();
        let (from_server, to_server) = server.split();
        let both_ways = async {
            tokio::join!(
                self.relay(from_client, to_server, &pipe),
                self.relay(from_server, to_client, &pipe)
            )
        };
        // Polled first, so that a caught commit is still written before its pipe is cut.
        tokio::select! {
            biased;
            _ = both_ways => {}
            () = pipe.cut.cancelled() => {}
        }
        Some(())
    }

    /// A target that refuses is passed over, as any proxy does.
    async fn connect(&self) -> Option<(usize, TcpStream)> {
        let targets = {
            let mut state = self.state();
            let mut up: Vec<_> =
                (0..).zip(&state.targets).filter_map(|(at, to)| Some((at, (*to)?))).collect();
            state.turn += 1;
            let first = state.turn.checked_rem(up.len())?;
            up.rotate_left(first);
            up
        };
        for (target, address) in targets {
            let socket = TcpSocket::new_v4().ok()?;
            socket.set_recv_buffer_size(RECEIVE_BUFFER_BYTES).ok()?;
            if let Ok(server) = socket.connect(address).await {
                return Some((target, server));
            }
        }
        None
    }

    async fn relay(&self, mut from: ReadHalf<'_>, mut to: WriteHalf<'_>, pipe: &Arc<Pipe>) {
        let mut buffer = vec![0; 8192];
        let mut flow = self.flow.subscribe();
        loop {
            let read = from.read(&mut buffer).await.unwrap_or(0);
            let passing = flow.wait_for(|flow| *flow != Flow::Held).await.map(|flow| *flow);
            if let Ok(Flow::Slow(delay)) = passing {
                tokio::time::sleep(delay).await;
            }
            match (&buffer[..read], pipe.muted.is_cancelled()) {
                ([], true) => return,
                (_, true) => {}
                ([], false) => return drop(to.shutdown().await),
                (bytes, false) => {
                    self.spring_trap(bytes, pipe).await;
                    if to.write_all(bytes).await.is_err() && !pipe.muted.is_cancelled() {
                        return;
                    }
                }
            }
        }
    }

    fn next_trap(&self) -> Option<oneshot::Sender<CaughtCommit>> {
        let traps = &mut self.state().traps;
        traps.retain(|trap| !trap.is_closed());
        traps.pop()
    }

    async fn spring_trap(&self, bytes: &[u8], pipe: &Arc<Pipe>) {
        let is_commit = bytes.starts_with(b"Q") && bytes.ends_with(b"COMMIT\0");
        if let Some(trap) = is_commit.then(|| self.next_trap()).flatten() {
            let (waiting, released) = oneshot::channel();
            trap.send(CaughtCommit { pipe: pipe.clone(), _waiting: waiting }).ok();
            released.await.ok();
        }
    }
}
