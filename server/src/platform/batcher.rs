//! Gathers the requests of many players, so that a few statements serve them all.

use std::{any::Any, marker::PhantomData, sync::Arc, time::Duration};

use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
    time::{Instant, sleep_until, timeout},
};

use crate::platform::{
    error::{Error, Result},
    node::Node,
    tasks::Tasks,
};

/// In a crowd, a batch begins at most this often unless it is full. A lone request never waits.
const GATHERING_TIME: Duration = Duration::from_millis(20);
/// So that a distant database, or one slow batch, does not hold up the next.
const BATCHES_AT_ONCE: usize = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// A request or an answer. Its type is erased, so that the queue and its task are compiled once.
type Item = Box<dyn Any + Send>;
type Caller = oneshot::Sender<Reply>;
type Serve = Arc<dyn Fn(Vec<Item>) -> BoxFuture<'static, Result<Vec<Item>>> + Send + Sync>;

enum Reply {
    Answer(Item),
    Failure(Error),
    /// One request's data has failed the batch, and must not fail the others.
    TryAlone,
}

/// A request is served by a batch that begins after it was made, so no answer is out of date.
/// Each caller waits for its answer, which bounds the queue.
pub struct Batcher<Request, Answer> {
    queue: Queue,
    types: PhantomData<fn(Request) -> Answer>,
}

struct Queue {
    waiting: mpsc::UnboundedSender<(Item, Caller)>,
    serve: Serve,
}

impl<Request: Clone + Send + 'static, Answer: Send + 'static> Batcher<Request, Answer> {
    /// `serve` gets up to `largest` requests, and answers each, in their order.
    pub fn start<Served: Future<Output = Result<Vec<Answer>>> + Send + 'static>(
        node: &Arc<Node>,
        tasks: &Tasks,
        largest: usize,
        serve: impl Fn(Arc<Node>, Vec<Request>) -> Served + Send + Sync + 'static,
    ) -> Self {
        let node = node.clone();
        Self::serving(tasks, largest, move |requests| serve(node.clone(), requests))
    }

    fn serving<Served: Future<Output = Result<Vec<Answer>>> + Send + 'static>(
        tasks: &Tasks,
        largest: usize,
        serve: impl Fn(Vec<Request>) -> Served + Send + Sync + 'static,
    ) -> Self {
        let erase =
            |answers: Vec<Answer>| answers.into_iter().map(|it| Box::new(it) as Item).collect();
        let serve = move |requests: Vec<Item>| {
            serve(requests.into_iter().map(restore).collect()).map_ok(erase).boxed()
        };
        Self { queue: Queue::start(tasks, largest, Arc::new(serve)), types: PhantomData }
    }

    pub async fn ask(&self, request: Request) -> Result<Answer> {
        self.queue.ask(Box::new(request.clone()), Box::new(request)).await.map(restore)
    }
}

fn restore<T: 'static>(item: Item) -> T {
    *item.downcast().expect("a batcher has one type of request and one of answer")
}

impl Queue {
    fn start(tasks: &Tasks, largest: usize, serve: Serve) -> Self {
        let (waiting, queue) = mpsc::unbounded_channel();
        tasks.spawn(gather_forever(queue, largest, serve.clone()));
        Self { waiting, serve }
    }

    async fn ask(&self, request: Item, copy: Item) -> Result<Item> {
        const NO_ANSWER: Error = Error::Timeout("the database");
        let (caller, reply) = oneshot::channel();
        self.waiting.send((request, caller)).ok();
        match timeout(LONGEST_WAIT, reply).await.ok().and_then(Result::ok).ok_or(NO_ANSWER)? {
            Reply::Answer(answer) => Ok(answer),
            Reply::Failure(error) => Err(error),
            Reply::TryAlone => (self.serve)(vec![copy]).await?.pop().ok_or(NO_ANSWER),
        }
    }
}

async fn gather_forever(
    mut queue: mpsc::UnboundedReceiver<(Item, Caller)>,
    largest: usize,
    serve: Serve,
) {
    let mut serving = JoinSet::new();
    let mut last_began = Instant::now();
    let mut last_size = 0;
    while let Some(first) = queue.recv().await {
        while serving.try_join_next().is_some() {}
        let is_crowded = last_size > 1 || !serving.is_empty();
        if is_crowded && queue.len() < largest {
            sleep_until(last_began + GATHERING_TIME).await;
        }
        if serving.len() == BATCHES_AT_ONCE {
            serving.join_next().await;
        }
        let waiting = [first].into_iter().chain(std::iter::from_fn(|| queue.try_recv().ok()));
        let (requests, callers): (Vec<_>, Vec<_>) =
            waiting.filter(|(_, caller)| !caller.is_closed()).take(largest).unzip();
        last_began = Instant::now();
        last_size = requests.len();
        if !requests.is_empty() {
            serving.spawn(serve(requests).map(|answers| hand_out(answers, callers)).boxed());
        }
    }
}

fn hand_out(answers: Result<Vec<Item>>, callers: Vec<Caller>) {
    match answers {
        Ok(answers) => {
            for (caller, answer) in callers.into_iter().zip(answers) {
                caller.send(Reply::Answer(answer)).ok();
            }
        }
        Err(error) => {
            let should_split = callers.len() > 1 && error.is_caused_by_data();
            for caller in callers {
                let reply =
                    if should_split { Reply::TryAlone } else { Reply::Failure(error.duplicate()) };
                caller.send(reply).ok();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use parking_lot::Mutex;
    use tokio::time::sleep;

    use super::*;

    const ROUND_TRIP: Duration = Duration::from_millis(5);

    const SLOW: u32 = 0;
    const DAMAGED: u32 = 9999;

    /// It doubles numbers, and notes the size of each batch.
    fn doubler(tasks: &Tasks) -> (Batcher<u32, u32>, Arc<Mutex<Vec<usize>>>) {
        let sizes = Arc::new(Mutex::new(Vec::new()));
        let noted = sizes.clone();
        let serve = move |numbers: Vec<u32>| {
            noted.lock().push(numbers.len());
            let double = |number| match number {
                SLOW => Err(Error::Timeout("the database")),
                DAMAGED => Err(Error::unreadable("row", "it is damaged")),
                _ => Ok(number * 2),
            };
            sleep(ROUND_TRIP).map(move |()| numbers.into_iter().map(double).collect())
        };
        (Batcher::serving(tasks, 100, serve), sizes)
    }

    #[tokio::test(start_paused = true)]
    async fn a_lone_caller_never_waits_for_company() {
        let tasks = Tasks::default();
        let (batcher, _) = doubler(&tasks);
        let began = Instant::now();
        for number in 1..=10 {
            assert_eq!(batcher.ask(number).await.unwrap(), number * 2);
        }
        assert_eq!(began.elapsed(), ROUND_TRIP * 10);
    }

    #[tokio::test(start_paused = true)]
    async fn a_stream_of_callers_shares_batches_and_each_gets_its_own_answer() {
        let tasks = Tasks::default();
        let (batcher, sizes) = doubler(&tasks);
        join_all((1..=1000).map(async |number| {
            sleep(Duration::from_millis(number.into())).await;
            assert_eq!(batcher.ask(number).await.unwrap(), number * 2);
        }))
        .await;
        assert_eq!(sizes.lock().len(), 51);
    }

    #[tokio::test(start_paused = true)]
    async fn a_damaged_row_fails_only_the_caller_who_asked_for_it() {
        let tasks = Tasks::default();
        let (batcher, _) = doubler(&tasks);
        let answers = join_all([1, DAMAGED, 3].map(|number| batcher.ask(number))).await;
        assert_eq!(Vec::from_iter(answers.into_iter().map(Result::ok)), [Some(2), None, Some(6)]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_timeout_reaches_only_the_callers_of_its_batch() {
        let tasks = Tasks::default();
        let (batcher, sizes) = doubler(&tasks);
        let answers = join_all((0..250).map(|number| batcher.ask(number))).await;
        assert_eq!(sizes.lock().iter().max(), Some(&100));
        let (failed, served) = answers.split_at(sizes.lock()[0]);
        assert!(failed.iter().all(Result::is_err) && served.iter().all(Result::is_ok));
    }
}
