package weft.cli.curl;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import weft.cli.report.Failure;
import weft.store.StoreException;

/** A small file that an option names. */
final class TextFile {
    private static final int LARGEST = 16 << 20;

    private TextFile() {}

    /** In UTF-8, unless a byte order mark says otherwise. */
    static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            if (bytes.length > LARGEST) {
                throw Failure.badInput(file + " is over " + (LARGEST >> 20) + " MiB");
            }
            Charset charset = bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE ? UTF_16 : UTF_8;
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException _) {
            throw Failure.badInput(file + " is not text in UTF-8");
        } catch (IOException e) {
            throw StoreException.cannotRead(file, e);
        }
    }
}
