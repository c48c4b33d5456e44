package weft.http;

import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import weft.http.FetchException.Code;
import weft.http.jetty.JettyOnHub;
import weft.http.jetty.Link;
import weft.http.url.Url;
import weft.hub.Hub;
import weft.hub.Readiness;
import weft.hub.Timers;

/** The last step: sends the request on a kept-alive connection, or on a new one. */
final class Wire implements Step {
    private static final HttpField USER_AGENT = new PreEncodedHttpField(HttpHeader.USER_AGENT, "Weft/0.1");
    private static final HttpField ACCEPT = new PreEncodedHttpField(HttpHeader.ACCEPT, "*/*");
    private static final HttpField ACCEPT_ENCODING =
            new PreEncodedHttpField(HttpHeader.ACCEPT_ENCODING, Decoding.ACCEPTED);

    private final Settings settings;
    private final Links links;
    private final JettyOnHub jetty;
    private final Dialler dialler;

    Wire(Hub hub, Settings settings) {
        this.settings = settings;
        this.links = new Links(settings.concurrency());
        this.jetty = new JettyOnHub(hub, settings.sslContext(), settings.idleTimeout(), links::close);
        this.dialler = new Dialler(hub, settings, jetty);
    }

    @Override
    public Reply send(Call call) throws FetchException {
        links.checkOpen();
        Link kept = links.take(call.url().origin());
        if (kept != null && call.publicOnly() && !settings.isPublic().test(kept.peer())) {
            links.keep(kept);
        } else if (kept != null) {
            Exchange exchange = new Exchange(call, kept);
            try {
                return perform(exchange, call.url(), kept, 0);
            } catch (FetchException e) {
                // A server may close a kept-alive connection just as we use it. That is no failed attempt.
                if (!exchange.heardNothing() || e.code() == Code.TIMEOUT) {
                    throw e;
                }
            }
        }
        if (call.url().secure()) {
            prepareTls();
        }
        long deadline = System.nanoTime() + Math.min(Timers.nanos(settings.connectTimeout()), Readiness.FOREVER);
        Link fresh = dialler.dial(call, deadline);
        links.adopt(fresh);
        return perform(new Exchange(call, fresh), call.url(), fresh, deadline);
    }

    /** Closes every connection, which fails the requests in flight. */
    void close() {
        links.close();
        jetty.stop();
    }

    private void prepareTls() throws FetchException {
        try {
            jetty.prepareTls();
        } catch (SSLException e) {
            throw new FetchException(Code.TLS, "Cannot set up TLS: " + e.getMessage(), e);
        }
    }

    private Request request(Url url, Link link) {
        return jetty.newRequest(url, link).headers(headers -> {
            headers.add(USER_AGENT).add(ACCEPT).add(ACCEPT_ENCODING);
            if (!url.userInfo().isEmpty()) {
                headers.add(HttpHeader.AUTHORIZATION, url.basicCredentials());
            }
        });
    }

    private Reply perform(Exchange exchange, Url url, Link link, long handshakeDeadline) throws FetchException {
        try {
            Response head = exchange.send(request(url, link), handshakeDeadline);
            return new Reply(head.getStatus(), head.getHeaders(), link.peer(), exchange, () -> {
                if (exchange.release()) {
                    links.keep(link);
                } else {
                    link.close();
                }
            });
        } catch (Throwable failedOrKilled) {
            link.close();
            throw failedOrKilled;
        }
    }
}
