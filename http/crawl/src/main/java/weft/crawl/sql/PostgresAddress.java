package weft.crawl.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weft.crawl.CrawlException;
import weft.crawl.driver.HubSocketFactory;
import weft.http.url.PercentEncoding;

/**
 * A {@code postgresql://} URL, completed from the environment as libpq does it. All but its place goes to the driver as
 * properties, which no message repeats.
 */
public final class PostgresAddress {
    /** A password may be typed with any character unescaped, so it runs to the last @ before the parameters. */
    private static final Pattern URL = Pattern.compile("(?is)(?:jdbc:)?postgres(?:ql)?://"
            + "(?:(?<user>[^:/?]*)(?::(?<password>(?:(?!\\?\\w+=).){0,1000}))?@)?"
            + "(?<servers>[\\w.:,\\[\\]-]*)(?:/(?<dbname>[^/?@]*))?(?:\\?(?<parameters>.*))?");

    private static final String HOST = "[\\w.-]*|\\[[\\p{XDigit}:.]+]";
    private static final Pattern SERVER = Pattern.compile("(?<host>" + HOST + ")(?::(?<port>\\d*))?");

    private static final String FORM =
            "a database is a file, or postgresql://[user[:password]@]host[:port][,host...]/name";

    private final String servers;
    private final String database;
    private final Properties properties = new Properties();

    private PostgresAddress(PostgresParameters parameters, boolean writes) {
        servers = serversOf(parameters);
        database = parameters.get("dbname");
        properties.setProperty("ApplicationName", "weft");
        properties.setProperty("socketFactory", HubSocketFactory.class.getName());
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("socketTimeout", "600");
        properties.setProperty("targetServerType", writes ? "primary" : "preferPrimary");
        // After a failover, what the driver remembers of each server is wrong.
        properties.setProperty("hostRecheckSeconds", "0");
        properties.putAll(parameters.forDriver());
    }

    /** To a caller that {@code writes}, a standby is of no use. */
    public static PostgresAddress parse(String location, boolean writes) {
        return parse(location, writes, System.getenv());
    }

    static PostgresAddress parse(String location, boolean writes, Map<String, String> environment) {
        Matcher url = URL.matcher(location.strip());
        if (!url.matches()) {
            throw CrawlException.refused(FORM);
        }
        Map<String, String> given = hostsAndPortsIn(url.group("servers"));
        for (String part : List.of("user", "password", "dbname")) {
            given.put(part, decode(Objects.requireNonNullElse(url.group(part), "")));
        }
        given.values().removeIf(String::isEmpty);
        addParameters(Objects.requireNonNullElse(url.group("parameters"), ""), given);
        return new PostgresAddress(new PostgresParameters(given, environment), writes);
    }

    private static Map<String, String> hostsAndPortsIn(String authority) {
        List<String> hosts = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (String text : authority.split(",", -1)) {
            Matcher server = SERVER.matcher(text);
            if (!server.matches()) {
                throw CrawlException.refused(FORM);
            }
            hosts.add(server.group("host"));
            ports.add(Objects.requireNonNullElse(server.group("port"), ""));
        }
        return new HashMap<>(Map.of("host", String.join(",", hosts), "port", String.join(",", ports)));
    }

    /** The driver ignores a name that it does not know, so a misspelt sslmode would cost the encryption. */
    private static void addParameters(String query, Map<String, String> given) {
        boolean mayBePassword = query.contains("@");
        for (String parameter : query.split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            String name = decode(pair[0]);
            if (PostgresParameters.isKnown(name)) {
                given.put(name, pair.length == 2 ? decode(pair[1]) : "");
            } else if (!parameter.isEmpty()) {
                throw CrawlException.refused("the database's URL has a parameter"
                        + (mayBePassword ? "" : ", '" + name + "',") + " that neither libpq nor the JDBC driver knows");
            }
            mayBePassword |= name.endsWith("password");
        }
    }

    /** One port serves all hosts. */
    private static String serversOf(PostgresParameters parameters) {
        String[] hosts = parameters.get("host").split(",", -1);
        String[] ports = parameters.get("port").split(",", -1);
        if (ports.length != 1 && ports.length != hosts.length) {
            throw CrawlException.refused(parameters.sourceOf("port") + " must have one port, or one for each host");
        }
        List<String> servers = new ArrayList<>();
        for (int i = 0; i < hosts.length; i++) {
            String host = hosts[i].matches("[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*")
                    ? "[" + hosts[i] + "]"
                    : hosts[i];
            String port = ports[ports.length == 1 ? 0 : i].strip();
            if (!host.matches(HOST)) {
                throw CrawlException.refused(parameters.sourceOf("host")
                        + " must be a host's name or address. Weft does not connect through a Unix socket");
            }
            if (!port.isEmpty() && !(port.matches("0?[1-9]\\d{0,4}") && Integer.parseInt(port) <= 65535)) {
                throw CrawlException.refused(
                        parameters.sourceOf("port") + " must be a number from 1 to 65535; " + FORM);
            }
            servers.add((host.isEmpty() ? "localhost" : host) + (port.isEmpty() ? "" : ":" + port));
        }
        return String.join(",", servers);
    }

    Connection connect() throws SQLException {
        String url = "jdbc:postgresql://" + servers + "/" + URLEncoder.encode(database, UTF_8);
        return Objects.requireNonNull(new org.postgresql.Driver().connect(url, properties));
    }

    private static String decode(String text) {
        return new String(PercentEncoding.decode(text), UTF_8);
    }

    @Override
    public String toString() {
        return "postgresql://" + servers + "/" + database;
    }
}
