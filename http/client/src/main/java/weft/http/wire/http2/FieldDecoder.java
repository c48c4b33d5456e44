package weft.http.wire.http2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.compression.EncodingException;
import org.eclipse.jetty.http.compression.HuffmanDecoder;
import org.eclipse.jetty.http2.hpack.HpackContext;

/**
 * Unpacks a connection's header blocks (HPACK, RFC 7541), with Jetty's tables. Jetty's own decoder also judges the fields,
 * and gives up a whole response over one space that a browser would trim.
 */
final class FieldDecoder {
    private static final int MOST_TABLE_BYTES = 4096;
    private static final int ENTRY_OVERHEAD = 32;
    private static final List<HttpField> STATIC_TABLE = Arrays.stream(HpackContext.STATIC_TABLE)
            .skip(1)
            .map(entry -> new HttpField(entry[0], Objects.requireNonNullElse(entry[1], "")))
            .toList();

    /** The newest is last. */
    private final List<HttpField> table = new ArrayList<>();

    private int tableBytes;
    private int tableCapacity = MOST_TABLE_BYTES;

    /** The fields as they were sent. After a failure, no later block of the connection can be understood. */
    List<HttpField> decode(ByteBuffer block) throws ProtocolException {
        List<HttpField> fields = new ArrayList<>();
        try {
            while (block.hasRemaining()) {
                int kind = block.get(block.position());
                if ((kind & 0x80) != 0) {
                    fields.add(lookUp(readInteger(block, 7)));
                } else if ((kind & 0x40) != 0) {
                    fields.add(remember(readLiteral(block, 6)));
                } else if ((kind & 0x20) != 0) {
                    resize(readInteger(block, 5));
                } else {
                    fields.add(readLiteral(block, 4));
                }
            }
        } catch (EncodingException | BufferUnderflowException _) {
            throw malformed();
        }
        return fields;
    }

    private HttpField lookUp(int index) throws ProtocolException {
        if (index == 0 || index > STATIC_TABLE.size() + table.size()) {
            throw malformed();
        }
        return index <= STATIC_TABLE.size()
                ? STATIC_TABLE.get(index - 1)
                : table.get(table.size() - (index - STATIC_TABLE.size()));
    }

    private HttpField readLiteral(ByteBuffer block, int prefixBits) throws ProtocolException, EncodingException {
        int index = readInteger(block, prefixBits);
        if (index == 0) {
            return new HttpField(readString(block), readString(block));
        }
        HttpField named = lookUp(index);
        return new HttpField(named.getHeader(), named.getName(), readString(block));
    }

    private HttpField remember(HttpField field) {
        table.add(field);
        tableBytes += sizeOf(field);
        evict();
        return field;
    }

    private void resize(int capacity) throws ProtocolException {
        if (capacity > MOST_TABLE_BYTES) {
            throw malformed();
        }
        tableCapacity = capacity;
        evict();
    }

    private void evict() {
        while (tableBytes > tableCapacity) {
            tableBytes -= sizeOf(table.removeFirst());
        }
    }

    private static int sizeOf(HttpField field) {
        return field.getName().length() + field.getValue().length() + ENTRY_OVERHEAD;
    }

    private static String readString(ByteBuffer block) throws ProtocolException, EncodingException {
        boolean packed = block.hasRemaining() && block.get(block.position()) < 0;
        int length = readInteger(block, 7);
        if (length > block.remaining()) {
            throw malformed();
        }
        if (packed) {
            HuffmanDecoder huffman = new HuffmanDecoder();
            huffman.setLength(length);
            return huffman.decode(block);
        }
        byte[] bytes = new byte[length];
        block.get(bytes);
        return new String(bytes, ISO_8859_1);
    }

    private static int readInteger(ByteBuffer block, int prefixBits) throws ProtocolException {
        int full = (1 << prefixBits) - 1;
        int value = block.get() & full;
        if (value < full) {
            return value;
        }
        for (int shift = 0; shift < 28; shift += 7) {
            byte next = block.get();
            value += (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw malformed();
    }

    private static ProtocolException malformed() {
        return new ProtocolException("its HTTP/2 headers cannot be unpacked");
    }
}
