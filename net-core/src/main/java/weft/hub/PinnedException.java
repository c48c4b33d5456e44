package weft.hub;

import java.util.Optional;

/**
 * The fiber cannot leave its carrier, as inside a static initialiser, so its hub cannot run while it waits. Waits
 * that need no other fiber catch this and block the hub instead. For the rest it is the user's error message.
 */
public final class PinnedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    PinnedException(String wait) {
        super("Cannot wait on " + wait + " inside "
                + runningInitialiser()
                        .map(name -> "the static initialiser of " + name)
                        .orElse("a call from native code")
                + ": no other tasklet can run until it returns");
    }

    /** The class whose static initialiser this thread is in, if any. */
    static Optional<String> runningInitialiser() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("<clinit>"))
                        .map(StackWalker.StackFrame::getClassName)
                        .findFirst());
    }
}
