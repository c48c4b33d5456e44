package weft.cli.curl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CurlFilesTest {
    @TempDir
    Path folder;

    private Path file(String text, Charset charset) throws IOException {
        return Files.writeString(folder.resolve("file"), text, charset);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void netrcGivesEachMachineItsLoginsAndNobodyTheDefault(Charset charset) throws IOException {
        String text =
                "\uFEFF# mine\r\nmachine A.test login me password \"two \\\"words\" # old\r\nmacdef init\r\ncd /\r\n\r\n"
                        + "machine b.test\r\n  login you\r\n  password #1\r\nmachine a.test login other password x\r\ndefault login all password y";
        assertThat(Netrc.read(file(text, charset)))
                .containsExactly(
                        new Netrc.Login("a.test", "me", "two \"words"),
                        new Netrc.Login("b.test", "you", "#1"),
                        new Netrc.Login("a.test", "other", "x"));
    }

    /** A ~ stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            machine h login me password pw protocol https           | me:pw
            machine h~ protocol https~ force~ login me~ password pw | me:pw
            machine h login me password pw #password old            | me:pw
            machine h # it's "mine~login me # caf\u00E9~password pw | me:pw
            machine h login me password "p # w" # note              | me:p # w
            machine h login me password "a\\\\b\\"c\\td\\$"         | me:a\\b"c\td$
            machine h login me password p#w\\n                      | me:p#w\\n
            machine h login me password macdef                      | me:macdef
            machine h login default password machine                | default:machine
            machine h password pw account x port 443 login me       | me:pw
            machine h login~me password~# below~pw                  | me:pw
            machine h login me password ""                          | me:
            machine h password pw                                   | :pw
            machine h login me password 1 login you password 2      | me:1 you:2
            macdef x~machine h login no~ ~machine h login me        | me:
            default login all password a b~machine h login me       | me:
            """)
    void netrcIsReadAsPeopleWriteIt(String text, String logins) throws IOException {
        assertThat(Netrc.read(file(text.replace('~', '\n'), ISO_8859_1)).stream()
                        .map(login -> login.user() + ":" + login.password())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(logins);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ~machine a login me password open sesame              | needs quotes
            ~machine a login me password "open sesame             | not closed
            ~machine a login me password sesame\u00E9             | UTF-8
            machine a login me password~machine b password sesame | has no value
            """)
    void brokenNetrcIsRefusedWithoutItsWords(String text, String cause) {
        assertThatThrownBy(() -> Netrc.read(file(text.replace('~', '\n'), ISO_8859_1)))
                .hasMessageContainingAll("line 2", cause)
                .hasMessageNotContaining("sesame");
    }

    /** A comma stands for a tab. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h,FALSE,/,FALSE,,id,1                       | id=1; Path=/
            h,FALSE,/,FALSE,99999999999999999999999,id,1 | id=1; Path=/
            h,FALSE,/,FALSE,1.8e+18,id,1                | id=1; Path=/
            h,FALSE,/,FALSE,-1,id,1                     | id=1; Path=/
            h,FALSE,FALSE,0,id,1                        | id=1; Path=/
            h,FALSE,/a b,FALSE,0,my id,1 2              | my id=1 2; Path=/a b
            h,FALSE,/,FALSE,0,my id,                    | my id=; Path=/
            h,FALSE,/,FALSE,0,,token                    | =token; Path=/
            h,FALSE,/,FALSE,0,id,caf\u00E9\u0080\u00A0  | id=caf\u00E9\u0080\u00A0; Path=/
            h,FALSE,/,FALSE,0,id,1; Domain=other.test   | id=1; Path=/
            .H.test:8080,true,/,false,0,id,1            | id=1; Path=/; Domain=h.test
            h FALSE / FALSE 0 id 1 2                    | id=1 2; Path=/
            """)
    void cookieSurvivesItsOwnOdditiesAndThoseOfOtherLines(String line, String setCookie) throws IOException {
        String odd =
                "o,FALSE,/,FALSE,0,,\no,FALSE,/,FALSE,0,a,\u0001\n<o>,FALSE,/,FALSE,0,a,b\no,FALSE,/,FALSE,soon,a,b\nrest of a value\n";
        assertThat(CookieFile.read(file((odd + line + "\n" + odd).replace(',', '\t'), ISO_8859_1)))
                .map(CookieFile.Cookie::setCookie)
                .containsExactly(setCookie);
    }

    @Test
    void cookiesAreReadAsBrowsersExportThem() throws IOException {
        String text = """
                # Netscape HTTP Cookie File

                #HttpOnly_.a.test\tTRUE\t/\tTRUE\t0\tid\tx=y
                b.test  FALSE  /app  FALSE  99999999999.5  empty
                b.test\tFALSE\t/\tFALSE\t5\told\t1
                """.replace("\n", "\r\n");
        assertThat(CookieFile.read(file(text, UTF_8)))
                .map(cookie -> cookie.from().host() + " " + cookie.setCookie())
                .containsExactly("a.test id=x=y; Path=/; Domain=a.test; Secure", "b.test empty=; Path=/app");
        assertThatThrownBy(() -> CookieFile.read(file("[{\"name\":\"id\"}]", UTF_8)))
                .hasMessageContaining("is JSON");
    }
}
