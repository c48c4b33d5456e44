package weft.it.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import weft.Weft;
import weft.jdbc.CancellableDataSource;

/** Time-outs over Spring's JDBC, HikariCP and a real PostgreSQL, judged by what the server says. */
class JdbcDeadlinesTest {
    private static final int POOL_SIZE = 5;
    private static final String SLEEP = "select pg_sleep(60)";
    private static final String COUNTED_SLEEP = "select nextval('orders_id_seq'), pg_sleep(60)";

    private final String name = "deadlines" + UUID.randomUUID().toString().replace("-", "");
    private final HikariDataSource pool = new HikariDataSource();
    private final DataSource source = CancellableDataSource.around(pool);
    private final JdbcTemplate jdbc = new JdbcTemplate(source);
    private final TransactionTemplate transactions = new TransactionTemplate(new JdbcTransactionManager(source));
    private JdbcTemplate observer;
    private List<String> idleSessions;

    enum Callers {
        TASKLETS,
        PLATFORM_THREADS,
        VIRTUAL_THREADS;

        void run(int count, Weft.Action<?> work) throws Exception {
            if (this == TASKLETS) {
                Weft.run(() -> Collections.nCopies(count, work).forEach(Weft::spawn));
                return;
            }
            Callable<Void> task = () -> {
                work.run();
                assertThat(Thread.interrupted()).as("an interrupt left behind").isFalse();
                return null;
            };
            Thread.Builder kind = this == VIRTUAL_THREADS ? Thread.ofVirtual() : Thread.ofPlatform();
            try (ExecutorService threads = Executors.newThreadPerTaskExecutor(kind.factory())) {
                for (Future<Void> each : threads.invokeAll(Collections.nCopies(count, task))) {
                    each.get();
                }
            }
        }
    }

    /** The pool tests an idle connection as it lends it, and rightly replaces one whose test a time-out cuts short. */
    @BeforeAll
    static void lendWithoutTesting() {
        System.setProperty("com.zaxxer.hikari.aliveBypassWindowMs", "3600000");
    }

    @BeforeEach
    void fillPool() throws Exception {
        String url = Libraries.postgres() + "&currentSchema=" + name;
        observer = new JdbcTemplate(new DriverManagerDataSource(url));
        observer.execute("create schema " + name + " create table orders (id serial)");
        pool.setJdbcUrl(url + "&ApplicationName=" + name);
        pool.setMaximumPoolSize(POOL_SIZE);
        jdbc.execute("select 1");
        while (pool.getHikariPoolMXBean().getIdleConnections() < POOL_SIZE) {
            Thread.sleep(10);
        }
        idleSessions = sessions();
        assertThat(idleSessions).hasSize(POOL_SIZE).allMatch(session -> session.endsWith(" idle"));
    }

    @AfterEach
    void closePool() {
        pool.close();
        if (observer != null) {
            observer.execute("drop schema " + name + " cascade");
        }
    }

    /** Twice as many callers as connections, so some time out in the pool's queue, and some just as they leave it. */
    @ParameterizedTest
    @EnumSource
    void timedOutQueriesStopAndTheirConnectionsStay(Callers callers) throws Exception {
        callers.run(2 * POOL_SIZE, () -> {
            for (int call = 0; call < 25; call++) {
                assertTimesOut(Duration.ofMillis(20 + call), () -> jdbc.execute(COUNTED_SLEEP));
            }
        });
        assertThat(hasDrawnAnId()).isTrue();
        assertPoolIsAsBefore();
    }

    @ParameterizedTest
    @EnumSource
    void timeOutInsideATransactionRollsItBack(Callers callers) throws Exception {
        callers.run(
                POOL_SIZE,
                () -> assertThatThrownBy(() -> transactions.executeWithoutResult(_ -> {
                            insert();
                            try {
                                Weft.timeout(Duration.ofMillis(100), () -> jdbc.execute(SLEEP));
                            } catch (TimeoutException e) {
                                throw new IllegalStateException(e);
                            }
                        }))
                        .hasCauseInstanceOf(TimeoutException.class));
        assertRolledBack();
    }

    /** Here the rollback itself comes after the time-out, while the caller is being stopped. */
    @ParameterizedTest
    @EnumSource
    void timeOutAroundATransactionRollsItBack(Callers callers) throws Exception {
        timeOutTransactions(callers, () -> jdbc.execute(SLEEP));
    }

    @ParameterizedTest
    @EnumSource
    void timeOutBetweenStatementsRollsTheTransactionBack(Callers callers) throws Exception {
        timeOutTransactions(callers, () -> Weft.sleep(Duration.ofMinutes(1)));
    }

    @ParameterizedTest
    @EnumSource
    void timeOutInACursorsFetchStopsItsQuery(Callers callers) throws Exception {
        JdbcTemplate cursors = new JdbcTemplate(source);
        cursors.setFetchSize(1);
        timeOutTransactions(
                callers, () -> cursors.queryForList("select pg_sleep(60 * n) from generate_series(0, 1) n"));
    }

    @ParameterizedTest
    @EnumSource
    void commitThatNeverEndsIsAborted(Callers callers) throws Exception {
        observer.execute(
                "create function stall() returns trigger language plpgsql as 'begin perform pg_sleep(60); return null; end'");
        observer.execute(
                "create constraint trigger stall after insert on orders initially deferred for each row execute function stall()");
        callers.run(
                1,
                () -> assertTimesOut(Duration.ofMillis(500), () -> transactions.executeWithoutResult(_ -> insert())));
        observer.queryForList(
                "select pg_terminate_backend(pid) from pg_stat_activity where application_name = ?", name);
    }

    @Test
    void bodiesOfTimeoutAndRunAreInTheirCallersTransaction() {
        transactions.executeWithoutResult(transaction -> {
            try {
                Weft.timeout(Duration.ofMinutes(1), this::insert);
                Weft.run(this::insert);
                Weft.timeout(Duration.ofMinutes(1), () -> Weft.scope(this::insert));
            } catch (Exception e) {
                throw new AssertionError(e);
            }
            assertThat(jdbc.queryForList("select id from orders")).hasSize(3);
            transaction.setRollbackOnly();
        });
        assertRolledBack();
    }

    private void timeOutTransactions(Callers callers, Runnable endless) throws Exception {
        do { // On a busy machine, the time-out may come before the insert.
            callers.run(
                    POOL_SIZE,
                    () -> assertTimesOut(
                            Duration.ofMillis(200),
                            () -> transactions.executeWithoutResult(_ -> {
                                insert();
                                endless.run();
                            })));
        } while (!hasDrawnAnId());
        assertRolledBack();
    }

    private static void assertTimesOut(Duration limit, Weft.Action<RuntimeException> body) {
        assertThatThrownBy(() -> Weft.timeout(limit, body)).isInstanceOf(TimeoutException.class);
    }

    private void insert() {
        jdbc.update("insert into orders default values");
    }

    /** A rollback does not take back a sequence's numbers. */
    private boolean hasDrawnAnId() {
        return observer.queryForObject("select is_called from orders_id_seq", Boolean.class);
    }

    private void assertRolledBack() {
        assertThat(hasDrawnAnId()).isTrue();
        assertThat(observer.queryForList("select id from orders")).isEmpty();
        assertPoolIsAsBefore();
    }

    private void assertPoolIsAsBefore() {
        assertThat(pool.getHikariPoolMXBean().getIdleConnections()).isEqualTo(POOL_SIZE);
        assertThat(sessions()).isEqualTo(idleSessions);
        assertThat(jdbc.queryForObject("select 1", Integer.class)).isOne();
    }

    private List<String> sessions() {
        return observer.queryForList(
                "select pid || ' ' || state from pg_stat_activity where application_name = ? order by pid",
                String.class,
                name);
    }
}
