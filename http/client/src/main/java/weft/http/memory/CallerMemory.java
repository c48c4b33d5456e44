package weft.http.memory;

import weft.http.memory.MemoryBudget.Account;
import weft.http.memory.MemoryBudget.Reservation;

/**
 * The memory of one caller's fetches: a single call, or one item of a list. A fetch that is made inside a body handler
 * shares the outer one's, since it could otherwise wait for memory that only its own end would free.
 */
public final class CallerMemory {
    private final Reservation reservation;
    private int lastBody;

    public CallerMemory(Account account) {
        this.reservation = account.open();
    }

    public Reservation reservation() {
        return reservation;
    }

    public void noteBody(int bytes) {
        lastBody = bytes;
    }

    /** For an item whose work has ended, and whose result may have to wait for the loop. */
    public void holdLastBody() {
        reservation.admit(lastBody);
    }

    public void releaseLastBody() {
        reservation.close();
    }
}
