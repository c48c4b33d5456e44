package weft.spin;

import java.lang.classfile.MethodModel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the loop that a stack is going round, by reading its classes. It goes by line numbers, which stay true when another
 * agent has rewritten the class. Not thread-safe.
 */
public final class LoopFinder {
    private static final int MOST_REMEMBERED = 2000;

    /** What Weft's own calls do inside is no sign of a spin, and some of them promise not to switch. */
    private static final Pattern WEFTS_OWN = Pattern.compile("weft\\.((hub|net|sync|flow|http)\\..*|\\p{Upper}.*)");

    /** What one frame says. If its code is not known, it may hold a loop of any kind. */
    private record Finding(boolean known, Optional<Loop> loop) {}

    private record Call(StackTraceElement frame, String callee) {}

    private final Map<Call, Finding> findings = new HashMap<>();

    /**
     * The innermost loop, since an outer one says nothing of what a computation inside it does. There is none if a
     * recursion, or code that cannot be read, comes first.
     *
     * @param stack the innermost frame first
     * @param loader the thread's, through which the classes are read
     */
    public Optional<Loop> innermost(List<StackTraceElement> stack, @Nullable ClassLoader loader) {
        if (findings.size() > MOST_REMEMBERED) {
            findings.clear();
        }
        Set<StackTraceElement> passed = new HashSet<>();
        String callee = "";
        for (StackTraceElement frame : stack) {
            if (WEFTS_OWN.matcher(frame.getClassName()).matches() || !passed.add(frame)) {
                break;
            }
            Finding finding = findings.computeIfAbsent(new Call(frame, callee), call -> examine(call, loader));
            if (!finding.known || finding.loop.isPresent()) {
                return finding.loop;
            }
            callee = frame.getMethodName();
        }
        return Optional.empty();
    }

    private static Finding examine(Call call, @Nullable ClassLoader loader) {
        StackTraceElement frame = call.frame;
        if (frame.getLineNumber() < 0) { // So is a hook, which stands before its method's first line.
            return new Finding(frame.isNativeMethod() || frame.getClassName().startsWith("java."), Optional.empty());
        }
        Callees callees = new Callees(loader);
        List<MethodModel> overloads = callees.methods(frame.getClassName().replace('.', '/'), frame.getMethodName())
                .toList();
        return new Finding(
                !overloads.isEmpty(),
                overloads.stream()
                        .flatMap(method -> Loop.around(method, frame.getLineNumber(), call.callee, callees).stream())
                        .findFirst());
    }
}
