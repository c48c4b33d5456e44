package weft.http.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.Body;
import weft.http.Form;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class BodyTest extends FetcherFixture {
    private static final Request POST = Request.of("POST", "x");

    private ScriptedServer.Visit send(Form form) throws Exception {
        withFetcher(http -> http.send(Request.of("POST", server.url("/")).body(form)));
        return server.visits.getFirst();
    }

    @ParameterizedTest
    @CsvSource({"text/plain, c3a9", "text/plain; charset=ISO-8859-1, e9", "text/plain;CHARSET=\"utf-16be\", 00e9"})
    void textIsSentInTheCharsetOfItsType(String type, String hex) {
        assertThat(POST.body(type, "é").body()).asHexString().isEqualToIgnoringCase(hex);
    }

    @Test
    void textThatItsCharsetCannotHoldIsRefused() {
        assertThatThrownBy(() -> POST.body("text/plain; charset=ISO-8859-1", "€"))
                .hasMessageContaining("ISO-8859-1 lacks");
        assertThatThrownBy(() -> POST.body("text/plain; charset=nope", "a")).hasMessageContaining("charset nope");
    }

    @Test
    void streamedBodyIsNotPassedOffAsEmpty() {
        Request request = POST.body("text/x", Path.of("file"));
        assertThat(request.isStreamed()).isTrue();
        assertThatThrownBy(request::body).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void urlEncodedFormKeepsItsTextApart() throws Exception {
        ScriptedServer.Visit visit = send(Form.urlEncoded().field("a b", "é&=+").field("a b", ""));
        assertThat(visit.body()).isEqualTo("a+b=%C3%A9%26%3D%2B&a+b=");
        assertThat(visit.headers()).containsEntry("content-type", "application/x-www-form-urlencoded");
    }

    @Test
    void multipartFormHoldsFieldsFilesAndTypedParts(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("a.png"), "PNG");
        ScriptedServer.Visit visit = send(Form.multipart()
                .field("ti\"t\r\nle", "Dune")
                .file("cover", file)
                .part("meta", Body.of("application/json", "{}")));
        String boundary = visit.headers().get("content-type").replace("multipart/form-data; boundary=", "");
        assertThat(visit.body().replace(boundary, "B").replace("\r\n", "\n")).isEqualTo("""
                --B
                Content-Disposition: form-data; name="ti%22t%0D%0Ale"

                Dune
                --B
                Content-Disposition: form-data; name="cover"; filename="a.png"
                Content-Type: image/png

                PNG
                --B
                Content-Disposition: form-data; name="meta"
                Content-Type: application/json

                {}
                --B--
                """);
        assertThat(visit.headers())
                .containsEntry("content-length", "" + visit.body().length());
    }
}
