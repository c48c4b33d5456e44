package weft.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** The servers that {@code scripts/with-services} starts on loopback. */
public final class Services {
    private Services() {}

    /** Skips the calling test if the server has not been started. */
    public static int port(String server, String variable) {
        String port = System.getenv(variable);
        assumeTrue(port != null, () -> "No " + server + " was started. Run: scripts/with-services mvn verify");
        return Integer.parseInt(port);
    }
}
