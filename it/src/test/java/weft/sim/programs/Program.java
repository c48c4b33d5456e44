package weft.sim.programs;

import static java.time.Duration.ofHours;

import java.util.List;
import java.util.Locale;
import java.util.logging.LogManager;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import weft.sim.Simulation;
import weft.sim.SimulationResult;

/** Other people's libraries, unmodified, each in a simulation under chaos. */
enum Program {
    JDK_HTTP,
    JDK_HTTPS,
    OKHTTP,
    JETTY,
    TOMCAT,
    NETTY,
    REACTOR_NETTY,
    GRPC,
    RESILIENCE4J,
    CAFFEINE,
    HIKARI,
    LETTUCE,
    ZOOKEEPER;

    static {
        // Tomcat, gRPC and Caffeine would report every fault on the console.
        LogManager.getLogManager().reset();
    }

    SimulationResult run(long seed) throws Exception {
        return Simulation.run(seed, sim -> {
            sim.timeLimit(ofHours(1));
            script().run(sim);
        });
    }

    private Simulation.Script script() {
        return switch (this) {
            case JDK_HTTP -> new JdkHttpProgram();
            case JDK_HTTPS -> new JdkHttpsProgram();
            case OKHTTP -> new OkHttpProgram();
            case JETTY -> new JettyProgram();
            case TOMCAT -> new TomcatProgram();
            case NETTY -> new NettyProgram();
            case REACTOR_NETTY -> new ReactorNettyProgram();
            case GRPC -> new GrpcProgram();
            case RESILIENCE4J -> new Resilience4jProgram();
            case CAFFEINE -> new CaffeineProgram();
            case HIKARI -> new HikariProgram();
            case LETTUCE -> new LettuceProgram();
            case ZOOKEEPER -> new ZooKeeperProgram();
        };
    }

    /**
     * Prints a line for each run, for scripts/replays: the name, seed, fingerprint, escapes and milliseconds, between tabs.
     *
     * @param args names with commas between them, or "all"; the first seed; how many seeds; and optionally "reverse"
     */
    public static void main(String[] args) {
        List<Program> programs = args[0].equals("all")
                ? List.of(values())
                : Stream.of(args[0].toUpperCase(Locale.ROOT).split(","))
                        .map(Program::valueOf)
                        .toList();
        long first = Long.parseLong(args[1]);
        List<Long> seeds =
                LongStream.range(first, first + Long.parseLong(args[2])).boxed().toList();
        boolean reverse = args.length > 3 && args[3].equals("reverse");
        boolean passed = true;
        for (Program program : reverse ? programs.reversed() : programs) {
            for (long seed : reverse ? seeds.reversed() : seeds) {
                passed &= program.report(seed);
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private boolean report(long seed) {
        long start = System.nanoTime();
        try {
            SimulationResult result = run(seed);
            IO.println("%s\t%d\t%016x\t%s\t%d ms"
                    .formatted(
                            this,
                            seed,
                            result.fingerprint(),
                            result.escapes(),
                            (System.nanoTime() - start) / 1_000_000));
            return result.isReproducible();
        } catch (Exception | AssertionError e) {
            IO.println("%s\t%d\tFAILED\t%s".formatted(this, seed, e.getClass().getName()));
            e.printStackTrace();
            return false;
        }
    }
}
