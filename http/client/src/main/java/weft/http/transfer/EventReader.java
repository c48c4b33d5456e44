package weft.http.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.ServerEvent;

/** Reads one connection's server-sent events, by the HTML Standard's rules. */
final class EventReader {
    private static final int LARGEST_EVENT = 16 << 20;
    private static final Pattern MILLISECONDS = Pattern.compile("\\d{1,12}");
    private static final Pattern UNFIT_FOR_A_HEADER = Pattern.compile("[\\p{Cntrl}&&[^\t]]");

    private final BufferedReader lines;
    private boolean atStart = true;
    private boolean atEnd;
    private boolean afterReconnect;
    private String lastId;
    private @Nullable Duration retry;
    private long bytesInEvent;

    EventReader(InputStream body, String lastId, boolean afterReconnect) {
        this.lines = new BufferedReader(new InputStreamReader(new Limited(body), UTF_8) {
            @Override
            public int read(char[] text, int offset, int length) throws IOException {
                int count = super.read(text, offset, length);
                atEnd = count < 0;
                return count;
            }
        });
        this.lastId = lastId;
        this.afterReconnect = afterReconnect;
    }

    /** That of the last event to have ended. */
    String lastId() {
        return lastId;
    }

    /** The pause before a reconnection that the server has asked for, if it has. */
    @Nullable
    Duration retry() {
        return retry;
    }

    /** Returns null at the end, where an unfinished event is dropped. */
    @Nullable
    ServerEvent next() throws IOException {
        StringBuilder data = new StringBuilder();
        String type = "";
        String id = lastId;
        for (String line = readLine(); line != null; line = readLine()) {
            if (line.isEmpty()) {
                lastId = id;
                if (!data.isEmpty()) {
                    return finish(type, data);
                }
                type = "";
            }
            int colon = line.indexOf(':');
            String value = colon < 0 ? "" : line.substring(line.startsWith(" ", colon + 1) ? colon + 2 : colon + 1);
            switch (colon < 0 ? line : line.substring(0, colon)) {
                case "data" -> data.append(value).append('\n');
                case "event" -> type = value;
                case "id" -> id = UNFIT_FOR_A_HEADER.matcher(value).find() ? id : value;
                case "retry" ->
                    retry = MILLISECONDS.matcher(value).matches() ? Duration.ofMillis(Long.parseLong(value)) : retry;
                default -> {} // A comment, or a field of some extension
            }
            bytesInEvent = data.isEmpty() ? 0 : bytesInEvent;
        }
        return null;
    }

    private ServerEvent finish(String type, StringBuilder data) {
        ServerEvent event = new ServerEvent(
                type.isEmpty() ? "message" : type, data.substring(0, data.length() - 1), lastId, afterReconnect);
        afterReconnect = false;
        bytesInEvent = 0;
        return event;
    }

    /** A line that the end has cut off does not count. */
    private @Nullable String readLine() throws IOException {
        String line = lines.readLine();
        if (line == null || atEnd) {
            return null;
        }
        boolean hasByteOrderMark = atStart && line.startsWith("\uFEFF");
        atStart = false;
        return hasByteOrderMark ? line.substring(1) : line;
    }

    /** A line that never ends would fill the heap. */
    private final class Limited extends FilterInputStream {
        Limited(InputStream body) {
            super(body);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (bytesInEvent > LARGEST_EVENT) {
                throw new FetchException(FetchException.Code.TOO_LARGE, "An event is larger than 16 MiB");
            }
            int count = in.read(bytes, offset, length);
            bytesInEvent += Math.max(count, 0);
            return count;
        }
    }
}
