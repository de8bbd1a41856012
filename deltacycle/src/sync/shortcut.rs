//! The usual await on a line, inlined and without the rarer steps of the kernel's general protocol.

use std::rc::Rc;
use std::task::{Context, Poll};

use super::origin::Origin;
use crate::kernel::block::{Block, Enlisted};
use crate::kernel::context;
use crate::kernel::state::Core;
use crate::kernel::waiter::Wait;

/// A `Block` that needs its kernel only to check that it is the right one.
pub(super) trait Shortcut: Block + Sized {
    fn origin(&self) -> &Origin;

    /// `try_now`, without that check.
    fn pass(&mut self) -> Option<Self::Output>;

    /// What `enlist` does.
    fn line_up(&mut self, wait: &Rc<Wait>);

    /// Does what `Enlisted::poll` does, and leaves to that whatever is out of the ordinary.
    #[inline(always)]
    fn poll(&mut self, enlisted: &mut Enlisted, cx: &Context<'_>) -> Poll<Self::Output> {
        let is_plain = |core: &Core| self.origin().belongs_to(core) && core.try_count_await();
        if enlisted.is_idle() && context::peek(is_plain) == Some(true) {
            if let Some(output) = self.pass() {
                return Poll::Ready(output);
            }
            if let Some(wait) = context::peek(|core| core.try_plain_wait(self.site(), cx.waker())).flatten() {
                self.line_up(&wait);
                enlisted.hold(wait);
                return Poll::Pending;
            }
        }
        enlisted.poll(self, cx)
    }
}
