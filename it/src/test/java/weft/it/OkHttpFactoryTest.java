package weft.it;

import okhttp3.OkHttpClient;
import weft.net.CooperativeSockets;

class OkHttpFactoryTest extends OkHttpContract {
    @Override
    OkHttpClient.Builder builder() {
        return new OkHttpClient.Builder().socketFactory(CooperativeSockets.factory());
    }
}
