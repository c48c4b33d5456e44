package weft.bench.released;

import org.java_websocket.client.WebSocketClient;

/** A client connects again, twice, to a healthy server. Each time it must get through. */
public final class WebSocketReconnect {
    private WebSocketReconnect() {}

    public static void main(String[] args) throws Exception {
        ChatServer server = ChatServer.listen();
        WebSocketClient client = server.newClient();
        Threads.together(() -> {
            if (!client.connectBlocking() || !client.reconnectBlocking() || !client.reconnectBlocking()) {
                throw new AssertionError("The client did not get through");
            }
            client.closeBlocking();
        });
        server.stop();
    }
}
