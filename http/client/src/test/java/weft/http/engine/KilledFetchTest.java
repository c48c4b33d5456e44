package weft.http.engine;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.TaskletExit;
import weft.Weft;
import weft.http.Fetched;
import weft.http.Fetcher;
import weft.http.Results;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class KilledFetchTest extends FetcherFixture {
    private final Semaphore asked = new Semaphore(0);

    private final String stalling = server.play(visit -> {
        visit.send("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nw");
        asked.release();
        visit.awaitHangUp();
    });

    private void assertCancelled(Weft.Action<?> call) {
        assertThatThrownBy(call::run).isInstanceOf(CancellationException.class);
    }

    @Test
    void everyCallThrowsCancellationExceptionAndTheKillStays() throws Exception {
        withFetcher(http -> {
            Tasklet<?> victim = Weft.spawn(() -> {
                assertCancelled(() -> http.get(stalling));
                assertCancelled(() -> http.stream(stalling, (_, body) -> body.read()));
                assertCancelled(() -> http.fetchAll(List.of(stalling)).forEach(_ -> {}));
                assertThatThrownBy(Weft::schedule).isInstanceOf(TaskletExit.class);
                return http.get(stalling);
            });
            asked.acquire();
            victim.kill();
            victim.awaitEnd();
            assertThat(victim.state()).isEqualTo(Tasklet.State.KILLED);
        });
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void stepAndHandlerMeetItAsAnExceptionToo() throws Exception {
        String silent = server.play(ScriptedServer.Visit::awaitHangUp);
        List<Class<?>> met = new ArrayList<>();
        builder.step((call, rest) -> {
            try {
                return rest.send(call);
            } catch (RuntimeException e) {
                met.add(e.getClass());
                throw e;
            }
        });
        withFetcher(http -> {
            assertThatThrownBy(() -> Weft.timeout(ofMillis(20), () -> http.get(silent)))
                    .isInstanceOf(TimeoutException.class);
            Weft.spawn(() -> http.stream(stalling, (_, body) -> {
                Weft.current().kill();
                return met.add(catchThrowable(body::readAllBytes).getClass());
            }));
        });
        assertThat(met).containsExactly(CancellationException.class, CancellationException.class);
    }

    @Test
    void loopThatSwallowsEveryExceptionStillEnds() throws Exception {
        withFetcher(http -> assertThatThrownBy(() -> Weft.timeout(ofMillis(20), () -> {
                    while (true) {
                        try {
                            http.get(stalling);
                        } catch (Exception _) {
                            // As a careless retry loop does.
                        }
                    }
                }))
                .isInstanceOf(TimeoutException.class));
    }

    @Test
    void shieldCoversAList() throws Exception {
        List<Integer> statuses = new ArrayList<>();
        withFetcher(http -> {
            Weft.spawnDaemon(() -> Weft.shield(() -> {
                Weft.schedule();
                for (Fetched each : http.fetchAll(List.of(server.url("/a"), server.url("/b")))) {
                    statuses.add(each.response().status());
                }
            }));
            Weft.schedule();
        });
        assertThat(statuses).containsExactly(200, 200);
    }

    @Test
    void interruptsAndCloseLogNothing() throws Exception {
        List<String> logged = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("weft");
        logger.setFilter(entry -> !logged.add(entry.getMessage() + " " + entry.getThrown()));
        List<String> urls = List.of(server.url("/"), stalling, server.answerAndHangUp("no HTTP\r\n\r\n"), "no URL");
        Random random = new Random(1);
        for (int round = 0; round < 20; round++) {
            List<Thread> callers = new ArrayList<>();
            try (Fetcher http = (round == 10 ? builder.step((call, rest) -> rest.send(call)) : builder).build()) {
                for (int i = 0; i < 24; i++) {
                    String url = urls.get(i % urls.size());
                    int way = i % 3;
                    callers.add(Thread.ofPlatform().start(() -> callUntilClosed(http, url, way)));
                }
                for (int i = 0; i < 50; i++) {
                    callers.get(random.nextInt(callers.size())).interrupt();
                    Thread.sleep(i % 2);
                }
            }
            for (Thread caller : callers) {
                caller.join();
            }
        }
        logger.setFilter(null);
        assertThat(logged).noneMatch(message -> !message.contains("has held"));
    }

    private static void callUntilClosed(Fetcher http, String url, int way) {
        while (true) {
            try {
                switch (way) {
                    case 0 -> http.get(url);
                    case 1 -> http.stream(url, (_, body) -> body.readAllBytes());
                    default -> {
                        try (Results<Fetched> results = http.fetchAll(List.of(url, url))) {
                            results.forEach(_ -> {});
                        }
                    }
                }
            } catch (IOException | CancellationException _) {
                Thread.interrupted();
            } catch (IllegalStateException _) {
                return;
            }
        }
    }
}
