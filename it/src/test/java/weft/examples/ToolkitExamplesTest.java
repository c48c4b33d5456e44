package weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.it.Program;

class ToolkitExamplesTest {
    private static final String ATOM =
            "ATOM      1  N   MET A   1      27.340  24.430   2.614  1.00  9.67           N\n";
    private static final String SDF = """
            water

            a comment
              2  1  0  0  0  0  0  0  0  0999 V2000
                0.0000    0.0000    0.0000 O   0  0
               -0.9572    0.0000    0.0000 H   0  0
              1  2  1  0
            M  END
            $$$$
            """;

    @TempDir
    private Path folder;

    private String file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content).toString();
    }

    @Test
    void columnsTakeTurnsUntilEachEnds() throws Exception {
        assertThat(Program.example("columns").out()).isEqualTo("""
                one
                          red
                                    spam
                two
                          green
                                    egg
                three
                                    beans
                four
                """);
    }

    @Test
    void counterShowsTheHandOverAndTheDaemonsEnd() throws Exception {
        assertThat(Program.example("counter").out()).isEqualTo("""
                producer: sending 1
                consumer: received 1
                producer: sent 1
                producer: sending 2
                consumer: received 2
                producer: sent 2
                producer: sending 3
                consumer: received 3
                producer: sent 3
                consumer: TaskletExit
                consumer: finally
                main: the hub has ended
                """);
    }

    @Test
    void factorialGoesTwentyThousandDeep() throws Exception {
        assertThat(Program.example("factorial").lines())
                .containsExactly("20000! has 77338 digits, and begins 18192063202303451348");
    }

    @Test
    void doubleChargeIsFoundReplayedAndFixed() throws Exception {
        List<String> found = Program.example("double-charge").lines();
        assertThat(found.getLast()).matches("Replay it with --seed \\w+-\\w{6}, .*");
        assertThat(found)
                .filteredOn(line -> line.endsWith("bank.test  charges 25 euros"))
                .hasSize(2);
        List<String> story = found.stream()
                .dropWhile(line -> !line.startsWith("To see it"))
                .skip(1)
                .toList();
        assertThat(Program.example("double-charge", "--seed", found.getLast().split("[ ,]", 0)[4])
                        .lines())
                .containsSequence(story);
        assertThat(Program.example("double-charge", "--fixed").lines().getFirst())
                .startsWith("No failure in 200 seeds");
    }

    @Test
    void onlyCallsOnTheHubAddUpAndAreReported() throws Exception {
        Program program = Program.example("offload");
        assertThat(program.out()).matches("\\d+\\.\\d s  Offloaded\n\\d+\\.\\d s  On the hub\n");
        assertThat(program.lines().stream().map(line -> Double.parseDouble(line.substring(0, line.indexOf(' ')))))
                .satisfiesExactly(
                        offloaded -> assertThat(offloaded).isGreaterThanOrEqualTo(2.0),
                        onTheHub -> assertThat(onTheHub).isGreaterThanOrEqualTo(2.5));
        assertThat(program.err()).contains("tasklet 'careless' has held hub", "Offload.block(Offload.java:");
    }

    @Test
    void pullXmlLoopsOverItsSample() throws Exception {
        assertThat(Program.example("pull-xml").out()).isEqualTo("""
                start menu
                start dish
                attribute price=3
                text Spam & egg
                end dish
                start dish
                text Beans
                end dish
                end menu
                """);
    }

    @Test
    void parseErrorComesAfterTheEventsBeforeIt() throws Exception {
        Program program = Program.example("pull-xml", file("bad.xml", "<a>\n<b>&#x9b;</b></c>"));
        assertThat(program.lines()).containsExactly("start a", "start b", "text \\x9b", "end b");
        assertThat(program.err()).startsWith("weft: line 2: ").hasLineCount(1);
        assertThat(program.status()).isEqualTo(2);
    }

    @Test
    void pullXmlFetchesNothing() throws Exception {
        String secret =
                Path.of(file("secret", "<!ENTITY leak 'secret'>")).toUri().toString();
        try (ServerSocket server = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            String url = "http://127.0.0.1:" + server.getLocalPort();
            String xml = """
                    <!DOCTYPE a SYSTEM "%s" [<!ENTITY file SYSTEM "%s"><!ENTITY %% more SYSTEM "%s">%%more;]>
                    <a>&file;</a>""".formatted(url, secret, url);
            assertThat(Program.example("pull-xml", file("greedy.xml", xml)).lines())
                    .containsExactly("start a", "text &file;", "end a");
            server.setSoTimeout(1);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void sniffFormatTellsTheFormatsApart() throws Exception {
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put(file("long", "HEADER    PROTEIN\n" + ATOM.repeat(9)), "PDB");
        expected.put(file("short", ATOM.strip()), "PDB");
        expected.put(file("windows", "\uFEFF" + ATOM.repeat(2).replace("\n", "\r\n") + "\r\n"), "PDB");
        expected.put(file("water", SDF), "SDF");
        expected.put(file("like-pdb", SDF.replace("water", "REMARK").replace("a comment", "REMARK")), "SDF");
        expected.put(file("bad-x", SDF.replace("-0.9572", "unknown")), "unknown");
        expected.put(file("prose", "Some words\n".repeat(9)), "unknown");
        expected.put(file("three-lines", "a\nb\nc\n"), "unknown");
        expected.put(file("blank", "\n".repeat(9)), "unknown");
        expected.put("/dev/zero", "unknown");
        expected.put(file("empty", ""), "unknown");
        List<String> command = Program.command("weft.examples.Examples", "sniff-format");
        command.addAll(expected.keySet());
        assertThat(Program.run(command, new byte[0]).lines())
                .isEqualTo(expected.keySet().stream()
                        .map(name -> name + ": " + expected.get(name))
                        .toList());
    }

    @Test
    void sniffFormatStopsAfterSixLinesOfAPipe() throws Exception {
        byte[] input = (ATOM.repeat(6) + "not a record\n").getBytes(UTF_8);
        assertThat(Program.run(Program.command("weft.examples.Examples", "sniff-format", "-"), input)
                        .lines())
                .containsExactly("-: PDB");
    }

    @Test
    void unreadableFileIsNamedAndTheRestAreSniffed() throws Exception {
        String good = file("good", ATOM);
        Program program = Program.example("sniff-format", "missing", good);
        assertThat(program.lines()).containsExactly(good + ": PDB");
        assertThat(program.err()).contains("cannot read missing").hasLineCount(1);
        assertThat(program.status()).isEqualTo(2);
    }
}
