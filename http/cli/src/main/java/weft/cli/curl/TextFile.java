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
import java.util.Arrays;
import weft.cli.report.Failure;
import weft.store.StoreException;

/** A small file that an option names. */
final class TextFile {
    private static final int LARGEST = 16 << 20;
    private static final byte[] BOM = "\uFEFF".getBytes(UTF_8);

    private TextFile() {}

    /** In UTF-8, unless a byte order mark says otherwise. */
    static String read(Path file) {
        return decode(bytes(file), UTF_8, file);
    }

    /** Without a byte order mark. UTF-16 becomes UTF-8, and any other encoding stays as it is. */
    static byte[] bytes(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            if (bytes.length > LARGEST) {
                throw Failure.badInput(file + " is over " + (LARGEST >> 20) + " MiB");
            }
            if (bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE) {
                return decode(bytes, UTF_16, file).getBytes(UTF_8);
            }
            boolean hasBom = Arrays.equals(BOM, Arrays.copyOf(bytes, BOM.length));
            return hasBom ? Arrays.copyOfRange(bytes, BOM.length, bytes.length) : bytes;
        } catch (IOException e) {
            throw StoreException.cannotRead(file, e);
        }
    }

    private static String decode(byte[] bytes, Charset charset, Path file) {
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException _) {
            throw Failure.badInput(file + " is not text in UTF-8");
        }
    }
}
