package weft.crawl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URL;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.driver.HubSocketFactory;
import weft.http.url.PercentEncoding;

/** A {@code postgresql://} URL. All but its place goes to the driver as properties, which no message repeats. */
final class PostgresAddress {
    /** A password may be typed with any character unescaped, so it runs to the last @ before the parameters. */
    private static final Pattern URL = Pattern.compile(
            "(?is)(?:jdbc:)?postgres(?:ql)?://"
                    + "(?:(?<user>[^:/?]*)(?::(?<password>(?:(?!\\?\\w+=).){0,1000}))?@)?"
                    + "(?<server>(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?)?(?:/(?<database>[^/?@]*))?(?:\\?(?<parameters>.*))?");

    private final String server;
    private final String database;
    private final Properties properties = new Properties();

    private PostgresAddress(Matcher url) {
        server = Objects.requireNonNullElse(url.group("server"), "localhost");
        database = decode(Objects.requireNonNullElse(url.group("database"), ""));
        set("ApplicationName", "weft");
        set("socketFactory", HubSocketFactory.class.getName());
        set("tcpKeepAlive", "true");
        set("socketTimeout", "600");
        set("password", System.getenv("PGPASSWORD"));
        for (String part : List.of("user", "password")) {
            set(part, url.group(part) == null ? null : decode(url.group(part)));
        }
        for (String parameter :
                Objects.requireNonNullElse(url.group("parameters"), "").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            set(pair[0], pair.length == 2 ? decode(pair[1]) : null);
        }
    }

    static PostgresAddress parse(String location) {
        Matcher url = URL.matcher(location.strip());
        if (!url.matches()
                || (url.group("port") != null && Math.floorDiv(Integer.parseInt(url.group("port")) - 1, 65535) != 0)) {
            throw CrawlException.refused("a database is a file, or postgresql://[user[:password]@]host[:port]/name");
        }
        return new PostgresAddress(url);
    }

    Connection connect() throws SQLException {
        String url = "jdbc:postgresql://" + server + "/" + URLEncoder.encode(database, UTF_8);
        return Objects.requireNonNull(new org.postgresql.Driver().connect(url, properties));
    }

    private void set(String name, @Nullable String value) {
        if (value != null) {
            properties.setProperty(name, value);
        }
    }

    private static String decode(String text) {
        return new String(PercentEncoding.decode(text), UTF_8);
    }

    @Override
    public String toString() {
        return "postgresql://" + server + "/" + database;
    }
}
