package weft.http.engine;

import java.io.IOException;
import java.io.InputStream;
import weft.http.call.Caller;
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

    /** That of the work which is calling, or else a new one in that account. */
    public static CallerMemory of(Caller caller, Account account) {
        return caller.sharedMemory() instanceof CallerMemory shared ? shared : new CallerMemory(account);
    }

    public Reservation reservation() {
        return reservation;
    }

    public byte[] readWhole(InputStream body, long declaredLength) throws IOException {
        byte[] bytes = WholeBody.read(body, declaredLength, reservation);
        lastBody = bytes.length;
        return bytes;
    }

    /** For an item whose work has ended, and whose result may have to wait for the loop. */
    void holdLastBody() {
        reservation.admit(lastBody);
    }

    void releaseLastBody() {
        reservation.close();
    }
}
