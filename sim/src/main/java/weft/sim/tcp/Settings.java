package weft.sim.tcp;

import static java.net.StandardSocketOptions.IP_MULTICAST_TTL;
import static java.net.StandardSocketOptions.IP_TOS;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;

import java.net.SocketOption;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A socket's options. Only the sizes of its buffers, the reuse of addresses and ports, and a linger of 0 have an effect. */
public final class Settings {
    private static final int BUFFER_SIZE = 64 * 1024;
    private static final int SMALLEST_BUFFER = 1024;
    private static final Map<String, Object> DEFAULTS =
            Map.of(SO_SNDBUF.name(), BUFFER_SIZE, SO_RCVBUF.name(), BUFFER_SIZE, SO_LINGER.name(), -1);

    private final Map<String, Object> chosen = new HashMap<>();
    private int sendBuffer = BUFFER_SIZE;
    private int receiveBuffer = BUFFER_SIZE;
    private boolean urgentDataIsInline;

    public <T> void set(SocketOption<T> option, @Nullable T value) {
        int number = value instanceof Integer given ? given : 0;
        boolean isOneByte = option.equals(IP_TOS) || option.equals(IP_MULTICAST_TTL);
        if (value == null || (number < 0 && !option.equals(SO_LINGER)) || (number > 255 && isOneByte)) {
            throw new IllegalArgumentException("Invalid value '" + value + "'");
        }
        chosen.put(option.name(), number < 0 ? Integer.valueOf(-1) : value);
        if (option.equals(SO_SNDBUF)) {
            sendBuffer = Math.max(SMALLEST_BUFFER, number);
        } else if (option.equals(SO_RCVBUF)) {
            receiveBuffer = Math.max(SMALLEST_BUFFER, number);
        }
    }

    /** An option that is neither a number nor a flag is null until it is set. */
    @SuppressWarnings("NullAway") // As with IP_MULTICAST_IF in the JDK.
    public <T> T get(SocketOption<T> option) {
        Object value = chosen.getOrDefault(option.name(), DEFAULTS.get(option.name()));
        if (value == null && option.type() == Boolean.class) {
            value = false;
        } else if (value == null && option.type() == Integer.class) {
            value = 0;
        }
        return option.type().cast(value);
    }

    public boolean urgentDataIsInline() {
        return urgentDataIsInline;
    }

    public void setUrgentDataInline(boolean inline) {
        urgentDataIsInline = inline;
    }

    int sendBuffer() {
        return sendBuffer;
    }

    int receiveBuffer() {
        return receiveBuffer;
    }

    Settings copy() {
        Settings copy = new Settings();
        copy.chosen.putAll(chosen);
        copy.sendBuffer = sendBuffer;
        copy.receiveBuffer = receiveBuffer;
        return copy;
    }
}
