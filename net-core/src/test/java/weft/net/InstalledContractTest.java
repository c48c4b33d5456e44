package weft.net;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** The contract, for plain {@code new Socket()} after {@code install()}. */
class InstalledContractTest {
    private static boolean installed;

    @BeforeAll
    static void install() {
        CooperativeSockets.install();
        installed = true;
    }

    static boolean isInstalled() {
        return installed;
    }

    @Nested
    class Connecting extends ConnectContractTest {}

    @Nested
    class Streaming extends StreamContractTest {}

    @Nested
    class Ending extends CloseContractTest {}

    @Nested
    class Interrupting extends InterruptContractTest {}

    @Nested
    class Configuring extends OptionContractTest {}
}
