package weft.cli.launch;

import java.security.Provider;
import java.security.Security;

/**
 * Has TLS and the hashes use AWS-LC, through Amazon's Corretto Crypto Provider. The JDK's own arithmetic is quick only after seconds
 * of compiling, and a list of new hosts waits for little else. The JDK still makes every check of a certificate or a name.
 */
public final class NativeCrypto {
    private static final String PROVIDER = "com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider";

    private static final String DISABLED_IN_CERTIFICATES = "jdk.certpath.disabledAlgorithms";

    /** The JDK verifies signatures on P-256, P-384 and P-521 alone. AWS-LC knows these too. */
    private static final String OTHER_CURVES =
            "secp224r1, secp256k1, brainpoolP224r1, brainpoolP256r1, brainpoolP320r1, brainpoolP384r1, brainpoolP512r1";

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

    private static void refuseCurvesThatTheJdkLacks() {
        String disabled = Security.getProperty(DISABLED_IN_CERTIFICATES);
        Security.setProperty(
                DISABLED_IN_CERTIFICATES, disabled == null ? OTHER_CURVES : disabled + ", " + OTHER_CURVES);
    }
}
