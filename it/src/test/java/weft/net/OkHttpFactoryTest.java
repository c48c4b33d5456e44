package weft.net;

import okhttp3.OkHttpClient;

class OkHttpFactoryTest extends OkHttpContract {
    @Override
    OkHttpClient.Builder builder() {
        return new OkHttpClient.Builder().socketFactory(CooperativeSockets.factory());
    }
}
