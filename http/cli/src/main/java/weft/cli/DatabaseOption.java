package weft.cli;

import java.io.File;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.store.OutputFile;

/** The option that crawl, status and export share. */
final class DatabaseOption {
    private static final String DEFAULT = "crawl.db";

    @Option(
            names = "--db",
            paramLabel = "DB",
            description = "A SQLite file (crawl.db), or postgresql://[user[:password]@]host[:port]/name.")
    String location = DEFAULT;

    /** Refuses an output that would overwrite the database. */
    void refuseAs(@Nullable Path output, String role) {
        OutputFile.refuseIfSame(new File(location).toPath(), output, "the database and " + role);
    }

    /** The option for a command that the user is advised to run, after a space; or nothing for the default. */
    String asTyped() {
        if (location.equals(DEFAULT)) {
            return "";
        }
        // A location can hold a password in several ways.
        if (location.matches("(?is).*(://[^/]*:.*@|password).*")) {
            return " --db DB";
        }
        return " --db " + (location.matches("[\\w./:@-]+") ? location : "'" + location.replace("'", "'\\''") + "'");
    }
}
