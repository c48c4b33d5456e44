package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fetch --api-key=hush | --api-key=***
            fetch -uuser:hush | -u***
            status --token hush | --token
            fetch -o --header=X-Key:hush | --header=***
            fetch --retry user:hush | user:***
            fetch -i https://user:hush@h.test/list | ***@h.test
            fetch --resolve h.test/?token=hush x | token=***
            https://h.test/?key=hush | key=***
            """)
    void badArgumentIsEchoedWithoutItsSecret(String args, String echo) {
        PrintStream original = System.err;
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        System.setErr(new PrintStream(said, true, UTF_8));
        try {
            assertThat(Main.run(args.split(" "))).isEqualTo(2);
        } finally {
            System.setErr(original);
        }
        assertThat(said.toString(UTF_8)).contains(echo).doesNotContain("hush");
    }
}
