package weft.hub;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One thing that can end a wait: a place in a channel's queue, a timer, a socket. A fiber waits on a chain of
 * clauses, and the first to fire unlinks them all. {@link #toString} completes "waits on ...".
 */
public abstract class Clause extends Ring.Node {
    @Nullable
    Fiber waiter;

    @Nullable
    Clause sibling;

    /** Makes this clause known to whatever will fire it. Must not switch. */
    protected abstract void link(Hub hub);

    protected abstract void unlink();

    /** Whether something outside the hub can fire this clause, in which case its wait is no deadlock. */
    protected boolean isExternal() {
        return false;
    }

    /** Puts {@code others} behind this clause, and returns the chain. */
    public final Clause or(@Nullable Clause others) {
        sibling = others;
        return this;
    }

    /** Ends the wait, if it still lasts, and queues its fiber at the back. */
    public final void fire() {
        if (waiter != null) {
            waiter.wake(this, false);
        }
    }

    /** Like {@link #fire}, but the fiber runs next. */
    public final void fireFirst() {
        if (waiter != null) {
            waiter.wake(this, true);
        }
    }

    final boolean anyIsExternal() {
        for (Clause clause = this; clause != null; clause = clause.sibling) {
            if (clause.isExternal()) {
                return true;
            }
        }
        return false;
    }

    final String describeAll() {
        StringJoiner text = new StringJoiner(" or ");
        for (Clause clause = this; clause != null; clause = clause.sibling) {
            text.add(clause.toString());
        }
        return text.toString();
    }

    @Override
    public abstract String toString();
}
