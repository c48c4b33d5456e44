package weft.sim.http;

import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Answers a connection's HTTP/1 requests, one after another. */
final class Http1Server implements Responder {
    private final Peer peer;
    private final Service service;
    private boolean modern;
    private boolean persistent = true;
    private boolean chunked;
    private boolean ended = true;

    Http1Server(Peer peer, Service service) {
        this.peer = peer;
        this.service = service;
    }

    void run() throws Exception {
        Http1Reader reader = new Http1Reader(peer);
        while (persistent && ended && peer.isOpen()) {
            Incoming request = reader.next();
            if (request == null) {
                return;
            }
            modern = request.protocol().equals("HTTP/1.1");
            persistent = modern && !request.fields().contains(HttpHeader.CONNECTION, "close");
            ended = false;
            service.serve(request, this, peer);
        }
    }

    @Override
    public void head(int status, @Nullable String reason, HttpFields fields, boolean hasBody)
            throws ClientGoneException {
        chunked = modern && hasBody && !fields.contains(HttpHeader.CONTENT_LENGTH);
        boolean saysClose = fields.contains(HttpHeader.CONNECTION, "close");
        persistent &= !saysClose;
        StringBuilder head = new StringBuilder("HTTP/1.1 ")
                .append(status)
                .append(' ')
                .append(reason != null ? reason : HttpStatus.getMessage(status));
        fields.forEach(field ->
                head.append("\r\n").append(field.getName()).append(": ").append(field.getValue()));
        head.append(chunked ? "\r\nTransfer-Encoding: chunked" : "")
                .append(persistent || saysClose ? "" : "\r\nConnection: close");
        peer.write(head.append("\r\n\r\n").toString());
    }

    @Override
    public void data(byte[] bytes, int offset, int length, boolean last) throws ClientGoneException {
        if (length > 0) {
            peer.write(chunked ? Integer.toHexString(length) + "\r\n" : "");
            peer.write(bytes, offset, length);
            peer.write(chunked ? "\r\n" : "");
        }
        peer.write(last && chunked ? "0\r\n\r\n" : "");
        peer.flush();
        ended = last;
    }
}
