package weft.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Child processes, each pinned to one core. */
final class Processes {
    private Processes() {}

    static Process start(int core, List<String> command) throws IOException {
        List<String> pinned = new ArrayList<>(List.of("taskset", "-c", String.valueOf(core)));
        pinned.addAll(command);
        return start(new ProcessBuilder(pinned));
    }

    /** On any core. */
    static Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return process;
    }

    /** A contestant on the first core. It gets the flags in JAVA_OPTS too. */
    static Process java(List<String> flags, Class<?> program, String contestant, String... extra) throws IOException {
        List<String> command = javaCommand(program.getName(), contestant);
        command.addAll(List.of(extra));
        command.addAll(
                1,
                Pattern.compile("\\s+")
                        .splitAsStream(System.getenv().getOrDefault("JAVA_OPTS", ""))
                        .filter(option -> !option.isEmpty())
                        .toList());
        command.addAll(1, flags);
        return start(0, command);
    }

    static void signal(Process process, String name) throws IOException, InterruptedException {
        new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                .start()
                .waitFor();
    }

    /** The command {@code weft}, with a 256 MB heap. */
    static List<String> weft(String... args) {
        List<String> command = javaCommand("weft.cli.Main", args);
        command.addAll(1, List.of("-Xmx256m", "--enable-native-access=ALL-UNNAMED"));
        return command;
    }

    static List<String> javaCommand(String mainClass, String... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                mainClass));
        command.addAll(List.of(args));
        return command;
    }

    /** Runs a command on the first core, and returns the seconds that it took. */
    static double time(List<String> command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        await(start(0, command));
        return (System.nanoTime() - start) / 1e9;
    }

    static void await(Process process) throws InterruptedException {
        boolean ended = process.waitFor(Duration.ofMinutes(30));
        process.destroyForcibly();
        require(ended, "a process did not end");
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }
}
