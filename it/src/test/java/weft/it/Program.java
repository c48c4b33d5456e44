package weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.Assertions;
import weft.Weft;

/** A finished run of a program in a JVM of its own. */
public record Program(int status, String out, String err) {
    public static List<String> command(String mainClass, String... args) {
        return commandOn(System.getProperty("java.class.path"), mainClass, args);
    }

    /** For a program with little heap or few descriptors, which the tests' many jars would use up. */
    public static List<String> commandOnCore(Class<?> main, String... args) throws URISyntaxException {
        String classPath =
                String.join(File.pathSeparator, locationOf(main), locationOf(Weft.class), locationOf(Assertions.class));
        return commandOn(classPath, main.getName(), args);
    }

    private static List<String> commandOn(String classPath, String mainClass, String... args) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-cp", classPath, mainClass));
        command.addAll(List.of(args));
        return command;
    }

    private static String locationOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }

    public static Program run(List<String> command, byte[] input) throws Exception {
        Process process = new ProcessBuilder(command).start();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            Future<byte[]> out = threads.submit(process.getInputStream()::readAllBytes);
            Future<byte[]> err = threads.submit(process.getErrorStream()::readAllBytes);
            try {
                try (OutputStream in = process.getOutputStream()) {
                    in.write(input);
                }
                return new Program(process.waitFor(), new String(out.get(), UTF_8), new String(err.get(), UTF_8));
            } finally {
                process.destroyForcibly();
            }
        }
    }

    public static Program example(String... args) throws Exception {
        return run(command("weft.examples.Examples", args), new byte[0]);
    }

    public List<String> lines() {
        return out.lines().toList();
    }
}
