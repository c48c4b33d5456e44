package weft.bench.bugs;

import java.util.concurrent.locks.ReentrantLock;

/** Each transfer locks its source first. Three in a ring can each hold one account, and wait for the next. */
public final class LockOrder {
    private static final class Account {
        final ReentrantLock lock = new ReentrantLock();
        final int number;
        int balance = 100;

        Account(int number) {
            this.number = number;
        }
    }

    private LockOrder() {}

    private static void transfer(Account from, Account to, boolean fixed) {
        Account first = fixed && to.number < from.number ? to : from;
        Account second = first.equals(from) ? to : from;
        first.lock.lock();
        try {
            second.lock.lock();
            try {
                from.balance -= 10;
                to.balance += 10;
            } finally {
                second.lock.unlock();
            }
        } finally {
            first.lock.unlock();
        }
    }

    static void run(boolean fixed) throws Exception {
        Account a = new Account(1);
        Account b = new Account(2);
        Account c = new Account(3);
        Together.run(() -> transfer(a, b, fixed), () -> transfer(b, c, fixed), () -> transfer(c, a, fixed));
        if (a.balance != 100) {
            throw new AssertionError("The balance is " + a.balance);
        }
    }

    public static void main(String[] args) throws Exception {
        run(false);
    }
}
