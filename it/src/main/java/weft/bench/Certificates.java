package weft.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.stream.Collectors;
import okhttp3.tls.HeldCertificate;

/**
 * Chains as the web has them, each of a leaf, an issuer and a root. Every other one is ECDSA: P-256 under two P-384 keys. The
 * rest are RSA: 2048 bits under 2048 and 4096.
 */
final class Certificates {
    /** Leaves share a key, since a client gains nothing from that, and to make one is slow. */
    private record Family(HeldCertificate root, HeldCertificate issuer, KeyPair leafKeys) {}

    private final Path folder;
    private final List<Family> families = List.of(family("EC", 384, 384, 256), family("RSA", 4096, 2048, 2048));
    private int issued;

    Certificates(Path folder) throws GeneralSecurityException, IOException {
        this.folder = Files.createDirectories(folder);
        Files.writeString(
                roots(),
                families.stream().map(family -> family.root.certificatePem()).collect(Collectors.joining()));
    }

    Path roots() {
        return folder.resolve("roots.pem");
    }

    /** Makes a certificate for those names or addresses, and returns the lines that have nginx show it. */
    String issue(List<String> names) throws IOException {
        Family family = families.get(issued++ % families.size());
        HeldCertificate.Builder builder = new HeldCertificate.Builder()
                .commonName(names.getFirst())
                .serialNumber(issued)
                .keyPair(family.leafKeys)
                .signedBy(family.issuer);
        names.forEach(builder::addSubjectAlternativeName);
        HeldCertificate leaf = builder.build();
        Path file = Files.writeString(
                folder.resolve(issued + ".pem"),
                leaf.certificatePem()
                        + family.issuer.certificatePem()
                        + family.root.certificatePem()
                        + leaf.privateKeyPkcs8Pem());
        return "ssl_certificate " + file + "; ssl_certificate_key " + file + ";";
    }

    private static Family family(String algorithm, int rootBits, int issuerBits, int leafBits)
            throws GeneralSecurityException {
        HeldCertificate root = new HeldCertificate.Builder()
                .commonName(algorithm + " root")
                .certificateAuthority(1)
                .keyPair(keys(algorithm, rootBits))
                .build();
        HeldCertificate issuer = new HeldCertificate.Builder()
                .commonName(algorithm + " issuer")
                .certificateAuthority(0)
                .keyPair(keys(algorithm, issuerBits))
                .signedBy(root)
                .build();
        return new Family(root, issuer, keys(algorithm, leafBits));
    }

    private static KeyPair keys(String algorithm, int bits) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(bits);
        return generator.generateKeyPair();
    }
}
