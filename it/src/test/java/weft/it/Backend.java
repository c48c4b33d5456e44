package weft.it;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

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
}
