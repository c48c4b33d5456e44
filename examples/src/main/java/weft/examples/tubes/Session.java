package weft.examples.tubes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One connection's tasklet: read a command, do it, and reply. A client that does not read stalls only this. */
final class Session {
    private static final byte[] CRLF = {'\r', '\n'};

    private final Broker broker;
    private final Wire wire;
    private final Client client;

    private Session(Broker broker, Wire wire) {
        this.broker = broker;
        this.wire = wire;
        this.client = broker.connect();
    }

    static void serve(Socket socket, Broker broker) {
        try (socket) {
            new Session(broker, new Wire(socket)).converse();
        } catch (IOException _) {
            // The client has left.
        }
    }

    private void converse() throws IOException {
        try {
            while (true) {
                try {
                    execute(Request.parse(wire.readLine()));
                } catch (Refusal refusal) {
                    wire.writeLine(String.valueOf(refusal.getMessage()));
                }
            }
        } finally {
            broker.disconnect(client);
        }
    }

    private void execute(Request request) throws IOException, Refusal {
        broker.commands.merge(request.verb(), 1L, Long::sum);
        switch (request.verb()) {
            case PUT -> put(request);
            case RESERVE -> reserve(-1);
            case RESERVE_WITH_TIMEOUT -> reserve(request.number(0));
            case RESERVE_JOB -> {
                Job job = job(request, each -> each.state != Job.State.RESERVED);
                client.worker = true;
                send("RESERVED", broker.reserve(job, client));
            }
            case DELETE -> {
                broker.delete(job(request, job -> job.holder == null || isOurs(job)));
                wire.writeLine("DELETED");
            }
            case RELEASE -> {
                broker.release(job(request, this::isOurs), request.number(1), request.number(2));
                wire.writeLine("RELEASED");
            }
            case BURY -> {
                broker.bury(job(request, this::isOurs), request.number(1));
                wire.writeLine("BURIED");
            }
            case TOUCH -> {
                broker.touch(job(request, this::isOurs), client);
                wire.writeLine("TOUCHED");
            }
            case KICK -> wire.writeLine("KICKED " + broker.kick(client.used, request.number(0) & 0xFFFFFFFFL));
            case KICK_JOB -> {
                broker.kick(job(request, job -> job.state == Job.State.BURIED || job.state == Job.State.DELAYED));
                wire.writeLine("KICKED");
            }
            case PEEK -> send("FOUND", job(request, _ -> true));
            case PEEK_READY -> peek(client.used.ready);
            case PEEK_DELAYED -> peek(client.used.delayed);
            case PEEK_BURIED -> peek(client.used.buried);
            case USE -> {
                broker.use(client, request.tube());
                wire.writeLine("USING " + request.tube());
            }
            case WATCH -> {
                broker.watch(client, request.tube());
                wire.writeLine("WATCHING " + client.watched.size());
            }
            case IGNORE -> ignore(broker.tubes.find(request.tube()));
            case PAUSE_TUBE -> {
                broker.pause(tube(request), request.number(0));
                wire.writeLine("PAUSED");
            }
            case STATS -> sendYaml(Stats.of(broker));
            case STATS_JOB -> sendYaml(Stats.of(job(request, _ -> true)));
            case STATS_TUBE -> sendYaml(Stats.of(tube(request)));
            case LIST_TUBES -> sendYaml(Stats.names(broker.tubes.all()));
            case LIST_TUBES_WATCHED -> sendYaml(Stats.names(client.watched));
            case LIST_TUBE_USED -> wire.writeLine("USING " + client.used.name);
            case WAIT_TUBE_STATS -> awaitChange(request, -1, request.number(0));
            case WAIT_TUBE_STATS_WITH_TIMEOUT -> awaitChange(request, request.number(0), request.number(1));
            case QUIT -> {
                wire.flush();
                throw new EOFException();
            }
        }
    }

    private void put(Request request) throws IOException, Refusal {
        long size = request.number(3);
        if (size > Request.LARGEST_JOB) {
            wire.skip(size + CRLF.length);
            throw new Refusal("JOB_TOO_BIG");
        }
        client.producer = true;
        Job job = new Job(broker.nextId(), client.used, wire.read((int) size), request.number(2));
        if (!Arrays.equals(wire.read(CRLF.length), CRLF)) {
            throw new Refusal("EXPECTED_CRLF");
        }
        broker.put(job, request.number(0), request.number(1));
        wire.writeLine("INSERTED " + job.id);
    }

    private void reserve(long seconds) throws IOException, Refusal {
        client.worker = true;
        if (client.nextJob() == null) {
            wire.flush();
        } // That can switch, so look again.
        Job job = client.nextJob();
        send("RESERVED", job != null ? broker.reserve(job, client) : awaitJob(after(seconds)));
    }

    private Job awaitJob(long deadline) throws Refusal {
        client.setReserving(true);
        await(() -> client.handed != null, Math.min(deadline, client.deadlineSoonAt()));
        client.setReserving(false);
        Job job = client.handed;
        client.handed = null;
        if (job == null) {
            throw new Refusal(client.deadlineSoonAt() <= Alarms.now() ? "DEADLINE_SOON" : "TIMED_OUT");
        }
        return job;
    }

    private void awaitChange(Request request, long seconds, long version) throws IOException, Refusal {
        long since = broker.tubes.known(version);
        List<Tube> tubes = new ArrayList<>();
        try {
            for (String name : request.tubes().isEmpty()
                    ? client.watched.stream().map(tube -> tube.name).toList()
                    : request.tubes()) {
                tubes.add(broker.tubes.hold(name));
            }
            wire.flush();
            tubes.forEach(tube -> tube.observers.add(client));
            await(() -> Tubes.firstChanged(tubes, since).isPresent(), after(seconds));
            Tube changed = Tubes.firstChanged(tubes, since).orElseThrow(() -> new Refusal("TIMED_OUT"));
            sendYaml(Stats.of(changed).add("version", changed.version));
        } finally {
            for (Tube tube : tubes) {
                tube.observers.remove(client);
                broker.tubes.drop(tube);
            }
        }
    }

    /** Returns when the wait is over, the time is up, or the client has hung up. */
    private void await(BooleanSupplier over, long deadline) {
        while (!over.getAsBoolean() && !wire.isPastWaiting() && Alarms.now() < deadline) {
            try (var _ = wire.lookOut(client.news)) {
                Alarms.await(client.news, deadline);
            }
        }
    }

    private static long after(long seconds) {
        return seconds < 0 ? Long.MAX_VALUE : Alarms.now() + seconds * Alarms.SECOND;
    }

    private void ignore(@Nullable Tube tube) throws IOException, Refusal {
        if (tube != null && client.watched.contains(tube)) {
            if (client.watched.size() == 1) {
                throw new Refusal("NOT_IGNORED");
            }
            broker.ignore(client, tube);
        }
        wire.writeLine("WATCHING " + client.watched.size());
    }

    private void peek(SequencedSet<Job> jobs) throws IOException, Refusal {
        send("FOUND", Refusal.unlessFound(jobs.isEmpty() ? null : jobs.getFirst()));
    }

    private Job job(Request request, Predicate<Job> fits) throws Refusal {
        Job job = broker.find(request.number(0));
        return Refusal.unlessFound(job != null && fits.test(job) ? job : null);
    }

    private Tube tube(Request request) throws Refusal {
        return Refusal.unlessFound(broker.tubes.find(request.tube()));
    }

    private boolean isOurs(Job job) {
        return client.equals(job.holder);
    }

    private void send(String word, Job job) throws IOException {
        wire.writeBlock(word + " " + job.id, job.body);
    }

    private void sendYaml(Object yaml) throws IOException {
        wire.writeBlock("OK", yaml.toString().getBytes(ISO_8859_1));
    }
}
