package weft.spin;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Weft's one agent, which only keeps what the JVM hands it. The JVM may load it apart from the rest, so it uses no other class of Weft's. */
public final class AgentEntry {
    private static volatile @Nullable Instrumentation given;

    private AgentEntry() {}

    public static void agentmain(@Nullable String options, Instrumentation instrumentation) {
        given = instrumentation;
    }

    public static @Nullable Instrumentation instrumentation() {
        return given;
    }
}
