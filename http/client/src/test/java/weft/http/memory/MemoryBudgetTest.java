package weft.http.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;
import weft.http.memory.MemoryBudget.Account;
import weft.http.memory.MemoryBudget.Reservation;

class MemoryBudgetTest {
    private static final long MIB = 1 << 20;

    private final MemoryBudget budget = new MemoryBudget(10 * MIB);
    private final Account account = budget.newAccount();

    @Test
    void growingWorkAllEndsAndOnlyOneGoesOverTheBudget() throws Exception {
        Random random = new Random(1);
        List<Reservation> all = new ArrayList<>();
        Weft.run(() -> {
            for (int i = 0; i < 64; i++) {
                Weft.spawn(() -> {
                    try (Reservation own = account.open()) {
                        all.add(own);
                        for (int steps = random.nextInt(20); steps > 0; steps--) {
                            own.growBy(MIB);
                            assertThat(all.stream().mapToLong(Reservation::size).sum())
                                    .isLessThanOrEqualTo(30 * MIB);
                            Weft.schedule();
                        }
                    }
                });
            }
        });
        assertThat(all).hasSize(64).allMatch(each -> each.size() == 0);
    }

    @Test
    void fullBudgetHoldsUpNeitherSmallWorkNorAnotherAccount() {
        account.open().growTo(20 * MIB);
        Reservation small = account.open();
        small.growTo(MemoryBudget.SMALL);
        Reservation other = budget.newAccount().open();
        other.growTo(5 * MIB);
        assertThat(small.size() + other.size()).isEqualTo(MemoryBudget.SMALL + 5 * MIB);
    }

    @Test
    void killEndsAWaitAndAClosedAccountGivesAllBack() throws Exception {
        account.open().growTo(20 * MIB);
        Account other = budget.newAccount();
        other.open().growTo(MIB);
        Weft.run(() -> {
            Tasklet<?> killed = Weft.spawn(() -> other.open().growTo(MIB));
            Tasklet<?> patient = Weft.spawn(() -> other.open().growTo(MIB));
            Weft.schedule();
            killed.kill();
            killed.awaitEnd();
            assertThat(patient.isAlive()).isTrue();
            account.close();
        });
    }

    @Test
    void branchesThatWaitOnOneReservationAreEachCountedOnce() throws Exception {
        Reservation full = account.open();
        full.growTo(20 * MIB);
        Reservation shared = account.open();
        Weft.run(() -> {
            Weft.spawn(() -> shared.growBy(MIB));
            Weft.spawn(() -> shared.growBy(2 * MIB));
            Weft.schedule();
            full.close();
        });
        assertThat(budget.used()).isEqualTo(3 * MIB);
        shared.shrinkBy(MIB);
        shared.shrinkBy(2 * MIB);
        assertThat(budget.used()).isZero();
    }
}
