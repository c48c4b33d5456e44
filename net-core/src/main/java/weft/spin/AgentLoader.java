package weft.spin;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.management.JMException;
import javax.management.ObjectName;

/** Has the running JVM load {@link SpinHooks} or {@link JoinHook} as an agent. A program that needs neither never gets here. */
public final class AgentLoader {
    private static final Map<Class<?>, String> REFUSALS = new HashMap<>();

    private static boolean hintsAreCalls;

    private AgentLoader() {}

    /** Tries once, and returns why the hooks are not in, if they are not. */
    public static Optional<String> ensureSpinHooks() {
        return ensureLoaded(SpinHooks.class, SpinHooks.INSTALLED);
    }

    /** Likewise. */
    public static Optional<String> ensureJoinHook() {
        return ensureLoaded(JoinHook.class, JoinHook.INSTALLED);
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
            for (String className : loop.hintingClasses()) {
                // The JVM has loaded the agent's copy of the class, which need not be ours.
                Class.forName(SpinHooks.class.getName(), true, ClassLoader.getSystemClassLoader())
                        .getMethod("deoptimise", String.class)
                        .invoke(null, className);
            }
            return true;
        } catch (Exception | LinkageError _) {
            return false; // The loop goes on, and is reported.
        }
    }

    private static synchronized Optional<String> ensureLoaded(Class<?> agent, String installedProperty) {
        if (!REFUSALS.containsKey(agent) && !Boolean.getBoolean(installedProperty)) {
            try {
                String answer = Jvm.load(agent);
                if (!Boolean.getBoolean(installedProperty)) {
                    REFUSALS.put(agent, answer);
                }
            } catch (Exception | LinkageError e) { // A runtime image may lack the modules.
                REFUSALS.put(agent, e.toString());
            }
        }
        return Optional.ofNullable(REFUSALS.get(agent));
    }

    /** A class of its own, so that only this fails to link where the management modules are missing. */
    private static final class Jvm {
        /** Returns the JVM's answer, or the flag that forbids it. */
        static String load(Class<?> agent) throws IOException, JMException {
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
            writeAgent(agent, jar);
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
        private static void writeAgent(Class<?> agent, Path jar) throws IOException {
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
