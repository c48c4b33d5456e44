package weft.it.libraries;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.EchoEncoder;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentMap;
import weft.http.Fetcher;
import weft.hub.Outcome;

/** Libraries that run the caller's own code under a lock or a permit of theirs. That code uses a {@link Fetcher}. */
final class Wrappers {
    private interface Wrapper {
        void around(Callable<Boolean> work) throws Exception;
    }

    private static final ThreadLocal<Runnable> ON_WRITE = new ThreadLocal<>();

    private Wrappers() {}

    /** An appender writes under its lock, as one to a socket does. */
    static Library logback() throws IOException {
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        OutputStreamAppender<ILoggingEvent> appender = new OutputStreamAppender<>();
        appender.setContext(context);
        appender.setEncoder(new EchoEncoder<>());
        appender.setOutputStream(new ByteArrayOutputStream() {
            @Override
            public void flush() {
                ON_WRITE.get().run();
            }
        });
        appender.start();
        context.getLogger("test").addAppender(appender);
        return over(1, work -> {
            List<Outcome<Boolean>> outcome = new ArrayList<>(); // Logback would swallow a failure.
            ON_WRITE.set(() -> outcome.add(Outcome.of(work)));
            context.getLogger("test").info("a line");
            outcome.getFirst().get();
        });
    }

    /** All callers compute one key, so they queue for its lock. */
    static Library caffeine() throws IOException {
        ConcurrentMap<String, Boolean> cache =
                Caffeine.newBuilder().<String, Boolean>build().asMap();
        return over(1, work -> cache.compute("key", (_, _) -> call(work)));
    }

    static Library guava() throws IOException {
        ConcurrentMap<String, Boolean> cache =
                CacheBuilder.newBuilder().<String, Boolean>build().asMap();
        return over(1, work -> cache.compute("key", (_, _) -> call(work)));
    }

    /** A closed breaker has no limit. */
    static Library resilience4j() throws IOException {
        CircuitBreaker breaker = CircuitBreaker.ofDefaults("test");
        return over(40, breaker::executeCallable);
    }

    private static Boolean call(Callable<Boolean> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw Outcome.rethrow(e);
        }
    }

    private static Library over(int capacity, Wrapper wrapper) throws IOException {
        EchoSite site = new EchoSite();
        Fetcher http = Fetcher.builder().proxy("").perHost(64).build();
        return new Library(capacity, http, site) {
            @Override
            void use(Holder holder) throws Exception {
                wrapper.around(() -> {
                    holder.hold((word, pause) -> http.get(site.url(word, pause)).text());
                    return true;
                });
            }
        };
    }
}
