package weft.sim.tcp;

import java.nio.ByteBuffer;

/** What one end of a connection sends the other. */
sealed interface Packet {
    /** Each has the words that the trace shows. */
    enum Control implements Packet {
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

    /** With {@code apart}, it must not arrive together with the packet before. */
    record Data(ByteBuffer bytes, boolean apart) implements Packet {}
}
