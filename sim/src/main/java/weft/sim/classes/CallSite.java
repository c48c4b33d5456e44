package weft.sim.classes;

import java.lang.classfile.Attributes;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.LineNumberInfo;
import java.util.Comparator;
import java.util.List;

/**
 * A method of the test that waits for a simulation.
 *
 * @param line negative if it is not known
 * @param offset of the call, in the code that the method began with
 */
public record CallSite(Class<?> type, String method, String descriptor, int line, int offset) {
    /** The callers from the same folder or jar as that class. */
    public static List<CallSite> allBeside(Class<?> script) {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame ->
                                frame.getDeclaringClass().getProtectionDomain().equals(script.getProtectionDomain()))
                        .map(frame -> new CallSite(
                                frame.getDeclaringClass(),
                                frame.getMethodName(),
                                frame.getDescriptor(),
                                frame.getLineNumber(),
                                frame.getByteCodeIndex()))
                        .toList());
    }

    /** A frame forgets its line when its class is rewritten. It goes on in the old code, which is the class file's. */
    public int lineIn(MethodModel original) {
        return line >= 0
                ? line
                : original.code().flatMap(code -> code.findAttribute(Attributes.lineNumberTable())).stream()
                        .flatMap(table -> table.lineNumbers().stream())
                        .filter(each -> each.startPc() <= offset)
                        .max(Comparator.comparingInt(LineNumberInfo::startPc))
                        .map(LineNumberInfo::lineNumber)
                        .orElse(line);
    }
}
