package weft.sim.tcp;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import weft.sim.trace.Trace;

/** What one end of a connection sends the other. */
sealed interface Packet {
    /** What the trace shows when it arrives. Null for any but the last part of a write. */
    Trace.@Nullable Message message();

    /** Each has the words that the trace shows. */
    enum Control {
        SYN("connects"),
        SYN_ACK("accepts"),
        REFUSAL("refuses"),
        FIN("closes"),
        RESET("resets");

        final String words;

        Control(String words) {
            this.words = words;
        }
    }

    record Signal(Control control, Trace.Message message) implements Packet {}

    /** With {@code apart}, it must not arrive together with the packet before. */
    record Data(ByteBuffer bytes, boolean apart, Trace.@Nullable Message message) implements Packet {}
}
