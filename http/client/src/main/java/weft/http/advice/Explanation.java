package weft.http.advice;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A message that keeps its {@linkplain Setting settings} as data, so that a program can show them under its own names. */
public final class Explanation {
    private final List<Object> parts;

    private Explanation(List<Object> parts) {
        this.parts = parts;
    }

    /** Each part is a setting, another explanation, or anything else, which stands for its text. */
    public static Explanation of(Object... parts) {
        return new Explanation(Stream.of(parts)
                .flatMap(part -> part instanceof Explanation other ? other.parts.stream() : Stream.of(part))
                .toList());
    }

    public String text(Function<Setting, String> naming) {
        return parts.stream()
                .map(part -> part instanceof Setting setting ? naming.apply(setting) : part.toString())
                .collect(Collectors.joining());
    }

    /** With each setting as a Java call. */
    @Override
    public String toString() {
        return text(Setting::toString);
    }
}
