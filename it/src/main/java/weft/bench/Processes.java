package weft.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Child processes, each pinned to one core. */
final class Processes {
    private Processes() {}

    static Process start(int core, List<String> command) throws IOException {
        return start(pinned(core, command));
    }

    static ProcessBuilder pinned(int core, List<String> command) {
        return new ProcessBuilder(Stream.concat(Stream.of("taskset", "-c", String.valueOf(core)), command.stream())
                .toList());
    }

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
        command.addAll(command.indexOf(program.getName()), flags); // A class path among them wins.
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

    static long peakResidentKib(ProcessHandle process) {
        try (Stream<String> status = Files.lines(Path.of("/proc/" + process.pid() + "/status"))) {
            return status.filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException | UncheckedIOException _) {
            return 0; // It has just ended.
        }
    }
}
