package weft.it;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.zip.GZIPInputStream;

/** The two stores. A location is a file, or a schema of its own. */
public enum Backend {
    SQLITE,
    POSTGRESQL;

    public String newLocation(Path folder) throws SQLException {
        String name = "crawl_" + UUID.randomUUID().toString().replace("-", "");
        if (this == SQLITE) {
            return folder.resolve(name + " ?#%.db").toString();
        }
        String location = "postgresql://127.0.0.1:" + Services.port("PostgreSQL", "WEFT_POSTGRES_PORT")
                + "/postgres?user=weft&ApplicationName=" + name + "&currentSchema=" + name;
        execute(location, "CREATE SCHEMA " + name);
        return location;
    }

    /** Returns the first value of the result, if there is one. */
    public String execute(String location, String sql) throws SQLException {
        String url = this == SQLITE ? "jdbc:sqlite:" + Path.of(location).toUri() : "jdbc:" + location;
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
            return rows != null && rows.next() ? rows.getString(1) : "";
        }
    }

    /** Makes the location a copy of a database that a release wrote. Its folder among the resources is named as its schema is. */
    public void restore(String location, String version) throws IOException, SQLException {
        Path stored = Path.of("src/test/resources", version);
        if (this == SQLITE) {
            try (InputStream in = new GZIPInputStream(Files.newInputStream(stored.resolve("sqlite.db.gz")))) {
                Files.copy(in, Path.of(location));
            }
        } else {
            String dump =
                    Files.readString(stored.resolve("postgresql.sql")).replace("CREATE SCHEMA " + version + ";", "");
            execute(location, dump.replace(version, execute(location, "SELECT current_schema()")));
        }
    }
}
