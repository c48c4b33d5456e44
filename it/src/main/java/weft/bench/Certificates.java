package weft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static weft.bench.Processes.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Chains as the web has them, each of a leaf, an issuer and a root. Every other one is ECDSA: P-256 under two P-384 keys. The
 * rest are RSA: 2048 bits under 2048 and 4096. Leaves share a key, since a client gains nothing from that, and to make one is slow.
 */
final class Certificates {
    private static final String CERTIFY =
            "req -x509 -config /dev/null -days 2 -sha384 -addext subjectKeyIdentifier=hash ";
    private static final String AUTHORITY =
            " -addext basicConstraints=critical,CA:true -addext keyUsage=critical,keyCertSign";

    private final Path folder;
    private int issued;

    Certificates(Path folder) throws IOException, InterruptedException {
        this.folder = Files.createDirectories(folder);
        makeFamily("EC", "ec_paramgen_curve:", "P-384", "P-384", "P-256");
        makeFamily("RSA", "rsa_keygen_bits:", "4096", "2048", "2048");
        Files.writeString(roots(), read("EC-root.pem") + read("RSA-root.pem"));
    }

    Path roots() {
        return folder.resolve("roots.pem");
    }

    /** Makes a certificate, and returns the lines that have nginx show it. A name is such as "DNS:a.test" or "IP:127.0.0.2". */
    String issue(List<String> names) throws IOException, InterruptedException {
        String family = issued++ % 2 == 0 ? "EC" : "RSA";
        String file = issued + ".pem";
        openssl(CERTIFY
                + "-key $-leaf.key -CA $-issuer.pem -CAkey $-issuer.key -addext extendedKeyUsage=serverAuth"
                        .replace("$", family)
                + " -subj /CN=site" + issued + " -addext subjectAltName=" + String.join(",", names) + " -out " + file);
        Path chain = Files.writeString(
                folder.resolve(file), read(file) + read(family + "-issuer.pem") + read(family + "-root.pem"));
        return "ssl_certificate " + chain + "; ssl_certificate_key " + folder.resolve(family + "-leaf.key") + ";";
    }

    private void makeFamily(String family, String option, String root, String issuer, String leaf)
            throws IOException, InterruptedException {
        for (var size : Map.of("root", root, "issuer", issuer, "leaf", leaf).entrySet()) {
            openssl("genpkey -algorithm " + family + " -pkeyopt " + option + size.getValue() + " -out " + family + "-"
                    + size.getKey() + ".key");
        }
        openssl(CERTIFY + "-key $-root.key -subj /CN=$-root -out $-root.pem".replace("$", family) + AUTHORITY);
        openssl(CERTIFY
                + "-key $-issuer.key -CA $-root.pem -CAkey $-root.key -subj /CN=$-issuer -out $-issuer.pem"
                        .replace("$", family)
                + AUTHORITY);
    }

    private String read(String file) throws IOException {
        return Files.readString(folder.resolve(file));
    }

    private void openssl(String arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(("openssl " + arguments).split(" "))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        require(process.waitFor() == 0, "openssl failed: " + output);
    }
}
