package weft.sim;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import weft.Tasklet;
import weft.Weft;
import weft.hub.Fiber;
import weft.sim.machine.HostProcess;
import weft.sim.machine.HostStopped;
import weft.sim.tcp.Node;

/** Runs each host's program, as a daemon of the simulation's outermost scope. */
final class Hosts {
    private static final Duration LONGEST_UNWINDING = Duration.ofSeconds(10);

    private final World world;
    private final @Nullable Object outermostScope =
            Fiber.current("A simulation").context();
    private final Map<Node, Weft.Action<?>> programs = new HashMap<>();
    private final Map<Node, Tasklet<?>> running = new HashMap<>();
    private final Map<Node, HostProcess> processes = new HashMap<>();
    private boolean ended;

    Hosts(World world) {
        this.world = world;
    }

    void add(Node node, Weft.Action<?> program) {
        programs.put(node, program);
        start(node);
    }

    void crash(Node node, String place) {
        Tasklet<?> program = running.get(node);
        if (program == null) {
            throw new IllegalArgumentException(
                    "'" + node.name() + "' runs the script, and cannot crash. Put that code on a host");
        }
        if (!node.life().isOver()) {
            world.trace.fault(node.name(), "crashes", place);
            node.crash();
            program.kill();
            world.machine.threads().stop(Objects.requireNonNull(processes.get(node)));
        }
    }

    void restart(Node node, String place) {
        crash(node, place);
        if (!ended) {
            world.trace.fault(node.name(), "restarts", "");
            node.boot();
            start(node);
        }
    }

    /** From now on, what a host throws is only its way of being stopped. */
    void end() {
        ended = true;
    }

    boolean haveEnded() {
        return ended;
    }

    /** It outlives the scope of whoever asks for it, and that one's host. */
    Tasklet<?> spawnDaemon(Weft.Action<?> body) {
        Fiber caller = Fiber.current("A simulation");
        Object own = caller.context();
        caller.setContext(outermostScope);
        try {
            return Weft.spawnDaemon(() -> {
                world.machine.enter(world.main);
                body.run();
            });
        } finally {
            caller.setContext(own);
        }
    }

    private void start(Node node) {
        Node.Life life = node.life();
        HostProcess process = new HostProcess(life);
        processes.put(node, process);
        Tasklet<?> before = running.get(node);
        running.put(
                node,
                spawnDaemon(() -> {
                            world.machine.enter(process);
                            if (before != null) {
                                awaitUnwinding(before);
                            }
                            run(life);
                        })
                        .named(node.name()));
    }

    /** So that its {@code finally} blocks come first. But it may be waiting for a thread that has stopped. */
    private static void awaitUnwinding(Tasklet<?> crashed) {
        try {
            Weft.timeout(LONGEST_UNWINDING, crashed::awaitEnd);
        } catch (TimeoutException _) {
            // It can send nothing.
        }
    }

    private void run(Node.Life life) throws Exception {
        try {
            Weft.scope(Objects.requireNonNull(programs.get(life.node())));
        } catch (HostStopped _) {
            // It has called System.exit.
        } catch (Exception e) {
            if (!life.isOver() && !ended) {
                world.noteFailure();
                world.log("fails with " + e.getClass().getSimpleName());
                throw e;
            }
        } catch (Error e) {
            if (!life.isOver()) {
                world.noteFailure();
            }
            throw e;
        }
    }
}
