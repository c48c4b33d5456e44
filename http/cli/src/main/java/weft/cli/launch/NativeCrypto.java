package weft.cli.launch;

import java.security.Provider;
import java.security.Security;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Has TLS and the hashes use AWS-LC, through Amazon's Corretto Crypto Provider. The JDK's own arithmetic is quick only after seconds
 * of compiling, and a list of new hosts waits for little else. The JDK still makes every check of a certificate or a name.
 */
public final class NativeCrypto {
    private static final String PROVIDER = "com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider";

    private static final String DISABLED_IN_CERTIFICATES = "jdk.certpath.disabledAlgorithms";

    private NativeCrypto() {}

    /** Returns false where there is no build of it for this machine, or that cannot be loaded. The JDK's then stays. */
    public static boolean install() {
        try {
            Class<?> type = Class.forName(PROVIDER);
            Provider provider = (Provider) type.getField("INSTANCE").get(null);
            if (type.getMethod("getLoadingError").invoke(provider) != null) {
                return false;
            }
            refuseCurvesThatTheJdkLacks();
            Security.insertProviderAt(provider, 1);
            return true;
        } catch (ReflectiveOperationException | LinkageError _) {
            return false;
        }
    }

    /** The JDK can name many curves, and verifies signatures on only three. The native provider would accept more. */
    private static void refuseCurvesThatTheJdkLacks() {
        String known = Security.getProvider("SunEC")
                .getService("AlgorithmParameters", "EC")
                .getAttribute("SupportedCurves");
        String others = Stream.of(known.split("\\|"))
                .map(names -> names.substring(1, names.indexOf(',')))
                .filter(curve -> !Set.of("secp256r1", "secp384r1", "secp521r1").contains(curve))
                .collect(Collectors.joining(", "));
        String disabled = Security.getProperty(DISABLED_IN_CERTIFICATES);
        Security.setProperty(DISABLED_IN_CERTIFICATES, disabled == null ? others : disabled + ", " + others);
    }
}
