package weft.sim.tcp;

import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ports that one host's sockets are bound to, in one protocol. */
final class Ports {
    private static final int FIRST_EPHEMERAL = 32_768;
    private static final int EPHEMERAL = 65_536 - FIRST_EPHEMERAL;

    private final Map<Integer, List<Binding>> bound = new HashMap<>();
    private int given;

    Binding bind(Node node, InetSocketAddress wanted, Settings settings) throws BindException {
        int port = wanted.getPort() == 0 ? freePort() : wanted.getPort();
        List<Binding> others = bound.computeIfAbsent(port, _ -> new ArrayList<>(1));
        Binding binding = new Binding(node, this, new InetSocketAddress(wanted.getAddress(), port), settings);
        if (others.stream().anyMatch(binding::clashesWith)) {
            throw new BindException("Address already in use");
        }
        others.add(binding);
        return binding;
    }

    void release(Binding binding) {
        bound.computeIfPresent(
                binding.address().getPort(), (_, all) -> all.remove(binding) && all.isEmpty() ? null : all);
    }

    void releaseAll() {
        bound.clear();
    }

    private int freePort() throws BindException {
        for (int tries = 0; tries < EPHEMERAL; tries++) {
            int port = FIRST_EPHEMERAL + Math.floorMod(given++, EPHEMERAL);
            if (!bound.containsKey(port)) {
                return port;
            }
        }
        throw new BindException("Cannot assign requested address");
    }
}
