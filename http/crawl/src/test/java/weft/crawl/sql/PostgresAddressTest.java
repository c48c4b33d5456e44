package weft.crawl.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.crawl.CrawlException;

class PostgresAddressTest {
    private static PostgresAddress parse(String rest, String variables) {
        Map<String, String> environment = new HashMap<>(Map.of("PGPASSWORD", "sesame"));
        for (String variable : variables == null ? new String[0] : variables.split(" ", -1)) {
            environment.put(variable.split("=", 2)[0], variable.split("=", 2)[1]);
        }
        return PostgresAddress.parse("postgresql://" + rest, true, environment);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /db                           |                                | localhost/db
            a/db                          | PGHOST=b PGPORT=6 PGDATABASE=x | a:6/db
            a:5/db                        | PGPORT=6                       | a:5/db
            me@                           | PGHOST=b PGPORT=6 PGDATABASE=x | b:6/x
            :5/db                         | PGHOST=::1                     | [::1]:5/db
            /db                           | PGHOST=a,b PGPORT=6            | a:6,b:6/db
            a,b:5/db                      | PGPORT=6                       | a,b:5/db
            a:5/db?host=b&dbname=x        | PGHOST=/run/postgresql         | b:5/x
            /db?host=a,b&port=5,6&        | PGPORT=7 PGSERVICE=            | a:5,b:6/db
            a/db?sslsni=1&keepalives=1    | PGSSLMINPROTOCOLVERSION=TLSv1.2 | a/db
            """)
    void placeComesFromParametersThenTheUrlThenTheEnvironment(String rest, String variables, String place) {
        assertThat(parse(rest, variables)).hasToString("postgresql://" + place);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /db?host=/run/postgresql  |                                 | Unix socket
            /db                       | PGHOST=/tmp                     | PGHOST
            a/db                      | PGPORT=5x                       | PGPORT
            a/db?port=1,2             |                                 | 'port'
            a/db                      | PGHOSTADDR=127.0.0.2            | PGHOSTADDR
            a/db                      | PGSERVICE=live                  | PGSERVICE
            a/db?service=live         |                                 | 'service'
            a/db?sslcrl=x             |                                 | 'sslcrl'
            a/db                      | PGSSLMINPROTOCOLVERSION=TLSv1.3 | PGSSLMINPROTOCOLVERSION
            a/db?sslrootcert=system   | PGSSLMODE=require               | must be verify-full
            a/db?sslMode=require      |                                 | 'sslMode'
            a/db?PGPORT=6             |                                 | 'PGPORT'
            a/db?password=open&sesame |                                 | a parameter that
            """)
    void whatCannotBeHonouredIsRefusedByName(String rest, String variables, String cause) {
        assertThatThrownBy(() -> parse(rest, variables))
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("sesame");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                        |                           | true
            sslmode=disable             | PGSSLMODE=require         | true
            channelBinding=disable      | PGCHANNELBINDING=require  | true
                                        | PGSSLMODE=require         | false
                                        | PGREQUIRESSL=1            | false
                                        | PGCHANNELBINDING=require  | false
                                        | PGREQUIREAUTH=!password   | false
                                        | PGSSLROOTCERT=system      | false
            ssl                         | PGSSLMODE=disable         | false
            ssl=true                    |                           | false
            requiressl=1                | PGSSLMODE=disable         | false
            channel_binding=require     |                           | false
            require_auth=scram-sha-256  |                           | false
            """)
    void passwordGoesInClearTextOnlyIfNothingForbidsIt(String query, String variables, boolean sent) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            FutureTask<String> received = new FutureTask<>(() -> askForPassword(server));
            Thread.ofPlatform().daemon().start(received);
            PostgresAddress address = parse(
                    "me@127.0.0.1/db?" + (query == null ? "" : query),
                    "PGPORT=" + server.getLocalPort() + (variables == null ? "" : " " + variables));
            assertThatThrownBy(address::connect).isInstanceOf(SQLException.class);
            assertThat(received.get().contains("sesame")).isEqualTo(sent);
        }
    }

    @Test
    void rootCertificateIsCheckedEvenForRequire(@TempDir Path folder) throws IOException {
        Map<String, String> environment = Map.of(
                "PGSSLROOTCERT", Files.createFile(folder.resolve("root.crt")).toString());
        assertThat(new PostgresParameters(Map.of("sslmode", "require"), environment).forDriver())
                .containsEntry("sslmode", "verify-ca");
    }

    /** Plays a server that has no TLS and wants a password in clear text, and returns the answer. */
    private static String askForPassword(ServerSocket server) {
        try (Socket client = server.accept()) {
            DataInputStream in = new DataInputStream(client.getInputStream());
            while (in.readNBytes(in.readInt() - 4).length == 4) { // A request for encryption is just a code.
                client.getOutputStream().write('N');
            }
            client.getOutputStream().write(new byte[] {'R', 0, 0, 0, 8, 0, 0, 0, 3});
            return in.readByte() == 'p' ? new String(in.readNBytes(in.readInt() - 4), UTF_8) : "";
        } catch (IOException _) {
            return ""; // The client has hung up.
        }
    }
}
