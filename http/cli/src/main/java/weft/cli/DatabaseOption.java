package weft.cli;

import java.io.File;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.store.OutputFile;

/** The option that crawl, status and export share. */
final class DatabaseOption {
    @Option(
            names = "--db",
            paramLabel = "DB",
            description = "A SQLite file (crawl.db), or postgresql://[user[:password]@]host[:port]/name.")
    String location = "crawl.db";

    /** Refuses an output that would overwrite the database. */
    void refuseAs(@Nullable Path output, String role) {
        OutputFile.refuseIfSame(new File(location).toPath(), output, "the database and " + role);
    }
}
