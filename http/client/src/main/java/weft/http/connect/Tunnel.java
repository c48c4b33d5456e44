package weft.http.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.ReplyHead;
import weft.http.connect.address.Proxies;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/** Asks a proxy for a tunnel to a call's server, by HTTP's CONNECT or by SOCKS5 (RFC 1928 and 1929). */
public final class Tunnel {
    private static final int LONGEST_ANSWER = 64 * 1024;
    private static final Pattern STATUS = Pattern.compile("HTTP/\\S+ +(\\d{3})");
    private static final String DOING = "waiting for the proxy";

    /** The cause of a failure at status 407. */
    private static final class LoginRefusedException extends IOException {
        private static final long serialVersionUID = 1;

        private final boolean hadPassword;

        LoginRefusedException(boolean hadPassword) {
            super((hadPassword ? "refused the password" : "wants a user name and password") + " (status 407)");
            this.hadPassword = hadPassword;
        }
    }

    private final ConnectAttempt attempt;
    private final PendingSocket socket;
    private final Url proxy;
    private final Url server;
    private int answerBytes;

    private Tunnel(ConnectAttempt attempt, PendingSocket socket, Url proxy) {
        this.attempt = attempt;
        this.socket = socket;
        this.proxy = proxy;
        this.server = attempt.target();
    }

    /** Whether an HTTP proxy refused a tunnel that was asked for without a password. */
    public static boolean wantsPassword(FetchException failure) {
        return failure.getCause() instanceof LoginRefusedException refusal && !refusal.hadPassword;
    }

    /** Whether an HTTP proxy refused a tunnel for want of the right password. */
    public static boolean refusesLogin(FetchException failure) {
        return failure.getCause() instanceof LoginRefusedException;
    }

    /** Closes the socket on failure. Without an address, the proxy resolves the server's name. */
    static void open(ConnectAttempt attempt, PendingSocket socket, Proxies.Proxy proxy, @Nullable InetAddress address)
            throws FetchException {
        try {
            Tunnel tunnel = new Tunnel(attempt, socket, proxy.url());
            if (proxy.kind() == Proxies.Kind.HTTP) {
                tunnel.httpConnect();
            } else {
                tunnel.socksGreet();
                tunnel.socksConnect(address);
            }
        } catch (Throwable failedOrKilled) {
            socket.close();
            throw failedOrKilled;
        }
    }

    private void httpConnect() throws FetchException {
        String target = server.hostWithoutZone() + ":" + server.port();
        String login =
                proxy.userInfo().isEmpty() ? attempt.destination().proxyAuthorization() : proxy.basicCredentials();
        String credentials = login == null ? "" : "Proxy-Authorization: " + login + "\r\n";
        write(ISO_8859_1.encode("CONNECT " + target + " HTTP/1.1\r\nHost: " + target + "\r\n" + credentials + "\r\n"));
        int status = readStatus();
        while (HttpStatus.isInterim(status)) {
            status = readStatus();
        }
        if (status == HttpStatus.PROXY_AUTHENTICATION_REQUIRED_407) {
            LoginRefusedException refusal = new LoginRefusedException(login != null);
            throw new FetchException(
                    Code.PROXY, "The proxy at " + proxy.authority() + " " + refusal.getMessage(), refusal);
        }
        if (!HttpStatus.isSuccess(status)) {
            boolean passing = HttpStatus.isServerError(status) || ReplyHead.isRetryable(status);
            throw failure(passing ? Code.CONNECT : Code.PROXY, "refused the tunnel with status " + status);
        }
    }

    /** Reads a head one byte at a time, so as to take none of the server's. */
    private int readStatus() throws FetchException {
        StringBuilder head = new StringBuilder();
        for (int breaks = 0; breaks < 2; ) {
            char next = (char) Byte.toUnsignedInt(read(1)[0]);
            if (next == '\n') {
                breaks++;
            } else if (next != '\r') {
                breaks = 0;
            }
            head.append(next);
            check(++answerBytes < LONGEST_ANSWER, "does not speak HTTP");
        }
        Matcher status = STATUS.matcher(head);
        check(status.lookingAt(), "does not speak HTTP");
        return Integer.parseInt(status.group(1));
    }

    private void socksGreet() throws FetchException {
        boolean credentials = !proxy.userInfo().isEmpty();
        write(ByteBuffer.wrap(credentials ? new byte[] {5, 2, 0, 2} : new byte[] {5, 1, 0}));
        byte[] choice = read(2);
        check(choice[0] == 5, "does not speak SOCKS5");
        if (choice[1] != 0) {
            check(choice[1] == 2 && credentials, "wants a password, or a kind of login that is not supported");
            String[] pair = (proxy.userInfo() + ":").split(":", 3);
            ByteBuffer login = ByteBuffer.allocate(1024).put((byte) 1);
            write(putCounted(putCounted(login, PercentEncoding.decode(pair[0])), PercentEncoding.decode(pair[1]))
                    .flip());
            check(read(2)[1] == 0, "refused the password");
        }
    }

    private void socksConnect(@Nullable InetAddress resolved) throws FetchException {
        InetAddress address =
                resolved == null && server.hasLiteralAddress() ? InetAddress.ofLiteral(server.bareHost()) : resolved;
        ByteBuffer request = ByteBuffer.allocate(512).put(new byte[] {5, 1, 0});
        if (address == null) {
            putCounted(request.put((byte) 3), server.host().getBytes(ISO_8859_1));
        } else {
            request.put((byte) (address instanceof Inet4Address ? 1 : 4)).put(address.getAddress());
        }
        write(request.putShort((short) server.port()).flip());
        byte[] answer = read(4);
        checkSocksReply(answer[1]);
        read(2
                + switch (answer[3]) {
                    case 1 -> 4;
                    case 4 -> 16;
                    default -> Byte.toUnsignedInt(read(1)[0]);
                });
    }

    private void checkSocksReply(int code) throws FetchException {
        switch (code) {
            case 0 -> {}
            case 2 -> throw failure(Code.PROXY, "does not allow the connection (SOCKS code 2)");
            case 7, 8 ->
                throw failure(Code.PROXY, "does not support this kind of connection (SOCKS code " + code + ")");
            default -> throw failure(Code.CONNECT, "could not connect, and gave the SOCKS code " + code);
        }
    }

    private ByteBuffer putCounted(ByteBuffer message, byte[] field) throws FetchException {
        check(field.length <= 255, "cannot be sent a name or password of over 255 bytes");
        return message.put((byte) field.length).put(field);
    }

    private void write(ByteBuffer bytes) throws FetchException {
        while (transfer(bytes, SelectionKey.OP_WRITE)) {
            attempt.await(socket.ready(SelectionKey.OP_WRITE), DOING);
        }
    }

    private byte[] read(int count) throws FetchException {
        ByteBuffer bytes = ByteBuffer.allocate(count);
        while (transfer(bytes, SelectionKey.OP_READ)) {
            attempt.await(socket.ready(SelectionKey.OP_READ), DOING);
        }
        return bytes.array();
    }

    /** Returns whether some of the buffer remains. */
    private boolean transfer(ByteBuffer bytes, int operation) throws FetchException {
        int count;
        try {
            count = operation == SelectionKey.OP_READ
                    ? socket.channel().read(bytes)
                    : socket.channel().write(bytes);
        } catch (IOException _) {
            count = -1;
        }
        if (count < 0) {
            throw failure(Code.CONNECT, "closed the connection");
        }
        return bytes.hasRemaining();
    }

    /** For what no later attempt can mend. */
    private void check(boolean fine, String otherwise) throws FetchException {
        if (!fine) {
            throw failure(Code.PROXY, otherwise);
        }
    }

    private FetchException failure(Code code, String fault) {
        return new FetchException(code, "The proxy at " + proxy.authority() + " " + fault);
    }
}
