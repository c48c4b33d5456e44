package weft.net;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class InstallConflictTest {
    @Test
    @SuppressWarnings("deprecation")
    void factorySetBySomeoneElseGivesAClearError() throws IOException {
        Socket.setSocketImplFactory(() -> {
            throw new UnsupportedOperationException();
        });
        assertThatThrownBy(CooperativeSockets::install)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("something else has set", "CooperativeSockets.factory()");
    }
}
