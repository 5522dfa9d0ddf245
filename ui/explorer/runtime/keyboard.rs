//! Keys and signals, read on a thread of their own. It ends the program if the loop does not answer Ctrl-C or a signal.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use crossterm::event::{EventStream, KeyCode, KeyModifiers};
use futures_util::{Stream, StreamExt};
use symwalk::os::signals::{Signal, Signals};
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::decoder::Decoder;
use super::terminal;
use crate::explorer::input::Input;

/// How long the loop has to take Ctrl-C or a signal to end.
const GRACE: Duration = Duration::from_secs(1);
/// How long restoring the terminal may take after that. The loop may be stuck in a write to it.
const RESTORING: Duration = Duration::from_millis(200);

enum Order {
    /// Leave the terminal to another program, and then drop this.
    Pause(std::sync::mpsc::Sender<()>),
    Resume,
}

/// Dropping it ends the thread.
pub struct Keyboard {
    orders: Option<mpsc::UnboundedSender<Order>>,
    thread: Option<JoinHandle<()>>,
}

struct Reader {
    signals: Signals,
    orders: mpsc::UnboundedReceiver<Order>,
    inputs: mpsc::UnboundedSender<Input>,
    /// How many inputs the loop has taken.
    taken: Arc<AtomicU64>,
}

impl Keyboard {
    /// Signals are caught from now on. Keys are read after [`Keyboard::resume`].
    pub fn start() -> io::Result<(Self, impl Stream<Item = Input> + Unpin)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let entered = runtime.enter();
        let signals = Signals::listen(Signal::ENDING.into_iter().chain([Signal::CONTINUE]))?;
        drop(entered);
        let ((order, orders), (inputs, mut inbox)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let taken = Arc::<AtomicU64>::default();
        let reader = Reader { signals, orders, inputs, taken: taken.clone() };
        let thread =
            std::thread::Builder::new().name("keyboard".into()).spawn(move || runtime.block_on(reader.run()))?;
        let stream = futures_util::stream::poll_fn(move |cx| inbox.poll_recv(cx));
        let counted = stream.inspect(move |_| _ = taken.fetch_add(1, Ordering::Relaxed));
        Ok((Self { orders: Some(order), thread: Some(thread) }, counted))
    }

    /// Returns once no more keys are read.
    pub fn pause(&self) {
        let (receipt, done) = std::sync::mpsc::channel();
        self.order(Order::Pause(receipt));
        done.recv().ok();
    }

    pub fn resume(&self) {
        self.order(Order::Resume);
    }

    fn order(&self, order: Order) {
        self.orders.iter().zip([order]).for_each(|(orders, order)| drop(orders.send(order)));
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.orders = None;
        self.thread.take().map(JoinHandle::join);
    }
}

impl Reader {
    async fn run(mut self) {
        let (mut keys, mut decoder, mut sent) = (None::<EventStream>, Decoder::default(), 0);
        // When the program must end, unless the loop has taken that many inputs.
        let mut ultimatum: Option<(Instant, u64, Signal)> = None;
        let mut is_lent = false;
        loop {
            let next_key = async { keys.as_mut()?.next().await };
            let input = tokio::select! {
                biased;
                order = self.orders.recv() => {
                    match order {
                        Some(Order::Pause(_receipt)) => (keys, is_lent) = (None, true),
                        Some(Order::Resume) => {
                            if std::mem::take(&mut is_lent) { self.signals.forget_keys().ok(); }
                            keys = Some(EventStream::new());
                        }
                        None => return,
                    }
                    continue;
                }
                signal = self.signals.next() => Some(Input::Signal(signal)).filter(|_| !(is_lent && signal.comes_from_a_key())),
                () = tokio::time::sleep_until(ultimatum.map_or_else(Instant::now, |it| it.0)), if ultimatum.is_some() => {
                    let ignored = ultimatum.take().filter(|(_, number, _)| self.taken.load(Ordering::Relaxed) < *number);
                    ignored.into_iter().for_each(|(_, _, signal)| end_now(signal));
                    continue;
                }
                Some(event) = next_key => match event {
                    Ok(event) => decoder.decode(event),
                    Err(_) => {
                        keys = None;
                        Some(Input::Signal(Signal::HANG_UP))
                    }
                },
            };
            let Some(input) = input else { continue };
            sent += 1;
            ultimatum = ultimatum.or(asks_to_end(&input).map(|signal| (Instant::now() + GRACE, sent, signal)));
            self.inputs.send(input).ok();
        }
    }
}

fn asks_to_end(input: &Input) -> Option<Signal> {
    match input {
        Input::Signal(signal) => Signal::ENDING.contains(signal).then_some(*signal),
        Input::Key(key) => {
            ((key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL)).then_some(Signal::INTERRUPT)
        }
        _ => None,
    }
}

/// Servers end with the program, as they do after a crash.
fn end_now(signal: Signal) {
    let (done, restored) = std::sync::mpsc::channel::<()>();
    std::thread::spawn(move || {
        terminal::restore();
        drop(done);
    });
    restored.recv_timeout(RESTORING).ok();
    std::process::exit(signal.code().into());
}
