package weft.it;

import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeAll;
import weft.net.CooperativeSockets;

class OkHttpInstalledTest extends OkHttpContract {
    @BeforeAll
    static void install() {
        CooperativeSockets.install();
    }

    @Override
    OkHttpClient.Builder builder() {
        return new OkHttpClient.Builder();
    }
}
