package weft.sim.programs;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import weft.Tasklet;
import weft.sim.Simulation;

/** The workload that the programs share. Each question is new, so a stale or crossed answer is a wrong one. */
final class Calls {
    /** Passes the question through the program, which should return {@link #answerTo} it, or throw. */
    interface Call {
        String ask(String question) throws Exception;
    }

    private Calls() {}

    static String answerTo(String question) {
        return "re-" + question;
    }

    /** Calls may fail during a minute of chaos, but must succeed before and after it. No answer may be wrong. */
    static void underChaos(Simulation sim, Call call) throws InterruptedException {
        AtomicInteger asked = new AtomicInteger();
        Callable<String> checked = () -> {
            String question = "q" + asked.incrementAndGet();
            String answer = call.ask(question);
            assertThat(answer).isEqualTo(answerTo(question));
            sim.log("got " + answer);
            return answer;
        };
        eventually(sim, checked);
        Tasklet<?> chaos = sim.chaos(ofMinutes(1));
        while (chaos.isAlive()) {
            try {
                checked.call();
            } catch (Exception e) {
                log(sim, e);
            }
            Thread.sleep(ofSeconds(2));
        }
        for (int i = 0; i < 3; i++) {
            eventually(sim, checked);
        }
    }

    /** Retries for five minutes, which outlasts every library's back-off. */
    static <T> T eventually(Simulation sim, Callable<T> step) throws InterruptedException {
        Instant deadline = sim.now().plus(ofMinutes(5));
        while (true) {
            try {
                return step.call();
            } catch (Exception e) {
                log(sim, e);
                if (sim.now().isAfter(deadline)) {
                    throw new AssertionError("Still failing after five minutes", e);
                }
            }
            Thread.sleep(ofSeconds(1));
        }
    }

    /** Leaves out the message, which may hold a path or a hash code. */
    static void log(Simulation sim, Exception failure) {
        Throwable cause = failure.getCause();
        sim.log("failed with " + failure.getClass().getSimpleName()
                + (cause == null ? "" : " from " + cause.getClass().getSimpleName()));
    }

    /** Adds the host api.test, which answers the question in its path. */
    static void addHttpHost(Simulation sim) {
        sim.httpHost(
                "api.test",
                exchange -> exchange.reply(200, answerTo(exchange.path().substring(1))));
    }
}
