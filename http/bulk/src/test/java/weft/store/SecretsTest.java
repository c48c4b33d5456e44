package weft.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.Fetcher;
import weft.lists.Row;
import weft.store.secrets.QueryKeys;
import weft.store.secrets.ShownRows;

class SecretsTest {
    @Test
    void everyPartOfASecretIsHiddenAndOrdinaryWordsAreNot() {
        Secrets secrets = Secrets.keepingUrlsWhole(Fetcher.builder()
                .header("Cookie", "sid=firstcookie; b=\"secondcookie\"")
                .header("Authorization", "Basic aHVudGVyMg==")
                .header("Pragma", "no-cache"));
        assertThat(secrets.hideInHeader("x-echo", "firstcookie secondcookie aHVudGVyMg== no-cache ftp://u:p@h"))
                .isEqualTo("*** *** *** no-cache ftp://***@h");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "abc%2Bdef%2Fghi%3D",
                "abc%2bdef/ghi%3d",
                "abc+def%2Fghi=",
                "abc%20def%252Fghi%253D",
                "abc def/ghi="
            })
    void secretIsHiddenHoweverAServerEscapesIt(String echo) {
        Secrets secrets = Secrets.keepingUrlsWhole(Fetcher.builder().header("X-Key", "abc+def/ghi="));
        assertThat(secrets.hideInHeader("location", "/a%20b?t=" + echo + "&u=%2F" + echo))
                .isEqualTo("/a%20b?t=***&u=%2F***");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DB Password | hush | ***
            api_key | hush | ***
            GitHubToken2 | hush | ***
            key | ABC-1 | ABC-1
            tokens | 12 | 12
            note | Server=x;Password=hu sh;Port=1 | Server=x;Password=***;Port=1
            note | Pwd = {hu;sh};AccountKey=hush== | Pwd = ***;AccountKey=***
            note | host=x password=hush | host=x password=***
            note | colour=red;key=C;password= | colour=red;key=C;password=
            """)
    void cellIsHiddenByItsColumnOrItsSettings(String column, String cell, String shown) {
        assertThat(new ShownRows(QueryKeys.USUAL)
                        .of(new Row(1, "", List.of(column, cell)))
                        .namesAndCells())
                .containsExactly(column, shown);
    }

    @Test
    void formOfAnOptionIsNoSecret() {
        String form = "[http|socks5|socks5h://][user:password@]host[:port] or postgresql://[user[:password]@]host";
        assertThat(Secrets.hideInMessage(form + ", not ftp://a:b@c")).isEqualTo(form + ", not ftp://***@c");
    }
}
