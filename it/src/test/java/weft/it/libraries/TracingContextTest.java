package weft.it.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import weft.Weft;
import weft.http.Fetcher;

/** The recipe in docs/toolkit.md. */
class TracingContextTest {
    private static final ContextKey<String> TRACE = ContextKey.named("trace");

    private static String seen() {
        return MDC.get("user") + " " + Context.current().get(TRACE);
    }

    private static Runnable withMdc(Runnable task) {
        Map<String, String> captured = MDC.getCopyOfContextMap();
        return () -> {
            MDC.setContextMap(captured == null ? Map.of() : captured);
            try {
                task.run();
            } finally {
                MDC.clear();
            }
        };
    }

    @Test
    void mdcAndTraceFollowEachCallerEverywhere() throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        try (var _ = Weft.carryContext(task -> Context.current().wrap(task));
                var _ = Weft.carryContext(TracingContextTest::withMdc);
                EchoSite site = new EchoSite();
                Fetcher http = Fetcher.builder()
                        .proxy("")
                        .step((call, rest) -> {
                            seen.add(seen());
                            return rest.send(call);
                        })
                        .build()) {
            List<String> urls = List.of(site.url("a", Duration.ZERO));
            for (String user : List.of("ann", "bob")) {
                seen.clear();
                MDC.put("user", user);
                try (var _ = Context.root().with(TRACE, user).makeCurrent()) {
                    http.get(urls.getFirst());
                    http.fetchAll(urls).forEach(_ -> {});
                    Weft.run(() -> {
                        seen.add(seen());
                        Weft.spawn(() -> seen.add(seen()));
                        Weft.offload(() -> seen.add(seen()));
                        http.fetchAll(urls).forEach(_ -> {});
                    });
                }
                assertThat(seen).hasSize(6).containsOnly(user + " " + user);
            }
        }
    }
}
