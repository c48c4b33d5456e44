package weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SecretsTest {
    @Test
    void everyPartOfASecretIsHiddenAndOrdinaryWordsAreNot() {
        Secrets secrets = new Secrets();
        secrets.add("Cookie", "sid=firstcookie; b=\"secondcookie\"");
        secrets.add("Authorization", "Basic aHVudGVyMg==");
        secrets.add("Pragma", "no-cache");
        assertThat(secrets.hideInHeader("x-echo", "firstcookie secondcookie aHVudGVyMg== no-cache ftp://u:p@h"))
                .isEqualTo("*** *** *** no-cache ftp://***@h");
    }
}
