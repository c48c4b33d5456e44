package weft.net;

import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeAll;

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
