package weft.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvTableTest {
    private static String rowOf(String cell) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (CsvTable table = CsvTable.continuing(out)) {
            table.add(List.of(cell, "end"));
        }
        return out.toString(UTF_8);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            =1+1        ¦ '=1+1
            § @A1§      ¦ ' @A1
            ＝1         ¦ '＝1
            -1.5        ¦ -1.5
            -1.5+A1     ¦ '-1.5+A1
            a=b;c-d     ¦ a=b;c-d
            a;=b;-f(1)  ¦ a;'=b;'-f(1)
            a;+SUM(A1)  ¦ a;'+SUM(A1)
            a;-(cmd|b)  ¦ a;'-(cmd|b)
            a;+1+СУММ() ¦ a;'+1+СУММ()
            a;-b;(c)    ¦ a;-b;(c)
            +a;@b;-1    ¦ '+a;'@b;-1
            """)
    void onlyWhatWouldRunGetsAnApostrophe(String cell, String written) throws IOException {
        assertThat(rowOf(cell)).isEqualTo(written + ",end\r\n");
    }

    @Test
    void cutThatHalvesACharacterLeavesValidText() throws IOException {
        assertThat(rowOf("a".repeat(31_999) + "😀")).isEqualTo("a".repeat(31_999) + "?,end\r\n");
    }
}
