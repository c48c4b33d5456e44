package weft.cli.launch;

import java.security.Provider;
import java.security.Security;

/**
 * Has TLS and the hashes use AWS-LC, through Amazon's Corretto Crypto Provider. The JDK's own arithmetic is quick only after seconds
 * of compiling, and a list of new hosts waits for little else. The JDK still makes every check of a certificate or a name.
 */
public final class NativeCrypto {
    private static final String PROVIDER = "com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider";

    private NativeCrypto() {}

    /** Returns false where there is no build of it for this machine, or that cannot be loaded. The JDK's then stays. */
    public static boolean install() {
        try {
            Class<?> type = Class.forName(PROVIDER);
            Provider provider = (Provider) type.getField("INSTANCE").get(null);
            if (type.getMethod("getLoadingError").invoke(provider) != null) {
                return false;
            }
            Security.insertProviderAt(provider, 1);
            return true;
        } catch (ReflectiveOperationException | LinkageError _) {
            return false;
        }
    }
}
