package weft.crawl.sql;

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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.crawl.CrawlException;
import weft.crawl.driver.HubSocketFactory;
import weft.http.url.PercentEncoding;

/** A {@code postgresql://} URL. All but its place goes to the driver as properties, which no message repeats. */
public final class PostgresAddress {
    /** A password may be typed with any character unescaped, so it runs to the last @ before the parameters. */
    private static final Pattern URL = Pattern.compile("(?is)(?:jdbc:)?postgres(?:ql)?://"
            + "(?:(?<user>[^:/?]*)(?::(?<password>(?:(?!\\?\\w+=).){0,1000}))?@)?"
            + "(?<servers>[\\w.:,\\[\\]-]+)?(?:/(?<database>[^/?@]*))?(?:\\?(?<parameters>.*))?");

    private static final Pattern SERVER = Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?");

    private final String servers;
    private final String database;
    private final Properties properties = new Properties();

    private PostgresAddress(Matcher url, boolean writes) {
        servers = serversIn(url);
        database = decode(Objects.requireNonNullElse(url.group("database"), ""));
        set("ApplicationName", "weft");
        set("socketFactory", HubSocketFactory.class.getName());
        set("tcpKeepAlive", "true");
        set("socketTimeout", "600");
        set("targetServerType", writes ? "primary" : "preferPrimary");
        set("hostRecheckSeconds", "0"); // After a failover, what the driver remembers of each server is wrong.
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

    /** To a caller that {@code writes}, a standby is of no use. */
    public static PostgresAddress parse(String location, boolean writes) {
        Matcher url = URL.matcher(location.strip());
        if (!url.matches() || !Stream.of(serversIn(url).split(",", -1)).allMatch(PostgresAddress::isServer)) {
            throw CrawlException.refused(
                    "a database is a file, or postgresql://[user[:password]@]host[:port][,host...]/name");
        }
        return new PostgresAddress(url, writes);
    }

    private static String serversIn(Matcher url) {
        return Objects.requireNonNullElse(url.group("servers"), "localhost");
    }

    private static boolean isServer(String text) {
        Matcher server = SERVER.matcher(text);
        if (!server.matches()) {
            return false;
        }
        int port = Integer.parseInt(Objects.requireNonNullElse(server.group("port"), "5432"));
        return port >= 1 && port <= 65535;
    }

    Connection connect() throws SQLException {
        String url = "jdbc:postgresql://" + servers + "/" + URLEncoder.encode(database, UTF_8);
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
        return "postgresql://" + servers + "/" + database;
    }
}
