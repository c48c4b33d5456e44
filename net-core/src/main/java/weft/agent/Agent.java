package weft.agent;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;
import weft.net.CooperativeSockets;
import weft.spin.AgentEntry;
import weft.spin.AgentLoader;

/** Installs the cooperative sockets and the hooks before the program starts. */
public final class Agent {
    private Agent() {}

    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        CooperativeSockets.install();
        AgentEntry.agentmain(options, instrumentation);
        AgentLoader.ensureSpinHooks().or(AgentLoader::ensureJoinHook).ifPresent(why -> {
            throw new IllegalStateException("Cannot install Weft's hooks: " + why);
        });
    }
}
