package weft.agent;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import org.jspecify.annotations.Nullable;
import weft.net.CooperativeSockets;
import weft.spin.JoinHook;
import weft.spin.SpinHooks;

/** Installs the cooperative sockets and the hooks before the program starts. */
public final class Agent {
    private Agent() {}

    public static void premain(@Nullable String options, Instrumentation instrumentation)
            throws ClassNotFoundException, UnmodifiableClassException {
        CooperativeSockets.install();
        SpinHooks.agentmain(options, instrumentation);
        JoinHook.agentmain(options, instrumentation);
    }
}
