package weft.shop;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

@Repository
class Orders {
    private final JdbcTemplate jdbc;

    Orders(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Transactional
    void place(String item, String price) {
        jdbc.update("insert into orders (item, price) values (?, ?)", item, price);
        jdbc.update("update stock set units = units - 1 where item = ?", item);
    }

    void markShipped(String item) {
        jdbc.update("insert into shipments (item) values (?)", item);
    }
}
