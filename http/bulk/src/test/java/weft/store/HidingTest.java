package weft.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.store.secrets.Passwords;

class HidingTest {
    /** In each case, HUSH and all between braces is the secret. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://h/?api_key=HUSH&page=2",
                "/a?b=1&amp;ApiKey=HUSH#top",
                "/a?%61pi%2Dkey={a%26b;c}&d",
                "/a#access_token=HUSH&state=1",
                "/a;jsessionid=HUSH",
                "/a?user[password]=HUSH&token%5B%5D=HUSH",
                "/a?next=%2Fb%3Fsig%3DHUSH%26c%3D1&d=2",
                "/a?next=%252Fb%253Fsig%253D{a%252526b}%2526c",
                "/a?next=https://h/b?token=HUSH",
                "/a?next=https%3A%2F%2F{u%3Ap%2540q}%40h%2F",
                "<https://h/?key=HUSH>; rel=next, see /b?sig=HUSH too",
                "at {user:pw}@h.test/a and ftp://{u:p/w#d}@h.test"
            })
    void secretIsHiddenAndTheRestStays(String example) {
        assertThat(Secrets.hideInText(example.replaceAll("[{}]", "")))
                .isEqualTo(example.replaceAll("HUSH|\\{.*?}", "***"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://h/?monkey=1&keyword=2&page_token=3&key=&q=key",
                "https://h:8080/@user",
                "https://[::1]/a@b",
                "mailto:bob@h.test, or bob@h.test at 10:30",
                "colour=red;key=C",
                "100% %zz %"
            })
    void innocentTextStays(String text) {
        assertThat(Secrets.hideInText(text)).isEqualTo(text);
    }

    @Test
    void passwordsAreHiddenExactlyAsInStoredRecords() {
        Pattern stored = Pattern.compile("(?i)(https?:[/\\\\]*+|://|^//)[^/\\\\?#]+@");
        List<String> pieces = List.of("http:", "HTTPS:", "/", "//", "://", "\\", "@", "@", "a", "?", " ", "\t", ":");
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            String text = random.ints(random.nextInt(10), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            Matcher userInfo = stored.matcher(text.replace("\t", ""));
            assertThat(Passwords.hideInUrls(text))
                    .as(text)
                    .isEqualTo(userInfo.find() ? userInfo.replaceAll("$1***@") : text);
        }
    }
}
