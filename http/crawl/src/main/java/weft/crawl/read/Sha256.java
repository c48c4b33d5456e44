package weft.crawl.read;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The digest of keys and bodies. */
public final class Sha256 {
    private static final MessageDigest FRESH = find();

    private Sha256() {}

    /** To look a digest up costs more than to hash a URL. */
    public static byte[] of(byte[] bytes) {
        try {
            return ((MessageDigest) FRESH.clone()).digest(bytes);
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    public static byte[] of(InputStream bytes) throws IOException {
        MessageDigest digest = find();
        bytes.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        return digest.digest();
    }

    private static MessageDigest find() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
