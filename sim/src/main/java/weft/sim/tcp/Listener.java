package weft.sim.tcp;

import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A listening socket. As on Linux, it takes one connection more than its backlog, and is then silent. */
public final class Listener {
    private final Node node;
    private final Binding binding;
    private final int backlog;
    private final Settings settings;
    private final Runnable onChange;
    private final ArrayDeque<Endpoint> established = new ArrayDeque<>();
    private final ArrayDeque<Endpoint> unanswered = new ArrayDeque<>();
    private boolean closed;

    /** @param onChange is told when {@link #isReady} may have become true */
    public Listener(Node node, Binding binding, int backlog, Settings settings, Runnable onChange) {
        this.node = node;
        this.binding = binding;
        this.backlog = backlog;
        this.settings = settings;
        this.onChange = onChange;
        binding.listening = true;
        node.listeners.add(this);
    }

    public InetSocketAddress address() {
        return binding.address();
    }

    public boolean isReady() {
        return closed || !established.isEmpty();
    }

    public @Nullable Endpoint accept() {
        Endpoint next = established.poll();
        answer();
        return next;
    }

    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        binding.listening = false;
        node.listeners.remove(this);
        binding.release();
        established.forEach(endpoint -> endpoint.close(true));
        established.clear();
        unanswered.forEach(Endpoint::refuse);
        unanswered.clear();
        onChange.run();
    }

    boolean listensAt(InetSocketAddress target) {
        return binding.address().getPort() == target.getPort() && binding.covers(target.getAddress());
    }

    void offer(Endpoint endpoint) {
        unanswered.add(endpoint);
        answer();
    }

    private void answer() {
        while (established.size() <= backlog && !unanswered.isEmpty()) {
            Endpoint endpoint = unanswered.remove();
            if (endpoint.establish(settings.copy(), binding)) {
                established.add(endpoint);
                onChange.run();
            }
        }
    }
}
