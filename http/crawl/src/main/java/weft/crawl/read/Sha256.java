package weft.crawl.read;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The digest of keys and bodies. */
public final class Sha256 {
    private Sha256() {}

    public static byte[] of(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
