package weft.http.connect;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weft.http.wire.Exchange;
import weft.http.wire.JettyOnHub;

/**
 * Frees the slots of responses that nobody reads. Whoever is to read one may be waiting for a slot itself, and code that was
 * written for the JDK's clients may look at a status and never close the response.
 */
public final class UnattendedExchanges {
    private static final long NANOS_BETWEEN_SWEEPS = 250_000_000;
    private static final int SWEEPS_IF_LEFT_OPEN = 1;
    private static final int SWEEPS_OTHERWISE = 12;
    private static final int SWEEPS_IF_DISCARDING = 4;

    private static final class Watch {
        final Runnable action;
        final int patience;
        int sweepsUnattended;

        Watch(Runnable action, int patience) {
            this.action = action;
            this.patience = patience;
        }
    }

    private final JettyOnHub jetty;
    private final Map<Exchange, Watch> watches = new LinkedHashMap<>();
    private boolean sweepDue;

    public UnattendedExchanges(JettyOnHub jetty) {
        this.jetty = jetty;
    }

    /** Call after a move to another hub, since the sweep timer stayed on the old one. */
    public void resume() {
        sweepDue = false;
        sweepLater();
    }

    void watch(Exchange exchange, Runnable slotRelease, boolean mayBeLeftOpen) {
        watches.put(exchange, new Watch(slotRelease, mayBeLeftOpen ? SWEEPS_IF_LEFT_OPEN : SWEEPS_OTHERWISE));
        sweepLater();
    }

    /** For a closed response whose rest is being read. Unlike a timer of its own, this survives a move to another hub. */
    void watchDiscarding(Exchange exchange, Runnable giveUp) {
        watches.put(exchange, new Watch(giveUp, SWEEPS_IF_DISCARDING));
        sweepLater();
    }

    void forget(Exchange exchange) {
        if (!watches.isEmpty()) {
            watches.remove(exchange);
        }
    }

    private void sweepLater() {
        if (!sweepDue && !watches.isEmpty()) {
            sweepDue = true;
            jetty.schedule(this::sweep, NANOS_BETWEEN_SWEEPS);
        }
    }

    private void sweep() {
        watches.forEach((exchange, watch) ->
                watch.sweepsUnattended = exchange.wasUsedSinceLastSweep() ? 0 : watch.sweepsUnattended + 1);
        List<Watch> due = watches.values().stream()
                .filter(watch -> watch.sweepsUnattended == watch.patience)
                .toList();
        watches.values().removeIf(watch -> watch.sweepsUnattended == watch.patience);
        resume();
        due.forEach(watch -> watch.action.run()); // Last, since it may switch.
    }
}
