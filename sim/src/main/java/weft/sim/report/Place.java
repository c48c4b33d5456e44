package weft.sim.report;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;

/** Picks the line of code that a reader wants to see. */
public final class Place {
    private static final Pattern TEST_TOOL =
            Pattern.compile("(org\\.(opentest4j|hamcrest)|com\\.google\\.common\\.truth|kotlin\\.test)\\..*");

    private Place() {}

    /** The caller's line. If that is a library's, the project's line that has led there follows. */
    public static String ofCaller() {
        return ofCaller(false);
    }

    /** Goes one class further, since messages are mostly sent by a helper. */
    public static String ofSender() {
        return ofCaller(true);
    }

    private static String ofCaller(boolean leavesClass) {
        List<StackFrame> frames = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(all -> all.filter(frame -> frame.getLineNumber() > 0).filter(frame -> originOf(frame) != Origin.PLATFORM
                                || frame.getClassName().startsWith("weft.http."))
                        .toList());
        Stream<StackFrame> own = frames.stream()
                .filter(frame -> originOf(frame) == Origin.MAIN || originOf(frame) == Origin.TEST)
                .filter(frame -> !leavesClass
                        || !frame.getClassName().equals(frames.getFirst().getClassName()));
        return Stream.concat(frames.stream().limit(1), own.limit(1))
                .map(frame -> spell(frame.toStackTraceElement()))
                .distinct()
                .collect(Collectors.joining(", from "));
    }

    /** What a future has only passed on. */
    public static Throwable unwrapped(Throwable failure) {
        boolean wraps = failure instanceof ExecutionException || failure instanceof CompletionException;
        return wraps && failure.getCause() != null ? unwrapped(failure.getCause()) : failure;
    }

    /** Where it was thrown, outside the JDK, Weft and test tools. */
    public static String of(Throwable failure) {
        return Stream.of(unwrapped(failure).getStackTrace())
                .filter(frame -> !Origin.isPlatform(internalName(frame.getClassName()))
                        && !isWefts(frame)
                        && !TEST_TOOL.matcher(frame.getClassName()).matches())
                .findFirst()
                .map(Place::spell)
                .orElse("");
    }

    private static boolean isWefts(StackTraceElement frame) {
        Outline outline = frame.getClassName().startsWith("weft.")
                ? ClassPath.of(Place.class.getClassLoader()).outline(internalName(frame.getClassName()))
                : null;
        return outline != null && outline.origin() == Origin.PLATFORM;
    }

    private static Origin originOf(StackFrame frame) {
        if (Origin.isPlatform(internalName(frame.getClassName()))) {
            return Origin.PLATFORM;
        }
        Outline outline =
                ClassPath.of(frame.getDeclaringClass().getClassLoader()).outline(internalName(frame.getClassName()));
        return outline == null ? Origin.PLATFORM : outline.origin();
    }

    /** In the form that an IDE makes a link of. */
    private static String spell(StackTraceElement frame) {
        String type = frame.getClassName();
        return type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                + frame.getLineNumber() + ")";
    }

    private static String internalName(String className) {
        return className.replace('.', '/');
    }
}
