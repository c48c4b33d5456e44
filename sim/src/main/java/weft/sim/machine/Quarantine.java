package weft.sim.machine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The real threads that work for simulations, such as those that static initialisers start, and their descendants. They are kept from
 * the network. Thread-safe.
 *
 * <p>Where each host has its own copy of the class's fields, such a thread serves only code outside. So it does not start, and is
 * not freed, until that uses the class.
 */
public final class Quarantine {
    /** Each with the reason, for messages. */
    @GuardedBy("Quarantine.class")
    private static final Map<Thread, String> SEALED = new WeakHashMap<>();

    private static final Map<String, List<Thread>> UNSTARTED = new ConcurrentHashMap<>();

    private static volatile boolean anySealed;

    private Quarantine() {}

    /** The reason to seal a thread of that class's initialiser. */
    public static String startedBy(String initialiser) {
        return "the static initialiser of " + initialiser + " started this thread in a simulation";
    }

    public static synchronized void seal(Thread thread, String reason) {
        SEALED.put(thread, reason);
        anySealed = true;
    }

    public static void startSealed(Thread thread, String reason) {
        seal(thread, reason);
        Shells.startForReal(thread);
    }

    public static synchronized void holdBack(Thread thread, String initialiser) {
        seal(thread, startedBy(initialiser));
        UNSTARTED.computeIfAbsent(initialiser, _ -> new ArrayList<>()).add(thread);
    }

    /** Null if it is not. */
    public static @Nullable String whyCallerIsSealed() {
        if (!anySealed) {
            return null;
        }
        synchronized (Quarantine.class) {
            return SEALED.get(Thread.currentThread());
        }
    }

    /** For an initialiser that waits, perhaps for its own threads. They stay sealed. */
    public static synchronized void startThreadsOf(String initialiser) {
        List<Thread> threads = UNSTARTED.get(initialiser);
        if (threads != null) {
            threads.forEach(Shells::startForReal);
            threads.clear();
        }
    }

    /** For code outside that uses the class. */
    public static void free(Class<?> type) {
        if (anySealed && UNSTARTED.containsKey(type.getName()) && whyCallerIsSealed() == null) {
            synchronized (Quarantine.class) {
                SEALED.values().removeIf(startedBy(type.getName())::equals);
                startThreadsOf(type.getName());
                UNSTARTED.remove(type.getName());
            }
        }
    }
}
