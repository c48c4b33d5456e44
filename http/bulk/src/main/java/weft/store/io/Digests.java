package weft.store.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The hashes that every JVM has. */
public final class Digests {
    private static final MessageDigest SHA_256 = named("SHA-256");

    private Digests() {}

    /** To look one up costs more than to hash a small body. */
    public static MessageDigest sha256() {
        try {
            return (MessageDigest) SHA_256.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** Only for archives, whose tools all expect it. */
    public static MessageDigest sha1() {
        return named("SHA-1");
    }

    public static String hex(byte[] digest) {
        return HexFormat.of().formatHex(digest);
    }

    /** Stands for a text among millions. */
    public static long key(String text) {
        return ByteBuffer.wrap(sha256().digest(text.getBytes(UTF_8))).getLong();
    }

    public static MessageDigest named(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}
