package weft.sim.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Stores a report's page among what the build makes, or else with the temporary files. */
public final class Pages {
    private Pages() {}

    public static Path store(long seed, String html) throws IOException {
        Path folder = Stream.of("target", "build")
                .map(Path::of)
                .filter(Files::isDirectory)
                .findFirst()
                .map(build -> build.resolve("weft-reports"))
                .orElse(Path.of(System.getProperty("java.io.tmpdir")));
        Path page = Files.createTempFile(Files.createDirectories(folder), "seed-" + seed + "-", ".html");
        return Files.writeString(page, html).toAbsolutePath();
    }
}
