package weft.http.wire.http2;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http2.hpack.HpackEncoder;
import org.junit.jupiter.api.Test;

class FieldDecoderTest {
    private static final List<String> NAMES = List.of(":status", "server", "etag", "set-cookie", "x-a", "x-b");

    private final Random random = new Random(1);

    private List<HttpField> someFields() {
        return Stream.generate(() -> new HttpField(
                        NAMES.get(random.nextInt(NAMES.size())),
                        ("é" + random.nextInt(5)).repeat(random.nextInt(20) == 0 ? random.nextInt(3000) : 2)))
                .limit(random.nextInt(10))
                .toList();
    }

    private static ByteBuffer pack(HpackEncoder encoder, List<HttpField> fields, ByteBuffer block) {
        fields.forEach(field -> encoder.encode(block, field));
        return block.flip();
    }

    @Test
    void unpacksWhatJettyPacksThroughEvictionsAndResizes() throws Exception {
        HpackEncoder encoder = new HpackEncoder();
        FieldDecoder decoder = new FieldDecoder();
        ByteBuffer block = ByteBuffer.allocate(200_000);
        for (int i = 0; i < 3000; i++) {
            block.clear();
            if (random.nextInt(50) == 0) {
                encoder.encodeMaxDynamicTableSize(block, random.nextInt(4097));
            }
            List<HttpField> fields = someFields();
            assertThat(decoder.decode(pack(encoder, fields, block))).isEqualTo(fields);
        }
    }

    @Test
    void damagedBlockIsUnpackedOrRefusedAndNothingElse() {
        int refused = 0;
        for (int i = 0; i < 50_000; i++) {
            byte[] block = new byte[random.nextInt(12)];
            random.nextBytes(block);
            try {
                assertThat(new FieldDecoder().decode(ByteBuffer.wrap(block))).hasSizeLessThanOrEqualTo(block.length);
            } catch (ProtocolException _) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 49_999);
    }
}
