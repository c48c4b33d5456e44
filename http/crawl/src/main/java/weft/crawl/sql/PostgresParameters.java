package weft.crawl.sql;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;
import weft.crawl.CrawlException;

/**
 * Translates libpq's parameters and variables for the JDBC driver, which reads few of them. Each one that decides where the
 * password goes, or how safely, is honoured or refused.
 */
final class PostgresParameters {
    /** What Weft does about one of libpq's parameters. Its variable is empty if none is read. */
    private sealed interface Rule {
        String name();

        String variable();
    }

    /** Goes to the driver as that property. */
    private record Passed(String name, String variable, PGProperty property) implements Rule {}

    /** Is refused, unless it has one of those values, a regular expression. */
    private record Limited(String name, String variable, String values) implements Rule {}

    private static final String ANY = "(?s).*";
    private static final String NONE = "";

    private static final List<Rule> RULES = List.of(
            new Limited("host", "PGHOST", ANY),
            new Limited("port", "PGPORT", ANY),
            new Limited("dbname", "PGDATABASE", ANY),
            new Passed("user", "PGUSER", PGProperty.USER),
            new Passed("password", "PGPASSWORD", PGProperty.PASSWORD),
            new Passed("sslmode", "PGSSLMODE", PGProperty.SSL_MODE),
            new Passed("sslrootcert", "PGSSLROOTCERT", PGProperty.SSL_ROOT_CERT),
            new Passed("sslcert", "PGSSLCERT", PGProperty.SSL_CERT),
            new Passed("sslkey", "PGSSLKEY", PGProperty.SSL_KEY),
            new Passed("sslnegotiation", "PGSSLNEGOTIATION", PGProperty.SSL_NEGOTIATION),
            new Passed("channel_binding", "PGCHANNELBINDING", PGProperty.CHANNEL_BINDING),
            new Passed("require_auth", "PGREQUIREAUTH", PGProperty.REQUIRE_AUTH),
            new Passed("gssencmode", "PGGSSENCMODE", PGProperty.GSS_ENC_MODE),
            new Passed("krbsrvname", "PGKRBSRVNAME", PGProperty.KERBEROS_SERVER_NAME),
            new Passed("connect_timeout", "PGCONNECT_TIMEOUT", PGProperty.CONNECT_TIMEOUT),
            new Passed("application_name", "", PGProperty.APPLICATION_NAME),
            new Limited("requiressl", "PGREQUIRESSL", "[01]"),
            new Limited("target_session_attrs", "PGTARGETSESSIONATTRS", "any|read-write|primary"),
            new Limited("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", "(?i)TLSv1(\\.[12])?"),
            new Limited("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", "(?i)TLSv1\\.3"),
            new Limited("sslcertmode", "PGSSLCERTMODE", "allow"),
            new Limited("sslsni", "PGSSLSNI", "1"),
            new Limited("sslcrl", "PGSSLCRL", NONE),
            new Limited("sslcrldir", "PGSSLCRLDIR", NONE),
            new Limited("hostaddr", "PGHOSTADDR", NONE),
            new Limited("service", "PGSERVICE", NONE),
            new Limited("passfile", "", NONE)); // The driver reads PGPASSFILE itself.

    /** These change neither the servers that may get the password nor its protection. */
    private static final Set<String> IGNORED = Set.of(
            "client_encoding",
            "fallback_application_name",
            "gssdelegation",
            "keepalives",
            "keepalives_count",
            "keepalives_idle",
            "keepalives_interval",
            "load_balance_hosts",
            "requirepeer",
            "sslcompression",
            "tcp_user_timeout");

    private final Map<String, String> values;
    private final Map<String, String> variablesUsed = new HashMap<>();

    /** What the URL has {@code given}, under libpq's name or the driver's, wins over the environment. */
    PostgresParameters(Map<String, String> given, Map<String, String> environment) {
        values = new HashMap<>(given);
        if (given.getOrDefault("ssl", "false").matches("(?i)|true")) {
            values.putIfAbsent("sslmode", "verify-full");
        }
        if (get("requiressl").equals("1")) {
            values.putIfAbsent("sslmode", "require");
        }
        for (Rule rule : RULES) {
            String fromEnvironment = environment.getOrDefault(rule.variable(), "");
            boolean isGiven = values.containsKey(rule.name())
                    || (rule instanceof Passed passed && values.containsKey(passed.property.getName()));
            if (!isGiven && !fromEnvironment.isEmpty()) {
                values.put(rule.name(), fromEnvironment);
                variablesUsed.put(rule.name(), rule.variable());
            }
            if (rule instanceof Limited limited
                    && !get(rule.name()).isEmpty()
                    && !get(rule.name()).matches(limited.values)) {
                throw CrawlException.refused(sourceOf(rule.name())
                        + " asks for what Weft's PostgreSQL driver cannot do. Remove it, to connect without");
            }
        }
    }

    /** The driver's PGHOST and the like are not among them, as it lets the URL's own host override those. */
    static boolean isKnown(String name) {
        return RULES.stream().anyMatch(rule -> rule.name().equals(name))
                || IGNORED.contains(name)
                || (PGProperty.forName(name) != null && !name.startsWith("PG"));
    }

    /** Empty if it is not set. */
    String get(String name) {
        return values.getOrDefault(name, "");
    }

    /** For a message. */
    String sourceOf(String name) {
        return variablesUsed.containsKey(name)
                ? "the variable " + variablesUsed.get(name)
                : "'" + name + "' in the database's URL";
    }

    Map<String, String> forDriver() {
        Map<String, String> properties = new HashMap<>(values);
        properties.keySet().removeIf(name -> PGProperty.forName(name) == null);
        for (Rule rule : RULES) {
            if (rule instanceof Passed passed && values.containsKey(rule.name())) {
                properties.put(passed.property.getName(), get(rule.name()));
            }
        }
        if (get("target_session_attrs").matches("read-write|primary")) {
            properties.put("targetServerType", "primary");
        }
        if (get("sslrootcert").equals("system")) {
            properties.put("sslfactory", DefaultJavaSSLFactory.class.getName());
        }
        properties.put("sslmode", sslMode());
        return properties;
    }

    private String sslMode() {
        if (get("sslrootcert").equals("system")) {
            if (!values.getOrDefault("sslmode", "verify-full").equals("verify-full")) {
                throw CrawlException.refused(sourceOf("sslmode") + " must be verify-full, since "
                        + sourceOf("sslrootcert") + " is 'system'");
            }
            return "verify-full";
        }
        String mode = values.getOrDefault("sslmode", get("requiressl").equals("1") ? "require" : "prefer")
                .toLowerCase(Locale.ROOT);
        // Given a root certificate, libpq checks the server's even for "require", and the driver would not.
        String root = values.getOrDefault("sslrootcert", System.getProperty("user.home") + "/.postgresql/root.crt");
        return mode.equals("require") && new File(root).exists() ? "verify-ca" : mode;
    }
}
