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
            fetch -Uuser:hush                         | -U***
            status --token hush | --token
            fetch -o --header=X-Key:hush | --header=***
            fetch --retry user:hush | user:***
            fetch -i https://user:hush@h.test/list    | -i takes a file
            fetch --cacert https://u:hush@h.test/c x  | ***@h.test
            fetch --resolve h.test/?token=hush x | token=***
            https://h.test/?key=hush | key=***
            """)
    void badArgumentIsEchoedWithoutItsSecret(String args, String echo) {
        assertThat(refusalOf(args)).contains(echo).doesNotContain("hush");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fetch -sSLO a.test          | --dir DIR
            fetch --data-raw=x a.test   | Use -d
            fetch --concurency 5        | Did you mean --concurrency?
            fetch -resume               | Did you mean --resume?
            crawl --check               | Did you mean --check-links?
            crawl -u me:x               | in the seed
            fecth                       | Did you mean fetch?
            https://a.test/             | weft fetch URL
            fetch pom.xml               | -i pom.xml
            crawl pom.xml               | -i pom.xml
            fetch -u me a.test          | --netrc
            fetch -d a --json b a.test  | contradict
            fetch --refresh a.test      | -o FILE
            fetch --name-column a a.test | --dir DIR
            export --failed --main      | --failed lists URLs
            """)
    void mistakeNamesWhatToUse(String args, String advice) {
        assertThat(refusalOf(args)).contains(advice);
    }

    private static String refusalOf(String args) {
        PrintStream original = System.err;
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        System.setErr(new PrintStream(said, true, UTF_8));
        try {
            assertThat(Main.run(args.split(" "))).isEqualTo(2);
        } finally {
            System.setErr(original);
        }
        return said.toString(UTF_8);
    }
}
