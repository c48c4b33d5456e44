package weft.shop;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.extension.Parameters;
import com.github.tomakehurst.wiremock.extension.ServeEventListener;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A WireMock with one answer, which the test can hold back for as long as it likes. */
final class Upstream implements AutoCloseable {
    private final WireMockServer server;
    private final List<String> traceParents = new CopyOnWriteArrayList<>();
    private final AtomicInteger held = new AtomicInteger();
    private volatile CompletableFuture<Void> released = CompletableFuture.completedFuture(null);

    Upstream(String answer) {
        server = new WireMockServer(options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .containerThreads(200)
                .disableRequestJournal()
                .extensions(new Gate()));
        server.start();
        server.stubFor(any(anyUrl()).willReturn(ok(answer)));
    }

    int port() {
        return server.port();
    }

    void hold() {
        held.set(0);
        released = new CompletableFuture<>();
    }

    /** How many requests have come since {@link #hold}. */
    int held() {
        return held.get();
    }

    void release() {
        released.complete(null);
    }

    /** Of the requests since the last call. */
    List<String> takeTraceParents() {
        List<String> taken = List.copyOf(traceParents);
        traceParents.clear();
        return taken;
    }

    @Override
    public void close() {
        release();
        server.stop();
    }

    private final class Gate implements ServeEventListener {
        @Override
        public String getName() {
            return "gate";
        }

        @Override
        public void beforeMatch(ServeEvent event, Parameters parameters) {
            traceParents.add(String.valueOf(event.getRequest().getHeader("traceparent")));
            held.incrementAndGet();
            released.join();
        }
    }
}
