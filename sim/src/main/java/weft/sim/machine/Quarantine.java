package weft.sim.machine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The real threads that static initialisers start in simulations, and their descendants. They are kept from the network. Thread-safe.
 *
 * <p>Where each host has its own copy of the class's fields, such a thread serves only code outside. So it does not start, and is
 * not freed, until that uses the class.
 */
public final class Quarantine {
    private static final MethodHandle START = Internals.method("java.lang.Thread", "start0");

    /** Each with the name of the class whose initialiser started it. */
    @GuardedBy("Quarantine.class")
    private static final Map<Thread, String> SEALED = new WeakHashMap<>();

    private static final Map<String, List<Thread>> UNSTARTED = new ConcurrentHashMap<>();

    private static volatile boolean anySealed;

    private Quarantine() {}

    /** Starts a platform thread for real. */
    public static void start(Thread thread) {
        Internals.call(() -> START.invoke(thread));
    }

    public static synchronized void seal(Thread thread, String initialiser) {
        SEALED.put(thread, initialiser);
        anySealed = true;
    }

    public static synchronized void holdBack(Thread thread, String initialiser) {
        seal(thread, initialiser);
        UNSTARTED.computeIfAbsent(initialiser, _ -> new ArrayList<>()).add(thread);
    }

    /** The class whose initialiser started the caller, if that is sealed. */
    public static @Nullable String originOfCaller() {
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
            threads.forEach(Quarantine::start);
            threads.clear();
        }
    }

    /** For code outside that uses the class. */
    public static void free(Class<?> type) {
        if (anySealed && UNSTARTED.containsKey(type.getName()) && originOfCaller() == null) {
            synchronized (Quarantine.class) {
                SEALED.values().removeIf(type.getName()::equals);
                startThreadsOf(type.getName());
                UNSTARTED.remove(type.getName());
            }
        }
    }
}
