package weft.hub;

import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** Weft's main reliance on the JDK's internals: virtual threads with a scheduler of our own. */
public final class VirtualThreads {
    private static volatile @Nullable Constructor<?> builderConstructor;

    private VirtualThreads() {}

    public static Thread.Builder scheduledBy(Executor scheduler) {
        try {
            Constructor<?> constructor = builderConstructor;
            if (constructor == null) {
                constructor = findBuilderConstructor();
                builderConstructor = constructor;
            }
            return (Thread.Builder) constructor.newInstance(scheduler);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new UnsupportedOperationException(
                    "This JVM does not let Weft schedule virtual threads. Use a JDK 25, or start it with"
                            + " --add-opens java.base/java.lang=" + moduleName(),
                    e);
        }
    }

    /**
     * Runs a virtual thread that a tasklet started. It has inherited the tasklet's scheduler, but may outlive the hub,
     * as the JDK's own I/O pollers do.
     */
    static void runStray(Runnable continuation) {
        Strays.POOL.execute(continuation);
    }

    private static Constructor<?> findBuilderConstructor() throws ReflectiveOperationException {
        Class<?> builder = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder");
        Constructor<?> constructor = builder.getDeclaredConstructor(Executor.class);
        return constructor.trySetAccessible() ? constructor : JdkAccess.open(constructor);
    }

    private static String moduleName() {
        Module module = VirtualThreads.class.getModule();
        return module.isNamed() ? module.getName() : "ALL-UNNAMED";
    }

    private static final class Strays {
        static final ForkJoinPool POOL = new ForkJoinPool(
                Runtime.getRuntime().availableProcessors(),
                ForkJoinPool.defaultForkJoinWorkerThreadFactory,
                null,
                /* asyncMode= */ true);
    }
}
