package weft.http.testing;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a script's HTTP/1 answer into HTTP/2 frames, and keeps its quirks, as a careless gateway would. */
public final class Reframer {
    private static final Pattern END_OF_HEAD = Pattern.compile("\n\r?\n");
    private static final Pattern STATUS = Pattern.compile("(?i)\\s*HTTP/\\S+ +(\\d+)");
    private static final Pattern CHUNK = Pattern.compile("\\s*(\\p{XDigit}+)[^\n]*\n");

    private final FrameServer.Stream stream;
    private final StringBuilder pending = new StringBuilder();
    private boolean inBody;
    private boolean chunked;
    private long left = -1;
    private boolean ended;

    public Reframer(FrameServer.Stream stream) {
        this.stream = stream;
    }

    public void send(String bytes) throws IOException {
        pending.append(bytes);
        while (!inBody && sendHead()) {
            // There may be another, after an interim one.
        }
        if (inBody && chunked) {
            sendChunks();
        } else if (inBody && !ended) {
            int count = left < 0 ? pending.length() : (int) Math.min(left, pending.length());
            left -= left < 0 ? 0 : count;
            ended = left == 0;
            stream.data(take(count), ended);
        }
    }

    /** Where HTTP/1 ends a body by hanging up, HTTP/2 says so. */
    public void beforeHangUp() throws IOException {
        if (inBody && !chunked && left < 0) {
            stream.data("", true);
        }
    }

    private boolean sendHead() throws IOException {
        int end = endOfHead();
        if (end < 0) {
            return false;
        }
        String[] lines = take(end).strip().split("\r?\n(?! )", 0);
        Matcher status = STATUS.matcher(lines[0]);
        List<String> fields = new ArrayList<>(status.lookingAt() ? List.of(":status", status.group(1)) : List.of());
        for (String line : List.of(lines).subList(1, lines.length)) {
            String[] parts = line.split(": ?", 2);
            String name = parts[0].toLowerCase(Locale.ROOT);
            String value = parts.length == 2 ? parts[1] : "";
            fields.addAll(List.of(name, value));
            chunked |= name.equals("transfer-encoding") && value.equalsIgnoreCase("chunked");
            left = name.equals("content-length") && value.matches("\\d{1,18}") ? Long.parseLong(value) : left;
        }
        stream.headers(false, fields.toArray(String[]::new));
        inBody = fields.size() < 2 || !fields.get(1).startsWith("1");
        return true;
    }

    private void sendChunks() throws IOException {
        for (Matcher chunk = CHUNK.matcher(pending); !ended && chunk.lookingAt(); chunk.reset(pending)) {
            int size = Integer.parseInt(chunk.group(1), 16);
            if (pending.length() < chunk.end() + size) {
                return;
            }
            take(chunk.end());
            ended = size == 0;
            stream.data(take(size), ended);
        }
    }

    private int endOfHead() {
        Matcher blankLine = END_OF_HEAD.matcher(pending);
        return blankLine.find() ? blankLine.end() : -1;
    }

    private String take(int count) {
        String taken = pending.substring(0, count);
        pending.delete(0, count);
        return taken;
    }
}
