package weft.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import weft.Weft;
import weft.http.Fetcher;
import weft.sim.Simulation;

/** A client and an HTTP server in a simulation. Each body has 1 KiB, and is checked. */
public enum SimulationContestant {
    REQUESTS("requests, one after another") {
        @Override
        void run(Meter meter) throws Exception {
            Simulation.run(1, sim -> withHost(sim, http -> meter.repeat(() -> fetch(http, "http"))));
        }
    },
    HTTP2_REQUESTS("requests over HTTP/2, six at a time") {
        @Override
        void run(Meter meter) throws Exception {
            Simulation.run(
                    1,
                    sim -> withHost(
                            sim,
                            http -> Weft.scope(() -> {
                                for (int i = 0; i < 6; i++) {
                                    Weft.spawn(() -> meter.repeat(() -> fetch(http, "https")));
                                }
                            })));
        }
    },
    SIMULATIONS("simulations: a new fetcher, a time-out and ten requests") {
        @Override
        void run(Meter meter) {
            simulate(meter, "http");
        }
    },
    TLS_SIMULATIONS("the same over TLS") {
        @Override
        void run(Meter meter) {
            simulate(meter, "https");
        }
    },
    NETTY("simulations: a new Netty server and JDK client") {
        @Override
        void run(Meter meter) {
            simulate(meter, SimulatedServers::netty);
        }
    },
    JETTY("simulations: a new Jetty server and client") {
        @Override
        void run(Meter meter) {
            simulate(meter, SimulatedServers::jetty);
        }
    };

    private static final byte[] PAGE = new byte[1024];

    private interface Session {
        void run(Fetcher http) throws Exception;
    }

    private final String title;

    SimulationContestant(String title) {
        this.title = title;
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.log.org.eclipse.jetty", "warn");
        valueOf(args[0]).run(Meter.start());
    }

    abstract void run(Meter meter) throws Exception;

    @Override
    public String toString() {
        return title;
    }

    private static void simulate(Meter meter, Simulation.Script script) {
        AtomicLong seed = new AtomicLong();
        meter.repeat(() -> Simulation.run(seed.incrementAndGet(), script));
    }

    private static void simulate(Meter meter, String scheme) {
        simulate(
                meter,
                sim -> withHost(sim, http -> {
                    sim.partition("api.test");
                    Weft.spawn(() -> {
                        Weft.sleep(Duration.ofSeconds(15));
                        sim.heal("api.test");
                    });
                    for (int i = 0; i < 10; i++) {
                        fetch(http, scheme);
                    }
                }));
    }

    private static void withHost(Simulation sim, Session session) throws Exception {
        sim.httpHost("api.test", exchange -> exchange.reply(200, PAGE));
        try (Fetcher http = Fetcher.create()) {
            session.run(http);
        }
    }

    private static void fetch(Fetcher http, String scheme) throws IOException {
        if (!Arrays.equals(http.get(scheme + "://api.test/").bytes(), PAGE)) {
            throw new IOException("The body is wrong");
        }
    }
}
