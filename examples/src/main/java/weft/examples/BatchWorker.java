package weft.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.net.Socket;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** Waits, in silence, until a tube has enough jobs or the first has lingered. Then it opens its resource once for all. */
final class BatchWorker {
    private final InputStream in;
    private final OutputStream out;
    private long version;
    private long ready;

    private BatchWorker(Socket socket) throws IOException {
        this.in = new BufferedInputStream(socket.getInputStream());
        this.out = socket.getOutputStream();
    }

    static void main(String[] args) throws Exception {
        Options options =
                new Options(args, "--host", "--port", "--tube", "--jobs", "--linger", "--batches").withoutWords();
        int port = options.number("--port", TubeServer.PORT, 1, 65_535);
        int jobs = options.number("--jobs", 10, 1, 1_000_000);
        int linger = options.number("--linger", 5, 0, 1_000_000);
        int batches = options.number("--batches", Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
        String tube = options.text("--tube", "default");
        if (!tube.matches("[!-~]+")) {
            throw new UsageException("a tube's name is one word");
        }
        try (Socket socket = new Socket(options.text("--host", "127.0.0.1"), port)) {
            BatchWorker worker = new BatchWorker(socket);
            worker.ask("watch " + tube, "WATCHING");
            worker.ask("ignore default", "WATCHING", "NOT_IGNORED");
            for (int i = 0; i < batches; i++) {
                worker.awaitBatch(jobs, linger);
                worker.drain();
            }
        } catch (IOException e) {
            throw new BadInputException(
                    "the tube-server on port " + port + ": " + Printable.of(String.valueOf(e.getMessage())));
        }
    }

    private void awaitBatch(int jobs, int lingerSeconds) throws IOException {
        ready = 0;
        while (ready == 0) {
            awaitChange("wait-tube-stats");
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(lingerSeconds);
            for (long left = lingerSeconds;
                    ready > 0 && ready < jobs && left > 0;
                    left = Math.ceilDiv(deadline - System.nanoTime(), 1_000_000_000)) {
                awaitChange("wait-tube-stats-with-timeout " + left);
            }
        }
    }

    private void awaitChange(String command) throws IOException {
        List<String> reply = ask(command + " " + version, "OK", "TIMED_OUT");
        if (reply.size() > 1) {
            Properties stats = new Properties(); // Flat YAML is that too.
            stats.load(new StringReader(body(reply)));
            version = Long.parseLong(stats.getProperty("version"));
            ready = stats.getProperty("pause").equals("0")
                    ? Long.parseLong(stats.getProperty("current-jobs-ready"))
                    : 0;
        }
    }

    /** The printing stands for a resource that is dear to open, such as a mail server's connection. */
    private void drain() throws IOException, BadInputException {
        IO.println("open");
        try {
            for (List<String> job = reserve(); job.size() > 1; job = reserve()) {
                IO.println("  job " + job.get(1) + ": " + Printable.of(body(job)));
                if (System.out.checkError()) {
                    throw new BadInputException("cannot print job " + job.get(1) + ", which stays in its tube");
                }
                ask("delete " + job.get(1), "DELETED", "NOT_FOUND");
            }
        } finally {
            IO.println("close");
        }
    }

    private List<String> reserve() throws IOException {
        return ask("reserve-with-timeout 0", "RESERVED", "TIMED_OUT");
    }

    /** Returns the words of the reply. */
    private List<String> ask(String command, String... expected) throws IOException {
        out.write((command + "\r\n").getBytes(US_ASCII));
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0 || line.length() > 1000) {
                throw new IOException("it has hung up");
            }
            line.append((char) next);
        }
        List<String> words = List.of(line.toString().strip().split(" "));
        if (!List.of(expected).contains(words.getFirst())) {
            throw new IOException("it answered " + words.getFirst() + " to '" + command + "'");
        }
        return words;
    }

    private String body(List<String> reply) throws IOException {
        byte[] body = in.readNBytes(Integer.parseInt(reply.getLast()));
        in.skipNBytes(2);
        return new String(body, UTF_8);
    }
}
