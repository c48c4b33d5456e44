package weft.sim.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers a resolver that speaks DNS itself, as Netty's does, at whichever address it asks (RFC 1035).
 *
 * <p>The machine decides what else is asked: names in its search domains, and IPv6 addresses. So only a query for a host's
 * IPv4 address takes time, draws from the seed, or shows in the trace.
 */
final class NameServer {
    static final int PORT = 53;

    private static final int HEADER_SIZE = 12;
    private static final int LONGEST_LABEL = 63;
    private static final int RECORD_SIZE = 16;
    private static final int RESPONSE_AND_OPCODE = 0xF800;
    private static final int RECURSION_DESIRED = 0x0100;
    /** With authority, so that a resolver does not go on to the machine's next server. */
    private static final int FINAL_RESPONSE = 0x8480;

    private static final int NO_SUCH_NAME = 3;
    private static final short TYPE_A = 1;
    private static final short CLASS_INTERNET = 1;
    private static final short NAME_OF_THE_QUESTION = (short) (0xC000 | HEADER_SIZE);

    /** @param size of the header and the question */
    private record Question(String name, int type, int size) {}

    private NameServer() {}

    /** Returns false if that is no query. */
    static boolean answer(Network network, Node asker, byte[] query, Consumer<byte[]> reply) {
        Question question = parse(query);
        if (question == null) {
            return false;
        }
        Node node = network.named(question.name);
        if (node != null && question.type == TYPE_A) {
            node.lookups++;
            network.timers.schedule(network.drawLatency(asker, asker) + node.extraLookupNanos, () -> {
                network.trace.lookup(asker.name(), Names.outcome(node.name(), !node.lookupsFail));
                reply.accept(response(query, question, addressOf(node)));
            });
        } else {
            reply.accept(
                    response(query, question, Names.isLocalhost(question.name) ? Names.loopback() : addressOf(node)));
        }
        return true;
    }

    private static byte @Nullable [] addressOf(@Nullable Node node) {
        return node == null || node.lookupsFail ? null : node.address().getAddress();
    }

    private static @Nullable Question parse(byte[] bytes) {
        ByteBuffer query = ByteBuffer.wrap(bytes);
        if (query.limit() <= HEADER_SIZE || (query.getShort(2) & RESPONSE_AND_OPCODE) != 0 || query.getShort(4) != 1) {
            return null;
        }
        StringJoiner name = new StringJoiner(".");
        query.position(HEADER_SIZE);
        for (int length = query.get(); length != 0; length = query.get()) {
            if (length < 0 || length > LONGEST_LABEL || length >= query.remaining()) {
                return null;
            }
            name.add(new String(bytes, query.position(), length, US_ASCII));
            query.position(query.position() + length);
        }
        return query.remaining() < 4 ? null : new Question(name.toString(), query.getShort(), query.position() + 2);
    }

    private static byte[] response(byte[] query, Question question, byte @Nullable [] address) {
        ByteBuffer response = ByteBuffer.allocate(question.size + RECORD_SIZE).put(query, 0, question.size);
        int flags = FINAL_RESPONSE | (response.getShort(2) & RECURSION_DESIRED) | (address == null ? NO_SUCH_NAME : 0);
        response.putShort(2, (short) flags).putShort(6, (short) 0).putInt(8, 0);
        if (address != null && address.length == 4 && question.type == TYPE_A) {
            response.putShort(6, (short) 1)
                    .putShort(NAME_OF_THE_QUESTION)
                    .putShort(TYPE_A)
                    .putShort(CLASS_INTERNET)
                    .putInt(0) // No time to live, so that a later fault is felt.
                    .putShort((short) address.length)
                    .put(address);
        }
        return Arrays.copyOf(response.array(), response.position());
    }
}
