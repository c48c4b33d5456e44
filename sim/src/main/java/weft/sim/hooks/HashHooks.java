package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.CALL;
import static weft.sim.rewrite.Hook.Kind.ENTRY;
import static weft.sim.rewrite.Hook.Kind.EXIT;
import static weft.sim.rewrite.Hook.Kind.RESULT;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Chance;
import weft.sim.machine.Machine;
import weft.sim.rewrite.Hook;

/** What the JVM would otherwise decide: the order of hash tables, and when an object is collected. */
public final class HashHooks {
    /** An older thread may be in a hash table already, under its id. */
    private static final long FIRST_NEW_THREAD =
            Thread.ofVirtual().unstarted(() -> {}).threadId();

    private HashHooks() {}

    @Hook(
            kind = CALL,
            at = "java/lang/Object.hashCode",
            notIn = {"java/lang/ref/", "java/lang/Module", "jdk/internal/loader/"})
    public static int hashCodeOf(@Nullable Machine machine, Object object) {
        return machine == null || object instanceof String || object instanceof Number
                ? object.hashCode()
                : machine.hashes().hash(object, false);
    }

    @Hook(kind = CALL, at = "java/lang/System.identityHashCode", notIn = "java/lang/")
    public static int identityHashCode(@Nullable Machine machine, @Nullable Object object) {
        return machine == null || object == null
                ? System.identityHashCode(object)
                : machine.hashes().hash(object, true);
    }

    /** A constant keeps its first code for all runs, so it gets the same one wherever it is first asked. */
    @Hook(kind = CALL, at = "java/lang/System.identityHashCode", in = "java/lang/Enum.hashCode")
    public static int hashCodeOfConstant(@Nullable Machine machine, Object constant) {
        Enum<?> value = (Enum<?>) constant;
        return (int) Chance.mix(
                        value.getDeclaringClass().getName().hashCode(),
                        value.name().hashCode())
                & Integer.MAX_VALUE;
    }

    @Hook(kind = ENTRY, at = "java/lang/VirtualThread.hashCode")
    public static @Nullable Object hashCodeOfThread(@Nullable Machine machine, Thread virtual) {
        return virtual.threadId() > FIRST_NEW_THREAD ? identityHashCode(machine, virtual) : null;
    }

    /** Each JVM draws the order in which {@code Set.of} and {@code Map.of} iterate. */
    @Hook(kind = RESULT, at = "java/util/ImmutableCollections.SALT32L")
    public static long iterationStart(@Nullable Machine machine, long real) {
        return machine != null ? 0 : real;
    }

    @Hook(kind = RESULT, at = "java/util/ImmutableCollections.REVERSE")
    public static boolean iterationDirection(@Nullable Machine machine, boolean real) {
        return machine != null || real;
    }

    /** The JDK's own references free native memory and thread-locals, and no program sees them cleared. */
    @Hook(kind = EXIT, at = "java/lang/ref/Reference.<init>(Ljava/lang/Object;L")
    public static void keepReferent(@Nullable Machine machine, Reference<?> reference, @Nullable Object referent) {
        if (machine != null && !machine.isInitialising() && referent != null && !(reference instanceof SoftReference)) {
            String type = reference.getClass().getName();
            if (type.startsWith("java.lang.ref.")
                    || !(type.startsWith("java.lang.") || type.startsWith("jdk.internal."))) {
                machine.keepAlive(referent);
            }
        }
    }
}
