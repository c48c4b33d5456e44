package weft.bench;

import static java.time.Duration.ofMinutes;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Child processes, each pinned to one core. */
final class Processes {
    private static final Duration LONGEST_RUN = ofMinutes(10);

    private Processes() {}

    static Process start(int core, List<String> command) throws IOException {
        List<String> pinned = new ArrayList<>(List.of("taskset", "-c", String.valueOf(core)));
        pinned.addAll(command);
        Process process = new ProcessBuilder(pinned)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        return process;
    }

    /** Every contestant gets the JVM's default flags, and any in JAVA_OPTS. */
    static Process java(int core, Class<?> program, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        Pattern.compile("\\s+")
                .splitAsStream(System.getenv().getOrDefault("JAVA_OPTS", ""))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.add(program.getName());
        command.addAll(arguments);
        return start(core, command);
    }

    /** Waits for the process, and returns the last line of its short output. */
    static String output(Process process) throws IOException, InterruptedException {
        if (!process.waitFor(LONGEST_RUN) || process.exitValue() != 0) {
            process.destroyForcibly();
            throw new IOException("a contestant failed");
        }
        return process.inputReader().readAllLines().getLast();
    }
}
