package weft.sim.programs;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.h2.tools.Server;
import weft.sim.Simulation;

/** HikariCP's pool of connections to H2's server. */
final class HikariProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        sim.host(
                "db.test",
                () -> Server.createTcpServer("-tcpAllowOthers", "-ifNotExists").start());
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:h2:tcp://db.test/mem:answers");
            Calls.underChaos(sim, question -> writeAndRead(pool, question));
        }
    }

    private static String writeAndRead(DataSource pool, String question) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement schema = connection.createStatement()) {
            // The database is in memory, so a crash takes the table.
            schema.execute("create table if not exists answers (question varchar primary key, answer varchar)");
            try (PreparedStatement write = connection.prepareStatement("insert into answers values (?, ?)");
                    PreparedStatement read =
                            connection.prepareStatement("select answer from answers where question = ?")) {
                write.setString(1, question);
                write.setString(2, Calls.answerTo(question));
                write.executeUpdate();
                read.setString(1, question);
                try (ResultSet rows = read.executeQuery()) {
                    assertThat(rows.next()).isTrue();
                    return rows.getString(1);
                }
            }
        }
    }
}
