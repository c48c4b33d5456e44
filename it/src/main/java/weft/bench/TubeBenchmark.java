package weft.bench;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The servers share the second core, and each works only in its own client's turn. */
@Command(name = "tubes", description = "tube-server beside beanstalkd: put, reserve and delete.")
final class TubeBenchmark implements Callable<Integer> {
    @Mixin
    Contest contest = new Contest(10, 9);

    @Override
    public Integer call() throws Exception {
        for (String waiters : List.of("0", "5000")) {
            String ours = String.valueOf(Nginx.freePort());
            Process weft =
                    Processes.start(1, Processes.javaCommand("weft.examples.Examples", "tube-server", "--port", ours));
            weft.inputReader().readLine();
            String theirs = String.valueOf(Nginx.freePort());
            Process beanstalkd = Processes.start(1, List.of("beanstalkd", "-l", "127.0.0.1", "-p", theirs));
            try {
                contest.compare(
                        "Jobs a second, with " + waiters + " idle waiters",
                        TubeContestant.class,
                        List.of(TubeContestant.values()),
                        ours,
                        theirs,
                        waiters);
            } finally {
                weft.destroy();
                beanstalkd.destroy();
            }
        }
        return 0;
    }
}
