package weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A finished run of a program in a JVM of its own. */
record Program(int status, String out, String err) {
    static List<String> command(String mainClass, String... args) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(List.of(args));
        return command;
    }

    static Program run(List<String> command, byte[] input) throws Exception {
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

    static Program example(String... args) throws Exception {
        return run(command("weft.examples.Examples", args), new byte[0]);
    }

    List<String> lines() {
        return out.lines().toList();
    }
}
