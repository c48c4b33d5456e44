package weft.examples.tubes;

import org.jspecify.annotations.Nullable;

/** A command that is answered with one word, its message. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String word) {
        super(word, null, false, false);
    }

    static Refusal badFormat() {
        return new Refusal("BAD_FORMAT");
    }

    static <T> T unlessFound(@Nullable T thing) throws Refusal {
        if (thing == null) {
            throw new Refusal("NOT_FOUND");
        }
        return thing;
    }
}
