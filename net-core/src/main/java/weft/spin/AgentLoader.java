package weft.spin;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Has the running JVM load {@link AgentEntry}. A program that neither spins, nor cancels a join, nor simulates never gets here. */
public final class AgentLoader {
    private static @Nullable String refusal;
    private static boolean hintsAreCalls;

    private interface Hooks {
        void install(Instrumentation agent) throws ReflectiveOperationException, UnmodifiableClassException;
    }

    private AgentLoader() {}

    /**
     * Tries once to load the agent.
     *
     * @throws UnsupportedOperationException with the JVM's answer, or the flag that forbids it
     */
    public static synchronized Instrumentation instrumentation() {
        Instrumentation agent = loaded();
        if (agent == null && refusal == null) {
            try {
                refusal = Jvm.load();
            } catch (Exception | LinkageError e) { // A runtime image may lack the modules.
                refusal = e.toString();
            }
            agent = loaded();
        }
        if (agent == null) {
            throw new UnsupportedOperationException(refusal);
        }
        return agent;
    }

    /** Tries once, and returns why the hooks are not in, if they are not. */
    public static Optional<String> ensureSpinHooks() {
        return ensureInstalled(SpinHooks::install);
    }

    /** Likewise. */
    public static Optional<String> ensureJoinHook() {
        return ensureInstalled(JoinHook::install);
    }

    /**
     * Returns whether the hooks are in. The compilers put one instruction in the place of {@code Thread.onSpinWait}, and so drop
     * its hook. For a loop that calls it, this has them stop that, and throws away the code that they have made.
     */
    public static synchronized boolean hookInto(Loop loop) {
        try {
            if (!loop.hintingClasses().isEmpty() && !hintsAreCalls) {
                Jvm.compileHintsAsCalls();
                hintsAreCalls = true;
            }
            if (ensureSpinHooks().isPresent()) {
                return false;
            }
            for (Class<?> loaded : instrumentation().getAllLoadedClasses()) {
                if (loop.hintingClasses().contains(loaded.getName())) {
                    instrumentation().retransformClasses(loaded);
                }
            }
            return true;
        } catch (Exception | LinkageError _) {
            return false; // The loop goes on, and is reported.
        }
    }

    private static synchronized Optional<String> ensureInstalled(Hooks hooks) {
        try {
            hooks.install(instrumentation());
            return Optional.empty();
        } catch (UnsupportedOperationException refused) {
            return Optional.of(String.valueOf(refused.getMessage()));
        } catch (ReflectiveOperationException | UnmodifiableClassException | LinkageError e) {
            return Optional.of(e.toString());
        }
    }

    /** The JVM's copy of the agent's class need not be ours. */
    private static @Nullable Instrumentation loaded() {
        try {
            return (Instrumentation) Class.forName(AgentEntry.class.getName(), true, ClassLoader.getSystemClassLoader())
                    .getMethod("instrumentation")
                    .invoke(null);
        } catch (ReflectiveOperationException _) {
            return null;
        }
    }

    /** A class of its own, so that only this fails to link where the management modules are missing. */
    private static final class Jvm {
        /** Returns the JVM's answer, or the flag that forbids it. */
        static String load() throws IOException, JMException {
            HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            if (flags.getVMOption("EnableDynamicAgentLoading").getValue().equals("false")) {
                return "-XX:-EnableDynamicAgentLoading";
            }
            // This needs no attaching, but whoever forbids that means to keep agents out.
            if (flags.getVMOption("DisableAttachMechanism").getValue().equals("true")) {
                return "-XX:+DisableAttachMechanism";
            }
            Path jar = Files.createTempFile("weft-agent", ".jar");
            jar.toFile().deleteOnExit(); // It joins the class path, and so has to stay.
            writeAgent(jar);
            return String.valueOf(command("jvmtiAgentLoad", jar)).strip();
        }

        static void compileHintsAsCalls() throws IOException, JMException {
            Path directive = Files.createTempFile("weft-directive", ".json");
            try {
                Files.writeString(directive, "{match: \"*.*\", DisableIntrinsic: \"_onSpinWait\"}");
                command("compilerDirectivesAdd", directive);
            } finally {
                Files.delete(directive);
            }
        }

        private static Object command(String name, Path file) throws JMException {
            return ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            name,
                            new Object[] {new String[] {'"' + file.toString() + '"'}},
                            new String[] {String[].class.getName()});
        }

        /** Weft's own jar will not do, since it may be nested in another, or shaded into one. */
        private static void writeAgent(Path jar) throws IOException {
            Class<?> agent = AgentEntry.class;
            Manifest manifest = new Manifest();
            manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
            manifest.getMainAttributes().putValue("Agent-Class", agent.getName());
            manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
            String entry = agent.getName().replace('.', '/') + ".class";
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                    InputStream bytes = Objects.requireNonNull(agent.getResourceAsStream("/" + entry))) {
                out.putNextEntry(new JarEntry(entry));
                bytes.transferTo(out);
            }
        }
    }
}
