package weft.http.swarm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import weft.Weft;
import weft.sim.ServerExchange;
import weft.sim.Simulation;

/** Three hosts that misbehave as the seed says, and note what they are asked. Only redirects lead to the third. */
final class MoodySites {
    static final List<String> NAMES = List.of("a.test", "b.test", "c.test");
    static final String SECRET = "Bearer not-for-c";
    static final String SERIAL = "X-Serial";

    /** A request that was answered, and when its handler held it. */
    record Visit(String host, Duration start, Duration end) {}

    final List<Visit> visits = new ArrayList<>();
    final List<String> posts = new ArrayList<>();

    /** The paths that were last answered 429. Even a POST may come again after that. */
    private final Set<String> refused = new HashSet<>();

    private final Simulation sim;
    private final RandomGenerator random;
    private final int oneIn;
    private int fileVersion;
    private boolean calm;

    MoodySites(Simulation sim) {
        this.sim = sim;
        this.random = sim.random();
        this.oneIn = random.nextInt(2, 12);
        NAMES.forEach(name -> sim.httpHost(name, exchange -> serve(name, exchange)));
    }

    /** Its size and its every byte follow from its name. */
    static byte[] bodyOf(String name) {
        SplittableRandom bytes = new SplittableRandom(name.hashCode());
        byte[] body =
                new byte[name.startsWith("/file") ? bytes.nextInt(1, 200_000) : bytes.nextInt(1 << bytes.nextInt(16))];
        bytes.nextBytes(body);
        return body;
    }

    /** Each version that the file has had. */
    List<byte[]> versionsOf(String path) {
        return IntStream.rangeClosed(0, fileVersion)
                .mapToObj(version -> versionOf(path, version))
                .toList();
    }

    /** From now on, each request takes a second, and gets an empty page. */
    void calmDown() {
        calm = true;
    }

    private static byte[] versionOf(String path, int version) {
        byte[] body = bodyOf(path);
        for (int i = 0; i < body.length && version > 0; i++) {
            body[i] += (byte) version;
        }
        return body;
    }

    private static byte[] gzipped(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    private void serve(String host, ServerExchange exchange) throws IOException {
        if (host.equals("c.test")) {
            assertThat(exchange.header("Authorization"))
                    .as("the secret, at %s", host)
                    .isEmpty();
        }
        if (exchange.method().equals("POST") && !refused.remove(exchange.path())) {
            assertThat(posts).as("POSTs").doesNotContain(exchange.path());
            posts.add(exchange.path());
        }
        Duration start = Weft.elapsed();
        Weft.sleep(calm ? ofSeconds(1) : ofMillis(random.nextInt(40)));
        exchange.replyHeader(SERIAL, "" + visits.size());
        visits.add(new Visit(host, start, Weft.elapsed()));
        if (calm) {
            exchange.reply(200, "");
        } else if (random.nextInt(oneIn) == 0) {
            misbehave(exchange);
        } else if (exchange.method().equals("GET") && random.nextInt(8) == 0) {
            String other = NAMES.get(random.nextInt(NAMES.size()));
            exchange.replyHeader("Location", "//" + other + exchange.path()).reply(302, "");
        } else if (exchange.path().startsWith("/file")) {
            serveFile(exchange);
        } else if (random.nextInt(6) == 0) {
            send(exchange.replyHeader("Content-Encoding", "gzip"), 200, gzipped(bodyOf(exchange.path())));
        } else {
            send(exchange, 200, bodyOf(exchange.path()));
        }
    }

    private void misbehave(ServerExchange exchange) throws IOException {
        switch (random.nextInt(6)) {
            case 0 -> exchange.hangUp();
            case 1 -> exchange.reset();
            case 2 -> exchange.reply(500, "oops");
            case 3 -> {
                refused.add(exchange.path());
                exchange.replyHeader("Retry-After", "" + random.nextInt(5)).reply(429, "slow down");
            }
            case 4 -> exchange.replyHeader("Connection", "close").reply(503, "busy");
            default -> {
                Weft.sleep(ofSeconds(random.nextInt(60)));
                exchange.reply(504, "late");
            }
        }
    }

    private void serveFile(ServerExchange exchange) throws IOException {
        fileVersion += random.nextInt(4) == 0 ? 1 : 0;
        byte[] body = versionOf(exchange.path(), fileVersion);
        String tag = "\"v" + fileVersion + "\"";
        exchange.replyHeader("ETag", tag);
        Optional<String> range = exchange.header("Range")
                .filter(_ -> exchange.header("If-Range").orElse(tag).equals(tag));
        if (range.isEmpty()) {
            send(exchange, 200, body);
            return;
        }
        int from = Integer.parseInt(range.get().replaceAll("\\D", ""));
        if (from >= body.length) {
            exchange.replyHeader("Content-Range", "bytes */" + body.length).reply(416, "");
            return;
        }
        exchange.replyHeader("Content-Range", "bytes " + from + "-" + (body.length - 1) + "/" + body.length);
        send(exchange, 206, Arrays.copyOfRange(body, from, body.length));
    }

    /** In two parts, between which it may break off. */
    private void send(ServerExchange exchange, int status, byte[] body) throws IOException {
        OutputStream out = exchange.stream(status, random.nextBoolean() ? body.length : ServerExchange.UNKNOWN_LENGTH);
        int first = random.nextInt(body.length + 1);
        out.write(body, 0, first);
        if (random.nextInt(oneIn) == 0) {
            sim.log("breaks off after " + first + " of " + body.length + " bytes");
            exchange.hangUp();
        } else {
            Weft.sleep(ofMillis(random.nextInt(20)));
            out.write(body, first, body.length - first);
        }
    }
}
