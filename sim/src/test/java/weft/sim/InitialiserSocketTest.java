package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.sim.Programs.replayed;
import static weft.sim.Services.asMainCode;
import static weft.sim.Services.call;
import static weft.sim.Services.runCheck;
import static weft.sim.Services.withSetUp;

import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Static initialisers that connect or listen. */
class InitialiserSocketTest {
    @Test
    void initialiserThatConnectsWorksInEachRunAndThenOutside(@TempDir Path project) throws Exception {
        String connecting = """
                import java.io.*;
                import java.net.*;
                import java.time.Duration;
                public class Service implements java.util.concurrent.Callable<String> {
                    static class Database {
                        static final Duration BEFORE = Duration.ofSeconds(1);
                        static final Socket SOCKET;
                        static {
                            try {
                                SOCKET = new Socket("localhost", PORT);
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        }
                        static final Duration AFTER = Duration.ofSeconds(2);
                    }
                    record Orders(Socket socket) { static final Orders ALL = new Orders(Database.SOCKET); }
                    public String call() { return Orders.ALL.socket.isConnected() + " " + Database.BEFORE.plus(Database.AFTER); }
                }
                """;
        try (ServerSocket real = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var loader = asMainCode(connecting.replace("PORT", "" + real.getLocalPort()), project)) {
            Class<?> service = loader.loadClass("Service");
            Simulation.Script connected = _ -> {
                try (var _ = new ServerSocket(real.getLocalPort())) {
                    assertThat(call(service)).isEqualTo("true PT3S");
                }
            };
            SimulationResult first = replayed(1, connected);
            replayed(1, _ -> {
                assertThatThrownBy(() -> call(service)).hasRootCauseInstanceOf(ConnectException.class);
                assertThatThrownBy(() -> call(service)).isInstanceOf(NoClassDefFoundError.class);
            });
            assertThat(call(service)).isEqualTo("true PT3S");
            real.accept().close();
            assertThat(replayed(1, connected)).isEqualTo(first);
        }
    }

    @Test
    void initialiserThatRetriesAndLoadsGetsTheSimulatedNetwork(@TempDir Path project) throws Exception {
        String loading = """
                import java.net.*;
                import java.util.*;
                public class Service implements java.util.concurrent.Callable<String> {
                    static final Map<String, Integer> PORTS = new HashMap<>();
                    static String state = "new";
                    static boolean isUp;
                    static {
                        while (PORTS.isEmpty()) {
                            try (Socket socket = new Socket("db.test", 7)) {
                                PORTS.put("db", socket.getPort());
                                state = "up";
                                isUp = true;
                            } catch (Exception e) {
                                state = "down";
                            }
                        }
                    }
                    public String call() { return state + PORTS + isUp; }
                }
                """;
        try (var loader = asMainCode(loading, project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, sim -> {
                sim.host("db.test", Programs.echo());
                assertThat(call(service)).isEqualTo("up{db=7}true");
            });
        }
    }

    @Test
    void initialiserThatListensDoesSoOnEachHost(@TempDir Path project) throws Exception {
        String listening = """
                import java.io.*;
                import java.net.*;
                public class Service implements java.util.concurrent.Callable<String> {
                    static final ServerSocket LISTENER = listen();
                    static ServerSocket listen() {
                        try { return new ServerSocket(7); } catch (IOException e) { throw new UncheckedIOException(e); }
                    }
                    public String call() { return "" + LISTENER.getLocalPort(); }
                }
                """;
        try (var loader = asMainCode(listening, project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, sim -> {
                sim.host("api.test", () -> call(service));
                assertThat(Programs.ask("api.test", "")).isEmpty();
                assertThat(call(service)).isEqualTo("" + Programs.PORT);
            });
        }
    }

    @Test
    void postponedStatementsKeepTheirOrderOutside(@TempDir Path project) throws Exception {
        String ordered = """
                import java.net.*;
                import java.util.*;
                public class Service implements java.util.concurrent.Callable<String> {
                    static final List<String> STEPS = new ArrayList<>();
                    static { STEPS.add("first"); STEPS.add(probe()); STEPS.add("last"); }
                    static String probe() {
                        try (var _ = new Socket("localhost", PORT)) { return "up"; } catch (Exception e) { return "down"; }
                    }
                    public String call() { return STEPS.toString(); }
                }
                """;
        try (ServerSocket real = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var loader = asMainCode(ordered.replace("PORT", "" + real.getLocalPort()), project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, _ -> assertThat(call(service)).isEqualTo("[first, down, last]"));
            assertThat(call(service)).isEqualTo("[first, up, last]");
        }
    }

    @Test
    void constantThatComesFromTheNetworkIsFetchedInEachRun(@TempDir Path project) throws Exception {
        String derived = """
                import java.net.*;
                import java.util.*;
                public class Service implements java.util.concurrent.Callable<String> {
                    static final List<String> STATE = new ArrayList<>(List.of(probe()));
                    static final String FIRST = STATE.getFirst();
                    record Config(String state) { static final Config LOADED = new Config(probe()); }
                    static class Derived { static final String TEXT = "is " + Config.LOADED.state; }
                    static class Setting { static String state = "none"; static { state = probe(); } }
                    static String probe() {
                        try (var _ = new Socket("db.test", 7)) { return "up"; } catch (Exception e) { return "down"; }
                    }
                    public String call() { return FIRST + " " + Derived.TEXT + " " + Setting.state; }
                }
                """;
        try (var loader = asMainCode(derived, project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, sim -> {
                sim.host("db.test", Programs.echo());
                assertThat(call(service)).isEqualTo("up is up up");
            });
            replayed(1, _ -> assertThat(call(service)).isEqualTo("down is down down"));
        }
    }

    @Test
    void enumThatFallsBackForWantOfANetworkIsAnEscapeInEachRun(@TempDir Path project) throws Exception {
        String probing = """
                public class Service implements java.util.concurrent.Callable<String> {
                    enum Backend { ONE; final String state = probe(); }
                    static String probe() {
                        try (var _ = new java.net.Socket("localhost", 7)) { return "up"; } catch (Exception e) { return "down"; }
                    }
                    public String call() { return Backend.ONE.state; }
                }
                """;
        try (var loader = withSetUp(probing, "", project)) {
            for (int run = 0; run < 2; run++) {
                assertThat(runCheck(loader).escapes())
                        .singleElement()
                        .asString()
                        .contains("Backend, which has had no network");
            }
        }
    }
}
