package weft.http.body;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Several contents, one after the other. */
public record JoinedContent(List<Content> parts) implements Content {
    /** If all of the parts are in memory, so is the result. */
    public static Content of(List<Content> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Content part : parts) {
            if (!(part instanceof ByteContent(byte[] bytes))) {
                return new JoinedContent(List.copyOf(parts));
            }
            all.writeBytes(bytes);
        }
        return new ByteContent(all.toByteArray());
    }

    @Override
    public long length() throws IOException {
        long total = 0;
        for (Content part : parts) {
            long length = part.length();
            total = total == UNKNOWN_LENGTH || length == UNKNOWN_LENGTH ? UNKNOWN_LENGTH : total + length;
        }
        return total;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        for (Content part : parts) {
            part.writeTo(out);
        }
    }

    @Override
    public boolean isSpent() {
        return parts.stream().anyMatch(Content::isSpent);
    }
}
