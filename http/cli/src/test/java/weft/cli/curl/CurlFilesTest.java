package weft.cli.curl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CurlFilesTest {
    @TempDir
    Path folder;

    private Path file(String text, Charset charset) throws IOException {
        return Files.writeString(folder.resolve("file"), text, charset);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void netrcGivesEachMachineItsFirstLoginAndNobodyTheDefault(Charset charset) throws IOException {
        String text =
                "\uFEFF# mine\r\nmachine A.test login me password \"two \\\"words\" # old\r\nmacdef init\r\ncd /\r\n\r\n"
                        + "machine b.test\r\n  login you\r\n  password #1\r\nmachine a.test login other password x\r\ndefault login all password y";
        assertThat(Netrc.read(file(text, charset)))
                .containsExactly(
                        new Netrc.Login("a.test", "me", "two \"words"), new Netrc.Login("b.test", "you", "#1"));
    }

    @Test
    void brokenNetrcIsRefusedWithoutItsWords() {
        assertThatThrownBy(() -> Netrc.read(file("machine a.test login me password open sesame", UTF_8)))
                .hasMessageContaining("quotes")
                .hasMessageNotContaining("sesame");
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
