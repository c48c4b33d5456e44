package weft.http.connect.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Optional;

/** Says in plain words why a handshake failed at its start, from the server's first bytes. Those are never encrypted. */
public final class HelloFault {
    /** A record's header, a handshake message's header, and the version in a ServerHello. */
    public static final int TELLING_BYTES = 11;

    private static final int ALERT = 21;
    private static final int HANDSHAKE = 22;
    private static final int ALERT_CODE_AT = 6;
    private static final int VERSION_AT = 9;
    private static final int TLS_1_2 = 0x0303;

    private static final int HANDSHAKE_FAILURE = 40;
    private static final int PROTOCOL_VERSION = 70;
    private static final int INSUFFICIENT_SECURITY = 71;
    private static final int UNRECOGNIZED_NAME = 112;

    private static final String NO_VERSION = "The server has no TLS version in common with this client";

    private HelloFault() {}

    public static Optional<String> explain(ByteBuffer first) {
        if (!first.hasRemaining()) {
            return Optional.empty();
        }
        return switch (first.get(0)) {
            case ALERT -> first.limit() > ALERT_CODE_AT ? alert(first.get(ALERT_CODE_AT)) : Optional.empty();
            case HANDSHAKE ->
                first.limit() == TELLING_BYTES && first.getShort(VERSION_AT) < TLS_1_2
                        ? Optional.of(NO_VERSION + ": it speaks none newer than TLS 1.1")
                        : Optional.empty();
            default -> Optional.of(notTls(ISO_8859_1.decode(first).toString()));
        };
    }

    private static Optional<String> alert(int code) {
        return switch (code) {
            case HANDSHAKE_FAILURE, INSUFFICIENT_SECURITY ->
                Optional.of("The server has no cipher in common with this client, or no certificate for the name");
            case PROTOCOL_VERSION -> Optional.of(NO_VERSION);
            case UNRECOGNIZED_NAME -> Optional.of("The server has no site of that name");
            default -> Optional.empty();
        };
    }

    /** Some servers answer what they cannot parse with a bare page. */
    private static String notTls(String start) {
        return start.startsWith("HTTP/") || start.startsWith("<")
                ? "The server speaks plain HTTP on this port, not TLS. Try http://"
                : "The server does not speak TLS on this port";
    }
}
