package weft.sim.classes;

import java.util.List;

/**
 * A method of the test that waits for a simulation. The JVM's own frames forget their lines when their class is rewritten.
 *
 * @param line negative if it is not known
 */
public record CallSite(Class<?> type, String method, String descriptor, int line) {
    /** The callers from the same folder or jar as that class. */
    public static List<CallSite> allBeside(Class<?> script) {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame ->
                                frame.getDeclaringClass().getProtectionDomain().equals(script.getProtectionDomain()))
                        .map(frame -> new CallSite(
                                frame.getDeclaringClass(),
                                frame.getMethodName(),
                                frame.getDescriptor(),
                                frame.getLineNumber()))
                        .toList());
    }
}
