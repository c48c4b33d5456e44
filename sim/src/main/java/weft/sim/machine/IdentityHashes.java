package weft.sim.machine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import weft.hub.Outcome;

/**
 * Makes identity hash codes repeat, since they order a HashSet. HotSpot draws them from a generator in the carrier's native thread,
 * which this sets before each draw. An object's code follows from its class, the time, and how many of that class got one at this time.
 */
public final class IdentityHashes {
    private static final MethodHandle GET_INT = Internals.unsafe("getInt", long.class);
    private static final MethodHandle PUT_LONG = Internals.unsafe("putLong", long.class, long.class);
    private static final VarHandle NATIVE_THREAD = Internals.field("java.lang.Thread", "eetop");
    private static final int BYTES_SEARCHED = 1280;
    private static final int CODES_FOR_PROOF = 3;
    private static final int NOT_FOUND = -1;

    /**
     * A lambda that captures nothing is one object for all runs, so its code follows from the method that it calls, and not from
     * the run that first asks. The list is empty for one that captures.
     */
    private static final ClassValue<List<String>> CALLS_OF_SHARED_LAMBDA = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> lambda) {
            return lambda.getDeclaredFields().length == 0 ? Internals.methodsCalledBy(lambda) : List.of();
        }
    };

    /** Where the generator's four ints lie in a native thread. The first holds the last code. */
    private static final int OFFSET = findGenerator();

    private final Machine machine;
    private final Map<String, Count> countsByClass = new HashMap<>();
    private long generator;

    IdentityHashes(Machine machine) {
        this.machine = machine;
        countsByClass.put("", new Count()); // Loads the class, which takes hash codes too.
    }

    /** Takes the object's hash code: its identity's, or its own, which may draw on its parts'. */
    public int hash(Object object, boolean byIdentity) {
        if (generator == 0) {
            return codeOf(object, byIdentity);
        }
        if (object instanceof Class<?> type) {
            set(Chance.mix(stableName(type).hashCode(), -1));
            return type.hashCode();
        }
        String kind = stableName(object.getClass());
        List<String> calls = object.getClass().isHidden() ? CALLS_OF_SHARED_LAMBDA.get(object.getClass()) : List.of();
        if (!calls.isEmpty()) {
            set(Chance.mix(String.join(kind, calls).hashCode(), -2));
            return codeOf(object, byIdentity);
        }
        kind = machine.isInitialising() ? kind.concat(machine.initialisers().getFirst()) : kind;
        Count count = countsByClass.get(kind);
        if (count == null) { // To link a lambda would take hash codes.
            count = new Count();
            countsByClass.put(kind, count);
        }
        if (count.instant != machine.elapsedNanos()) {
            count.instant = machine.elapsedNanos();
            count.codes = 0;
        }
        long state = Chance.mix(kind.hashCode() + count.instant * Integer.MAX_VALUE, count.codes);
        set(state);
        int code = codeOf(object, byIdentity);
        count.codes += readInt(generator) == (int) state ? 0 : 1;
        return code;
    }

    /** For the carrier, before all else. */
    void begin() {
        if (OFFSET != NOT_FOUND) {
            generator = nativeThread() + OFFSET;
        } else if (Stream.generate(Object::new)
                        .limit(2)
                        .map(Object::hashCode)
                        .distinct()
                        .count()
                > 1) {
            machine.owner()
                    .escaped("identity hash codes, which this JVM does not let Weft tame."
                            + " Start it with -XX:+UnlockExperimentalVMOptions -XX:hashCode=2");
        }
    }

    /** For the codes that the JVM draws by itself, as in {@code Object.toString}. */
    void startTurn() {
        if (generator != 0) {
            set(Chance.mix(machine.elapsedNanos(), machine.turns()));
        }
    }

    private static int codeOf(Object object, boolean byIdentity) {
        return byIdentity ? System.identityHashCode(object) : object.hashCode();
    }

    /** A lambda's name holds an address. */
    private static String stableName(Class<?> type) {
        return (type.isHidden() ? type.getNestHost() : type).getName();
    }

    private void set(long state) {
        write(generator, state);
        write(generator + Long.BYTES, ~state);
    }

    /** A place is the generator's only if it holds several new codes in a row, all different. */
    private static int findGenerator() {
        long thread = nativeThread();
        for (int offset = 0; offset < BYTES_SEARCHED; offset += Integer.BYTES) {
            Set<Integer> codes = new HashSet<>();
            int code;
            do {
                code = new Object().hashCode();
            } while (code == (readInt(thread + offset) & Integer.MAX_VALUE)
                    && codes.add(code)
                    && codes.size() < CODES_FOR_PROOF);
            if (codes.size() == CODES_FOR_PROOF) {
                write(thread + offset, System.nanoTime()); // Links the handle, which takes hash codes.
                return offset;
            }
        }
        return NOT_FOUND;
    }

    private static long nativeThread() {
        return (long) NATIVE_THREAD.get(Carrier.current());
    }

    private static int readInt(long address) {
        try {
            return (int) GET_INT.invokeExact(address);
        } catch (Throwable e) {
            throw Outcome.rethrow(e);
        }
    }

    private static void write(long address, long value) {
        try {
            PUT_LONG.invokeExact(address, value);
        } catch (Throwable e) {
            throw Outcome.rethrow(e);
        }
    }

    /** How many objects of one class have got a code at one time. */
    static final class Count {
        long instant;
        int codes;
    }
}
