package weft.sim.hooks;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weft.sandbox.Sandbox;
import weft.sim.machine.Carrier;
import weft.sim.machine.Chance;
import weft.sim.machine.Contention;
import weft.sim.machine.IdentityHashes;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.machine.Quarantine;
import weft.sim.machine.Shells;
import weft.sim.machine.Strand;
import weft.sim.plans.Plans;
import weft.sim.rewrite.Rewriter;
import weft.spin.AgentLoader;

/** Installs the hooks, once in a JVM. */
public final class Hooks {
    /** What a hook on a method without a result returns, to stand in for the method. */
    static final Object DONE = new Object();

    private static final List<Class<?>> ALL = List.of(
            TimeHooks.class,
            ThreadHooks.class,
            PoolHooks.class,
            WaitHooks.class,
            ChanceHooks.class,
            HashHooks.class,
            NetworkHooks.class,
            SealHooks.class,
            ProcessHooks.class,
            ManagementHooks.class,
            StaticHooks.class);

    private static final Rewriter REWRITER = new Rewriter(ALL, Plans::isolationIn);

    private static boolean installed;

    private Hooks() {}

    public static synchronized void install() {
        if (installed) {
            return;
        }
        Instrumentation agent;
        try {
            agent = AgentLoader.instrumentation();
        } catch (UnsupportedOperationException refusal) {
            throw new UnsupportedOperationException(
                    "A simulation needs Weft's agent, and the JVM does not let Weft load"
                            + " it (" + refusal.getMessage() + "). Start the JVM with -javaagent: and the path of"
                            + " weft-net-core's jar");
        }
        // A hook that had to load a class would be called again by the class loader. CompletableFuture keeps the first
        // common pool it sees.
        ALL.forEach(type -> Internals.type(type.getName()));
        List.of(
                        Machine.class,
                        Strand.class,
                        Shells.class,
                        IdentityHashes.class,
                        Contention.class,
                        Quarantine.class,
                        Chance.class,
                        CompletableFuture.class)
                .forEach(type -> Internals.type(type.getName()));
        FastThrow.turnOff();
        Sandbox.findBy(Hooks::callersSandbox);
        try {
            AgentLoader.ensureJoinHook();
            REWRITER.install(agent);
        } catch (ReflectiveOperationException | UnmodifiableClassException | LinkageError e) {
            throw new UnsupportedOperationException(
                    "This JVM cannot run a simulation. Use a JDK 25, and one copy of weft-sim", e);
        }
        installed = true;
    }

    /** The classes that have no hooks though they need some, each with the reason. */
    public static Set<String> failures() {
        return REWRITER.failures();
    }

    /** Whether a class with such a name is on the caller's stack. */
    static boolean isCalledFrom(Predicate<String> className) {
        return StackWalker.getInstance().walk(frames -> frames.anyMatch(frame -> className.test(frame.getClassName())));
    }

    static Rewriter rewriter() {
        return REWRITER;
    }

    private static @Nullable Sandbox callersSandbox() {
        Machine machine = Carrier.currentMachine();
        return machine == null ? null : machine.owner();
    }
}
