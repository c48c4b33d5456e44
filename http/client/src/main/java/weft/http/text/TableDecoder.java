package weft.http.text;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Decodes by a table. A broken sequence never swallows the ASCII byte after it, which may be a quote or a bracket. */
final class TableDecoder extends CharsetDecoder {
    private final CodeTable table;

    TableDecoder(CodeTable table) {
        super(table.charset(), 1, 1);
        this.table = table;
    }

    @Override
    protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
        while (in.hasRemaining()) {
            if (!out.hasRemaining()) {
                return CoderResult.OVERFLOW;
            }
            int start = in.position();
            if (in.get(start) >= 0) {
                out.put((char) in.get());
                continue;
            }
            int length = table.layout().lengthOfNext(in);
            if (length > in.remaining()) {
                break;
            }
            int code = 0;
            for (int i = 0; i < length; i++) {
                code = code << 8 | Byte.toUnsignedInt(in.get(start + i));
            }
            String text = table.decode(code);
            if (text.isEmpty()) {
                boolean endsInAscii = length < 4 && in.get(start + length - 1) >= 0;
                return CoderResult.malformedForLength(endsInAscii ? length - 1 : length);
            }
            if (text.length() > out.remaining()) {
                return CoderResult.OVERFLOW;
            }
            out.put(text);
            in.position(start + length);
        }
        return CoderResult.UNDERFLOW;
    }
}
