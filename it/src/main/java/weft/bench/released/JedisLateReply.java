package weft.bench.released;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofSeconds;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import weft.sim.Simulation;

/** A client reads a key each second, on a bad network. A read may fail, but must never give another key's value. */
public final class JedisLateReply implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        sim.host("redis.test", () -> {
            try (ServerSocket server = new ServerSocket(6379)) {
                while (true) {
                    Socket client = server.accept();
                    new Thread(() -> answerGets(client)).start();
                }
            }
        });
        sim.chaos(ofSeconds(10));
        Jedis redis = new Jedis("redis.test", 6379);
        for (int i = 0; i < 10; i++) {
            try {
                String value = redis.get("key" + i);
                if (!value.equals("value of key" + i)) {
                    throw new AssertionError("Asked for key" + i + ", and got the " + value);
                }
            } catch (JedisConnectionException e) {
                sim.log("key" + i + " is unavailable: " + e.getMessage());
            }
            Thread.sleep(ofSeconds(1));
        }
    }

    private static void answerGets(Socket client) {
        try (client) {
            BufferedReader lines = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("key")) {
                    String value = "value of " + line;
                    client.getOutputStream().write(("$" + value.length() + "\r\n" + value + "\r\n").getBytes(US_ASCII));
                }
            }
        } catch (IOException _) {
            // The client is gone.
        }
    }
}
