package weft.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static weft.it.WebSite.html;
import static weft.it.WebSite.typed;
import static weft.it.WebSite.wordFor;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A loopback site whose pages a test writes or computes. It logs what it is asked, and answers 304 by ETag. */
public final class WebSite implements AutoCloseable {
    /** The body is text that stands for bytes, one to a character. */
    public record Answer(int status, Map<String, String> headers, String body) {
        public Answer with(String name, String value) {
            Map<String, String> more = new HashMap<>(headers);
            more.put(name, value);
            return new Answer(status, more, body);
        }
    }

    public record Hit(String method, String target, Headers headers, String body, int status, long nanos) {}

    public interface Pages {
        Answer answer(String target) throws Exception;
    }

    public final Queue<Hit> hits = new ConcurrentLinkedQueue<>();
    public final AtomicInteger mostAtOnce = new AtomicInteger();
    public volatile Pages otherwise = _ -> status(404);

    /** If it is set, it takes the place of {@link #otherwise}. */
    public volatile @Nullable BiFunction<String, Headers, Answer> byRequest;

    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final AtomicInteger atOnce = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    public WebSite() {
        this("127.0.0.1");
    }

    public WebSite(String address) {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(address), 0), 256, "/", this::serve);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.start();
        put("/robots.txt", status(404));
    }

    public static Answer typed(String type, String body) {
        return new Answer(200, Map.of("Content-Type", type), body);
    }

    public static Answer html(String text, String... links) {
        return typed(
                "text/html",
                text
                        + Stream.of(links)
                                .map(link -> "<a href='" + link + "'></a>")
                                .collect(Collectors.joining()));
    }

    public static Answer status(int status) {
        return new Answer(status, Map.of(), "");
    }

    public static Answer redirect(String location) {
        return status(302).with("Location", location);
    }

    /** Text without digits that differs for each number. */
    public static String wordFor(int number) {
        return Integer.toString(number)
                .chars()
                .mapToObj(digit -> Character.toString('a' + digit - '0'))
                .collect(Collectors.joining());
    }

    public WebSite put(String target, Answer answer) {
        answers.put(target, answer);
        return this;
    }

    public WebSite page(String target, String... links) {
        return put(target, html("This is " + target, links));
    }

    public WebSite robots(String text) {
        return put("/robots.txt", typed("text/plain", text));
    }

    /** Makes /0, /1 and so on a binary tree. */
    public WebSite tree(int pages) {
        otherwise = target -> {
            int page = Integer.parseInt(target.substring(1));
            return html(
                    wordFor(page),
                    IntStream.of(0, 2 * page + 1, 2 * page + 2)
                            .filter(next -> next < pages)
                            .mapToObj(next -> "/" + next)
                            .toArray(String[]::new));
        };
        return this;
    }

    public String url(String target) {
        return "http://" + server.getAddress().getAddress().getHostAddress() + ":"
                + server.getAddress().getPort() + target;
    }

    /** What was asked for since the last call, besides robots.txt. */
    public List<String> takeTargets() {
        List<String> targets = hits.stream()
                .map(Hit::target)
                .filter(target -> !target.equals("/robots.txt"))
                .toList();
        hits.clear();
        return targets;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        long arrival = System.nanoTime();
        String target = exchange.getRequestURI().toString();
        Answer answer = answer(target, exchange.getRequestHeaders());
        String etag = "\"" + answer.hashCode() + "\"";
        int status = etag.equals(exchange.getRequestHeaders().getFirst("If-None-Match")) ? 304 : answer.status;
        String sent = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        hits.add(new Hit(exchange.getRequestMethod(), target, exchange.getRequestHeaders(), sent, status, arrival));
        try (exchange) {
            answer.headers.forEach(exchange.getResponseHeaders()::add);
            exchange.getResponseHeaders().add("ETag", etag);
            byte[] body = status == 304 ? new byte[0] : answer.body.getBytes(ISO_8859_1);
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Answer answer(String target, Headers headers) throws IOException {
        mostAtOnce.accumulateAndGet(atOnce.incrementAndGet(), Math::max);
        try {
            BiFunction<String, Headers, Answer> chooser = byRequest;
            if (answers.containsKey(target)) {
                return answers.get(target);
            }
            return chooser == null ? otherwise.answer(target) : chooser.apply(target, headers);
        } catch (Exception e) {
            throw new IOException(e);
        } finally {
            atOnce.decrementAndGet();
        }
    }
}
