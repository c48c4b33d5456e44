package weft.http.wire.http2;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http2.hpack.HpackEncoder;
import weft.http.url.Url;
import weft.http.wire.Message;

/** Packs the heads of a connection's HTTP/2 requests. Jetty gets them field by field, so a target goes out as it is. */
final class FieldEncoder {
    private static final HttpField HTTPS = new HttpField(HttpHeader.C_SCHEME, "https");
    private static final Set<HttpHeader> ONLY_FOR_HTTP_1 =
            EnumSet.of(HttpHeader.CONNECTION, HttpHeader.KEEP_ALIVE, HttpHeader.PROXY_CONNECTION, HttpHeader.UPGRADE);

    /** Huffman's code gives a rare byte up to 30 bits. */
    private static final int MOST_BYTES_PER_CHARACTER = 4;

    /** More than the indexes and lengths of one field take. */
    private static final int FIELD_OVERHEAD = 16;

    private final HpackEncoder hpack = new HpackEncoder();
    private final HttpField authority;
    private int tableCapacity = hpack.getTableCapacity();
    private boolean shrunk;

    FieldEncoder(Url origin) {
        this.authority = new HttpField(HttpHeader.C_AUTHORITY, origin.authority());
    }

    void limitTable(int bytes) {
        if (bytes < tableCapacity) {
            tableCapacity = bytes;
            shrunk = true;
        }
    }

    /** The blocks must go out in the order in which they were made. */
    ByteBuffer encode(Message message) {
        List<HttpField> fields = fieldsOf(message);
        int room = 0;
        for (HttpField field : fields) {
            room += FIELD_OVERHEAD + field.getName().length();
            room += MOST_BYTES_PER_CHARACTER * field.getValue().length();
        }
        ByteBuffer block = ByteBuffer.allocate(room);
        if (shrunk) {
            shrunk = false;
            hpack.encodeMaxDynamicTableSize(block, tableCapacity);
        }
        for (HttpField field : fields) {
            hpack.encode(block, field);
        }
        return block.flip();
    }

    private List<HttpField> fieldsOf(Message message) {
        Url url = message.url();
        List<HttpField> fields = new ArrayList<>();
        fields.add(new HttpField(HttpHeader.C_METHOD, message.method()));
        fields.add(authority);
        fields.add(HTTPS);
        fields.add(new HttpField(HttpHeader.C_PATH, url.query() == null ? url.path() : url.path() + "?" + url.query()));
        for (HttpField field : message.headers()) {
            if (Message.isPassedOn(field) && suitsHttp2(field)) {
                fields.add(field);
            }
        }
        HttpField length = message.contentLength();
        if (length != null) {
            fields.add(length);
        }
        return fields;
    }

    private static boolean suitsHttp2(HttpField field) {
        return field.getHeader() == HttpHeader.TE
                ? field.getValue().equals("trailers")
                : !ONLY_FOR_HTTP_1.contains(field.getHeader());
    }
}
