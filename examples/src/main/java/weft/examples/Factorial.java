package weft.examples;

import java.math.BigInteger;
import weft.Weft;

/** Plain recursion, except that each call gets a fresh stack. Its depth is then limited only by the heap. */
final class Factorial {
    private static final int N = 20_000;

    private Factorial() {}

    static void main(String[] args) throws Exception {
        String digits = Weft.run(() -> factorial(N)).toString();
        IO.println(N + "! has " + digits.length() + " digits, and begins " + digits.substring(0, 20));
    }

    private static BigInteger factorial(int n) {
        return n == 0 ? BigInteger.ONE : BigInteger.valueOf(n).multiply(Weft.call(() -> factorial(n - 1)));
    }
}
