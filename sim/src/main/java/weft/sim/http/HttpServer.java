package weft.sim.http;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import weft.Weft;
import weft.hub.Cancellation;
import weft.net.CooperativeSockets;

/** Serves HTTP/1.1 on port 80, and that or HTTP/2 over TLS on port 443. */
public final class HttpServer {
    private static final int BACKLOG = 4096;

    private final Service service;
    private final Supplier<SSLContext> identity;

    /** @param identity is not asked for until a client wants TLS */
    public HttpServer(Service service, Supplier<SSLContext> identity) {
        this.service = service;
        this.identity = identity;
    }

    /** Runs until it is killed. */
    public void run() throws Exception {
        try (ServerSocket plain = CooperativeSockets.serverFactory().createServerSocket(80, BACKLOG);
                ServerSocket secure = CooperativeSockets.serverFactory().createServerSocket(443, BACKLOG)) {
            Weft.scope(() -> {
                Weft.spawn(() -> accept(secure, true));
                accept(plain, false);
            });
        }
    }

    private void accept(ServerSocket listener, boolean secure) throws IOException {
        while (true) {
            Socket tcp = listener.accept();
            Weft.spawn(() -> serve(tcp, secure));
        }
    }

    private void serve(Socket tcp, boolean secure) throws Exception {
        try (tcp) {
            Socket socket;
            Peer peer;
            try {
                socket = secure ? shakeHands(tcp) : tcp;
                peer = new Peer(tcp, socket);
            } catch (IOException _) {
                return; // That is for the client to report.
            }
            if (socket instanceof SSLSocket tls && "h2".equals(tls.getApplicationProtocol())) {
                new Http2Server(peer, this::answer).run();
            } else {
                new Http1Server(peer, this::answer).run();
            }
            sayGoodbye(socket);
        }
    }

    private void answer(Incoming request, Responder responder, Peer peer) throws Exception {
        try {
            service.serve(request, responder, peer);
        } catch (Exception e) {
            if (Cancellation.causes(e).noneMatch(ClientGoneException.class::isInstance)) {
                throw e;
            }
        }
    }

    private SSLSocket shakeHands(Socket tcp) throws IOException {
        SSLSocket tls = (SSLSocket) identity.get().getSocketFactory().createSocket(tcp, null, true);
        tls.setHandshakeApplicationProtocolSelector((_, offered) -> offered.contains("h2") ? "h2" : "http/1.1");
        tls.startHandshake();
        return tls;
    }

    private static void sayGoodbye(Socket socket) {
        try {
            socket.shutdownOutput();
        } catch (IOException _) {
            // The client has gone first.
        }
    }
}
