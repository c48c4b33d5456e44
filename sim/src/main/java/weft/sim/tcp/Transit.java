package weft.sim.tcp;

import weft.sim.trace.Trace;

/** Data that one host has just sent another, and that a fault can still catch. */
public record Transit(Node from, Node to, Trace.Message message, boolean isDatagram, Carriage carriage) {
    /** On a connection, each of these goes for all that is sent in that direction. */
    public interface Carriage {
        /** Keeps it from arriving until a {@link #release}. */
        void hold();

        void release();

        /** Loses it. A connection is reset. */
        void lose();
    }
}
