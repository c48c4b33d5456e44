package weft.sim.tcp;

import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;

import java.net.SocketOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A socket's options. Only the sizes of its buffers, and a linger of 0, have an effect. Thread-safe. */
public final class Settings {
    private static final int BUFFER_SIZE = 64 * 1024;
    private static final int SMALLEST_BUFFER = 1024;
    private static final Map<SocketOption<?>, Object> DEFAULTS =
            Map.of(SO_SNDBUF, BUFFER_SIZE, SO_RCVBUF, BUFFER_SIZE, SO_LINGER, -1);

    private final Map<SocketOption<?>, Object> chosen = new ConcurrentHashMap<>(2);
    private volatile boolean urgentDataIsInline;

    public <T> void set(SocketOption<T> option, @Nullable T value) {
        boolean negative = value instanceof Integer number && number < 0;
        if (value == null || (negative && !option.equals(SO_LINGER))) {
            throw new IllegalArgumentException("Invalid value '" + value + "'");
        }
        chosen.put(option, negative ? Integer.valueOf(-1) : value);
    }

    public <T> T get(SocketOption<T> option) {
        Object value = chosen.getOrDefault(option, DEFAULTS.get(option));
        Object unset = option.type() == Boolean.class ? false : 0;
        return option.type().cast(value != null ? value : unset);
    }

    public boolean urgentDataIsInline() {
        return urgentDataIsInline;
    }

    public void setUrgentDataInline(boolean inline) {
        urgentDataIsInline = inline;
    }

    int sendBuffer() {
        return Math.max(SMALLEST_BUFFER, get(SO_SNDBUF));
    }

    int receiveBuffer() {
        return Math.max(SMALLEST_BUFFER, get(SO_RCVBUF));
    }

    Settings copy() {
        Settings copy = new Settings();
        copy.chosen.putAll(chosen);
        return copy;
    }
}
