package weft.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A site, a folder, and short ways to run {@code weft fetch} and to read its records. */
public abstract class CommandFixture {
    @AutoClose
    public static final Site SITE = new Site();

    @TempDir
    public Path folder;

    public static Program fetch(byte[] input, String... args) throws Exception {
        return Program.run(command(args), input);
    }

    public static Program fetch(String... args) throws Exception {
        return fetch(new byte[0], args);
    }

    /** The records, in the order of their rows. */
    public static List<JsonNode> records(String lines) throws IOException {
        List<JsonNode> records = new ArrayList<>();
        for (String line : lines.lines().toList()) {
            records.add(new ObjectMapper().readTree(line));
        }
        records.sort(Comparator.comparingInt(record -> record.get("row").asInt()));
        return records;
    }

    public static List<String> column(Program program, String pointer) throws IOException {
        return records(program.out()).stream()
                .map(record -> record.at(pointer).asText())
                .toList();
    }

    public static void assertRefused(Program program, int status, String message) {
        assertThat(program.status()).isEqualTo(status);
        assertThat(program.err()).contains(message).doesNotContain("\tat ");
    }

    public static List<String> command(String... args) {
        List<String> command = Program.command("weft.cli.Main", "fetch");
        command.addAll(1, List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(args));
        return command;
    }

    public String file(String name) {
        return folder.resolve(name).toString();
    }

    /** Checks the archive with jwarc's validator, and returns it as text. */
    public static String validated(String archive) throws Exception {
        Program validator =
                Program.run(Program.command("org.netpreserve.jwarc.tools.WarcTool", "validate", archive), new byte[0]);
        assertThat(validator).isEqualTo(new Program(0, "", ""));
        try (InputStream in = new FileInputStream(archive)) {
            return new String((archive.endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes(), ISO_8859_1);
        }
    }

    public static void assertStored(JsonNode record, String dir) throws Exception {
        assertThat(Path.of(dir, record.get("file").asText()))
                .hasDigest("SHA-256", record.get("sha256").asText());
    }
}
