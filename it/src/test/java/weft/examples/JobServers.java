package weft.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import weft.it.CrawlFixture;
import weft.it.Program;

/** A fresh beanstalkd or tube-server in a process of its own, and connections to it. */
final class JobServers implements AutoCloseable {
    enum Kind {
        BEANSTALKD,
        WEFT
    }

    final int port;
    private final Process process;
    private final List<Socket> sockets = new ArrayList<>();

    JobServers(Kind kind) throws Exception {
        if (kind == Kind.WEFT) {
            List<String> command = Program.command("weft.examples.Examples", "tube-server", "--port", "0");
            command.addAll(1, List.of("-Xmx64m", "-XX:TieredStopAtLevel=1"));
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            port = Integer.parseInt(process.inputReader().readLine().replaceAll(".*:", ""));
        } else {
            assumeTrue(Files.isExecutable(Path.of("/usr/bin/beanstalkd")), "On Debian: apt-get install beanstalkd");
            process = new ProcessBuilder("/usr/bin/beanstalkd", "-V", "-l", "127.0.0.1", "-p", "0").start();
            port = process.inputReader()
                    .lines()
                    .filter(line -> line.startsWith("bind"))
                    .map(line -> Integer.parseInt(line.replaceAll(".*:", "")))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** beanstalkd names its port just before it listens. */
    Talk connect() throws Exception {
        while (true) {
            try {
                sockets.add(new Socket(InetAddress.ofLiteral("127.0.0.1"), port));
                return new Talk(sockets.getLast());
            } catch (ConnectException e) {
                if (process.waitFor(Duration.ofMillis(10))) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    /** In what is sent and received, a bar stands for CRLF. */
    record Talk(Socket socket) {
        Talk send(String text) throws IOException {
            socket.getOutputStream().write((text + "|").replace("|", "\r\n").getBytes(ISO_8859_1));
            return this;
        }

        /** A reply, and its body if it has one. */
        String receive() throws IOException {
            InputStream in = socket.getInputStream();
            StringBuilder line = new StringBuilder();
            for (int next = in.read(); next != '\n'; next = in.read()) {
                if (next < 0) {
                    return "EOF";
                }
                line.append((char) next);
            }
            String words = line.toString().strip();
            if (!words.matches("(OK|FOUND|RESERVED) .*")) {
                return words;
            }
            String body = new String(in.readNBytes(Integer.parseInt(words.replaceAll(".* ", ""))), ISO_8859_1);
            assertThat(in.readNBytes(2)).containsExactly('\r', '\n');
            return words + "|" + body;
        }

        String ask(String text) throws IOException {
            return send(text).receive();
        }

        /** Asks until the reply has that line. The test's own time-out bounds it. */
        void askUntil(String text, String line) throws Exception {
            CrawlFixture.waitUntil(() -> ask(text).lines().anyMatch(line::equals));
        }
    }
}
