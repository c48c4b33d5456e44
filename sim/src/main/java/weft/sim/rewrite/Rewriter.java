package weft.sim.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Carrier;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;

/** Rewrites every class of the JVM that needs it: those that are loaded, and those to come. Thread-safe. */
public final class Rewriter implements ClassFileTransformer {
    /** What the hooks and the rewriting themselves run on. */
    private static final String[] LEFT_ALONE = {
        "weft/sim/machine/",
        "weft/sim/hooks/",
        "weft/sim/rewrite/",
        "weft/sim/plans/",
        "weft/sim/statics/",
        "weft/sim/classes/",
        "java/lang/Simulation",
        "java/lang/Class",
        "java/lang/classfile/",
        "java/lang/constant/",
        "java/lang/invoke/",
        "jdk/internal/classfile/",
        "jdk/internal/constant/",
        "jdk/internal/vm/",
        "sun/instrument/",
        "sun/invoke/"
    };

    private final HookTable hooks;
    private final Function<@Nullable ClassLoader, Isolation> isolation;
    private final Set<String> failures = new ConcurrentSkipListSet<>();
    private volatile OldClocks oldClocks = OldClocks.NONE;

    public Rewriter(List<Class<?>> hookClasses, Function<@Nullable ClassLoader, Isolation> isolation) {
        this.hooks = new HookTable(hookClasses);
        this.isolation = isolation;
    }

    /** Call once in a JVM. */
    public void install(Instrumentation agent) throws ReflectiveOperationException, UnmodifiableClassException {
        Bridge.build(hooks);
        oldClocks = new OldClocks(agent.getAllLoadedClasses());
        // The JVM shows a transformer no class that is loaded while it works. So it works once before it is shown any.
        Set<Class<?>> seen = new HashSet<>();
        List<Class<?>> stale = findStale(agent, seen);
        stale.addAll(findStale(agent, seen));
        agent.addTransformer(this, true);
        stale.addAll(findStale(agent, seen));
        retransform(agent, stale);
    }

    /** The classes that still have real clocks and threads, each with the reason. */
    public Set<String> failures() {
        return failures;
    }

    public OldClocks oldClocks() {
        return oldClocks;
    }

    /** For a class that the JVM does not show to a transformer. */
    public byte[] rewrite(@Nullable ClassLoader loader, byte[] bytes) {
        return prepare(loader, bytes, null, false).result();
    }

    /** Stands for that write in another class than the field's, where the JVM would not allow it for a final field. */
    public void assignThroughHook(CodeBuilder code, FieldInstruction write) {
        MethodRewrite.redirect(code, write, hooks.named("putStatic"));
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (name == null || isLeftAlone(name)) {
            return null;
        }
        Machine machine = Carrier.currentMachine();
        if (machine != null) {
            machine.initialisers().push(name); // Like an initialiser, this happens in one run only.
        }
        try {
            isolation.apply(loader).noteLoaded(name);
            return rewriteIfNeeded(loader, name, bytes, redefined == null || !Internals.isInitialised(redefined));
        } catch (RuntimeException | LinkageError e) {
            noteFailure(name, e);
            return null;
        } finally {
            if (machine != null) {
                machine.initialisers().pop();
            }
        }
    }

    private byte @Nullable [] rewriteIfNeeded(
            @Nullable ClassLoader loader, String name, byte[] bytes, boolean marksInitialiser) {
        ClassRewrite rewrite = prepare(loader, bytes, SwitchPoints.in(loader, name), marksInitialiser);
        try {
            return rewrite.changesAnything() ? rewrite.result() : null;
        } catch (IllegalArgumentException _) { // A generated method has grown too long.
            return prepare(loader, bytes, null, marksInitialiser).result();
        }
    }

    private ClassRewrite prepare(
            @Nullable ClassLoader loader, byte[] bytes, @Nullable SwitchPoints switchPoints, boolean marksInitialiser) {
        return new ClassRewrite(hooks, oldClocks, bytes, isolation.apply(loader), switchPoints, marksInitialiser);
    }

    /** To have the JVM redefine a class costs far more than to read it. */
    private List<Class<?>> findStale(Instrumentation agent, Set<Class<?>> seen) {
        List<Class<?>> stale = new ArrayList<>();
        for (Class<?> type : agent.getAllLoadedClasses()) {
            String name = type.getName().replace('.', '/');
            if (agent.isModifiableClass(type) && !isLeftAlone(name) && seen.add(type)) {
                try (InputStream file = type.getResourceAsStream("/" + name + ".class")) {
                    if (file != null
                            && transform(type.getClassLoader(), name, type, null, file.readAllBytes()) != null) {
                        stale.add(type);
                    }
                } catch (IOException e) {
                    noteFailure(name, e);
                }
            }
        }
        return stale;
    }

    /** One class that the JVM refuses, such as one with a missing dependency, fails its whole batch. */
    private void retransform(Instrumentation agent, List<Class<?>> classes) throws UnmodifiableClassException {
        try {
            agent.retransformClasses(classes.toArray(Class<?>[]::new));
        } catch (LinkageError | InternalError e) {
            if (classes.size() > 1) {
                retransform(agent, classes.subList(0, classes.size() / 2));
                retransform(agent, classes.subList(classes.size() / 2, classes.size()));
            } else if (Internals.isInitialised(classes.getFirst())) { // Or else it cannot run either.
                noteFailure(classes.getFirst().getName(), e);
            }
        }
    }

    private void noteFailure(String className, Throwable why) {
        failures.add("class " + className.replace('/', '.') + ", which could not be rewritten (" + why + ")");
    }

    private static boolean isLeftAlone(String name) {
        return HookTable.startsWithAny(name, LEFT_ALONE);
    }
}
