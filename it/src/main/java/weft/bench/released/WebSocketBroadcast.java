package weft.bench.released;

/** A server tells all its clients of each one that joins. */
public final class WebSocketBroadcast {
    private WebSocketBroadcast() {}

    public static void main(String[] args) throws Exception {
        ChatServer server = ChatServer.listen();
        Threads.Job join = () -> {
            server.newClient().connectBlocking();
            server.broadcast("Somebody has joined");
        };
        Threads.together(join, join, join);
        server.stop();
    }
}
