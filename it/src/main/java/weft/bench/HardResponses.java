package weft.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.GZIPOutputStream;

/** Responses within every stated limit that cost a client the most memory. Each decodes to so many zeros. */
public enum HardResponses {
    /** 20 MB behind the largest window that Brotli has. */
    BROTLI(20_000_000),
    GZIP(20_000_000),
    /** One byte, and then 10,000 empty gzip members. */
    MEMBERS(1),
    /** Almost as many headers as there may be, in almost 256 KiB. */
    HEADERS(0);

    private final int decodedSize;

    HardResponses(int decodedSize) {
        this.decodedSize = decodedSize;
    }

    public int decodedSize() {
        return decodedSize;
    }

    /** The whole HTTP/1.1 response. */
    public byte[] bytes() {
        return switch (this) {
            case BROTLI ->
                response(
                        "Content-Encoding: br\r\n",
                        HexFormat.of().parseHex("cfffff7f002400e2b14072effff39f25068004401c16802e490c"));
            case GZIP -> response("Content-Encoding: gzip\r\n", gzip(decodedSize, 0));
            case MEMBERS -> response("Content-Encoding: gzip\r\n", gzip(decodedSize, 10_000));
            case HEADERS -> response(("x-a: " + "0123456789".repeat(4) + "\r\n").repeat(4990), new byte[0]);
        };
    }

    private static byte[] response(String headers, byte[] body) {
        byte[] head =
                ("HTTP/1.1 200 OK\r\n" + headers + "Content-Length: " + body.length + "\r\n\r\n").getBytes(ISO_8859_1);
        byte[] whole = Arrays.copyOf(head, head.length + body.length);
        System.arraycopy(body, 0, whole, head.length, body.length);
        return whole;
    }

    private static byte[] gzip(int zeros, int emptyMembers) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int member = 0; member <= emptyMembers; member++) {
            try (OutputStream out = new GZIPOutputStream(bytes)) {
                out.write(new byte[member == 0 ? zeros : 0]);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return bytes.toByteArray();
    }
}
