package weft.bench;

import static weft.bench.Processes.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** A throw-away PostgreSQL of Debian's on loopback, with its default durability. */
final class PostgresServer implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("weft-postgres");
    private final int port = Nginx.freePort();

    /** PostgreSQL refuses to run as root. */
    private final boolean asRoot = System.getProperty("user.name").equals("root");

    PostgresServer() throws IOException {
        if (asRoot) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        run("initdb -D db -U weft --auth=trust -E UTF8");
        run("pg_ctl start -w -D db -l log -o '-p " + port
                + " -c listen_addresses=127.0.0.1 -c unix_socket_directories='");
    }

    String newDatabase(String name) throws IOException {
        run("createdb -h 127.0.0.1 -U weft -p " + port + " " + name);
        return "postgresql://weft@127.0.0.1:" + port + "/" + name;
    }

    void crashAndRestart() throws IOException {
        run("pg_ctl restart -w -D db -l log -m immediate");
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl stop -D db -m immediate");
        PathUtils.deleteDirectory(folder);
    }

    private void run(String line) throws IOException {
        List<String> command = new ArrayList<>(asRoot ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.addAll(List.of("sh", "-c", "for bin in /usr/lib/postgresql/*/bin; do PATH=$bin:$PATH; done; " + line));
        Process process = Processes.start(
                new ProcessBuilder(command).directory(folder.toFile()).redirectOutput(ProcessBuilder.Redirect.DISCARD));
        require(
                process.onExit().join().exitValue() == 0,
                "failed: " + line + ". On Debian: apt-get install postgresql");
    }
}
