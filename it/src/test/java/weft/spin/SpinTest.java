package weft.spin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.it.Program;

/** Each program has a JVM of its own, since the hooks stay once they are in. */
class SpinTest {
    private static final String NOTICE = "loaded dynamically";

    private static Program run(String scenario, String... flags) throws Exception {
        List<String> command = Program.command(Spins.class.getName(), scenario);
        command.addAll(1, List.of(flags));
        return Program.run(command, new byte[0]);
    }

    /** The classes are on the class path already. {@code .ci/launcher} tries the real jar. */
    private static String agentFlag(Path folder) throws IOException {
        Path jar = folder.resolve("agent.jar");
        String manifest = "Manifest-Version: 1.0\nPremain-Class: weft.agent.Agent\nCan-Retransform-Classes: true\n";
        new JarOutputStream(
                        Files.newOutputStream(jar), new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8))))
                .close();
        return "-javaagent:" + jar;
    }

    @ParameterizedTest
    @ValueSource(strings = {"monitor", "park", "sleep", "lock", "hint", "helper", "lambda", "ownHandler"})
    void spinIsFreedWithNoFlag(String spin) throws Exception {
        Program program = run(spin);
        assertThat(program.lines()).as(program.err()).containsExactly("freed");
        assertThat(program.err()).doesNotContain("has held");
    }

    @Test
    void agentFreesEveryKindInstallsTheSocketsAndSaysNothing(@TempDir Path folder) throws Exception {
        Program program = run("all", agentFlag(folder));
        assertThat(program.lines()).containsExactly("freed", "cooperative");
        assertThat(program.err()).isEmpty();
    }

    @Test
    void computationIsNeverSwitchedAndLoadsNoAgent(@TempDir Path folder) throws Exception {
        Program plain = run("computations");
        assertThat(plain.lines()).containsExactly("0 switches");
        assertThat(plain.err()).doesNotContain(NOTICE);
        assertThat(run("computations", agentFlag(folder)).lines()).containsExactly("0 switches");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:-EnableDynamicAgentLoading", "-XX:+DisableAttachMechanism"})
    void reportNamesTheCureWhereAgentsAreForbidden(String flag) throws Exception {
        assertThat(firstReport("monitor", flag)).contains("This is a spin", flag, "-javaagent:");
    }

    @Test
    void lockWaitInAnInitialiserIsReportedEvenIfTheLockIsTheLoggers() throws Exception {
        assertThat(firstReport("initialiser", "-Xshare:auto"))
                .contains("static initialiser of", "Table", "can never end");
    }

    private static String firstReport(String scenario, String flag) throws IOException {
        List<String> command = Program.command(Spins.class.getName(), scenario);
        command.add(1, flag);
        Process process = new ProcessBuilder(command).start();
        try {
            return process.errorReader()
                    .lines()
                    .filter(line -> line.contains("has held"))
                    .findFirst()
                    .orElseThrow();
        } finally {
            process.destroyForcibly();
        }
    }
}
